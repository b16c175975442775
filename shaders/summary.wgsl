// Sets a bit for each block of a plane that holds any cell, in rows of words as a bitmap has them. A block is up to 16
// cells wide, and a band is a whole number of blocks tall. `SummaryParams` is generated.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(5) var<storage, read_write> blocks: array<atomic<u32>>;
@group(0) @binding(8) var<uniform> summary: SummaryParams;

// Halves a row of 16 cells: each bit of the result is the OR of two neighbouring bits.
fn halved(cells: u32) -> u32 {
    var bits = (cells | (cells >> 1u)) & 0x5555u;
    bits = (bits | (bits >> 1u)) & 0x3333u;
    bits = (bits | (bits >> 2u)) & 0x0f0fu;
    return (bits | (bits >> 4u)) & 0xffu;
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    let side = 1u << summary.level;
    for (var top = band.top; top < band.bottom; top += side) {
        var cells = vec4(0u);
        for (var row = top; row < min(top + side, band.bottom); row++) {
            cells |= read(source, band.column, row);
        }
        for (var group = 0u; group < TEXEL_CELLS / 16u && any(cells != vec4(0u)); group++) {
            var bits = in_order(cells, group);
            for (var level = 0u; level < summary.level; level++) {
                bits = halved(bits);
            }
            let block = (band.column * TEXEL_CELLS + 16u * group) >> summary.level;
            if bits != 0u {
                atomicOr(&blocks[(top >> summary.level) * summary.row_words + block / 32u], bits << (block % 32u));
            }
        }
    }
    finish(id.x % LANES);
}
