//! The recursion that finds the future of a square's centre.
//!
//! The textbook recursion takes one node at a time, and waits for each cache miss before it can know the next. This
//! one takes a batch of nodes of one level through each stage together, so that dozens of misses overlap.

use super::base_case::BaseCases;
use super::store::{Leap, Node, PackedLeaf, Store};
use super::table::Full;
use crate::cells::tree::{Id, LEAF_LEVEL, quad_at, sixteenths};
use crate::circuit::kernel::BlockKernel;
use crate::engine::run::RunControl;

/// Why a step was left unfinished. Every future that it had found is remembered.
pub(super) enum Interruption {
    Full,
    Interrupted,
}

impl From<Full> for Interruption {
    fn from(_: Full) -> Self {
        Self::Full
    }
}

/// The level of four leaves, which are stepped directly.
const BASE_LEVEL: u32 = LEAF_LEVEL + 1;
/// The most nodes in a batch. Much more, and what was prefetched leaves the cache before it is used.
const BATCH: usize = 256;
/// Only finished nodes count, so that a step gets somewhere however often it is interrupted.
const NODES_BETWEEN_POLLS: usize = 2048;

/// The nodes of one level that are being worked on.
#[derive(Default)]
struct NodeBatch {
    claimed: Vec<Id>,
    /// The squares that the stage in progress has made: so many for each claimed node.
    squares: Vec<Id>,
}

pub(super) struct Recursion<'a, const PLANES: usize> {
    store: &'a mut Store<PLANES>,
    kernel: &'a BlockKernel,
    leap: Leap,
    run: &'a RunControl<'a>,
    finished_since_poll: usize,
    spare_batches: Vec<NodeBatch>,
    /// What is about to be looked up.
    nodes: Vec<Node>,
    leaves: Vec<PackedLeaf<PLANES>>,
    quads: Vec<[Id; 4]>,
}

impl<'a, const PLANES: usize> Recursion<'a, PLANES> {
    pub(super) fn new(store: &'a mut Store<PLANES>, kernel: &'a BlockKernel, leap: Leap, run: &'a RunControl) -> Self {
        let (spare_batches, nodes, leaves, quads) = Default::default();
        Self { store, kernel, leap, run, finished_since_poll: 0, spare_batches, nodes, leaves, quads }
    }

    /// Replaces squares of one level with their centres, after the leap or a quarter of their width in
    /// generations if that is less.
    pub(super) fn futures(&mut self, mut ids: &mut [Id], level: u32) -> Result<(), Interruption> {
        let leap = self.leap.min(Leap::power_of_two(level - 2)).starting(self.run.is_odd());
        let mut batch = self.spare_batches.pop().unwrap_or_default();
        while !ids.is_empty() {
            let covered;
            (covered, ids) = ids.split_at_mut(self.claim(ids, leap, &mut batch.claimed));
            if !batch.claimed.is_empty() {
                let outcome = self.solve(&mut batch, level);
                self.settle(&batch, outcome)?;
            }
            covered.iter_mut().for_each(|id| *id = self.store.nodes.get(id.index()).result);
        }
        self.spare_batches.push(batch);
        Ok(())
    }

    /// Gathers nodes whose future is not known, and returns how many of `ids` it has been through. Marking them
    /// with the leap at once keeps a repeat out of the batch; nothing reads their results before they are settled.
    #[inline(never)]
    fn claim(&mut self, ids: &[Id], leap: Leap, claimed: &mut Vec<Id>) -> usize {
        // Whether a future is known cannot be predicted, so the first sweep has no branch on it.
        let (mut unknown, mut count, mut seen) = ([Id::EMPTY; BATCH], 0, 0);
        while seen < ids.len() && count < BATCH {
            let id = ids[seen];
            unknown[count] = id;
            count += usize::from((self.store.nodes.get(id.index()).leap != leap) & !id.is_empty());
            seen += 1;
        }
        claimed.clear();
        for &id in &unknown[..count] {
            let node = self.store.nodes.get_mut(id.index());
            if std::mem::replace(&mut node.leap, leap) != leap {
                let quarters = node.quarters;
                self.store.prefetch(quarters);
                claimed.push(id);
            }
        }
        seen
    }

    /// Leaves the future of each claimed node in `batch.squares`.
    fn solve(&mut self, batch: &mut NodeBatch, level: u32) -> Result<(), Interruption> {
        if level == BASE_LEVEL {
            self.quads.clear();
            self.quads.extend(batch.claimed.iter().map(|&id| self.store.quarters(id)));
            return Ok(self.step_leaves(self.leap.within_base_case(), &mut batch.squares)?);
        }
        self.split_in_nine(batch)?;
        self.futures(&mut batch.squares, level - 1)?;
        self.quads.clear();
        for &[nw, n, ne, w, c, e, sw, s, se] in batch.squares.as_chunks().0 {
            self.quads.extend([[nw, n, w, c], [n, ne, c, e], [w, c, sw, s], [c, e, s, se]]);
        }
        if self.leap >= Leap::power_of_two(level - 2) {
            self.join_quads(&mut batch.squares)?;
            self.futures(&mut batch.squares, level - 1)?;
        } else {
            self.take_centres(level - 1, &mut batch.squares)?;
        }
        self.quads.clear();
        self.quads.extend(batch.squares.as_chunks::<4>().0);
        Ok(self.join_quads(&mut batch.squares)?)
    }

    #[inline(never)]
    fn settle(&mut self, batch: &NodeBatch, outcome: Result<(), Interruption>) -> Result<(), Interruption> {
        if outcome.is_err() {
            batch.claimed.iter().for_each(|id| self.store.nodes.get_mut(id.index()).leap = Leap::UNKNOWN);
            return outcome;
        }
        for (id, &result) in batch.claimed.iter().zip(&batch.squares) {
            self.store.nodes.get_mut(id.index()).result = result;
        }
        self.finished_since_poll += batch.claimed.len();
        if self.finished_since_poll >= NODES_BETWEEN_POLLS {
            self.finished_since_poll = 0;
            if self.run.should_return() {
                return Err(Interruption::Interrupted);
            }
        }
        Ok(())
    }

    /// The nine overlapping squares of half the width in each claimed node, in reading order.
    #[inline(never)]
    fn split_in_nine(&mut self, batch: &mut NodeBatch) -> Result<(), Full> {
        self.nodes.clear();
        for &id in &batch.claimed {
            let table = sixteenths(self.store.quarters_of_all(self.store.quarters(id)));
            let between = |row, column| Node::new(quad_at(&table, row, column));
            self.nodes.extend([between(0, 1), between(1, 0), between(1, 1), between(1, 2), between(2, 1)]);
        }
        self.store.nodes.intern_all(&self.nodes, &mut batch.squares)?;
        // From the back, so that the five of a node are read before its nine overwrite them.
        batch.squares.resize(9 * batch.claimed.len(), Id::EMPTY);
        for (at, &id) in batch.claimed.iter().enumerate().rev() {
            let ([n, w, c, e, s], [nw, ne, sw, se]) = (batch.squares.as_chunks().0[at], self.store.quarters(id));
            batch.squares.as_chunks_mut().0[at] = [nw, n, ne, w, c, e, sw, s, se];
        }
        Ok(())
    }

    #[inline(never)]
    fn join_quads(&mut self, joined: &mut Vec<Id>) -> Result<(), Full> {
        self.nodes.clear();
        self.nodes.extend(self.quads.iter().copied().map(Node::new));
        self.store.nodes.intern_all(&self.nodes, joined)
    }

    /// The central half, with no time passing, of the square of `level` that each quad would make.
    #[inline(never)]
    fn take_centres(&mut self, level: u32, centres: &mut Vec<Id>) -> Result<(), Full> {
        self.quads.iter().for_each(|&quad| self.store.prefetch(quad));
        if level == BASE_LEVEL {
            return self.step_leaves(0, centres);
        }
        for quad in &mut self.quads {
            *quad = quad_at(&sixteenths(self.store.quarters_of_all(*quad)), 1, 1);
        }
        self.join_quads(centres)
    }

    /// The central leaf of each quad of leaves, some generations on.
    #[inline(never)]
    fn step_leaves(&mut self, generations: u32, centres: &mut Vec<Id>) -> Result<(), Full> {
        BaseCases { leaves: &self.store.leaves, quads: &self.quads, generations, centres: &mut self.leaves }
            .solve(self.kernel, self.run.is_odd());
        self.store.leaves.intern_all(&self.leaves, centres)
    }
}
