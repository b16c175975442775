//! One tile: its cells, its step, and which of its neighbours a change concerns.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use crate::circuit::Logic;
use crate::circuit::block::{BLOCK_SIDE, Block, step_block};
use crate::circuit::simd::{SimdKernel, Vector};

/// The cells borrowed from each neighbour, and so the most generations in a step.
pub(super) const HALO: usize = 8;
pub(super) const SIDE: usize = BLOCK_SIDE - 2 * HALO;
/// The bits of a row that are the tile's own. They sit where they will in a block.
pub(super) const COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct TileCells(pub(super) [u64; SIDE]);

/// A tile and those around it in reading order, by index. Index 0 is a tile that is always empty.
pub(super) type Neighbourhood = [u32; 9];

/// A set of the nine places of [`Neighbourhood`].
pub(super) type NeighbourSet = u16;

impl TileCells {
    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        any(&self.0) == 0
    }

    /// The tiles whose blocks hold any of these cells.
    #[inline(always)]
    pub(super) fn reach(&self) -> NeighbourSet {
        #[inline(always)]
        fn across(columns: u64) -> NeighbourSet {
            let (west, east) = (columns << (BLOCK_SIDE - 2 * HALO), columns >> SIDE);
            NeighbourSet::from(west != 0) | NeighbourSet::from(columns != 0) << 1 | NeighbourSet::from(east != 0) << 2
        }
        across(any(&self.0[..HALO])) | across(any(&self.0)) << 3 | across(any(&self.0[SIDE - HALO..])) << 6
    }
}

#[inline(always)]
fn any(rows: &[u64]) -> u64 {
    rows.iter().fold(0, |all, row| all | row)
}

/// Steps those of 64 consecutive tiles that are awake.
pub(super) struct TileBatch<'a> {
    pub(super) awake: u64,
    pub(super) generations: u32,
    /// Every tile, in the current generation.
    pub(super) current: &'a [TileCells],
    pub(super) around: &'a [Neighbourhood],
    pub(super) obstacles: &'a [Option<Box<Block>>],
    /// Comes in holding the step before the current one.
    pub(super) next: &'a mut [TileCells],
    /// The tiles that see a difference from two steps earlier.
    pub(super) disturbed: &'a mut [NeighbourSet],
}

impl SimdKernel for TileBatch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, mut logic: impl Logic<Vector<S>>) {
        while self.awake != 0 {
            let at = self.awake.trailing_zeros() as usize;
            self.awake &= self.awake - 1;
            let mut block = [0; BLOCK_SIDE];
            let around = &self.around[at];
            gather(&mut block[..HALO], self.current, &around[..3], SIDE - HALO);
            gather(&mut block[HALO..][..SIDE], self.current, &around[3..6], 0);
            gather(&mut block[HALO + SIDE..], self.current, &around[6..], 0);
            step_block(simd, &mut logic, &mut block, self.obstacles[at].as_deref(), self.generations);

            let mut difference = TileCells::zeroed();
            let next = &mut self.next[at].0;
            for y in 0..SIDE {
                difference.0[y] = next[y] ^ block[HALO + y] & COLUMNS;
                next[y] = block[HALO + y] & COLUMNS;
            }
            self.disturbed[at] = difference.reach();
        }
    }
}

/// Joins rows of three tiles side by side, from row `top` of each.
#[inline(always)]
fn gather(rows: &mut [u64], tiles: &[TileCells], three: &[u32], top: usize) {
    let (west, middle, east) = (&tiles[three[0] as usize], &tiles[three[1] as usize], &tiles[three[2] as usize]);
    for (y, row) in rows.iter_mut().enumerate() {
        *row = west.0[top + y] >> SIDE | middle.0[top + y] | east.0[top + y] << SIDE;
    }
}
