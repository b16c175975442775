// Compares a plane before and after a pass, and stamps the tiles near any changed cell with the pass's number, so that
// the next pass does not skip them.

@group(0) @binding(2) var before: texture_2d_array<u32>;
@group(0) @binding(4) var after: texture_2d_array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    var changes = vec4(0u);
    var rows = vec2(band.bottom, band.top);
    for (var row = band.top; row < band.bottom; row++) {
        let differing = read(before, band.column, row) ^ read(after, band.column, row);
        changes |= differing;
        rows = select(rows, vec2(min(rows.x, row), row), any(differing != vec4(0u)));
    }
    if any(changes != vec4(0u)) {
        disturb(band.column, rows.x, rows.y, changes);
    }
    finish(id.x % LANES);
}
