// Gives each invocation one texel of the strips along a glued grid's seams (see `seams.wgsl`). Taller bands would read
// fewer rows, but the strips are so small that a card's time is that of one invocation. Results go to the half of the
// strips' buffer that is not being read.

// Returns the band of one row that holds texel number `nth` of the strips. It is empty if there is no such texel.
fn own_band(nth: u32) -> Band {
    let whole_texels = (strips.top_rows + strips.bottom_rows) * plane.columns;
    var column = nth % plane.columns;
    var row = nth / plane.columns;
    row += select(middle_rows(), 0u, row < strips.top_rows);
    if nth >= whole_texels && nth < strips.texels {
        column = (plane.columns - (nth - whole_texels) % strips.sides) % plane.columns;
        row = strips.top_rows + (nth - whole_texels) / strips.sides;
    }
    return Band(column, row, row + u32(nth < strips.texels));
}

fn store_planes(column: u32, row: u32, texels: Texels) {
    strip_texels[strip_index(1u - half_read(), column, row) + #] = texels[#];
}
