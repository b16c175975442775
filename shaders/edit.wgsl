// Flips cells in a rectangle of texels that has been copied to a buffer, and stamps around them. A texture of this
// format cannot be read and written in one shader. `EditParams` is generated.

@group(0) @binding(1) var<uniform> edit: EditParams;
// The texels, and after them as many of cells to flip.
@group(0) @binding(5) var<storage, read_write> texels: array<vec4<u32>>;
// The cells that were set and are now clear.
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
