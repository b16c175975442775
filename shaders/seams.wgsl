// The strips along the seams of a glued grid, as `engine/gpu/seams.rs` explains. Each half of a buffer holds one
// generation of them: first whole rows from the top and from the bottom, and then, for the rows between, the first
// column and the last one or two.
//
// `SeamStrips` and the buffer, `strip_texels`, are generated. A line with a hash sign is repeated for each plane.

// The layout of the strips. It is in storage and not a uniform, because Mesa 22.3 tries to compile a shader again for
// the uniforms that it branches on, and crashes.
@group(0) @binding(12) var<storage> given_strips: SeamStrips;
// A private copy of `given_strips`, because a software driver would read the buffer again at every use.
var<private> strips: SeamStrips;

// The number of generations by which this dispatch has stepped the strips so far.
var<private> steps_made: u32;

fn load_strips() {
    strips = given_strips;
}

fn half_read() -> u32 {
    return (strips.first_half + steps_made) % 2u;
}

fn middle_rows() -> u32 {
    return plane.height - strips.top_rows - strips.bottom_rows;
}

// Returns the index of a texel's first plane in one half of the buffer. A texel that is not in the strips gets the
// index of some other texel, which spoils only cells that are not used.
fn strip_index(which_half: u32, column: u32, row: u32) -> u32 {
    let whole_row = select(row - middle_rows(), row, row < strips.top_rows);
    let side = select(plane.columns - column, 0u, column == 0u);
    let middle_row = row - strips.top_rows;
    let in_side = (strips.top_rows + strips.bottom_rows) * plane.columns + min(side, 2u) * middle_rows() + middle_row;
    let in_half = select(whole_row * plane.columns + column, in_side, middle_row < middle_rows());
    return (which_half * strips.texels + min(in_half, strips.texels - 1u)) * PLANES;
}

fn read_strips(column: u32, row: u32) -> Texels {
    var texels: Texels;
    texels[#] = strip_texels[strip_index(half_read(), column, row) + #];
    return texels;
}

// Corrects texels that a pass has stepped as if on a torus. The cells within reach of a seam are replaced with those
// from the strips.
fn mended(texels: Texels, column: u32, row: u32) -> Texels {
    let depth = i32(strips.generations);
    let is_whole = strips.top_rows > 0u && (row < strips.generations || row + strips.generations >= plane.height);
    let at_sides = first_cells(depth - i32(column * TEXEL_CELLS)) | ~first_cells(cells_from(column) - depth);
    let reached = select(select(vec4(0u), at_sides, strips.sides > 0u), vec4(~0u), is_whole);
    var joined = texels;
    if any(reached != vec4(0u)) {
        let exact = read_strips(column, row);
        joined[#] ^= (texels[#] ^ exact[#]) & reached;
    }
    return joined;
}
