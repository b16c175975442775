// Advances a plane by DEPTH generations, with one write of each texel.
//
// An invocation walks down a column of texels, two rows at a time. The rows pass through DEPTH stages, each a
// generation, and each keeps only the sums of its last two rows, in registers. Nothing is shared between
// invocations: workgroup memory would save the halo's work, but needs a barrier for every stage.
//
// A row in hand is a window of 128 cells: the texel's own, with HALO more on each side in its spare bits. Each
// generation spoils one more cell at each end.
//
// Generated: DEPTH, WRAPS, RAGGED, OBSTACLES, and the rule as `Row`, `summarise` and `next_pair`.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;

const HALO = (128 - i32(TEXEL_CELLS)) / 2;
const HALO_BITS = vec4(u32(HALO) / 4u);

struct Line {
    x: Row,
    y: Row,
    z: Row,
    w: Row,
}

struct Stage {
    above: Line,
    upper: Line,
    upper_open: vec4<u32>,
}

// Two rows, and which of their cells may be alive. Without obstacles, that is all of a row or none of it.
struct Pair {
    first: vec4<u32>,
    second: vec4<u32>,
    first_open: vec4<u32>,
    second_open: vec4<u32>,
}

// The invocation's column, and which cells of its window lie in the grid.
struct Column {
    index: u32,
    inside: vec4<u32>,
    // The bits of its texel that are cells.
    stored: vec4<u32>,
}

// Separate variables and no loop over them, because an indexed array would leave the registers.
var<private> s1: Stage; var<private> s2: Stage; var<private> s3: Stage; var<private> s4: Stage;
var<private> s5: Stage; var<private> s6: Stage; var<private> s7: Stage; var<private> s8: Stage;

fn masked(cells: vec4<u32>, open: vec4<u32>, column: Column) -> vec4<u32> {
    if OBSTACLES {
        return cells & open;
    }
    return select(cells & column.inside & open.xxxx, cells, WRAPS);
}

// Takes rows y and y + 1, and gives the next generation of rows y - 1 and y.
// It goes word by word and not by vectors, which would keep four times as many values in registers.
fn advance(stage: ptr<private, Stage>, pair: Pair, column: Column) -> Pair {
    let held = *stage;
    let c = pair.first;
    let d = pair.second;
    var lower: Line;
    var below: Line;
    lower.x = summarise(c.w << 1u, c.x, c.y);
    below.x = summarise(d.w << 1u, d.x, d.y);
    let x = next_pair(held.above.x, held.upper.x, lower.x, below.x);
    lower.y = summarise(c.x, c.y, c.z);
    below.y = summarise(d.x, d.y, d.z);
    let y = next_pair(held.above.y, held.upper.y, lower.y, below.y);
    lower.z = summarise(c.y, c.z, c.w);
    below.z = summarise(d.y, d.z, d.w);
    let z = next_pair(held.above.z, held.upper.z, lower.z, below.z);
    lower.w = summarise(c.z, c.w, c.x >> 1u);
    below.w = summarise(d.z, d.w, d.x >> 1u);
    let w = next_pair(held.above.w, held.upper.w, lower.w, below.w);
    *stage = Stage(lower, below, pair.second_open);
    let first = masked(vec4(x[0], y[0], z[0], w[0]), held.upper_open, column);
    let second = masked(vec4(x[1], y[1], z[1], w[1]), pair.first_open, column);
    return Pair(first, second, held.upper_open, pair.first_open);
}

fn column_before(column: u32) -> u32 {
    return select(column, plane.columns, column == 0u) - 1u;
}

fn column_after(column: u32) -> u32 {
    return select(column + 1u, 0u, column + 1u == plane.columns);
}

// A texel's cells, moved right by any distance from -128 to 127.
fn moved(texel: vec4<u32>, distance: i32) -> vec4<u32> {
    let by_one = select(texel, texel.wxyz, (distance & 1) != 0);
    let words = select(by_one, by_one.zwxy, (distance & 2) != 0);
    let bits = (distance + 3 - WORDS) >> vec4(2u);
    let size = vec4<u32>(abs(bits));
    return select(select(words >> size, words << size, bits > vec4(0)), vec4(0u), size > vec4(31u));
}

// For a torus whose seam falls within a word, or has less than a halo in the texel before it.
fn ragged_window(cells: texture_2d_array<u32>, own: u32, row: u32) -> vec4<u32> {
    var window = read(cells, own, row) << HALO_BITS;
    var column = own;
    for (var start = HALO; start > 0;) {
        column = column_before(column);
        start -= cells_in(column);
        window |= moved(read(cells, column, row), start);
    }
    column = own;
    let end = HALO + cells_in(own);
    for (var start = end; start < end + HALO; start += cells_in(column)) {
        column = column_after(column);
        window |= moved(read(cells, column, row), start);
    }
    return window;
}

fn window_of(cells: texture_2d_array<u32>, own: u32, row: u32) -> vec4<u32> {
    if RAGGED {
        return ragged_window(cells, own, row);
    }
    // On a bounded grid, what wraps round lands outside it and is masked afterwards.
    let before = column_before(own);
    let widths = vec2<u32>(select(vec2(i32(TEXEL_CELLS)), vec2(cells_in(before), cells_in(own)), WRAPS)) / 4u;
    let left = read(cells, before, row) >> (widths.x - HALO_BITS);
    let right = read(cells, column_after(own), row) << (widths.y + HALO_BITS);
    return (read(cells, own, row) << HALO_BITS) | left | right;
}

fn open_at(column: Column, row: u32) -> vec4<u32> {
    let inside = vec4(select(0u, ~0u, WRAPS || row < plane.height));
    if !OBSTACLES {
        return inside;
    }
    let free = ~window_of(obstacles, column.index, select(min(row, plane.height - 1u), row, WRAPS));
    return select(free & column.inside & inside, free, WRAPS);
}

fn cells_at(column: Column, row: u32, open: vec4<u32>) -> vec4<u32> {
    if WRAPS {
        return window_of(source, column.index, row);
    }
    return masked(window_of(source, column.index, min(row, plane.height - 1u)), open, column);
}

// On a bounded grid the rows above the first are very large numbers, and so lie outside like those below.
fn row_after(row: u32) -> u32 {
    return select(row + 1u, 0u, WRAPS && row + 1u == plane.height);
}

fn store(band: Band, column: Column, row: u32, window: vec4<u32>) {
    if row - band.top < band.bottom - band.top {
        let place = locate(band.column, row);
        textureStore(result, place.xy, place.z, (window >> HALO_BITS) & column.stored);
    }
}

// Feeds `row` and the next to the stages, after `fed` others, and returns the row after them.
fn turn(band: Band, column: Column, row: u32, fed: u32) -> u32 {
    let second_row = row_after(row);
    let first_open = open_at(column, row);
    let second_open = open_at(column, second_row);
    var pair = Pair(cells_at(column, row, first_open), cells_at(column, second_row, second_open), first_open, second_open);
    pair = advance(&s1, pair, column);
    if DEPTH > 1u { pair = advance(&s2, pair, column); }
    if DEPTH > 2u { pair = advance(&s3, pair, column); }
    if DEPTH > 3u { pair = advance(&s4, pair, column); }
    if DEPTH > 4u { pair = advance(&s5, pair, column); }
    if DEPTH > 5u { pair = advance(&s6, pair, column); }
    if DEPTH > 6u { pair = advance(&s7, pair, column); }
    if DEPTH > 7u { pair = advance(&s8, pair, column); }
    // What comes out in the first DEPTH turns lies above the band, and is not stored.
    store(band, column, band.top + fed - 2u * DEPTH, pair.first);
    store(band, column, band.top + fed - 2u * DEPTH + 1u, pair.second);
    return row_after(second_row);
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    let band = band_of(id.x);
    if band.top == band.bottom {
        return;
    }
    let before_grid = first_cells(select(0, HALO, band.column == 0u));
    let inside = first_cells(HALO + cells_from(band.column)) & ~before_grid;
    let column = Column(band.column, inside, first_cells(cells_in(band.column)));
    var row = select(band.top - DEPTH, (band.top + plane.height - DEPTH % plane.height) % plane.height, WRAPS);
    // The same count for every invocation, so that the loop runs on the scalar unit.
    for (var fed = 0u; fed < dispatch.band_rows + 2u * DEPTH; fed += 2u) {
        row = turn(band, column, row, fed);
        // Going round the loop copies the stages' registers. Longer kernels would compile too slowly if doubled.
        if DEPTH == 3u || DEPTH == 4u {
            fed += 2u;
            row = turn(band, column, row, fed);
        }
    }
}
