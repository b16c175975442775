// Flips cells in a rectangle of texels, and stamps the tiles near them as changed, so that the next pass does not skip
// them. The texels have been copied to a buffer, because a texture of this format cannot be read and written in one
// shader. `EditParams` is generated.

@group(0) @binding(1) var<uniform> edit: EditParams;
// The rectangle's texels, followed by as many texels again that say which cells to flip.
@group(0) @binding(5) var<storage, read_write> texels: array<vec4<u32>>;
// A count of the cells that were set and have been cleared by the flips.
@group(0) @binding(7) var<storage, read_write> removed: atomic<u32>;

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x < edit.count && any(texels[edit.count + id.x] != vec4(0u)) {
        let flips = texels[edit.count + id.x];
        let cleared = countOneBits(texels[id.x] & flips);
        atomicAdd(&removed, cleared.x + cleared.y + cleared.z + cleared.w);
        texels[id.x] ^= flips;
        let row = edit.top + id.x / edit.pitch;
        disturb(edit.left + id.x % edit.pitch, row, row, flips);
    }
    finish(id.x % LANES);
}
