// Counts the cells of a plane, finds the rectangle around them, and hashes them.

@group(0) @binding(2) var source: texture_2d_array<u32>;
// The results: the count in two words, low word first; then the largest of ~x, ~y, x and y; then two words of hash. The
// least x and y are kept inverted so that every entry can start at zero.
@group(0) @binding(5) var<storage, read_write> totals: array<atomic<u32>, 8>;

fn measure(band: Band) {
    var counts = vec4(0u);
    var occupied = vec4(0u);
    var rows = vec2(0u);
    var hash = vec4(0u);
    for (var row = band.top; row < band.bottom; row++) {
        let cells = read(source, band.column, row);
        counts += countOneBits(cells);
        occupied |= cells;
        hash = (hash ^ cells ^ (hash >> vec4(15u))) * 0x9e3779b1u;
        rows = select(rows, max(rows, vec2(~row, row)), any(cells != vec4(0u)));
    }
    let count = counts.x + counts.y + counts.z + counts.w;
    if count == 0u {
        return;
    }
    if atomicAdd(&totals[0], count) > ~count {
        atomicAdd(&totals[1], 1u);
    }
    let starts = band.column * TEXEL_CELLS + vec4<u32>(WORDS);
    let first = select(vec4(0u), ~(starts + 4u * firstTrailingBit(occupied)), occupied != vec4(0u));
    let last = select(vec4(0u), starts + 4u * firstLeadingBit(occupied), occupied != vec4(0u));
    atomicMax(&totals[2], max(max(first.x, first.y), max(first.z, first.w)));
    atomicMax(&totals[3], rows.x);
    atomicMax(&totals[4], max(max(last.x, last.y), max(last.z, last.w)));
    atomicMax(&totals[5], rows.y);
    let placed = scramble(scramble(starts + band.top * 0x9e3779b9u) ^ hash);
    atomicAdd(&totals[6], placed.x + placed.y);
    atomicAdd(&totals[7], placed.z + placed.w);
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    measure(band_of(id.x));
    finish(id.x % LANES);
}
