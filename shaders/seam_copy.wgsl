// Copies the strips along the seams from the planes to their buffer. This is appended to `seam_bands.wgsl`.

@compute @workgroup_size(STRIP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    load_strips();
    let band = own_band(id.x);
    for (var row = band.top; row < band.bottom; row++) {
        store_planes(band.column, row, read_all(band.column, row));
    }
    finish(id.x % STRIP_LANES);
}
