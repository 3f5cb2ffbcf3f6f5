// Ground truth, for any shape: the nearest triangle in a BVH.

fn exact_hit(origin: vec3f, direction: vec3f) -> Hit {
    let hit = nearest_triangle(stone.first_row, origin, direction, false);
    if hit.row == 0u {
        return Hit(vec3f(0.0), 0.0);
    }
    let row = stone.first_row + hit.row;
    var normal = table_row(row).xyz;
    if CURVED && stone.normals_offset != 0u {
        let barycentrics = barycentric(row, origin + hit.distance * direction);
        let corners = row + stone.normals_offset;
        let shading_normal = normalize(mat3x3f(table_row(corners).xyz, table_row(corners + 1u).xyz, table_row(corners + 2u).xyz) * barycentrics);
        // At grazing angles the interpolated normal would reflect the ray out through its own triangle.
        normal = select(normal, shading_normal, dot(reflect(direction, shading_normal), normal) < 0.0);
    }
    return Hit(normal, hit.distance);
}
