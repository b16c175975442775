// Writes the sizes of the three kinds of indirect dispatch that cover the list of awake tiles: those with one
// invocation for each tile, such as `compare.wgsl`; that of `range_count.wgsl`; and those of the step.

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
    // The host cannot know how many workgroups the indirect dispatches have, so subtract them from the tally in
    // advance.
    atomicSub(&tally, control.dispatches * across + control.steps * steps_across * control.step_layers);
    control.stepped += count;
    atomicStore(&control.disturbed, 0u);
    // Move on to this pass's stamp. If another pass follows in the same submission, only that stamp wakes a tile.
    control.stamp += 1u;
    control.events = 1u;
    finish(0u);
}
