//! Garbage collection: marks what the root's squares reach, and slides it to the front of the tables.

use std::sync::atomic::Ordering;

use super::node::{Future, key_of, quarters_in};
use super::store::Store;
use crate::cells::bits::members;
use crate::cells::tree::Id;
use crate::engine::run::RunControl;
use crate::platform::threads;

/// A set of indices that can also give each member's place among the members.
struct Marks {
    words: Vec<u64>,
    count: usize,
    before_word: Vec<u32>,
}

impl Marks {
    /// Holds index 0, the empty square.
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

    fn number(&mut self) {
        let running = |total: &mut u32, word: &u64| Some(std::mem::replace(total, *total + word.count_ones()));
        self.before_word = self.words.iter().scan(0, running).collect();
    }

    fn place(&self, index: usize) -> usize {
        (self.before_word[index / 64] + (self.words[index / 64] & !(u64::MAX << (index % 64))).count_ones()) as usize
    }
}

struct Reached {
    leaves: Marks,
    nodes: Marks,
}

impl Reached {
    fn moved(&self, id: Id) -> Option<Id> {
        let (marks, make): (_, fn(usize) -> Id) =
            if id.is_leaf() { (&self.leaves, Id::leaf) } else { (&self.nodes, Id::node) };
        marks.contains(id.index()).then(|| make(marks.place(id.index())))
    }
}

impl Store {
    /// Frees what `roots` do not need, and gives them new ids. If `keep_results`, remembered futures stay too, as
    /// long as that leaves the tables half empty. Returns whether they did.
    pub(super) fn collect(&mut self, roots: &mut [Id], keep_results: bool, run: Option<&RunControl>) -> bool {
        let mut reached = Reached { leaves: Marks::new(self.leaves.len()), nodes: Marks::new(self.nodes.len()) };
        let kept_results = keep_results && self.mark::<true>(roots, &mut reached, run);
        if !kept_results {
            reached = Reached { leaves: Marks::new(self.leaves.len()), nodes: Marks::new(self.nodes.len()) };
            self.mark::<false>(roots, &mut reached, None);
        }
        reached.leaves.number();
        reached.nodes.number();
        self.leaves.retain(reached.leaves.indices(), |_| {});
        self.nodes.retain(reached.nodes.indices(), |words| {
            let (quarters, future) = (quarters_in(words), Future(words[2]));
            words[..2].copy_from_slice(&key_of(quarters.map(|quarter| reached.moved(quarter).unwrap_or_default())));
            words[2] = reached.moved(future.result()).map_or(Future::UNKNOWN, |id| Future::new(future.leap(), id)).0;
        });
        roots.iter_mut().for_each(|root| *root = reached.moved(*root).unwrap_or_default());
        kept_results
    }

    /// Returns false if it gave up.
    fn mark<const RESULTS: bool>(&self, roots: &[Id], reached: &mut Reached, run: Option<&RunControl>) -> bool {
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
