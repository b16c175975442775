// Sizes the indirect dispatches that cover the tiles which `wake.wgsl` has listed for stepping. It writes three sizes:
// for shaders with one invocation for each tile, such as `compare.wgsl`; for `range_count.wgsl`; and for the stepping
// kernel.

@group(0) @binding(5) var<storage, read_write> awake: array<u32>;
@group(0) @binding(11) var<storage, read_write> workgroups: array<u32, 9>;

@compute @workgroup_size(1)
fn main() {
    let count = atomicExchange(&control.listed, 0u);
    awake[0] = count;
    let across = (count + LANES - 1u) / LANES;
    let at_once = control.step_tiles * control.step_layers;
    let steps_across = (count + at_once - 1u) / at_once;
    workgroups = array(across, 1u, 1u, across, sleep.tile_rows, 4u, steps_across, control.step_layers, 1u);
    // The host checks `tally`, the count of finished workgroups, to detect lost work. It cannot know how many
    // workgroups the indirect dispatches will add, so subtract them in advance.
    atomicSub(&tally, control.dispatches * across + control.steps * steps_across * control.step_layers);
    control.stepped += count;
    atomicStore(&control.disturbed, 0u);
    // Advance to the number with which this pass stamps the tiles near its changes. If another pass follows in the same
    // submission, it needs to step only the tiles with that stamp.
    control.stamp += 1u;
    control.events = 1u;
    finish(0u);
}
