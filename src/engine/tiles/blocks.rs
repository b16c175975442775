//! Steps tiles under a rule that has sweeps, as many at once as a vector has lanes.

use fearless_simd::Simd;

use super::batch::TileBatch;
use super::shape::{NeighbourSet, TileShape};
use crate::circuit::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::sweep::{BLOCK_SIDE, Blocks, Sweeper};

const HALO: usize = TileShape::BINARY.halo;
const SIDE: usize = TileShape::BINARY.side();
/// The bits of a row that are the tile's own.
const COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;

/// One plane of a tile.
type TileRows = [u64; SIDE];

impl TileBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn step_blocks<S: Simd>(self, (simd, sweeper): (S, &Sweeper), blocks: &mut Blocks) {
        let current: &[TileRows] = bytemuck::cast_slice(&self.current.lines).as_chunks().0;
        let planes = sweeper.planes();
        for group in self.tiles.chunks_mut(sweeper.lanes()) {
            for plane in 0..planes {
                for (block, tile) in blocks.plane(sweeper, plane).iter_mut().zip(&*group) {
                    let (around, current) = (&self.around[tile.index], (&current[plane..], planes));
                    gather(simd, &mut block[..HALO], current, &around[..3], SIDE - HALO);
                    gather(simd, &mut block[HALO..][..SIDE], current, &around[3..6], 0);
                    gather(simd, &mut block[HALO + SIDE..], current, &around[6..], 0);
                }
            }
            let has_obstacles = group.iter().any(|tile| self.obstacles[tile.index].is_some());
            if has_obstacles {
                for (block, tile) in blocks.plane(sweeper, planes).iter_mut().zip(&*group) {
                    block.copy_from_slice(self.obstacles[tile.index].as_deref().unwrap_or(&[0; BLOCK_SIDE]));
                }
            }
            blocks.step((simd, sweeper), (group.len(), has_obstacles), HALO, (self.generations as usize, self.is_odd));
            for (lane, tile) in group.iter_mut().enumerate() {
                // In the top rows, the middle ones and the bottom ones.
                let mut differing = [Vector::splat(simd, 0); 3];
                let all_next: &mut [TileRows] = bytemuck::cast_slice_mut(tile.next).as_chunks_mut().0;
                for (plane, next) in all_next.iter_mut().enumerate() {
                    let block = &blocks.plane(sweeper, plane)[lane];
                    keep(simd, &block[HALO..], &mut next[..HALO], &mut differing[0]);
                    keep(simd, &block[2 * HALO..], &mut next[HALO..SIDE - HALO], &mut differing[1]);
                    keep(simd, &block[SIDE..], &mut next[SIDE - HALO..], &mut differing[2]);
                }
                let [top, middle, bottom] = differing;
                *tile.disturbed = across(top) | across(top.or(middle).or(bottom)) << 3 | across(bottom) << 6;
            }
        }
    }
}

/// Takes a tile's own cells from a block's rows, and notes the columns in which they differ from what they replace.
#[inline(always)]
fn keep<S: Simd>(simd: S, rows: &[u64], next: &mut [u64], differing: &mut Vector<S>) {
    for (nth, next) in next.chunks_exact_mut(Vector::<S>::LANES).enumerate() {
        let own = Vector::load(simd, &rows[nth * Vector::<S>::LANES..]).masked(COLUMNS);
        *differing = differing.or(own.xor(Vector::load(simd, next)));
        own.store(next);
    }
}

/// Those of three tiles side by side whose blocks hold any of some columns of the middle one.
#[inline(always)]
fn across<S: Simd>(rows: Vector<S>) -> NeighbourSet {
    let columns = rows.lanes().iter().fold(0, |all, row| all | row);
    let (west, east) = (columns << (BLOCK_SIDE - 2 * HALO), columns >> SIDE);
    NeighbourSet::from(west != 0) | NeighbourSet::from(columns != 0) << 1 | NeighbourSet::from(east != 0) << 2
}

/// Joins rows of three tiles side by side, from row `top` of each. The tiles' planes are `step` apart.
#[inline(always)]
fn gather<S: Simd>(simd: S, rows: &mut [u64], (planes, step): (&[TileRows], usize), three: &[u32], top: usize) {
    let (west, middle, east) =
        (&planes[three[0] as usize * step], &planes[three[1] as usize * step], &planes[three[2] as usize * step]);
    for (nth, rows) in rows.chunks_exact_mut(Vector::<S>::LANES).enumerate() {
        let y = top + nth * Vector::<S>::LANES;
        let (west, east) = (Vector::load(simd, &west[y..]), Vector::load(simd, &east[y..]));
        let sides = west.shifted_down(SIDE as u32).or(east.shifted_up(SIDE as u32));
        sides.or(Vector::load(simd, &middle[y..])).store(rows);
    }
}
