// Sizes the dispatches that cover the list of tiles: the step, and usually `compare.wgsl`. The second size is
// that of `range_count.wgsl`.

@group(0) @binding(5) var<storage, read_write> awake: array<u32>;
@group(0) @binding(11) var<storage, read_write> workgroups: array<u32, 6>;

@compute @workgroup_size(1)
fn main() {
    let count = atomicExchange(&control.listed, 0u);
    awake[0] = count;
    let across = (count + LANES - 1u) / LANES;
    workgroups = array(across, 1u, 1u, across, sleep.tile_rows, 4u);
    // The host does not know of these, so they are taken off the tally in advance.
    atomicSub(&tally, control.dispatches * workgroups[0]);
    control.stepped += count;
    atomicStore(&control.disturbed, 0u);
    // For a pass that follows this one, only this one's stamps count.
    control.stamp += 1u;
    control.events = 1u;
    finish(0u);
}
