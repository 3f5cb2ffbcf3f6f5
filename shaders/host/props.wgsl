// Shades props, which are all that is not stone: glTF's metallic-roughness BSDF, lit by a few prefiltered taps of the
// environment (Křivánek and Colbert, "Real-time Shading with Filtered Importance Sampling").

@group(0) @binding(7) var metal_environment_texels: texture_cube<f32>;

const TAPS = 4u;
const PI = 3.14159265;
const DIELECTRIC_REFLECTANCE = 0.04;
// An occlusion ray starts this far above the surface, to clear the triangles under an interpolated normal.
const RAY_OFFSET = 0.002;
// Scales the light of a second bounce, to stand in for the further bounces that are not traced.
const SECOND_BOUNCE = 0.55;

struct Surface {
    base_colour: vec3f,
    metallic: f32,
    roughness: f32,
}

// The props' environment, from the mip level whose texels cover about this solid angle.
fn blurred_environment(direction: vec3f, solid_angle: f32) -> vec3f {
    let size = f32(textureDimensions(metal_environment_texels).x);
    let level = 0.5 * log2(max(solid_angle * size * size * 6.0 / (4.0 * PI), 1.0));
    let local = view.metal_environment_from_world * direction;
    return textureSampleLevel(metal_environment_texels, linear_sampler, local, level).rgb * view.metal_environment_scale;
}

fn r2_point(number: u32) -> vec2f {
    return vec2f(vec2u(3242174889u, 2447445414u) * number + 2147483648u) / 4294967296.0;
}

// Maps the unit square uniformly onto the cap of the unit sphere above z = `lowest`.
fn sample_spherical_cap(u: vec2f, lowest: f32) -> vec3f {
    let height = mix(1.0, lowest, u.y);
    return vec3f(vec2f(cos(2.0 * PI * u.x), sin(2.0 * PI * u.x)) * sqrt(max(1.0 - height * height, 0.0)), height);
}

// Duff et al., "Building an Orthonormal Basis, Revisited".
fn orthonormal_basis(normal: vec3f) -> mat3x3f {
    let side = select(-1.0, 1.0, normal.z >= 0.0);
    let a = -1.0 / (side + normal.z);
    let b = normal.x * normal.y * a;
    let tangent = vec3f(1.0 + side * normal.x * normal.x * a, side * b, -side * normal.x);
    return mat3x3f(tangent, vec3f(b, side + normal.y * normal.y * a, -normal.y), normal);
}

// Samples GGX's distribution of visible normals (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical
// Caps").
fn sample_ggx_vndf(eye: vec3f, alpha: f32, u: vec2f) -> vec3f {
    let stretched = normalize(vec3f(alpha * eye.xy, eye.z));
    let halfway = sample_spherical_cap(u, -stretched.z) + stretched;
    return normalize(vec3f(alpha * halfway.xy, max(halfway.z, 1e-6)));
}

fn schlick(reflectance: vec3f, cosine: f32) -> vec3f {
    return mix(reflectance, vec3f(1.0), pow(saturate(1.0 - cosine) + 1e-6, 5.0));
}

fn reflectance_of(surface: Surface, specular: f32, cosine: f32) -> vec3f {
    return mix(specular * schlick(vec3f(DIELECTRIC_REFLECTANCE), cosine), schlick(surface.base_colour, cosine), surface.metallic);
}

fn diffuse_of(surface: Surface, specular: f32, cosine: f32) -> vec3f {
    return surface.base_colour * (1.0 - surface.metallic) * (1.0 - specular * schlick(vec3f(DIELECTRIC_REFLECTANCE), cosine));
}

// The radiance that an occluding prop reflects back along a ray, with 1 in w; or zero if the ray is unoccluded. The
// occluder is assumed to have the shaded prop's `colour`, which in a ring it nearly always has.
fn occluder_light(origin: vec3f, direction: vec3f, colour: vec3f) -> vec4f {
    // A web page draws before the props' BVH has downloaded.
    if !OCCLUSION || view.occluders_from_world.w == 0.0 {
        return vec4f(0.0);
    }
    let into_tree = view.occluders_from_world;
    let hit = nearest_triangle(view.occluders, into_tree.xyz + into_tree.w * origin, direction, true);
    if hit.row == 0u {
        return vec4f(0.0);
    }
    let onward = reflect(direction, table_row(view.occluders + hit.row).xyz);
    // In a narrow gap, light must bounce more often to get out.
    let openness = mix(0.45, 1.0, saturate(6.0 * hit.distance / into_tree.w));
    return vec4f(SECOND_BOUNCE * openness * colour * blurred_environment(onward, 0.15), 1.0);
}

// A prop's shading, split by the result of one visibility ray. Each sample casts that ray along the dominant lobe.
struct PropLight {
    // The radiance if the ray hits nothing.
    unoccluded: vec3f,
    // If the ray hits, the radiance is `occluded` plus `throughput` times the radiance along the ray.
    occluded: vec3f,
    throughput: vec3f,
    direction: vec3f,
}

fn shade_prop(point: vec3f, incoming: vec3f, normal: vec3f, surface: Surface) -> vec3f {
    let light = prop_light(incoming, normal, surface, 1.0);
    let occluder = occluder_light(point + RAY_OFFSET * normal, light.direction, surface.base_colour);
    return select(light.unoccluded, light.occluded + light.throughput * occluder.rgb, occluder.a > 0.0);
}

fn prop_light(incoming: vec3f, normal: vec3f, surface: Surface, specular: f32) -> PropLight {
    let world_from_local = orthonormal_basis(normal);
    var eye = -incoming * world_from_local;
    eye.z = max(eye.z, 0.02);
    let alpha = max(surface.roughness * surface.roughness, 1e-3);
    let diffuse = diffuse_of(surface, specular, eye.z);

    var specular_light = vec3f(0.0);
    var diffuse_light = vec3f(0.0);
    var mean_reflectance = vec3f(0.0);
    var specular_direction: vec3f;
    var diffuse_direction: vec3f;
    for (var tap = 0u; tap < TAPS; tap++) {
        // Over the samples each tap covers the whole R2 sequence, so the last tap, which is traced, is well spread too.
        let u = r2_point(view.sample + (TAPS - 1u - tap) * 1009u);
        let halfway = sample_ggx_vndf(eye, alpha, u);
        let outgoing = reflect(-eye, halfway);
        // A direction below the surface is flipped above it, in place of multiple scattering, so rough metal keeps its
        // energy.
        specular_direction = world_from_local * vec3f(outgoing.xy, abs(outgoing.z));
        // The lobe covers about 4πα² steradians. Filtering over twice a tap's part of that hides the gaps between taps.
        specular_light += blurred_environment(specular_direction, 8.0 * PI * alpha * alpha / f32(TAPS)) / f32(TAPS);
        mean_reflectance += reflectance_of(surface, specular, dot(eye, halfway)) / f32(TAPS);
        if surface.metallic < 1.0 {
            diffuse_direction = normalize(normal + 0.999 * sample_spherical_cap(u, -1.0));
            diffuse_light += blurred_environment(diffuse_direction, PI / f32(TAPS)) / f32(TAPS);
        }
    }
    let unoccluded = mean_reflectance * specular_light + diffuse * diffuse_light;
    if surface.metallic >= 0.5 {
        return PropLight(unoccluded, vec3f(0.0), mean_reflectance + diffuse, specular_direction);
    }
    return PropLight(unoccluded, mean_reflectance * specular_light, diffuse, diffuse_direction);
}
