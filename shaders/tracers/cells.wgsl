// For a host whose cells hold entry indices, as a saved bake's do. The host supplies
// `fn facet_cell(direction: vec3f) -> u32`.

fn cell_entry(direction: vec3f) -> vec4f {
    return facet_entry(facet_cell(direction));
}
