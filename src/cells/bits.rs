//! Operations on rows of cells stored as 64-bit words, in which the lowest bit is the leftmost cell. Also conversion to
//! and from rows with one byte a cell.

use std::ops::Range;

/// Returns a word with the bits in `range` set. The range is clamped to `0..64`.
#[inline(always)]
pub(crate) fn bit_range(range: Range<i64>) -> u64 {
    let below = |end: i64| !u64::MAX.unbounded_shl(end.clamp(0, 64) as u32);
    below(range.end) & !below(range.start)
}

/// ORs `bits` into a row, with the lowest bit at column `x`. Bits that fall outside the row are dropped.
#[inline(always)]
pub(crate) fn add_bits(row: &mut [u64], x: i64, bits: u64) {
    let shift = x.rem_euclid(64) as u32;
    for (index, part) in [(x >> 6, bits << shift), ((x >> 6) + 1, bits.unbounded_shr(64 - shift))] {
        if let Some(word) = row.get_mut(index as usize) {
            *word |= part;
        }
    }
}

/// Clears a row from column `width` on.
pub(crate) fn clear_past(row: &mut [u64], width: u32) {
    for (index, word) in row.iter_mut().enumerate().skip(width as usize / 64) {
        *word &= bit_range(0..i64::from(width) - 64 * index as i64);
    }
}

/// Returns the 64 cells of a row that start at column `x`. Cells outside the row are clear.
#[inline(always)]
pub(crate) fn bits_at(row: &[u64], x: i64) -> u64 {
    let (word, shift) = (|index: i64| row.get(index as usize).copied().unwrap_or(0), x.rem_euclid(64) as u32);
    word(x >> 6) >> shift | word((x >> 6) + 1).unbounded_shl(64 - shift)
}

/// Iterates over the positions of a word's set bits, from the lowest up.
#[inline(always)]
pub(crate) fn members(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        at
    })
}

/// The range of columns from a row's first set bit to its last. It is `0..0` for an empty row.
pub(crate) fn occupied_span(words: &[u64]) -> Range<i64> {
    let occupied = || (0..words.len()).filter(|&at| words[at] != 0);
    let start = occupied().next().map_or(0, |at| 64 * at as u32 + words[at].trailing_zeros());
    let end = occupied().next_back().map_or(0, |at| 64 * at as u32 + words[at].ilog2() + 1);
    start.into()..end.into()
}

/// Copies `length` cells from `source`, starting at column `from`, over those of `target` starting at column `to`.
#[inline]
pub(crate) fn copy_bits(target: &mut [u64], to: usize, source: &[u64], from: usize, length: usize) {
    let mut done = 0;
    if (to | from).is_multiple_of(8) {
        let bytes = &bytemuck::cast_slice::<_, u8>(source)[from / 8..][..length / 8];
        bytemuck::cast_slice_mut(target)[to / 8..][..bytes.len()].copy_from_slice(bytes);
        done = 8 * bytes.len();
    }
    while done < length {
        let (word, start) = (&mut target[(to + done) / 64], (to + done) % 64);
        let mask = bit_range(start as i64..(start + length - done) as i64);
        *word = *word & !mask | bits_at(source, (from + done) as i64) << start & mask;
        done += 64 - start;
    }
}

/// A word with the lowest bit of each byte set.
const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// Adds `weight` to the byte of each cell that is set in `words`. No sum may exceed 255.
pub(crate) fn add_weights(bytes: &mut [u8], words: &[u64], weight: u8) {
    let weights = |cells: u8| {
        let own_bits = u64::from(cells).wrapping_mul(LOW_BITS) & 0x8040_2010_0804_0201;
        ((own_bits + 0x7f * LOW_BITS) >> 7 & LOW_BITS) * u64::from(weight)
    };
    for (bytes, word) in bytes.chunks_mut(64).zip(words).filter(|(_, word)| **word != 0) {
        let added = word.to_le_bytes().map(weights);
        bytes.iter_mut().zip(bytemuck::bytes_of(&added)).for_each(|(byte, added)| *byte += added);
    }
}

/// Packs `bytes`, each of which is 0 or 1, into the bits of `words`.
pub(crate) fn pack_bytes(words: &mut [u64], bytes: &[u8]) {
    // The multiplication gathers the lowest bit of each of the eight bytes into the product's top byte.
    let gathered = |eight: &[u8; 8]| (u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    let (target, (eights, rest)) = (bytemuck::cast_slice_mut::<_, u8>(words), bytes.as_chunks());
    target.iter_mut().zip(eights).for_each(|(cells, eight)| *cells = gathered(eight));
    if !rest.is_empty() {
        target[eights.len()] = rest.iter().rev().fold(0, |cells, cell| cells << 1 | cell);
    }
}
