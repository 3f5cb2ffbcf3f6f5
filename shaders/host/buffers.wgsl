// The tracers' tables, in storage buffers.

@group(0) @binding(1) var<storage> rows: array<vec4f>;
@group(0) @binding(2) var<storage> cells: array<u32>;

fn table_row(number: u32) -> vec4f {
    return rows[number];
}

fn table_cell(number: u32) -> u32 {
    return cells[number];
}
