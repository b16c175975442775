// The entry point that steps whole planes by one generation with `states.wgsl`.

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    if band.top < band.bottom {
        walk(band);
    }
    finish(id.x % LANES);
}
