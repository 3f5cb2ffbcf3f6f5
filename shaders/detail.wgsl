// glTF's texture maps and material layers. A G-buffer texel holds one plain surface, so each sample picks a layer and
// an anisotropic tilt of the normal at random.

struct Detail {
    normal_scale: f32,
    occlusion: f32,
    // The factors on the metallic-roughness map, `finish_texels`.
    metallic: f32,
    roughness: f32,
    coat: f32,
    coat_roughness: f32,
    iridescence: f32,
    film_nm: f32,
    film_ior: f32,
    anisotropy: f32,
    grain_radians: f32,
}

struct Detailed {
    colour: vec3f,
    normal: vec3f,
    metallic: f32,
    roughness: f32,
}

// The maps' texels at a point, and the directions in which u and v grow there, of any length.
struct Maps {
    normal: vec3f,
    // Roughness in green, and metalness in blue.
    finish: vec3f,
    occlusion: f32,
    u_gradient: vec3f,
    v_gradient: vec3f,
}

const CHANNEL_NM = vec3f(610.0, 545.0, 455.0);

// `u` are two uniform random numbers.
fn detailed(detail: Detail, maps: Maps, base: vec3f, normal: vec3f, eye: vec3f, u: vec2f) -> Detailed {
    // A normal map's +Y is toward smaller v.
    let tangent = unit_or_zero(maps.u_gradient);
    let bitangent = -unit_or_zero(maps.v_gradient);
    let bump = 2.0 * maps.normal - 1.0;
    let finish = maps.finish;
    let ambient_occlusion = mix(1.0, maps.occlusion, detail.occlusion);
    let anisotropy_direction = cos(detail.grain_radians) * tangent + sin(detail.grain_radians) * bitangent;
    let streak = detail.anisotropy * (u.x - 0.5) * anisotropy_direction;
    let bumped = max(bump.z, 0.05) * normal + detail.normal_scale * (bump.x * tangent + bump.y * bitangent) + streak;
    let metallic = detail.metallic * finish.b;

    let facing = saturate(dot(normal, eye));
    let cos_in_film = sqrt(1.0 - (1.0 - facing * facing) / (detail.film_ior * detail.film_ior));
    let film = mix(vec3f(1.0), 0.6 - 0.4 * cos(12.566371 * detail.film_ior * detail.film_nm * cos_in_film / CHANNEL_NM), detail.iridescence);
    // On a dielectric, a thin film reflects like a tinted clear coat.
    let coated = max(detail.coat, 2.0 * detail.iridescence * (1.0 - metallic));
    if u.y < coated * (0.04 + 0.96 * pow(1.0 - facing, 5.0)) {
        return Detailed(select(film, vec3f(1.0), detail.coat > 0.0) * ambient_occlusion, normal, 1.0, detail.coat_roughness);
    }
    return Detailed(base * ambient_occlusion * mix(vec3f(1.0), film, metallic), bumped, metallic, detail.roughness * finish.g);
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    let largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
    return select(vec3f(0.0), normalize(vector / largest), largest > 0.0);
}
