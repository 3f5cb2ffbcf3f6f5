// For a host whose cells hold numbers, as a bake's do. It supplies `fn facet_cell(direction: vec3f) -> u32`.

fn cell_entry(direction: vec3f) -> vec4f {
    return facet_entry(facet_cell(direction));
}
