//! The recursion that finds the future of a square's centre.

use fearless_simd::Simd;

use super::store::{Leap, Node, Planes, Store};
use super::table::{Full, Item};
use crate::engine::Run;
use crate::engine::logic::Logic;
use crate::engine::logic::block::{BLOCK_SIDE, Block, step_block};
use crate::engine::logic::simd::{Kernel, Stepper, Vector};
use crate::world::tree::{BLANK_LEAF, Id, LEAF_LEVEL, LEAF_SIDE, leaf_within, quad_at, sixteenths};

/// Why a step was left unfinished. All that it had found is remembered.
pub(super) enum Halt {
    Full,
    Interrupted,
}

impl From<Full> for Halt {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// The level of four leaves, which are stepped directly.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
const NODES_BETWEEN_POLLS: u32 = 1024;

pub(super) struct Step<'a, const PLANES: usize> {
    store: &'a mut Store<PLANES>,
    stepper: &'a Stepper,
    leap: Leap,
    run: &'a Run<'a>,
    until_poll: u32,
}

impl<'a, const PLANES: usize> Step<'a, PLANES> {
    pub(super) fn new(store: &'a mut Store<PLANES>, stepper: &'a Stepper, leap: Leap, run: &'a Run) -> Self {
        Self { store, stepper, leap, run, until_poll: NODES_BETWEEN_POLLS }
    }

    /// The centres of squares of one level, after the leap or a quarter of their width in generations if that is less.
    #[inline(always)]
    pub(super) fn futures<const N: usize>(&mut self, ids: [Id; N], level: u32) -> Result<[Id; N], Halt> {
        let leap = self.leap.min(Leap::power_of_two(level - 2));
        let mut futures = [Id::EMPTY; N];
        for (future, id) in futures.iter_mut().zip(ids) {
            let node = self.store.nodes.get(id.index());
            if node.leap != leap && !id.is_empty() {
                let quarters = node.quarters;
                let result =
                    if level == BASE_LEVEL { self.base_case(quarters)? } else { self.recurse(quarters, level)? };
                *self.store.nodes.get_mut(id.index()) = Node { quarters, result, leap };
            }
            *future = self.store.nodes.get(id.index()).result;
        }
        Ok(futures)
    }

    fn recurse(&mut self, quarters: [Id; 4], level: u32) -> Result<Id, Halt> {
        self.until_poll -= 1;
        if self.until_poll == 0 {
            self.until_poll = NODES_BETWEEN_POLLS;
            if self.run.should_return() {
                return Err(Halt::Interrupted);
            }
        }
        let table = sixteenths(quarters.map(|id| self.store.quarters(id)));
        let between = [(0, 1), (1, 0), (1, 1), (1, 2), (2, 1)].map(|(row, column)| quad_at(&table, row, column));
        let ([n, w, c, e, s], [nw, ne, sw, se]) = (self.join_all(between)?, quarters);
        let [nw, n, ne, w, c, e, sw, s, se] = self.futures([nw, n, ne, w, c, e, sw, s, se], level - 1)?;
        let quads = [[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]];
        let quarters = if self.leap >= Leap::power_of_two(level - 2) {
            let halfway = self.join_all(quads)?;
            self.futures(halfway, level - 1)?
        } else if level == BASE_LEVEL + 1 {
            self.central_leaves(quads)?
        } else {
            self.join_all(quads.map(|quad| quad_at(&sixteenths(quad.map(|id| self.store.quarters(id))), 1, 1)))?
        };
        Ok(self.store.join(quarters)?)
    }

    /// Looks several nodes up together, so that their cache misses overlap.
    #[inline(always)]
    fn join_all<const N: usize>(&mut self, quads: [[Id; 4]; N]) -> Result<[Id; N], Full> {
        let mut hashes = [0; N];
        for (hash, quad) in hashes.iter_mut().zip(quads) {
            *hash = Node::new(quad).hash();
            self.store.nodes.prefetch_slot(*hash);
        }
        let mut ids = [Id::EMPTY; N];
        for ((id, quad), hash) in ids.iter_mut().zip(quads).zip(hashes) {
            if quad != [Id::EMPTY; 4] {
                *id = Id::node(self.store.nodes.intern(&Node::new(quad), hash)?);
            }
        }
        Ok(ids)
    }

    #[inline(never)]
    fn central_leaves(&mut self, quads: [[Id; 4]; 4]) -> Result<[Id; 4], Full> {
        let mut ids = [Id::EMPTY; 4];
        for (id, quad) in ids.iter_mut().zip(quads) {
            let leaves = quad.map(|id| self.store.leaves.get(id.index()));
            let centre = |plane: usize| leaf_within(leaves.map(|leaf| &leaf.0[plane]), LEAF_SIDE / 2, LEAF_SIDE / 2);
            *id = self.store.leaf(&Planes(std::array::from_fn(centre)))?;
        }
        Ok(ids)
    }

    #[inline(never)]
    fn base_case(&mut self, quarters: [Id; 4]) -> Result<Id, Full> {
        let mut centre = Planes([BLANK_LEAF; PLANES]);
        let leaves = quarters.map(|id| self.store.leaves.get(id.index()));
        self.stepper.run(BaseCase { leaves, generations: self.leap.within_base_case(), centre: &mut centre });
        self.store.leaf(&centre)
    }
}

struct BaseCase<'a, const PLANES: usize> {
    leaves: [&'a Planes<PLANES>; 4],
    generations: u32,
    centre: &'a mut Planes<PLANES>,
}

impl<const PLANES: usize> Kernel for BaseCase<'_, PLANES> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        let mut blocks: [Block; PLANES] = [[0; BLOCK_SIDE]; PLANES];
        for (plane, block) in blocks.iter_mut().enumerate() {
            for (half, rows) in block.chunks_exact_mut(LEAF_SIDE).enumerate() {
                let (west, east) = (&self.leaves[2 * half].0[plane], &self.leaves[2 * half + 1].0[plane]);
                for y in 0..LEAF_SIDE {
                    rows[y] = u64::from(west[y]) | u64::from(east[y]) << LEAF_SIDE;
                }
            }
        }
        let (live, obstacles) = blocks.split_at_mut(1);
        step_block(simd, &mut logic, &mut live[0], obstacles.first(), self.generations);
        for (leaf, block) in self.centre.0.iter_mut().zip(&blocks) {
            for (row, wide) in leaf.iter_mut().zip(&block[LEAF_SIDE / 2..]) {
                *row = (wide >> (LEAF_SIDE / 2)) as u32;
            }
        }
    }
}
