// A plane of cells is an array texture of 128 cells a texel, the leftmost in the lowest bit of x.
// It is cut into pages, one to a layer, so that it may be larger than any texture. Bits past the right edge are clear.
// `Layout` is generated from the Rust type.

const TEXEL_CELLS = 128u;
const WORKGROUP_SIZE = 64u;

@group(0) @binding(0) var<uniform> plane: Layout;

// x and y within the page, and the page's layer.
fn locate(column: u32, row: u32) -> vec3<u32> {
    let shifts = vec2(plane.page_column_bits, plane.page_row_bits);
    let page = vec2(column, row) >> shifts;
    return vec3(vec2(column, row) - (page << shifts), page.y * plane.pages_across + page.x);
}

fn read(cells: texture_2d_array<u32>, column: u32, row: u32) -> vec4<u32> {
    let place = locate(column, row);
    return textureLoad(cells, place.xy, place.z, 0);
}

// The first `count` cells of a texel; `count` may be negative or past its end.
fn first_cells(count: i32) -> vec4<u32> {
    let in_word = clamp(vec4(count) - vec4(0, 32, 64, 96), vec4(0), vec4(32));
    return select((vec4(1u) << (vec4<u32>(in_word) & vec4(31u))) - 1u, vec4(~0u), in_word == vec4(32));
}

// The cells from a texel's first to the right edge of the grid.
fn cells_from(column: u32) -> i32 {
    return i32(plane.width - column * TEXEL_CELLS);
}
