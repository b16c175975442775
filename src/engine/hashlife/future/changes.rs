//! A variant of Hashlife's recursion that also finds which cells change during a leap. History rules need it.
//!
//! A node's remembered future is then not its centre, but a node whose first quarter is the centre and whose second is
//! a square of the cells that changed. The changes of a leap are the union of those of its halves. Unions are
//! remembered too: the union of two squares is stored as the future of a special node, whose quarters are those two
//! squares and two ids that no square has.

use std::sync::atomic::Ordering::{Acquire, Release};

use super::{BATCH, NodeBatch, Recursion};
use crate::cells::tree::{Id, LEAF_LEVEL};
use crate::engine::hashlife::node::{Future, Leap, key_of};
use crate::engine::hashlife::table::Full;
use crate::engine::hashlife::team::Interruption;

impl Recursion<'_> {
    /// Works out the future of each node that this thread has claimed, paired with the cells that change on the way,
    /// and leaves the results in `batch.squares`.
    #[inline(never)]
    pub(super) fn solve_with_changes(&mut self, batch: &mut NodeBatch, level: u32) -> Result<(), Interruption> {
        if level == self.squares.base_level {
            self.solve(batch, level)?;
            self.nodes.clear();
            self.nodes.extend(batch.squares.as_chunks().0.iter().copied().map(key_of_future));
            return Ok(self.join_nodes(&mut batch.squares)?);
        }
        self.nodes.clear();
        self.split_in_nine(batch)?;
        let NodeBatch { squares, changes, later_changes, .. } = batch;
        self.futures(squares, level - 1)?;
        self.take_apart(squares, changes);
        self.group_in_four(changes);
        self.take_centres(level - 1, changes)?;
        self.group_in_four(squares);
        if self.context.leap >= Leap::power_of_two(level - 2) {
            self.join_nodes(squares)?;
            self.futures(squares, level - 1)?;
            self.take_apart(squares, later_changes);
            self.unite(changes, later_changes, level - 2)?;
        } else {
            self.take_centres(level - 1, squares)?;
        }
        self.join_quarters(squares)?;
        self.join_quarters(changes)?;
        self.nodes.clear();
        self.nodes.extend(squares.iter().zip(&*changes).map(|(&centre, &changes)| key_of_future([centre, changes])));
        Ok(self.join_nodes(squares)?)
    }

    /// Splits a future into the stepped centre and the square of cells that changed, both of `level`. The cells of
    /// `earlier`, which changed in previous leaps, are added to the second.
    pub(super) fn unpack(&mut self, future: Id, earlier: Id, level: u32) -> Result<[Id; 2], Full> {
        let ([centre, changes, ..], mut all) = (self.squares.quarters(future), [earlier]);
        self.unite(&mut all, &[changes], level)?;
        Ok([centre, all[0]])
    }

    /// Replaces each future with its centre, and puts its changes at the same index of `changes`.
    #[inline(never)]
    fn take_apart(&self, futures: &mut [Id], changes: &mut Vec<Id>) {
        futures.iter().for_each(|id| self.squares.nodes.prefetch(id.index()));
        changes.resize(futures.len(), Id::EMPTY);
        for (future, changes) in futures.iter_mut().zip(changes) {
            [*future, *changes, _, _] = self.squares.quarters(*future);
        }
    }

    /// Replaces each of `squares` with its union with the matching one of `others`. All of them are of `level`.
    #[inline(never)]
    fn unite(&mut self, squares: &mut [Id], others: &[Id], level: u32) -> Result<(), Full> {
        let (mut places, mut pairs) = (Vec::with_capacity(squares.len()), Vec::with_capacity(squares.len()));
        for (at, (square, &other)) in squares.iter_mut().zip(others).enumerate() {
            let pair = [other.min(*square), other.max(*square)];
            *square = pair[1];
            if !pair[0].is_empty() && pair[0] != pair[1] {
                places.push(at);
                pairs.push(pair);
            }
        }
        if pairs.is_empty() {
            return Ok(());
        }
        let unions = if level == LEAF_LEVEL { self.unite_leaves(&pairs)? } else { self.unite_nodes(&pairs, level)? };
        places.into_iter().zip(unions).for_each(|(at, union)| squares[at] = union);
        Ok(())
    }

    fn unite_leaves(&mut self, pairs: &[[Id; 2]]) -> Result<Vec<Id>, Full> {
        let (squares, mut unions) = (self.squares, Vec::new());
        pairs.as_flattened().iter().for_each(|id| squares.leaves.prefetch(id.index()));
        self.leaves.clear();
        for &[first, second] in pairs {
            self.leaves.extend(
                squares.leaf_words(first).zip(squares.leaf_words(second)).map(|(first, second)| first | second),
            );
        }
        self.context.store.leaves.intern_all(&mut self.interner, &self.leaves, &mut unions)?;
        Ok(unions)
    }

    /// Returns the union of the cells of each pair of nodes, and remembers it. Unlike a future, a union is not reserved
    /// for one thread, so two threads may work out the same one. Both get the same id.
    fn unite_nodes(&mut self, pairs: &[[Id; 2]], level: u32) -> Result<Vec<Id>, Full> {
        let (squares, mark, mut unions) = (self.squares, bytemuck::cast(u32::MAX), Vec::new());
        let remembered = |union: Id| Future(squares.future(union).load(Acquire)).result();
        self.nodes.clear();
        self.nodes.extend(pairs.iter().map(|&[first, second]| key_of([first, second, mark, mark])));
        self.join_nodes(&mut unions)?;
        let mut unknown: Vec<_> = unions.iter().copied().filter(|&union| remembered(union).is_empty()).collect();
        unknown.sort_unstable();
        unknown.dedup();
        for batch in unknown.chunks(BATCH) {
            let [mut ours, theirs] = [0, 1].map(|nth| {
                let nodes = batch.iter().map(|&union| squares.quarters(squares.quarters(union)[nth]));
                nodes.collect::<Vec<_>>().into_flattened()
            });
            self.unite(&mut ours, &theirs, level - 1)?;
            self.join_quarters(&mut ours)?;
            for (&union, result) in batch.iter().zip(ours) {
                squares.future(union).store(Future::new(Leap::exactly(0), result).0, Release);
            }
        }
        Ok(unions.into_iter().map(remembered).collect())
    }
}

fn key_of_future([centre, changes]: [Id; 2]) -> [u64; 2] {
    key_of([centre, changes, Id::EMPTY, Id::EMPTY])
}
