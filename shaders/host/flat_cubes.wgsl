// WebGL has no cube arrays, so each shape's cubemap lies in the table's rows, in `cell_number`'s order.

fn baked_texel(direction: vec3f) -> vec4f {
    return table_row(cell_number(direction));
}
