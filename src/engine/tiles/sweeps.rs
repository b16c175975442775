//! Steps tiles under a rule that is bit-sliced logic, as many at once as a vector has lanes.

use std::ops::Range;

use fearless_simd::Simd;

use super::batch::TileBatch;
use super::tile::{Disturbance, NeighbourSet, TileShape};
use crate::circuit::Bits;
use crate::circuit::simd::{MOST_LANES, Vector};
use crate::circuit::sweep::{BLOCK_SIDE, BlockStep, Blocks, Sweeper};

const HALO: usize = TileShape::BINARY.halo;
const SIDE: usize = TileShape::BINARY.side();
/// A mask of the bits in a block's row that are the tile's own cells and not halo.
const COLUMNS: u64 = ((1 << SIDE) - 1) << HALO;

/// One plane of a tile.
type TileRows = [u64; SIDE];

impl TileBatch<'_, '_> {
    #[inline(always)]
    pub(super) fn step_blocks<S: Simd>(self, simd: S, sweeper: &Sweeper, blocks: &mut Blocks) {
        let current: &[TileRows] = bytemuck::cast_slice(&self.current.lines).as_chunks().0;
        let planes = sweeper.planes();
        if sweeper.rule().reads_position() {
            // The tiles of a group share one kernel, so the rows that they step must all start at an even one.
            const EVEN_ROWS: u64 = u64::MAX / 3;
            self.tiles.iter_mut().for_each(|tile| tile.changed_rows |= tile.changed_rows >> 1 & EVEN_ROWS);
        }
        if Vector::<S>::TERNARY && sweeper.is_life() {
            // With three-input instructions, Life is so cheap that stepping every row is quicker than picking out the
            // rows near a change.
            self.tiles.iter_mut().for_each(|tile| tile.changed_rows = u64::MAX);
        } else {
            // All the tiles of a group step the same number of rows, so put tiles that need a similar number together.
            self.tiles.sort_unstable_by_key(|tile| reached_rows(tile.changed_rows).len().div_ceil(Vector::<S>::LANES));
        }
        for group in self.tiles.chunks_mut(sweeper.lanes()) {
            for plane in 0..planes {
                for (block, tile) in blocks.plane(sweeper, plane).iter_mut().zip(&*group) {
                    let (around, current) = (&self.around[tile.index], &current[plane..]);
                    gather(simd, &mut block[..HALO], current, planes, &around[..3], SIDE - HALO);
                    gather(simd, &mut block[HALO..][..SIDE], current, planes, &around[3..6], 0);
                    gather(simd, &mut block[HALO + SIDE..], current, planes, &around[6..], 0);
                }
            }
            let has_obstacles = group.iter().any(|tile| self.obstacles[tile.index].is_some());
            if has_obstacles {
                for (block, tile) in blocks.plane(sweeper, planes).iter_mut().zip(&*group) {
                    block.copy_from_slice(self.obstacles[tile.index].as_deref().unwrap_or(&[0; BLOCK_SIDE]));
                }
            }
            let (generations, mut starts) = ((self.generations as usize, self.is_odd), [0; MOST_LANES]);
            let rows = reached_rows(group[group.len() - 1].changed_rows).len().next_multiple_of(Vector::<S>::LANES);
            for (start, tile) in starts.iter_mut().zip(&*group) {
                *start = reached_rows(tile.changed_rows).start.min(SIDE - rows);
            }
            let step = BlockStep {
                corner: self.corner,
                margin: HALO,
                starts,
                rows,
                is_counted: self.is_counted,
                ..BlockStep::of_centres(group.len(), has_obstacles, generations.0, generations.1)
            };
            blocks.step(simd, sweeper, &step);
            for (lane, tile) in group.iter_mut().enumerate() {
                let (start, mut columns, mut differing) = (starts[lane], Vector::splat(simd, 0), 0);
                let all_next: &mut [TileRows] = bytemuck::cast_slice_mut(tile.next).as_chunks_mut().0;
                for (plane, next) in all_next.iter_mut().enumerate() {
                    let block = &blocks.plane(sweeper, plane)[lane];
                    differing |= keep(simd, &block[HALO + start..][..rows], &mut next[start..][..rows], &mut columns);
                }
                let (rows, beside) = (differing << (HALO + start), across(columns));
                let (above, below) = (NeighbourSet::from(rows << SIDE != 0), NeighbourSet::from(rows >> SIDE != 0));
                *tile.disturbed = Disturbance { places: beside * (above | 1 << 3 | below << 6), rows };
            }
        }
    }
}

/// Returns the range of a tile's own rows that must be stepped, because a change can reach them within one step.
/// `changed` has a bit for each changed row of the tile with its halo, and at least one must be set.
#[inline(always)]
fn reached_rows(changed: u64) -> Range<usize> {
    (changed.trailing_zeros() as usize).saturating_sub(2 * HALO)
        ..SIDE.min(BLOCK_SIDE - changed.leading_zeros() as usize)
}

/// Copies a tile's own cells from a block's rows to `next`. Returns a bit for each row that differs from the one it
/// replaces, and adds the columns that differ to `columns`.
#[inline(always)]
fn keep<S: Simd>(simd: S, rows: &[u64], next: &mut [u64], columns: &mut Vector<S>) -> u64 {
    let (lanes, mut differing_rows) = (Vector::<S>::LANES, 0);
    for (nth, (next, rows)) in next.chunks_exact_mut(lanes).zip(rows.chunks_exact(lanes)).enumerate() {
        let own = Vector::load(simd, rows).masked(COLUMNS);
        let differing = own.xor(Vector::load(simd, next));
        (*columns, differing_rows) =
            (columns.or(differing), differing_rows | differing.occupied_lanes() << (nth * lanes));
        own.store(next);
    }
    differing_rows
}

/// Returns which of three tiles side by side must wake, given the changed cells of the middle one in `rows`. A tile
/// wakes if a changed cell lies in it or in its halo. Bits 0 to 2 of the result stand for the western neighbour, the
/// tile itself and the eastern neighbour.
#[inline(always)]
fn across<S: Simd>(rows: Vector<S>) -> NeighbourSet {
    let columns = rows.lanes().iter().fold(0, |all, row| all | row);
    let (west, east) = (columns << (BLOCK_SIDE - 2 * HALO), columns >> SIDE);
    NeighbourSet::from(west != 0) | NeighbourSet::from(columns != 0) << 1 | NeighbourSet::from(east != 0) << 2
}

/// Fills `rows` with a tile's cells and the halo on either side. `three` has the indices of the western, middle and
/// eastern tiles, which are read from row `top` on. The cells of tile `n` are `planes[n * step]`.
#[inline(always)]
fn gather<S: Simd>(simd: S, rows: &mut [u64], planes: &[TileRows], step: usize, three: &[u32], top: usize) {
    let (west, middle, east) =
        (&planes[three[0] as usize * step], &planes[three[1] as usize * step], &planes[three[2] as usize * step]);
    for (nth, rows) in rows.chunks_exact_mut(Vector::<S>::LANES).enumerate() {
        let y = top + nth * Vector::<S>::LANES;
        let (west, east) = (Vector::load(simd, &west[y..]), Vector::load(simd, &east[y..]));
        let sides = west.shifted_down(SIDE as u32).or(east.shifted_up(SIDE as u32));
        sides.or(Vector::load(simd, &middle[y..])).store(rows);
    }
}
