//! How cells lie in the rows of a sweep. A row has the vectors of each plane in turn.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;
use crate::memory::CacheLine;

pub(crate) const BLOCK_SIDE: usize = 64;

/// Rows from the top; the lowest bit is the leftmost cell.
pub(crate) type Block = [u64; BLOCK_SIDE];

/// The vectors of one plane in a row of [`RowLayout::WideStrip`].
pub(crate) const WIDE_VECTORS: usize = 4;

/// In each, the lowest bit is the leftmost cell, and every generation spoils one more cell at each end of a row.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum RowLayout {
    /// Each lane is a row of a different block.
    Blocks,
    /// The vector is one row.
    Strip,
    /// Four vectors of one row, with each group of four bits transposed among them. So a vector has every fourth cell,
    /// and its neighbours are simply the vectors beside it. Only the first and the last need shifting, which in a
    /// plain strip is a third of Life's instructions.
    WideStrip,
}

impl RowLayout {
    /// The vectors that each plane has in a row.
    pub(crate) const fn vectors(self) -> usize {
        if matches!(self, Self::WideStrip) { WIDE_VECTORS } else { 1 }
    }
}

/// Turns the vectors of a row into those of a strip as wide, and back.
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

/// Addresses that the sweep of a wide strip prefetches, one for each row. Spread over the rows, they cause no stall.
#[derive(Clone, Copy, Default)]
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "only machine code prefetches"))]
pub(crate) struct Prefetch {
    pub(crate) start: usize,
    pub(crate) stride: usize,
}

/// Words in which no vector crosses a cache line.
#[derive(Default)]
pub(crate) struct RowBuffer(Vec<CacheLine>);

impl RowBuffer {
    /// The first `count` words, which are not cleared.
    #[inline(always)]
    pub(crate) fn words(&mut self, count: usize) -> &mut [u64] {
        if 8 * self.0.len() < count {
            self.0.resize(count.div_ceil(8), CacheLine::zeroed());
        }
        &mut bytemuck::cast_slice_mut(&mut self.0)[..count]
    }
}
