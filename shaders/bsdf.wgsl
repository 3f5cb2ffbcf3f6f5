// The BSDF of props, which are all that is not stone. It is glTF's metallic-roughness model, with two lobes:
// single-scattering GGX with Smith's shadowing, and Lambert.

const PI = 3.14159265;
const DIELECTRIC_REFLECTANCE = 0.04;

struct Surface {
    base_colour: vec3f,
    metallic: f32,
    roughness: f32,
    // glTF's factor on a dielectric's specular reflectance.
    specular: f32,
}

// A surface as one ray meets it. In local space the normal is +z.
struct Bsdf {
    surface: Surface,
    world_from_local: mat3x3f,
    eye: vec3f,
    alpha: f32,
}

fn alpha_of(surface: Surface) -> f32 {
    return max(surface.roughness * surface.roughness, 1e-3);
}

fn bsdf_at(surface: Surface, incoming: vec3f, normal: vec3f) -> Bsdf {
    let world_from_local = orthonormal_basis(normal);
    let eye = -incoming * world_from_local;
    return Bsdf(surface, world_from_local, normalize(vec3f(eye.xy, max(eye.z, 1e-3))), alpha_of(surface));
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

fn schlick(reflectance: vec3f, cosine: f32) -> vec3f {
    let rest = saturate(1.0 - cosine);
    return mix(reflectance, vec3f(1.0), rest * rest * rest * rest * rest);
}

fn smith_g1(cosine: f32, alpha: f32) -> f32 {
    return 2.0 * cosine / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

// The glossy lobe's sample weight f · cos θ / pdf, from the cosines at the microfacet and of the outgoing direction.
fn glossy_weight(surface: Surface, cos_halfway: f32, cos_outgoing: f32) -> vec3f {
    let dielectric = surface.specular * schlick(vec3f(DIELECTRIC_REFLECTANCE), cos_halfway);
    let reflectance = mix(dielectric, schlick(surface.base_colour, cos_halfway), surface.metallic);
    return reflectance * smith_g1(max(cos_outgoing, 0.0), alpha_of(surface));
}

// The diffuse lobe's sample weight, which is the same for every outgoing direction.
fn diffuse_weight(surface: Surface, cos_eye: f32) -> vec3f {
    return surface.base_colour * (1.0 - surface.metallic) * (1.0 - surface.specular * schlick(vec3f(DIELECTRIC_REFLECTANCE), cos_eye));
}

// Reflects the eye in a sample of GGX's visible normals (Dupuy and Benyoub, "Sampling Visible GGX Normals with
// Spherical Caps"). The direction is in local space, and may lie below the surface.
fn sample_glossy(bsdf: Bsdf, u: vec2f) -> vec3f {
    let stretched = normalize(vec3f(bsdf.alpha * bsdf.eye.xy, bsdf.eye.z));
    let halfway = sample_spherical_cap(u, -stretched.z) + stretched;
    return reflect(-bsdf.eye, normalize(vec3f(bsdf.alpha * halfway.xy, max(halfway.z, 1e-6))));
}

fn sample_diffuse(normal: vec3f, u: vec2f) -> vec3f {
    return normalize(normal + 0.9999 * sample_spherical_cap(u, -1.0));
}

// One lobe's sample weight for a direction in local space, and in w its pdf.
fn eval_lobe(bsdf: Bsdf, is_diffuse: bool, outgoing: vec3f) -> vec4f {
    if is_diffuse {
        return vec4f(diffuse_weight(bsdf.surface, bsdf.eye.z), max(outgoing.z, 0.0) / PI);
    }
    let halfway = normalize(bsdf.eye + outgoing);
    let d_term = dot(halfway.xy, halfway.xy) / bsdf.alpha + halfway.z * halfway.z * bsdf.alpha;
    let pdf = smith_g1(bsdf.eye.z, bsdf.alpha) / (4.0 * PI * d_term * d_term * bsdf.eye.z);
    return vec4f(glossy_weight(bsdf.surface, dot(bsdf.eye, halfway), outgoing.z), pdf);
}
