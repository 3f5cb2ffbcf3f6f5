// Draws a stone's back faces, as seen from its centre, into one face of the cubemap.

// The near plane, in radii. Depth is reversed, so a close near plane costs no precision.
const NEAR = 1e-4;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) @interpolate(flat) outward_normal: vec3f,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) outward_normal: vec3f,
    @location(2) face_middle: vec3f,
    @location(3) face_right: vec3f,
    @location(4) face_down: vec3f,
) -> Fragment {
    let clip = vec4f(dot(position, face_right), -dot(position, face_down), NEAR, dot(position, face_middle));
    return Fragment(clip, position, outward_normal);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    return vec4f(-in.outward_normal, length(in.position));
}
