//! Rows of cells as words, whose lowest bit is the leftmost cell.

use std::ops::Range;

/// The word whose bits in `range`, clamped to the word, are set.
#[inline(always)]
pub(crate) fn bit_range(range: Range<i64>) -> u64 {
    let below = |end: i64| !u64::MAX.unbounded_shl(end.clamp(0, 64) as u32);
    below(range.end) & !below(range.start)
}

/// ORs `bits` into a row with their lowest at column `x`. Those outside the row's words are dropped.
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
