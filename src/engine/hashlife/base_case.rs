//! Where the recursion ends: four leaves, stepped as one block.

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::store::PackedLeaf;
use super::table::Table;
use crate::cells::tree::{Id, LEAF_SIDE};
use crate::circuit::Logic;
use crate::circuit::block::{BLOCK_SIDE, Block, step_block};
use crate::circuit::simd::{SimdKernel, Vector};

/// Finds the central leaf of each quad after up to 16 generations.
pub(super) struct BaseCases<'a, const PLANES: usize> {
    pub(super) leaves: &'a Table<PackedLeaf<PLANES>>,
    pub(super) quads: &'a [[Id; 4]],
    pub(super) generations: u32,
    pub(super) centres: &'a mut Vec<PackedLeaf<PLANES>>,
}

impl<const PLANES: usize> SimdKernel for BaseCases<'_, PLANES> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        self.centres.resize(self.quads.len(), PackedLeaf::zeroed());
        for (quad, centre) in self.quads.iter().zip(self.centres) {
            let mut blocks: [Block; PLANES] = [[0; BLOCK_SIDE]; PLANES];
            for (plane, block) in blocks.iter_mut().enumerate() {
                for (rows, pair) in block.chunks_exact_mut(LEAF_SIDE).zip(quad.chunks_exact(2)) {
                    let (west, east) =
                        (&self.leaves.get(pair[0].index()).0[plane], &self.leaves.get(pair[1].index()).0[plane]);
                    for y in 0..LEAF_SIDE {
                        rows[y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
                    }
                }
            }
            if self.generations > 0 {
                let (live, obstacles) = blocks.split_at_mut(1);
                step_block(simd, &mut logic, &mut live[0], obstacles.first(), self.generations);
            }
            for (leaf, block) in centre.0.iter_mut().zip(&blocks) {
                for (row, wide) in leaf.iter_mut().zip(&block[LEAF_SIDE / 2..]) {
                    *row = (wide >> (LEAF_SIDE / 2)) as u32;
                }
            }
        }
    }
}
