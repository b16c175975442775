//! Where the recursion ends: four leaves, stepped as one block.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::store::PackedLeaf;
use super::table::Table;
use crate::cells::tree::{Id, LEAF_SIDE, Leaf};
use crate::circuit::Logic;
use crate::circuit::block::{BLOCK_SIDE, Block, step_block};
use crate::circuit::kernel::BlockKernel;
use crate::circuit::simd::{SimdKernel, Vector};
use crate::circuit::subgrid::SubgridStepper;

/// Finds the central leaf of each quad after up to 16 generations.
pub(super) struct BaseCases<'a, const PLANES: usize> {
    pub(super) leaves: &'a Table<PackedLeaf<PLANES>>,
    pub(super) quads: &'a [[Id; 4]],
    pub(super) generations: u32,
    pub(super) centres: &'a mut Vec<PackedLeaf<PLANES>>,
}

impl<const PLANES: usize> BaseCases<'_, PLANES> {
    pub(super) fn solve(self, kernel: &BlockKernel, is_odd: bool) {
        self.centres.resize(self.quads.len(), PackedLeaf::zeroed());
        match kernel {
            // The test keeps these kernels from being compiled for leaves that a two-state rule never has.
            BlockKernel::Binary(rule) => {
                if const { PLANES <= 2 } {
                    rule.run(self)
                }
            }
            BlockKernel::General(stepper) => self.step_subgrids(stepper, is_odd),
        }
    }

    /// The blocks stand side by side, one to a lane.
    fn step_subgrids(self, stepper: &SubgridStepper, is_odd: bool) {
        let (states, lanes) = (stepper.rule().planes(), stepper.lanes());
        stepper.with_subgrid(|subgrid| {
            for (quads, centres) in self.quads.chunks(lanes).zip(self.centres.chunks_mut(lanes)) {
                stepper.reshape(subgrid, quads.len(), BLOCK_SIDE);
                for plane in 0..PLANES.min(states + 1) {
                    let rows = if plane < states { subgrid.plane_mut(plane) } else { subgrid.blocked_mut() };
                    for (lane, quad) in quads.iter().enumerate() {
                        let block = block_of(self.leaves, quad, plane);
                        rows[lane..].iter_mut().step_by(lanes).zip(block).for_each(|(row, cells)| *row = cells);
                    }
                }
                stepper.step(subgrid, self.generations, is_odd);
                for plane in 0..PLANES.min(states + 1) {
                    let rows = if plane < states { subgrid.plane_mut(plane) } else { subgrid.blocked_mut() };
                    for (lane, centre) in centres.iter_mut().enumerate() {
                        keep_middle(&mut centre.0[plane], rows[LEAF_SIDE / 2 * lanes + lane..].iter().step_by(lanes));
                    }
                }
            }
        });
    }
}

#[inline(always)]
fn block_of<const PLANES: usize>(leaves: &Table<PackedLeaf<PLANES>>, quad: &[Id; 4], plane: usize) -> Block {
    let mut block = [0; BLOCK_SIDE];
    for (rows, pair) in block.chunks_exact_mut(LEAF_SIDE).zip(quad.chunks_exact(2)) {
        let (west, east) = (&leaves.get(pair[0].index()).0[plane], &leaves.get(pair[1].index()).0[plane]);
        for y in 0..LEAF_SIDE {
            rows[y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
        }
    }
    block
}

/// `rows` are a block's, from the first of its middle half.
#[inline(always)]
fn keep_middle<'a>(leaf: &mut Leaf, rows: impl Iterator<Item = &'a u64>) {
    for (row, wide) in leaf.iter_mut().zip(rows) {
        *row = (wide >> (LEAF_SIDE / 2)) as u32;
    }
}

impl<const PLANES: usize> SimdKernel for BaseCases<'_, PLANES> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        for (quad, centre) in self.quads.iter().zip(self.centres) {
            let mut blocks: [Block; PLANES] = [[0; BLOCK_SIDE]; PLANES];
            for (plane, block) in blocks.iter_mut().enumerate() {
                *block = block_of(self.leaves, quad, plane);
            }
            if self.generations > 0 {
                let (live, obstacles) = blocks.split_at_mut(1);
                step_block(simd, &mut logic, &mut live[0], obstacles.first(), self.generations);
            }
            for (leaf, block) in centre.0.iter_mut().zip(&blocks) {
                keep_middle(leaf, block[LEAF_SIDE / 2..].iter());
            }
        }
    }
}
