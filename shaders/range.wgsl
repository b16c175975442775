// The layout of the buffers through which the three shaders of a long-range rule pass their work to each other.
//
// `range_rows.wgsl` copies the cells that count into plain rows of bits, called signals, with a margin of whatever lies
// beyond the edges. `range_count.wgsl` counts each cell's neighbours and writes an answer, which is whether that count
// gives a live cell. `states.wgsl` finds each cell's next state from its answer. MARGIN_ROWS, MARGIN_WORDS and
// SPARE_WORDS are generated.

fn row_words() -> u32 {
    return plane.width / 32u + 2u * MARGIN_WORDS + SPARE_WORDS;
}

// Returns the index of a word in the buffer of signals. `row` and `word` count from the start of the margin.
fn signal_index(signal: u32, row: u32, word: u32) -> u32 {
    return (signal * (plane.height + 2u * MARGIN_ROWS) + row) * row_words() + word;
}

// Returns where the answers for one texel's cells are stored, one bit for each cell. They take four words, one for each
// quarter of the texel. Within a word, byte n has the answers for the cells that are in the texel's word n.
fn answer_index(column: u32, row: u32) -> u32 {
    return row * plane.columns + column;
}
