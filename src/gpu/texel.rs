//! Converts between a row of consecutive cells and the interleaved texels that `shaders/plane.wgsl` describes.

/// The number of cells in a texel of 128 bits. The spare bits leave room for a halo of 8 cells on each side.
pub(crate) const TEXEL_CELLS: u32 = 112;
pub(super) const TEXEL_BYTES: u32 = 16;
const ROW_BYTES: usize = TEXEL_CELLS as usize / 8;

/// The six delta swaps that turn 128 consecutive cells into a texel, in which cell i is bit i / 4 of word i % 4. Each
/// is (distance between the cells that swap, mask of the lower cell of each pair), and exchanges two bits of every
/// cell's index. Together they move the index's two lowest bits, which select the word, to the top.
const EXCHANGES: [(u32, u128); 6] =
    [exchange(0, 2), exchange(2, 4), exchange(4, 6), exchange(1, 3), exchange(3, 5), exchange(5, 6)];

const fn exchange(low: u32, high: u32) -> (u32, u128) {
    let (mut cells, mut index) = (0, 0);
    while index < 128 {
        cells |= ((index >> low & !(index >> high) & 1) as u128) << index;
        index += 1;
    }
    ((1 << high) - (1 << low), cells)
}

fn exchanged(bits: u128, &(distance, lower): &(u32, u128)) -> u128 {
    let differing = (bits ^ bits >> distance) & lower;
    bits ^ differing ^ differing << distance
}

pub(super) fn pack(row: &[u8], texels: &mut [u8]) {
    for (cells, texel) in row.chunks(ROW_BYTES).zip(texels.as_chunks_mut::<16>().0) {
        let mut bytes = [0; 16];
        bytes[..cells.len()].copy_from_slice(cells);
        *texel = EXCHANGES.iter().fold(u128::from_le_bytes(bytes), exchanged).to_le_bytes();
    }
}

pub(super) fn unpack(texels: &[u8], row: &mut [u8]) {
    for (cells, &texel) in row.chunks_mut(ROW_BYTES).zip(texels.as_chunks().0) {
        let bytes = EXCHANGES.iter().rev().fold(u128::from_le_bytes(texel), exchanged).to_le_bytes();
        cells.copy_from_slice(&bytes[..cells.len()]);
    }
}

#[test]
fn cell_i_is_bit_i_over_4_of_word_i_mod_4() {
    for cell in 0..TEXEL_CELLS {
        let (row, mut texel, mut back) = ((1u128 << cell).to_le_bytes(), [0; 16], [0; ROW_BYTES]);
        pack(&row[..ROW_BYTES], &mut texel);
        assert_eq!(u128::from_le_bytes(texel), 1 << (32 * (cell % 4) + cell / 4));
        unpack(&texel, &mut back);
        assert_eq!(back, row[..ROW_BYTES]);
    }
}
