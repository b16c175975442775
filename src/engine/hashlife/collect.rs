//! Garbage collection. It marks every square that can be reached from the roots, and slides those to the front of the
//! tables.

use std::sync::atomic::Ordering;

use super::node::{Future, key_of, quarters_in};
use super::store::Store;
use crate::cells::bits::members;
use crate::cells::tree::Id;
use crate::engine::run::RunControl;
use crate::platform::threads;

/// A set of indices, as a bitmap that can also give each member's rank. An item's rank is its index after compaction.
struct Marks {
    words: Vec<u64>,
    count: usize,
    /// The number of members before each word, once [`Self::compute_ranks`] has run.
    before_word: Vec<u32>,
}

impl Marks {
    /// Makes a set for a table of `length` items. It starts with index 0, the empty square, which is always kept.
    fn new(length: usize) -> Self {
        let mut words = vec![0; length.div_ceil(64)];
        words[0] = 1;
        Self { words, count: 1, before_word: Vec::new() }
    }

    fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        self.count += usize::from(is_new);
        is_new
    }

    fn indices(&self) -> impl Iterator<Item = usize> {
        self.words.iter().enumerate().flat_map(|(nth, &word)| members(word).map(move |bit| 64 * nth + bit))
    }

    fn compute_ranks(&mut self) {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        self.before_word = self.words.iter().scan(0, running).collect();
    }

    fn rank(&self, index: usize) -> usize {
        (self.before_word[index / 64] + (self.words[index / 64] & !(u64::MAX << (index % 64))).count_ones()) as usize
    }
}

/// The leaves and the nodes that a collection keeps.
struct Reachable {
    leaves: Marks,
    nodes: Marks,
}

impl Reachable {
    /// Returns the id that a square has after compaction, or `None` if it is freed.
    fn new_id(&self, id: Id) -> Option<Id> {
        let (marks, make): (_, fn(usize) -> Id) =
            if id.is_leaf() { (&self.leaves, Id::leaf) } else { (&self.nodes, Id::node) };
        marks.contains(id.index()).then(|| make(marks.rank(id.index())))
    }
}

impl Store {
    /// Frees every square that `roots` do not need, and updates `roots` to their new ids. With `keep_results` it also
    /// keeps the squares of remembered futures, as long as that leaves the tables half empty and the run is not
    /// cancelled. Returns whether those futures were kept.
    pub(super) fn collect(&mut self, roots: &mut [Id], keep_results: bool, run: Option<&RunControl>) -> bool {
        let mut reached = Reachable { leaves: Marks::new(self.leaves.len()), nodes: Marks::new(self.nodes.len()) };
        let kept_results = keep_results && self.mark::<true>(roots, &mut reached, run);
        if !kept_results {
            reached = Reachable { leaves: Marks::new(self.leaves.len()), nodes: Marks::new(self.nodes.len()) };
            self.mark::<false>(roots, &mut reached, None);
        }
        reached.leaves.compute_ranks();
        reached.nodes.compute_ranks();
        self.leaves.retain(reached.leaves.indices(), |_| {});
        self.nodes.retain(reached.nodes.indices(), |words| {
            let (quarters, future) = (quarters_in(words), Future(words[2]));
            words[..2].copy_from_slice(&key_of(quarters.map(|quarter| reached.new_id(quarter).unwrap_or_default())));
            words[2] = reached.new_id(future.result()).map_or(Future::UNKNOWN, |id| Future::new(future.leap(), id)).0;
        });
        roots.iter_mut().for_each(|root| *root = reached.new_id(*root).unwrap_or_default());
        kept_results
    }

    /// Marks the squares that can be reached from `roots`, following futures too if `RESULTS` is set. In that case it
    /// gives up and returns false once they fill half of a table or the run is cancelled.
    fn mark<const RESULTS: bool>(&self, roots: &[Id], reached: &mut Reachable, run: Option<&RunControl>) -> bool {
        let mut pending = roots.to_vec();
        while let Some(id) = pending.pop() {
            threads::give_way_now_and_then();
            if id.is_leaf() {
                reached.leaves.insert(id.index());
            } else if reached.nodes.insert(id.index()) {
                let result = RESULTS.then(|| Future(self.squares().future(id).load(Ordering::Relaxed)).result());
                pending.extend(self.squares().quarters(id).into_iter().chain(result));
            }
            let is_crowded = reached.leaves.count > self.leaves.most_items() / 2
                || reached.nodes.count > self.nodes.most_items() / 2;
            if RESULTS && (is_crowded || run.is_some_and(RunControl::is_cancelled)) {
                return false;
            }
        }
        true
    }
}
