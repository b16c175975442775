//! [`Bitmap`], which has one bit for each cell of a finite grid, row by row. A word's lowest bit is its leftmost cell.

use std::hash::BuildHasher;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use super::bits::bits_at;
use super::geometry::{Point, Rect};
use super::grid::Grid;
use super::piece::{self, Piece};
use super::tree::{Leaf, Quadtree};
use crate::error::Result;
use crate::memory::{self, Budget, Lease};
use crate::platform::parallel::*;

#[cfg(target_endian = "big")]
compile_error!("bitmaps are addressed both as words and as bytes, which agree only on little-endian machines");

/// The number of padding words before the first row and after the last, so that a SIMD vector may be loaded across
/// either end.
const MARGIN: usize = 8;

/// One bit for each cell of a finite grid. The bits of a row past the grid's right edge are always clear.
#[derive(Clone)]
pub(crate) struct Bitmap {
    grid: Grid,
    stride: usize,
    words: Vec<u64>,
    _lease: Lease,
}

impl Bitmap {
    pub(crate) fn new(grid: Grid, budget: Budget) -> Result<Self> {
        let mut lease = budget.lease();
        lease.grow_to(Self::bytes_for(grid))?;
        let length = usize::try_from(Self::bytes_for(grid) / 8).unwrap_or(usize::MAX);
        Ok(Self { grid, stride: Self::stride_for(grid), words: memory::zeroed(length)?, _lease: lease })
    }

    pub(crate) fn bytes_for(grid: Grid) -> u64 {
        8 * (Self::stride_for(grid) as u64 * grid.height() + 2 * MARGIN as u64)
    }

    fn stride_for(grid: Grid) -> usize {
        let words = grid.width.div_ceil(64) as usize;
        // Long rows are padded to an odd number of cache lines. The words of a column then spread over all the sets of
        // the processor's cache, instead of evicting each other from a few.
        if words >= 64 { (words.div_ceil(8) | 1) * 8 } else { words }
    }

    pub(crate) fn grid(&self) -> Grid {
        self.grid
    }

    /// The number of words from the start of one row to the start of the next.
    pub(crate) fn stride(&self) -> usize {
        self.stride
    }

    #[inline(always)]
    pub(crate) fn row(&self, y: usize) -> &[u64] {
        &self.words[MARGIN + y * self.stride..][..self.stride]
    }

    /// Returns all the rows of the bitmap, laid end to end, without the padding at either end.
    pub(crate) fn rows(&self) -> &[u64] {
        &self.words[MARGIN..self.words.len() - MARGIN]
    }

    pub(crate) fn rows_mut(&mut self) -> &mut [u64] {
        let end = self.words.len() - MARGIN;
        &mut self.words[MARGIN..end]
    }

    pub(crate) fn row_mut(&mut self, y: usize) -> &mut [u64] {
        &mut self.words[MARGIN + y * self.stride..][..self.stride]
    }

    /// Returns all the storage as bytes, including the padding, and the index at which the first row starts.
    #[inline(always)]
    pub(crate) fn bytes(&self) -> (&[u8], usize) {
        (bytemuck::cast_slice(&self.words), MARGIN * 8)
    }

    /// Clears every cell that is set in `mask`, which has the same grid.
    pub(crate) fn subtract(&mut self, mask: &Bitmap) {
        self.words.iter_mut().zip(&mask.words).for_each(|(word, mask)| *word &= !mask);
    }

    /// Sets every cell that is set in `other`, which has the same grid.
    pub(crate) fn add(&mut self, other: &Bitmap) {
        self.words.iter_mut().zip(&other.words).for_each(|(word, other)| *word |= other);
    }

    /// Returns the 32 by 32 cells whose top-left one is in column `x` and row `y`. Cells outside the grid are clear.
    pub(crate) fn leaf_at(&self, x: i64, y: i64) -> Leaf {
        std::array::from_fn(|row| match y + row as i64 {
            y if (0..self.grid.height.into()).contains(&y) => bits_at(self.row(y as usize), x) as u32,
            _ => 0,
        })
    }

    /// Returns the cells that are also in `mask`. The time depends on the size of the mask, not of the bitmap.
    pub(crate) fn intersection(&self, mask: &Quadtree, budget: Budget) -> Result<Arc<Quadtree>> {
        piece::gather(mask, self.grid, u64::BITS, budget, |piece| Ok(self.read(piece)))
    }

    /// Copies out the words of one rectangle of the grid, with its rows laid end to end.
    fn read(&self, piece: &Piece) -> Vec<u64> {
        let words = |y: u32| &self.row(y as usize)[piece.columns.start as usize / 64..][..piece.stride()];
        piece.rows.clone().flat_map(words).copied().collect()
    }

    /// Flips every cell of `cells`, which lie within the grid. A bitmap that is shared is copied first.
    pub(crate) fn toggle(self: &mut Arc<Self>, cells: &Quadtree) {
        if cells.is_empty() {
            return;
        }
        let bitmap = Arc::make_mut(self);
        for piece in Piece::covering(cells, bitmap.grid, u64::BITS) {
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

    /// A hash of the cells.
    pub(crate) fn fingerprint(&self) -> u64 {
        let parts: Vec<u64> = self.words.par_chunks(1 << 16).map(|words| FxBuildHasher.hash_one(words)).collect();
        FxBuildHasher.hash_one(parts)
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        let occupied = |&y: &usize| self.row(y).iter().any(|&word| word != 0);
        let mut rows = 0..self.grid.height as usize;
        let top = rows.find(occupied)?;
        let bottom = rows.rfind(occupied).unwrap_or(top);
        let (mut left, mut right) = (self.grid.width as usize - 1, 0);
        for row in (top..=bottom).map(|y| self.row(y)) {
            // Only words that reach outside the columns found so far can widen the bounds.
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
