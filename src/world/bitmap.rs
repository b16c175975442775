//! One bit for each cell of a finite grid, row by row. A word's lowest bit is its leftmost cell.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;
use rayon::prelude::*;

use super::Grid;
use super::geometry::{Point, Rect};
use super::patch::Piece;
use super::tree::Quadtree;
use crate::error::Result;
use crate::memory;

#[cfg(target_endian = "big")]
compile_error!("bitmaps are addressed both as words and as bytes, which agree only on little-endian machines");

/// Words before the first row and after the last, so that a vector may be loaded across either end.
const MARGIN: usize = 8;

/// Bits past the right edge are always clear.
#[derive(Clone)]
pub(crate) struct Bitmap {
    grid: Grid,
    stride: usize,
    words: Vec<u64>,
}

impl Bitmap {
    pub(crate) fn new(grid: Grid) -> Result<Self> {
        let length = usize::try_from(Self::bytes_for(grid) / 8).unwrap_or(usize::MAX);
        Ok(Self { grid, stride: Self::stride_for(grid), words: memory::zeroed(length)? })
    }

    pub(crate) fn bytes_for(grid: Grid) -> u64 {
        8 * (Self::stride_for(grid) as u64 * grid.height() + 2 * MARGIN as u64)
    }

    fn stride_for(grid: Grid) -> usize {
        let words = grid.width.div_ceil(64) as usize;
        // An odd number of cache lines spreads a column over all the sets of the cache.
        if words >= 64 { (words.div_ceil(8) | 1) * 8 } else { words }
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    /// Words from one row to the next.
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[MARGIN + y * self.stride..][..self.stride]
    }

    /// All the rows, end to end.
    pub(crate) fn rows_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - MARGIN;
        &mut self.words[MARGIN..end]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[MARGIN + y * self.stride..][..self.stride]
    }

    /// The whole storage, and the index in it of the first row's first byte.
    #[inline(always)]
    pub(crate) fn bytes(&self) -> (&[u8], usize) {
        (bytemuck::cast_slice(&self.words), MARGIN * 8)
    }

    /// Clears every cell that is set in `mask`, which has the same grid.
    pub(crate) fn subtract(&mut self, mask: &Bitmap) {
        self.words.iter_mut().zip(&mask.words).for_each(|(word, mask)| *word &= !mask);
    }

    pub(crate) fn read(&self, piece: &Piece) -> Vec<u64> {
        let words = |y: u32| &self.row(y as usize)[piece.columns.start as usize / 64..][..piece.stride()];
        piece.rows.clone().flat_map(words).copied().collect()
    }

    /// Flips every cell of `cells`, which lie within the grid. A bitmap that is shared is copied first.
    pub(crate) fn toggle(self: &mut Arc<Self>, cells: &Quadtree) {
        if cells.is_empty() {
            return;
        }
        let bitmap = Arc::make_mut(self);
        for piece in Piece::covering(cells, bitmap.grid) {
            for (y, flips) in piece.rows.clone().zip(piece.read(cells).chunks(piece.stride())) {
                let row = &mut bitmap.row_mut(y as usize)[piece.columns.start as usize / 64..];
                row.iter_mut().zip(flips).for_each(|(word, flips)| *word ^= flips);
            }
        }
    }

    pub(crate) fn population(&self) -> BigUint {
        let count = |words: &[u64]| -> u64 {
            dispatch!(Level::new(), _simd => words.iter().map(|word| u64::from(word.count_ones())).sum())
        };
        self.words.par_chunks(1 << 16).map(count).sum::<u64>().into()
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let occupied = |&y: &usize| self.row(y).iter().any(|&word| word != 0);
        let mut rows = 0..self.grid.height as usize;
        let top = rows.find(occupied)?;
        let bottom = rows.rfind(occupied).unwrap_or(top);
        let (mut left, mut right) = (self.grid.width as usize - 1, 0);
        for row in (top..=bottom).map(|y| self.row(y)) {
            // Only what lies outside the extent so far can widen it.
            if let Some(at) = row[..=left / 64].iter().position(|&word| word != 0) {
                left = left.min(at * 64 + row[at].trailing_zeros() as usize);
            }
            if let Some(at) = (right / 64..row.len()).rfind(|&at| row[at] != 0) {
                right = right.max(at * 64 + row[at].ilog2() as usize);
            }
        }
        let corner = self.grid.corner();
        Some(Rect::spanning(corner.plus(&Point::new(left, top)), &corner.plus(&Point::new(right, bottom))))
    }
}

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
