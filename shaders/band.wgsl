// Assigns bands of a plane to the invocations of a compute shader. `gpu/bands.rs` is the host's half.
//
// A plane is cut into bands, each `band_columns` texels wide and `band_rows` tall. Most shaders give an invocation one
// band of one column. The bands of a slab are numbered in reading order. A pass may be cut into several dispatches, so
// that no submission is long, and may cover only the bands in a list. `Dispatch` is generated.

@group(0) @binding(1) var<uniform> dispatch: Dispatch;
// The list of bands to cover: first the number of entries, and then the number of each band.
@group(0) @binding(7) var<storage> list: array<u32>;

struct Band {
    column: u32,
    top: u32,
    // The row after the band's last. It equals `top` for an invocation that has no work.
    bottom: u32,
}

fn band_of(nth: u32) -> Band {
    var index = dispatch.first + nth;
    var count = dispatch.count;
    if dispatch.is_listed != 0u {
        count = list[0];
        index = list[min(nth + 1u, count)];
    }
    let down = index / dispatch.bands_across;
    let top = plane.top + down * dispatch.band_rows;
    let bottom = select(top, min(top + dispatch.band_rows, plane.bottom), nth < count);
    return Band((index - down * dispatch.bands_across) * dispatch.band_columns, top, bottom);
}
