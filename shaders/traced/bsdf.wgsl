// A prop's BSDF, as the path tracer samples and evaluates it.

// One of the BSDF's two lobes: single-scattering GGX with Smith's shadowing, or Lambert.
struct Lobe {
    material: Material,
    is_diffuse: bool,
    // One over the probability of choosing this lobe.
    inverse_probability: f32,
    world_from_local: mat3x3f,
    eye: vec3f,
    alpha: f32,
}

fn choose_lobe(material: Material, incoming: vec3f, normal: vec3f) -> Lobe {
    let world_from_local = orthonormal_basis(normal);
    var eye = -incoming * world_from_local;
    eye = normalize(vec3f(eye.xy, max(eye.z, 1e-3)));
    let diffuse = dot(diffuse_of(material.surface, material.specular, eye.z), vec3f(1.0));
    let glossy = dot(reflectance_of(material.surface, material.specular, eye.z), vec3f(1.0));
    var probability = diffuse / max(diffuse + glossy, 1e-20);
    var is_diffuse = probability > 0.0;
    if is_diffuse && glossy > 0.0 {
        probability = clamp(probability, 0.15, 0.85);
        is_diffuse = next_2d().x < probability;
    }
    let alpha = max(material.surface.roughness * material.surface.roughness, 1e-3);
    return Lobe(material, is_diffuse, 1.0 / select(1.0 - probability, probability, is_diffuse), world_from_local, eye, alpha);
}

fn smith_g1(cosine: f32, alpha: f32) -> f32 {
    return 2.0 * cosine / (cosine + sqrt(mix(cosine * cosine, 1.0, alpha * alpha)));
}

// For a direction in the lobe's local space: the sample weight f · cos θ / pdf, divided by the probability of choosing
// the lobe, and in w the pdf.
fn eval_bsdf(lobe: Lobe, outgoing: vec3f) -> vec4f {
    if outgoing.z <= 0.0 {
        return vec4f(0.0);
    } else if lobe.is_diffuse {
        return vec4f(lobe.inverse_probability * diffuse_of(lobe.material.surface, lobe.material.specular, lobe.eye.z), outgoing.z / PI);
    }
    let halfway = normalize(lobe.eye + outgoing);
    let d_term = dot(halfway.xy, halfway.xy) / lobe.alpha + halfway.z * halfway.z * lobe.alpha;
    let pdf = smith_g1(lobe.eye.z, lobe.alpha) / (4.0 * PI * d_term * d_term * lobe.eye.z);
    let reflectance = reflectance_of(lobe.material.surface, lobe.material.specular, dot(lobe.eye, halfway));
    return vec4f(lobe.inverse_probability * reflectance * smith_g1(outgoing.z, lobe.alpha), pdf);
}

fn sample_bsdf(lobe: Lobe, origin: vec3f) -> ScatterSample {
    let u = next_2d();
    var outgoing = normalize(vec3f(0.0, 0.0, 1.0) + 0.9999 * sample_spherical_cap(u, -1.0));
    if !lobe.is_diffuse {
        outgoing = reflect(-lobe.eye, sample_ggx_vndf(lobe.eye, lobe.alpha, u));
    }
    let bsdf = eval_bsdf(lobe, outgoing);
    return ScatterSample(origin, normalize(lobe.world_from_local * outgoing), bsdf.rgb, bsdf.w, vec3f(0.0), vec3f(0.0), false);
}
