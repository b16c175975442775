// Divides the strips of cells along a glued grid's seams (see `seams.wgsl`) among invocations, in bands of BAND_ROWS
// rows. Results go to the half of the strips' buffer that is not being read. BAND_ROWS is generated.

fn bands_in(rows: u32) -> u32 {
    return (rows + BAND_ROWS - 1u) / BAND_ROWS;
}

fn band_within(top: u32, bottom: u32, column: u32, nth: u32) -> Band {
    let first = min(top + nth * BAND_ROWS, bottom);
    return Band(column, first, min(first + BAND_ROWS, bottom));
}

fn own_band(invocation: u32) -> Band {
    let middle_end = plane.height - strips.bottom_rows;
    var nth = invocation / plane.columns;
    if nth < bands_in(strips.top_rows) {
        return band_within(0u, strips.top_rows, invocation % plane.columns, nth);
    }
    nth -= bands_in(strips.top_rows);
    if nth < bands_in(strips.bottom_rows) || strips.sides == 0u {
        return band_within(middle_end, plane.height, invocation % plane.columns, nth);
    }
    nth = invocation - (bands_in(strips.top_rows) + bands_in(strips.bottom_rows)) * plane.columns;
    return band_within(strips.top_rows, middle_end, (plane.columns - nth % strips.sides) % plane.columns, nth / strips.sides);
}

fn store_planes(column: u32, row: u32, texels: Texels) {
    strip_texels[strip_index(1u - half_read(), column, row) + #] = texels[#];
}
