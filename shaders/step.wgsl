// Advances a plane by DEPTH generations, with one write of each texel.
//
// An invocation walks down a column of texels, two rows at a time. The rows pass through STAGES stages, each a
// generation, and each keeps only the sums of its last two rows, in registers.
//
// Registers run out at about four stages, and so few generations leave a fast card waiting for memory. So the deepest
// kernel is a relay. RELAYS invocations share a column, and each hands its rows to the next through workgroup memory,
// with one barrier for each two rows:
//
//     texture -> 4 stages -> workgroup memory -> 4 stages -> ... -> 4 stages -> texture
//
// Each hand-over takes a fresh halo from the lanes beside it. The lanes at both ends of a workgroup, and of a row,
// have none to take, so they only supply it.
//
// A row in hand is a window of 128 cells: the texel's own, with HALO more on each side in its spare bits. Each
// generation spoils one more cell at each end.
//
// Generated: DEPTH, RELAYS, WRAPS, RAGGED, OBSTACLES, `takes_part`, `hand_over`, and the rule as `Row`, `summarise` and
// `next_pair`. Every second stage takes the other step of an alternating rule. With CHANGES, it writes which cells have
// changed in place of the cells.

@group(0) @binding(2) var source: texture_2d_array<u32>;
@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(4) var result: texture_storage_2d_array<rgba32uint, write>;

const STAGES = DEPTH / RELAYS;
// How far the rows that come out are behind those that go in. A hand-over takes a turn.
const DELAY = DEPTH + 2u * (RELAYS - 1u);
const HALO = (128 - i32(TEXEL_CELLS)) / 2;
const HALO_BITS = vec4(u32(HALO) / 4u);

// By relay, by turn in twos, by row of the pair, and by lane.
var<workgroup> handed: array<vec4<u32>, max((RELAYS - 1u) * 4u * LANES, 1u)>;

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
fn advance(stage: ptr<private, Stage>, pair: Pair, column: Column, is_second: bool) -> Pair {
    let held = *stage;
    let c = pair.first;
    let d = pair.second;
    var lower: Line;
    var below: Line;
    lower.x = summarise(is_second, c.w << 1u, c.x, c.y);
    below.x = summarise(is_second, d.w << 1u, d.x, d.y);
    let x = next_pair(is_second, held.above.x, held.upper.x, lower.x, below.x);
    lower.y = summarise(is_second, c.x, c.y, c.z);
    below.y = summarise(is_second, d.x, d.y, d.z);
    let y = next_pair(is_second, held.above.y, held.upper.y, lower.y, below.y);
    lower.z = summarise(is_second, c.y, c.z, c.w);
    below.z = summarise(is_second, d.y, d.z, d.w);
    let z = next_pair(is_second, held.above.z, held.upper.z, lower.z, below.z);
    lower.w = summarise(is_second, c.z, c.w, c.x >> 1u);
    below.w = summarise(is_second, d.z, d.w, d.x >> 1u);
    let w = next_pair(is_second, held.above.w, held.upper.w, lower.w, below.w);
    *stage = Stage(lower, below, pair.second_open);
    let first = masked(vec4(x[0], y[0], z[0], w[0]), held.upper_open, column);
    let second = masked(vec4(x[1], y[1], z[1], w[1]), pair.first_open, column);
    return Pair(first, second, held.upper_open, pair.first_open);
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

// On a bounded grid, what wraps round lands outside it and is masked afterwards.
fn joined(own: u32, left: vec4<u32>, middle: vec4<u32>, right: vec4<u32>) -> vec4<u32> {
    let widths = vec2<u32>(select(vec2(i32(TEXEL_CELLS)), vec2(cells_in(column_before(own)), cells_in(own)), WRAPS)) / 4u;
    return (middle << HALO_BITS) | (left >> (widths.x - HALO_BITS)) | (right << (widths.y + HALO_BITS));
}

fn window_of(cells: texture_2d_array<u32>, own: u32, row: u32) -> vec4<u32> {
    if RAGGED {
        return ragged_window(cells, own, row);
    }
    return joined(own, read(cells, column_before(own), row), read(cells, own, row), read(cells, column_after(own), row));
}

// Where an invocation leaves a row for the next relay. `fed` rows have gone before it.
fn slot(invocation: u32, fed: u32) -> u32 {
    return (invocation / LANES * 4u + fed % 4u) * LANES + invocation % LANES;
}

fn open_at(column: Column, row: u32) -> vec4<u32> {
    let inside = vec4(select(0u, ~0u, WRAPS || row < plane.height));
    if !OBSTACLES {
        return inside;
    }
    let free = ~window_of(obstacles, column.index, select(min(row, plane.height - 1u), row, WRAPS));
    return select(free & column.inside & inside, free, WRAPS);
}

fn cells_at(column: Column, row: u32, open: vec4<u32>, invocation: u32, fed: u32) -> vec4<u32> {
    var window: vec4<u32>;
    if RELAYS > 1u && invocation >= LANES {
        let at = slot(invocation - LANES, fed + 2u);
        let lane = invocation % LANES;
        window = joined(column.index, handed[at - u32(lane > 0u)], handed[at], handed[at + u32(lane < LANES - 1u)]);
    } else {
        window = window_of(source, column.index, select(min(row, plane.height - 1u), row, WRAPS));
    }
    return select(masked(window, open, column), window, WRAPS);
}

// On a bounded grid the rows above the first are very large numbers, and so lie outside like those below.
fn row_after(row: u32) -> u32 {
    return select(row + 1u, 0u, WRAPS && row + 1u == plane.height);
}

fn store(band: Band, column: Column, window: vec4<u32>, invocation: u32, fed: u32) {
    var cells = (window >> HALO_BITS) & column.stored;
    // What comes out in the first turns lies above the band.
    let down = fed - DEPTH - DELAY;
    if RELAYS > 1u && invocation < (RELAYS - 1u) * LANES {
        handed[slot(invocation, fed)] = cells;
    } else if down < band.bottom - band.top {
        if CHANGES {
            cells ^= read(source, band.column, band.top + down);
        }
        let place = locate(band.column, band.top + down);
        textureStore(result, place.xy, place.z, cells);
    }
}

// Feeds `row` and the next to the stages, after `fed` others, and returns the row after them.
fn turn(band: Band, column: Column, row: u32, invocation: u32, fed: u32) -> u32 {
    let second_row = row_after(row);
    let first_open = open_at(column, row);
    let second_open = open_at(column, second_row);
    let first = cells_at(column, row, first_open, invocation, fed);
    var pair = Pair(first, cells_at(column, second_row, second_open, invocation, fed + 1u), first_open, second_open);
    pair = advance(&s1, pair, column, false);
    if STAGES > 1u { pair = advance(&s2, pair, column, true); }
    if STAGES > 2u { pair = advance(&s3, pair, column, false); }
    if STAGES > 3u { pair = advance(&s4, pair, column, true); }
    if STAGES > 4u { pair = advance(&s5, pair, column, false); }
    if STAGES > 5u { pair = advance(&s6, pair, column, true); }
    if STAGES > 6u { pair = advance(&s7, pair, column, false); }
    if STAGES > 7u { pair = advance(&s8, pair, column, true); }
    store(band, column, pair.first, invocation, fed);
    store(band, column, pair.second, invocation, fed + 1u);
    hand_over();
    return row_after(second_row);
}

// In a relay, a row of bands begins and ends with one more from across the edge, and workgroups overlap by two.
fn relay_band(workgroup: u32, lane: u32) -> Band {
    let nth = workgroup * (LANES - 2u) + lane - 1u;
    let index = dispatch.first + nth;
    let place = index % (plane.columns + 2u);
    let has_work = lane - 1u < LANES - 2u && nth < dispatch.count && place - 1u < plane.columns;
    return band_at((place + plane.columns - 1u) % plane.columns, index / (plane.columns + 2u), has_work);
}

fn walk(band: Band, invocation: u32) {
    let before_grid = first_cells(select(0, HALO, band.column == 0u));
    let inside = first_cells(HALO + cells_from(band.column)) & ~before_grid;
    let column = Column(band.column, inside, first_cells(cells_in(band.column)));
    let above = DEPTH + select(0u, invocation / LANES * (STAGES + 2u), RELAYS > 1u);
    var row = select(band.top - above, (band.top + plane.height - above % plane.height) % plane.height, WRAPS);
    // The same count for every invocation, so that the loop runs on the scalar unit.
    for (var fed = 0u; fed < dispatch.band_rows + DEPTH + DELAY; fed += 2u) {
        row = turn(band, column, row, invocation, fed);
        // Going round the loop copies the stages' registers. Longer kernels would compile too slowly if doubled.
        if STAGES == 3u || STAGES == 4u {
            fed += 2u;
            row = turn(band, column, row, invocation, fed);
        }
    }
}

@compute @workgroup_size(LANES * RELAYS)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    var band = band_of(workgroup.x * LANES + invocation);
    if RELAYS > 1u {
        band = relay_band(workgroup.x, invocation % LANES);
    }
    if takes_part(band) {
        walk(band, invocation);
    }
    finish(invocation);
}
