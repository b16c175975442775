// Builds the list of tiles that a pass must step: those near a recent change, and those along a glued grid's seams.
// Each invocation checks one tile.

@group(0) @binding(5) var<storage, read_write> awake: array<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    // A tile's stamp is the number of the last pass or edit that changed a cell near it. Its age is measured from
    // `control.stamp + 1`, this pass's own number, because earlier parts of this pass may already have written that.
    let is_disturbed = control.stamp + 1u - atomicLoad(&stamps[tile_at(band.column, band.top)]) <= control.events;
    let is_at_side = band.column == 0u || cells_from(band.column) < i32(TEXEL_CELLS) + sleep.reach;
    let is_at_end = i32(band.top) < sleep.reach || i32(plane.height - band.bottom) < sleep.reach;
    let is_at_seam = (is_at_side && sleep.wakes_sides != 0u) || (is_at_end && sleep.wakes_ends != 0u);
    if band.top < band.bottom && (is_disturbed || is_at_seam) {
        awake[atomicAdd(&control.listed, 1u) + 1u] = dispatch.first + id.x;
    }
    finish(id.x % LANES);
}
