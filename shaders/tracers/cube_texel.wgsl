// For a host that keeps a facet map's cells in a list, in the order of a cubemap's texels.

fn cube_texel(d: vec3f, size: u32) -> u32 {
    let lengths = abs(d);
    let longest = max(max(lengths.x, lengths.y), max(lengths.z, 1e-20));
    var face_and_place = select(vec3f(4.0, d.x, -d.y), vec3f(5.0, -d.x, -d.y), d.z < 0.0);
    if lengths.x == longest {
        face_and_place = select(vec3f(0.0, -d.z, -d.y), vec3f(1.0, d.z, -d.y), d.x < 0.0);
    } else if lengths.y == longest {
        face_and_place = select(vec3f(2.0, d.x, d.z), vec3f(3.0, d.x, -d.z), d.y < 0.0);
    }
    let place = min(vec2u((face_and_place.yz / longest + 1.0) * 0.5 * f32(size)), vec2u(size - 1u));
    return (u32(face_and_place.x) * size + place.y) * size + place.x;
}
