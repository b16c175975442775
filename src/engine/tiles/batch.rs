//! A batch of tiles that one thread steps, and the kernel for the rules that have no bit-sliced logic: long ranges and
//! large rule tables.

use super::tile::{Disturbance, Neighbourhood, TileShape, TileStore};
use crate::cells::geometry::Parity;
use crate::circuit::subgrid::{Subgrid, SubgridStepper};
use crate::memory::CacheLine;

pub(super) struct AwakeTile<'a> {
    pub(super) index: usize,
    /// The memory that receives the tile's next state. Until then it holds the state one step before the current one.
    pub(super) next: &'a mut [CacheLine],
    /// A bit for each row of the tile and its halo that may differ from two steps earlier. Rows far from all of these
    /// need not be stepped.
    pub(super) changed_rows: u64,
    /// The step writes here which parts of the tile differ from two steps earlier, and so which tiles the next step
    /// must include.
    pub(super) disturbed: &'a mut Disturbance,
}

pub(super) struct TileBatch<'a, 'b> {
    pub(super) tiles: &'a mut [AwakeTile<'b>],
    pub(super) generations: u32,
    pub(super) is_odd: bool,
    /// The parity of the top-left cell of every tile, and of its block.
    pub(super) corner: Parity,
    pub(super) is_counted: bool,
    /// The current cells of every tile. Like `around` and `obstacles`, it covers the whole matrix and not only this
    /// batch.
    pub(super) current: &'a TileStore,
    pub(super) around: &'a [Neighbourhood],
    pub(super) obstacles: &'a [Option<Box<[u64]>>],
}

impl TileBatch<'_, '_> {
    /// Steps the batch by copying each tile, with its halo, into a [`Subgrid`]. Narrow tiles stand side by side in one
    /// subgrid, to fill its vectors.
    pub(super) fn step_subgrids(mut self, stepper: &SubgridStepper, shape: TileShape) {
        let mut difference = vec![0; shape.length()];
        stepper.with_subgrid(|subgrid| {
            for group in std::mem::take(&mut self.tiles).chunks_mut((stepper.lanes() / shape.words).max(1)) {
                stepper.reshape(subgrid, group.len() * shape.words, 64 * shape.words);
                subgrid.corner = self.corner;
                for (nth, tile) in group.iter().enumerate() {
                    self.gather(tile.index, shape, subgrid, nth * shape.words);
                }
                stepper.step(subgrid, self.generations, self.is_odd);
                for (nth, tile) in group.iter_mut().enumerate() {
                    tile.keep(shape, subgrid, nth * shape.words, &mut difference);
                    *tile.disturbed = Disturbance::of_every_row(shape.reach(&difference));
                }
            }
        });
    }

    /// Copies a tile's block, which is its cells and the halo from its neighbours, into a subgrid. The block starts at
    /// word `left` of each row.
    fn gather(&self, tile: usize, shape: TileShape, subgrid: &mut Subgrid, left: usize) {
        let (side, halo, stride) = (shape.side(), shape.halo, subgrid.stride());
        for (plane, word) in (0..shape.planes).flat_map(|plane| (0..shape.words).map(move |word| (plane, word))) {
            let rows = &mut subgrid.plane_mut(plane)[left + word..];
            rows.iter_mut().step_by(stride).for_each(|row| *row = 0);
            for (at, &other) in self.around[tile].iter().enumerate().filter(|(_, other)| **other != 0) {
                let (own_rows, top) = [(side - halo..side, 0), (0..side, halo), (0..halo, halo + side)][at / 3].clone();
                // Find the bit at which this word starts within the neighbour's own block.
                let start = (64 * word + side) as i64 - (at % 3 * side) as i64;
                for column in (start >> 6..=(start + 63) >> 6).filter(|column| (0..shape.words as i64).contains(column))
                {
                    let cells = &self.current.tile(other as usize)[(plane * shape.words + column as usize) * side..]
                        [own_rows.clone()];
                    let (right, left) = ((start - 64 * column).max(0), (64 * column - start).max(0));
                    rows[top * stride..]
                        .iter_mut()
                        .step_by(stride)
                        .zip(cells)
                        .for_each(|(row, cells)| *row |= cells >> right << left);
                }
            }
        }
        if let Some(obstacles) = &self.obstacles[tile] {
            for (row, blocked) in subgrid.blocked_mut().chunks_mut(stride).zip(obstacles.chunks(shape.words)) {
                row[left..][..shape.words].copy_from_slice(blocked);
            }
        }
    }
}

impl AwakeTile<'_> {
    /// Copies the tile's own cells from a subgrid, in which its block starts at word `left`, to `next`. The cells that
    /// differ from those they replace are written to `difference`.
    fn keep(&mut self, shape: TileShape, subgrid: &Subgrid, left: usize, difference: &mut [u64]) {
        let next = bytemuck::cast_slice_mut::<_, u64>(self.next);
        for (nth, (column, difference)) in
            next.chunks_mut(shape.side()).zip(difference.chunks_mut(shape.side())).enumerate()
        {
            let (plane, word) = (nth / shape.words, nth % shape.words);
            let (own, rows) =
                (shape.own_bits(word), &subgrid.plane(plane)[shape.halo * subgrid.stride() + left + word..]);
            for ((cells, difference), row) in
                column.iter_mut().zip(difference).zip(rows.iter().step_by(subgrid.stride()))
            {
                (*cells, *difference) = (row & own, *cells ^ row & own);
            }
        }
    }
}
