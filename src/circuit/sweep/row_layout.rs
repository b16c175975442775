//! How cells lie in the rows of a sweep. A row has the vectors of each plane in turn.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;
use crate::memory::CacheLine;

pub(crate) const BLOCK_SIDE: usize = 64;

/// One plane of 64 by 64 cells, as rows from the top. The lowest bit of a row is its leftmost cell.
pub(crate) type Block = [u64; BLOCK_SIDE];

/// The number of vectors that each plane has in a row of [`RowLayout::WideStrip`].
pub(crate) const WIDE_VECTORS: usize = 4;

/// The arrangement of cells in a sweep's row. In every layout the lowest bit is the leftmost cell, and each generation
/// makes as many more cells at each end of a row invalid as the rule reaches.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowLayout {
    /// Each lane is a row of a different block.
    Blocks,
    /// The whole vector is one row of a single strip.
    Strip,
    /// Four vectors make one row, with the cells interleaved so that each vector holds every fourth cell. A cell's west
    /// and east neighbours are then at the same bit of the adjacent vectors. So only the first and the last vector need
    /// shifting, whereas in `Strip` shifts take a third of Life's instructions.
    WideStrip,
}

impl RowLayout {
    /// The number of vectors that each plane has in a row.
    pub(crate) const fn vectors(self) -> usize {
        if matches!(self, Self::WideStrip) { WIDE_VECTORS } else { 1 }
    }
}

/// Converts the vectors of a row to the layout of a wide strip, or back again. A row of any other width is unchanged.
#[inline(always)]
pub(crate) fn transposed_groups<S: Simd, const VECTORS: usize>(mut row: [Vector<S>; VECTORS]) -> [Vector<S>; VECTORS] {
    if VECTORS == WIDE_VECTORS {
        for (first, second) in [(0, 1), (2, 3), (0, 2), (1, 3)] {
            let bits = (second - first) as u32;
            let differing = row[first].shifted_down(bits).xor(row[second]).masked(u64::MAX / ((1 << bits) + 1));
            (row[first], row[second]) = (row[first].xor(differing.shifted_up(bits)), row[second].xor(differing));
        }
    }
    row
}

/// The addresses that the sweep of a wide strip prefetches: one for each row, from `start` and `stride` bytes apart.
/// Spreading the prefetches over the rows keeps them from stalling the processor.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only machine code prefetches"))]
pub(crate) struct Prefetch {
    pub(crate) start: usize,
    pub(crate) stride: usize,
}

/// A buffer of words that is aligned so that no vector crosses a cache line.
#[derive(Default)]
pub(crate) struct RowBuffer(Vec<CacheLine>);

impl RowBuffer {
    /// Returns the first `count` words, and grows the buffer if need be. The words are not cleared.
    #[inline(always)]
    pub(crate) fn words(&mut self, count: usize) -> &mut [u64] {
        if 8 * self.0.len() < count {
            self.0.resize(count.div_ceil(8), CacheLine::zeroed());
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..count]
    }
}
