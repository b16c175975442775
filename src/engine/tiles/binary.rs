//! The step of a tile under a plain two-state rule, whose block fits in registers.

use bytemuck::{Pod, Zeroable};
use fearless_simd::Simd;

use super::batch::TileBatch;
use super::shape::{NeighbourSet, TileShape};
use crate::circuit::Logic;
use crate::circuit::block::{BLOCK_SIDE, step_block};
use crate::circuit::simd::{SimdKernel, Vector};

const HALO: usize = TileShape::BINARY.halo;
const SIDE: usize = TileShape::BINARY.side();
/// The bits of a row that are the tile's own.
const COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct TileCells([u64; SIDE]);

impl TileCells {
    /// [`TileShape::reach`], for this one shape.
    #[inline(always)]
    fn reach(&self) -> NeighbourSet {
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

impl SimdKernel for TileBatch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(mut self, simd: S, mut logic: impl Logic<Vector<S>>) {
        let current: &[TileCells] = bytemuck::cast_slice(&self.current.lines);
        let all_next: &mut [TileCells] = bytemuck::cast_slice_mut(self.next);
        while self.awake != 0 {
            let at = self.awake.trailing_zeros() as usize;
            self.awake &= self.awake - 1;
            let mut block = [0; BLOCK_SIDE];
            let around = &self.around[at];
            gather(&mut block[..HALO], current, &around[..3], SIDE - HALO);
            gather(&mut block[HALO..][..SIDE], current, &around[3..6], 0);
            gather(&mut block[HALO + SIDE..], current, &around[6..], 0);
            step_block(
                simd,
                &mut logic,
                &mut block,
                self.obstacles[at].as_deref().and_then(<[u64]>::first_chunk),
                self.generations,
            );

            let mut difference = TileCells::zeroed();
            let next = &mut all_next[at].0;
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
