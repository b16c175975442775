// Copies the cells that count as neighbours under a long-range rule into plain rows of bits. Each copy of the grid is a
// signal, and a rule that weights its states has several. Each invocation fills one word of every signal. This is
// appended to `range.wgsl` and `cells.wgsl`. Generated: SIGNALS and `signals_of`.

@group(0) @binding(5) var<storage, read_write> signals: array<u32>;

alias Signals = array<u32, SIGNALS>;

// Returns 16 cells of each plane as consecutive bits. `left` is a multiple of 16, and may be beyond an edge.
fn sixteen_at(left: i32, y: i32) -> Cells {
    var cells: Cells;
    if u32(left) < plane.width && u32(left) + 16u <= plane.width && u32(y) < plane.height {
        let texels = read_all(u32(left) / TEXEL_CELLS, u32(y));
        cells[#] = in_order(texels[#], u32(left) % TEXEL_CELLS / 16u);
        return cells;
    }
    for (var index = 0; index < 16; index++) {
        let cell = cell_at(vec2(left + index, y));
        cells[#] |= cell[#] << u32(index);
    }
    return cells;
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3<u32>, @builtin(num_workgroups) workgroups: vec3<u32>) {
    let index = id.y * workgroups.x * LANES + id.x;
    let row = index / row_words();
    let word = index % row_words();
    if row < plane.height + 2u * MARGIN_ROWS {
        let left = 32 * (i32(word) - i32(MARGIN_WORDS));
        var cells = sixteen_at(left, i32(row) - i32(MARGIN_ROWS));
        let upper = sixteen_at(left + 16, i32(row) - i32(MARGIN_ROWS));
        cells[#] |= upper[#] << 16u;
        var given = signals_of(cells);
        for (var signal = 0u; signal < SIGNALS; signal++) {
            signals[signal_index(signal, row, word)] = given[signal];
        }
    }
    finish(id.x % LANES);
}
