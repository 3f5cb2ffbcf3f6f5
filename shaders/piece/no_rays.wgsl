// The queries of `rays.wgsl` and `materials.wgsl`, for a shot with no BVH: every ray misses.

fn nearest_hit(origin: vec3f, direction: vec3f, skipped_stone: u32) -> RayHit {
    return RayHit();
}

fn surface_at(hit: RayHit, origin: vec3f, direction: vec3f) -> SurfaceHit {
    return SurfaceHit();
}

fn ray_offset_at(depth: f32) -> f32 {
    return 0.0;
}

fn surface_of(hit: SurfaceHit) -> Surface {
    return Surface();
}

fn neutrality_through(number: u32) -> f32 {
    return 0.0;
}

fn specular_of_instance(instance: u32) -> f32 {
    return 1.0;
}

fn neighbour_of(number: u32) -> vec4f {
    return vec4f();
}
