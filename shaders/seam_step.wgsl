// Steps the strips along the seams. This is compiled together with `seam_bands.wgsl` and `states.wgsl`.
//
// Workgroups cannot wait for each other, so only a dispatch of one workgroup is asked for more than one generation.

fn read_all(column: u32, row: u32) -> Texels {
    return read_strips(column, row);
}

@compute @workgroup_size(STRIP_LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    load_strips();
    for (var step = 0u; step < given_strips.steps; step++) {
        steps_made = step;
        for (var nth = id.x; nth < strips.texels; nth += workgroups.x * STRIP_LANES) {
            walk(own_band(nth));
        }
        storageBarrier();
    }
    finish(id.x % STRIP_LANES);
}
