// The host of the kit for any engine. It works in the mesh's space, and has no global variable, which Godot forbids.
//
// The engine supplies `record_row`, `table_texel` and `light_at`, and the exporter `unpack_optics`.

// The bake's centre and radius.
const SPHERE_ROW = 0u;
const CLEFT_ROW = 1u;
// The facet map's resolution, and the table's first rows of entries and of cells.
const TABLE_ROW = 2u;
const OPTICS_ROW = 3u;
const KIT_TABLE_WIDTH = 1024u;

fn inclusion_row(number: u32) -> vec4f {
    return table_texel(i32(number % KIT_TABLE_WIDTH), i32(number / KIT_TABLE_WIDTH));
}

fn facet_entry(number: u32) -> vec4f {
    return inclusion_row(u32(record_row(TABLE_ROW).y) + number);
}

fn facet_cell(direction: vec3f) -> u32 {
    let table = record_row(TABLE_ROW);
    let cell = cube_texel(direction, u32(table.x));
    let four = inclusion_row(u32(table.z) + cell / 4u);
    let two = select(four.xy, four.zw, (cell & 2u) != 0u);
    return u32(select(two.x, two.y, (cell & 1u) != 0u));
}

fn cleft_normal() -> vec3f {
    return record_row(CLEFT_ROW).xyz;
}

fn to_environment(direction: vec3f) -> vec3f {
    return direction;
}

fn incident_light(position: vec3f, direction: vec3f, spread: f32) -> vec3f {
    let sphere = record_row(SPHERE_ROW);
    return light_at(sphere.xyz + sphere.w * position, direction, spread);
}

fn shade(point: vec3f, normal: vec3f, incoming: vec3f, pixel_width: f32) -> vec3f {
    let sphere = record_row(SPHERE_ROW);
    var optics = unpack_optics(OPTICS_ROW);
    optics.footprint = pixel_width / sphere.w;
    return stone_radiance((point - sphere.xyz) / sphere.w, normalize(incoming), normalize(normal), optics);
}

fn behind(position: vec3f, direction: vec3f, incoming: vec3f) -> vec4f {
    let sphere = record_row(SPHERE_ROW);
    let found = on_print((position - sphere.xyz) / sphere.w, direction, normalize(incoming));
    return vec4f(sphere.xyz + sphere.w * found.xyz, found.w);
}
