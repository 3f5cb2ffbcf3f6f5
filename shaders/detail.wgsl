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

@group(0) @binding(2) var normal_texels: texture_2d<f32>;
@group(0) @binding(3) var finish_texels: texture_2d<f32>;
@group(0) @binding(4) var occlusion_texels: texture_2d<f32>;
@group(0) @binding(5) var<uniform> detail: Detail;

const CHANNEL_NM = vec3f(610.0, 545.0, 455.0);

fn detailed(base: vec3f, normal: vec3f, eye: vec3f, point: vec3f, uv: vec2f, pixel: vec2f) -> Detailed {
    // The tangent frame, from screen-space derivatives (Schüler). A normal map's +Y is toward smaller v.
    let across = cross(dpdy(point), normal);
    let down = cross(normal, dpdx(point));
    let side = sign(dot(dpdx(point), across));
    let tangent = unit_or_zero(side * (across * dpdx(uv).x + down * dpdy(uv).x));
    let bitangent = -unit_or_zero(side * (across * dpdx(uv).y + down * dpdy(uv).y));

    let bump = 2.0 * textureSample(normal_texels, colour_sampler, uv).xyz - 1.0;
    let finish = textureSample(finish_texels, colour_sampler, uv);
    let ambient_occlusion = mix(1.0, textureSample(occlusion_texels, colour_sampler, uv).r, detail.occlusion);
    let anisotropy_direction = cos(detail.grain_radians) * tangent + sin(detail.grain_radians) * bitangent;
    let streak = detail.anisotropy * (pcg3d(vec3f(pixel, f32(view.sample))).x - 0.5) * anisotropy_direction;
    let bumped = max(bump.z, 0.05) * normal + detail.normal_scale * (bump.x * tangent + bump.y * bitangent) + streak;
    let metallic = detail.metallic * finish.b;

    let facing = saturate(dot(normal, eye));
    let cos_in_film = sqrt(1.0 - (1.0 - facing * facing) / (detail.film_ior * detail.film_ior));
    let film = mix(vec3f(1.0), 0.6 - 0.4 * cos(12.566371 * detail.film_ior * detail.film_nm * cos_in_film / CHANNEL_NM), detail.iridescence);
    // On a dielectric, a thin film reflects like a tinted clear coat.
    let coated = max(detail.coat, 2.0 * detail.iridescence * (1.0 - metallic));
    if pixel_random(pixel, 1u) < coated * (0.04 + 0.96 * pow(1.0 - facing, 5.0)) {
        return Detailed(select(film, vec3f(1.0), detail.coat > 0.0) * ambient_occlusion, normal, 1.0, detail.coat_roughness);
    }
    return Detailed(base * ambient_occlusion * mix(vec3f(1.0), film, metallic), bumped, metallic, detail.roughness * finish.g);
}

fn unit_or_zero(vector: vec3f) -> vec3f {
    let largest = max(max(abs(vector.x), abs(vector.y)), abs(vector.z));
    return select(vec3f(0.0), normalize(vector / largest), largest > 0.0);
}
