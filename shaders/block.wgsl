// The block kernel, which advances every plane of a state by several generations. It handles any rule that can be
// written as a logic circuit.
//
// The grid is cut into rectangles called bands, and each band is covered by a stack of blocks, one above another. An
// invocation keeps one block of ROWS rows in registers. In each generation, every block gives its first and last row to
// its neighbours through workgroup memory:
//
//     load ROWS rows -> [ swap edge rows; step ROWS rows ] x generations -> store ROWS rows
//
// The loop's body is one generation, so one compiled shader serves for any number of generations. A rule with more
// planes only needs blocks of fewer rows, so that they still fit in registers.
//
// A row of a block is a window of TEXELS texels, with a halo of 8 * TEXELS cells on each side in their spare bits. Each
// generation spoils REACH more cells at each end of a window, and one more row at each end of a stack, so a stack is
// taller than its band. A workgroup holds as many stacks as fit. The end blocks of neighbouring stacks swap rows too,
// which is harmless because the wrong values stay within the halo rows.
//
// On a bounded grid, it is enough to keep empty the cells within reach beyond each edge. A stack at the top or the
// bottom is moved to lie wholly within the grid, so that the empty line can be supplied when edge rows are swapped. If
// the grid may be shorter than a stack, IS_SHORT is set, and the rows below the grid are masked out instead.
//
// A line is repeated for each row if it has a dollar sign, for each plane if it has a hash sign, and for each texel of
// a window if it has a question mark. Registers cannot be indexed, so none of those can be a loop.
//
// Generated: the constants and `BlockPass`; the rule as `edge_of`, `step_even` and `step_odd`; `load_strips` and
// `mended`, which put in the cells beside the seams of a glued grid; and `store_planes`.

@group(0) @binding(3) var obstacles: texture_2d_array<u32>;
@group(0) @binding(8) var<uniform> block_pass: BlockPass;

const HALO = 8 * TEXELS;
const HALO_BITS = vec4(u32(HALO) / 4u);
const LAST = TEXELS - 1;

alias Window = array<vec4<u32>, TEXELS>;
alias Row = array<Window, PLANES>;

var<private> block: array<Row, ROWS>;
// A mask of the block's cells that may be alive, because they are neither obstacles nor beyond a bounded grid. It is
// used only in a world with obstacles.
var<private> open: array<Window, ROWS>;
// Whether the block starts in an odd row of the grid, which the steps of Margolus and triangular rules ask.
var<private> has_odd_top: bool;

// The first and the last row of every block in the workgroup. If TURNS is 2, there are two copies that generations use
// in turn. That saves a barrier, because one copy can be written while slower invocations still read the other.
var<workgroup> first_rows: array<Edge, TURNS * INVOCATIONS>;
var<workgroup> last_rows: array<Edge, TURNS * INVOCATIONS>;

// Where a block lies in the grid.
struct Place {
    column: u32,
    // The block's first row, which on a torus may be beyond the top or the bottom. `rows` has each of its rows wrapped
    // into the grid.
    top: i32,
    rows: array<u32, ROWS>,
    // A mask of the cells in a window that lie between the left and the right edge of the grid.
    inside: Window,
}

fn place_of(band: Band, nth: u32) -> Place {
    var place: Place;
    // With an odd number of columns, the last band of a row overlaps the one before it. Both write the same cells
    // there.
    place.column = min(band.column, plane.columns - TEXELS);
    let stack_top = i32(band.top) - i32(block_pass.generations);
    let within = max(min(stack_top, i32(plane.height) - i32(block_pass.stack_blocks * ROWS)), 0);
    place.top = select(within, stack_top, WRAPS) + i32(nth * ROWS);
    var row = wrapped(place.top, plane.height);
    place.rows[$] = row; row = select(row + 1u, 0u, row + 1u == plane.height);
    place.inside[?] = first_cells(HALO + cells_from(place.column) - 128 * ?);
    place.inside[0] &= ~first_cells(select(0, HALO, place.column == 0u));
    return place;
}

// Returns a mask of all ones, or of all zeros if this row of the block lies below a bounded grid.
fn row_mask(place: Place, row: i32) -> vec4<u32> {
    return vec4(select(0u, ~0u, !IS_SHORT || u32(place.top + row) < plane.height));
}

// Loads one row of a block from a plane, with its halo. IS_ALIGNED means that the grid wraps, and that its width lets
// the cells from across the edge be lined up by a simple shift. Otherwise those cells are left empty here.
fn window_of(cells: texture_2d_array<u32>, place: Place, row: u32) -> Window {
    let before = column_before(place.column);
    let last = place.column + LAST;
    let bits = vec2<u32>(select(vec2(i32(TEXEL_CELLS)), vec2(cells_in(before), cells_in(last)), IS_ALIGNED)) / 4u;
    var window: Window;
    window[?] = read(cells, place.column + ?, row);
    window[0] = (window[0] << HALO_BITS) | (read(cells, before, row) >> (bits.x - HALO_BITS));
    window[LAST] |= read(cells, column_after(last), row) << (bits.y + HALO_BITS * u32(LAST == 0));
    if !IS_ALIGNED {
        window[?] &= place.inside[?];
    }
    return window;
}

fn with_texel(window: Window, texel: vec4<u32>, start: i32) -> Window {
    var joined: Window;
    joined[?] = window[?] | moved(texel, start - 128 * ?);
    return joined;
}

// Fills in the halo cells from across a torus's left and right edges, for widths at which `window_of` cannot. It takes
// one column of texels at a time, because a narrow torus wraps round several times within one row of a block.
fn load_across_edges(place: Place) {
    let width = i32(plane.width);
    let left = i32(place.column * TEXEL_CELLS) - HALO;
    let right = min(left + 128 * TEXELS, width + HALO);
    for (var x = select(width, left, left < 0); x < right;) {
        let cell = wrapped(x, plane.width);
        let column = cell / TEXEL_CELLS;
        let start = x - i32(cell % TEXEL_CELLS);
        block[$][#] = with_texel(block[$][#], read(source#, column, place.rows[$]), start - left);
        if OBSTACLES {
            open[$] = with_texel(open[$], read(obstacles, column, place.rows[$]), start - left);
        }
        x = start + cells_in(column);
        x = select(x, width, x == 0);
    }
}

fn load(place: Place) {
    block[$][#] = window_of(source#, place, place.rows[$]);
    if OBSTACLES {
        open[$] = window_of(obstacles, place, place.rows[$]);
    }
    if WRAPS && !IS_ALIGNED {
        load_across_edges(place);
    }
    block[$][#][?] &= row_mask(place, $);
    open[$][?] = ~open[$][?] & select(place.inside[?], vec4(~0u), WRAPS) & row_mask(place, $);
}

// Publishes this block's first and last row to the workgroup, and returns the rows just above and below the block.
fn swap_edges(place: Place, invocation: u32, generation: u32) -> array<Edge, 2> {
    let turn = generation % TURNS * INVOCATIONS;
    if TURNS == 1 {
        workgroupBarrier();
    }
    first_rows[turn + invocation] = edge_of(block[0]);
    last_rows[turn + invocation] = edge_of(block[ROWS - 1]);
    workgroupBarrier();
    let above = (invocation + INVOCATIONS - 1u) % INVOCATIONS;
    var edges = array(last_rows[turn + above], first_rows[turn + (invocation + 1u) % INVOCATIONS]);
    if !WRAPS && place.top == 0 {
        edges[0] = edge_of(Row());
    }
    if !WRAPS && place.top + ROWS == i32(plane.height) {
        edges[1] = edge_of(Row());
    }
    return edges;
}

// Empties the obstacles, and the cells just beyond the sides of a bounded grid.
fn clear_blocked(place: Place) {
    if OBSTACLES {
        block[$][#][?] &= open[$][?];
    } else if !WRAPS && REACH > 1 {
        block[$][#][?] &= place.inside[?] & row_mask(place, $);
    } else if !WRAPS {
        block[$][#][0].w &= place.inside[0].w;
        block[$][#][LAST][WORD_PAST_EDGE] &= place.inside[LAST][WORD_PAST_EDGE];
        block[$][#][?] &= row_mask(place, $);
    }
}

fn advance(place: Place, invocation: u32) {
    let end = block_pass.parity + block_pass.generations;
    for (var generation = 0u; generation < end; generation += select(1u, 2u, ALTERNATES)) {
        if !ALTERNATES || generation >= block_pass.parity {
            step_even(swap_edges(place, invocation, generation));
            clear_blocked(place);
        }
        if ALTERNATES && generation + 1u < end {
            step_odd(swap_edges(place, invocation, generation + 1u));
            clear_blocked(place);
        }
    }
}

// Writes one row of a block to the result planes, unless it is a halo row outside the band. `last_cells` masks the bits
// of the last texel that are cells; any texel before it is full.
fn store_row(cells: Row, band: Band, column: u32, row: u32, last_cells: vec4<u32>) {
    if row - band.top < band.bottom - band.top {
        var texels: array<Texels, TEXELS>;
        texels[?][#] = select(cells[#][?], cells[#][?] >> HALO_BITS, ? == 0);
        texels[LAST][#] &= last_cells;
        store_planes(column + ?, row, mended(texels[?], column + ?, row));
    }
}

@compute @workgroup_size(INVOCATIONS)
fn main(@builtin(workgroup_id) workgroup: vec3<u32>, @builtin(local_invocation_index) invocation: u32) {
    let stack = invocation / block_pass.stack_blocks;
    var band = band_of((workgroup.x * dispatch.layers + workgroup.y) * block_pass.stacks + stack);
    band.bottom = select(band.top, band.bottom, stack < block_pass.stacks);
    let place = place_of(band, invocation - stack * block_pass.stack_blocks);
    has_odd_top = (place.top & 1) != 0;
    load(place);
    advance(place, invocation);
    load_strips();
    let last_cells = first_cells(cells_in(place.column + LAST));
    store_row(block[$], band, place.column, u32(place.top + $), last_cells);
    finish(invocation);
}
