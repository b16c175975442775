// The general kernel, which advances every plane of a state by one generation, under a rule of any family and on any
// grid. It is for the rules that have no logic circuit, and for the strips along the seams of a glued grid.
// `block.wgsl` steps everything else.
//
// An invocation walks down a column of texels, and holds three rows at a time. Each row is shifted up by one bit, which
// makes room for the cell before the texel and the one after it. This is appended to `cells.wgsl`, and `walk` is called
// by `states_pass.wgsl` or `seam_step.wgsl`.
//
// Generated: OBSTACLES; `store_planes`; and the rule as `next_cells`. That steps one word of cells, given nine words
// that hold their 3 by 3 neighbourhoods in reading order, and the column, row and word number of the cells.

@group(0) @binding(3) var obstacles: texture_2d_array<u32>;

// Whether the top and the bottom are joined as a torus's are.
const ENDS_WRAP = EDGES == TORUS || ((EDGES == SHIFTED_TORUS || EDGES == KLEIN_BOTTLE) && AXIS == 1);

// Adds one cell to a row that has been shifted up by one bit to make room for a neighbour at each end. `index` counts
// from the texel's first cell, so -1 is the cell before the texel.
fn with_cell(row: Texels, index: i32, cell: Cells) -> Texels {
    let place = u32(index + 4);
    let bit = select(vec4(0u), vec4(1u << (place / 4u)), vec4<u32>(WORDS) == vec4(place % 4u));
    var joined: Texels;
    joined[#] = row[#] | (bit * cell[#]);
    return joined;
}

// Returns the texels of a row just above the top or below the bottom of a glued grid. They are assembled from runs of
// cells that lie side by side in the grid.
fn texels_beyond(column: u32, y: i32) -> Texels {
    let is_reversed = EDGES == CROSS_SURFACE || EDGES == KLEIN_BOTTLE;
    var joined: Texels;
    for (var start = 0; start < cells_in(column);) {
        let cell = source_of(vec2(i32(column * TEXEL_CELLS) + start, y));
        let index = i32(cell.x % TEXEL_CELLS);
        var texels = read_all(cell.x / TEXEL_CELLS, cell.y);
        var run = select(cells_in(cell.x / TEXEL_CELLS) - index, 1, EDGES == SPHERE);
        var distance = start - index;
        if is_reversed {
            texels[#] = reverseBits(texels[#].wzyx);
            run = index + 1;
            distance = start + index - 127;
        }
        let end = min(start + run, cells_in(column));
        joined[#] |= moved(texels[#], distance) & first_cells(end) & ~first_cells(start);
        start = end;
    }
    return joined;
}

fn row_at(column: u32, y: i32) -> Texels {
    let left = i32(column * TEXEL_CELLS);
    let count = cells_in(column);
    var row: Texels;
    if u32(y) < plane.height || ENDS_WRAP {
        row = read_all(column, wrapped_once(y, plane.height));
    } else if EDGES != BOUNDED {
        row = texels_beyond(column, y);
    }
    row[#] <<= vec4(1u);
    return with_cell(with_cell(row, -1, cell_at(vec2(left - 1, y))), count, cell_at(vec2(left + count, y)));
}

fn west_of(row: Texels, word: u32) -> Cells {
    var cells: Cells;
    cells[#] = vec4(row[#].w << 1u, row[#].xyz)[word];
    return cells;
}

fn east_of(row: Texels, word: u32) -> Cells {
    var cells: Cells;
    cells[#] = vec4(row[#].yzw, row[#].x >> 1u)[word];
    return cells;
}

fn walk(band: Band) {
    var above = row_at(band.column, i32(band.top) - 1);
    var middle = row_at(band.column, i32(band.top));
    for (var y = band.top; y < band.bottom; y++) {
        let below = row_at(band.column, i32(y) + 1);
        var next: Texels;
        for (var word = 0u; word < 4u; word++) {
            let around = array(
                west_of(above, word), word_of(above, word), east_of(above, word),
                west_of(middle, word), word_of(middle, word), east_of(middle, word),
                west_of(below, word), word_of(below, word), east_of(below, word),
            );
            let cells = next_cells(around, vec3(band.column, y, word));
            next[#] = vec4(next[#].yzw, cells[#] >> 1u);
        }
        var open = first_cells(cells_in(band.column));
        if OBSTACLES {
            open &= ~read(obstacles, band.column, y);
        }
        next[#] &= open;
        store_planes(band.column, y, next);
        above = middle;
        middle = below;
    }
}
