// A compute shader gives each invocation one band: a column of texels, `band_rows` tall. The bands of a slab are
// numbered in reading order. A pass may be cut into several dispatches, so that no submission is long, and may cover
// only the bands in a list. `Dispatch` is generated.

@group(0) @binding(1) var<uniform> dispatch: Dispatch;
// Its length, and then the numbers of the bands.
@group(0) @binding(7) var<storage> list: array<u32>;

struct Band {
    column: u32,
    top: u32,
    // One past the last row; equal to `top` for an invocation that has no work.
    bottom: u32,
}

fn band_at(column: u32, band_row: u32, has_work: bool) -> Band {
    let top = plane.top + band_row * dispatch.band_rows;
    return Band(column, top, select(top, min(top + dispatch.band_rows, plane.bottom), has_work));
}

fn band_of(invocation: u32) -> Band {
    var index = dispatch.first + invocation;
    var count = dispatch.count;
    if dispatch.is_listed != 0u {
        count = list[0];
        index = list[min(invocation + 1u, count)];
    }
    return band_at(index % plane.columns, index / plane.columns, invocation < count);
}
