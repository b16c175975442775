// Where the three shaders of a long-range rule leave their work for each other.
//
// `range_rows.wgsl` copies the cells that count into plain rows of bits, with a margin of whatever lies beyond the
// edges. `range_count.wgsl` counts them, and `states.wgsl` ages each cell by its answer. MARGIN_ROWS, MARGIN_WORDS and
// SPARE_WORDS are generated.

fn row_words() -> u32 {
    return plane.width / 32u + 2u * MARGIN_WORDS + SPARE_WORDS;
}

// `row` and `word` count from the margin.
fn signal_index(signal: u32, row: u32, word: u32) -> u32 {
    return (signal * (plane.height + 2u * MARGIN_ROWS) + row) * row_words() + word;
}

// Each quarter of a texel's cells has a word, with a byte for each word of the texel.
fn answer_index(column: u32, row: u32) -> u32 {
    return row * plane.columns + column;
}
