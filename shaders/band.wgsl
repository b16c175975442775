// Every compute shader gives each invocation one column of texels in one band of rows.
// A pass may be cut into several dispatches, so that no submission is long. `Dispatch` is generated.

const WORKGROUP_SIZE = 64u;

@group(0) @binding(1) var<uniform> dispatch: Dispatch;

struct Band {
    column: u32,
    top: u32,
    // One past the last row; equal to `top` for an invocation that has no work.
    bottom: u32,
}

fn band_of(invocation: u32) -> Band {
    let index = dispatch.first + invocation;
    let top = index / plane.columns * dispatch.band_rows;
    let bottom = select(top, min(top + dispatch.band_rows, plane.height), invocation < dispatch.count);
    return Band(index % plane.columns, top, bottom);
}
