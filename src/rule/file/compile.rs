//! Turns a list of transitions, of which the first that matches wins, into a decision tree.
//!
//! A node of the tree stands for the transitions that still match after some cells have been read. All that matters of
//! each transition is its *tail*: its conditions on the remaining cells, and its result. Equal tails are stored once,
//! so nodes that were reached in different ways have equal lists of tails, and are worked out once.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::error::{Error, Result};
use crate::limits::TABLE_STEPS;
use crate::rule::decision_tree::{CompileMemory, DecisionTree, DecisionTreeBuilder};

/// A set of states, with one bit for each of the 256.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct StateSet([u64; 4]);

impl StateSet {
    pub(super) fn of(states: &[u8]) -> Self {
        let mut set = Self::default();
        states.iter().for_each(|&state| set.0[usize::from(state / 64)] |= 1 << (state % 64));
        set
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }

    pub(super) fn contains(&self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }
}

/// The end of a transition: its conditions on one cell and on all the later cells, and its result. It is stored as a
/// linked list, with one link for each cell.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tail {
    /// The states that the next cell may have, as an index into the compiler's `sets`.
    set: u32,
    /// The index of the rest of the transition among the next level's tails, or after the last cell the resulting
    /// state.
    rest: u32,
    /// Whether the tail matches whatever the remaining cells are, and so hides all later transitions.
    matches_all: bool,
}

pub(super) struct TableCompiler {
    states: usize,
    /// The distinct sets of states that the transitions use. The first set holds every state.
    sets: IndexSet<StateSet, FxBuildHasher>,
    /// The distinct tails of each level.
    tails: Vec<IndexSet<Tail, FxBuildHasher>>,
    /// For each level, the node that has been built for each list of tails.
    known: Vec<FxHashMap<Vec<u32>, u32>>,
    /// A measure of the work done so far, which [`TABLE_STEPS`] limits.
    steps: usize,
    builder: DecisionTreeBuilder,
}

impl TableCompiler {
    /// Starts to compile a table. `places` has the positions in the 3 by 3 neighbourhood of the cells that a transition
    /// lists, in the order in which it lists them. The first is the centre.
    pub(super) fn new(states: usize, places: &[usize], memory: CompileMemory) -> Self {
        let all: Vec<u8> = (0..=u8::MAX).take(states).collect();
        Self {
            states,
            sets: [StateSet::of(&all)].into_iter().collect(),
            tails: vec![IndexSet::default(); places.len()],
            known: vec![FxHashMap::default(); places.len()],
            steps: 0,
            builder: DecisionTreeBuilder::new(states, places, memory),
        }
    }

    fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > TABLE_STEPS {
            return Err(Error::too_large(format!(
                "the table is too intricate: compiling it takes over {TABLE_STEPS} steps"
            )));
        }
        Ok(())
    }

    /// Adds a transition, as the states that each cell may have and the result. Earlier transitions take precedence.
    pub(super) fn add(&mut self, sets: &[StateSet], result: u8) -> Result<()> {
        let (mut rest, mut matches_all, mut bytes) = (u32::from(result), true, 0);
        for (tails, &set) in self.tails.iter_mut().zip(sets).rev() {
            let (set, is_new_set) = self.sets.insert_full(set);
            matches_all &= set == 0;
            let (tail, is_new_tail) = tails.insert_full(Tail { set: set as u32, rest, matches_all });
            rest = tail as u32;
            bytes += usize::from(is_new_set) * (size_of::<StateSet>() + CompileMemory::PER_ITEM)
                + usize::from(is_new_tail) * (size_of::<Tail>() + CompileMemory::PER_ITEM);
        }
        self.builder.memory.add(bytes)
    }

    pub(super) fn finish(mut self) -> Result<DecisionTree> {
        // A cell that no transition matches keeps its state.
        let mut sets = vec![self.sets[0]; self.tails.len()];
        for state in (0..=u8::MAX).take(self.states) {
            sets[0] = StateSet::of(&[state]);
            self.add(&sets, state)?;
        }
        let root = self.node(0, (0..self.tails[0].len() as u32).collect())?;
        Ok(self.builder.finish(root))
    }

    /// Builds the node of the decision tree at which the transitions in `list` still match. They are given in order of
    /// precedence, as indices into this level's `tails`. Returns the value by which a parent refers to the node.
    fn node(&mut self, level: usize, list: Vec<u32>) -> Result<u32> {
        /// The work of storing one item of a list, in the steps that [`TABLE_STEPS`] limits.
        const KEEPING: usize = 24;
        if let Some(&known) = self.known[level].get(&list) {
            return Ok(known);
        }
        self.spend((list.len() + KEEPING) * (KEEPING + self.states))?;
        // The list is kept as a key in `known`. Its slot is counted three times, because while a map doubles in size it
        // holds both its old slots and twice as many new ones.
        self.builder.memory.add(size_of_val(&list[..]) + 3 * size_of::<(Vec<u32>, u32)>() + CompileMemory::PER_ITEM)?;
        self.builder.memory.require(list.len() * CompileMemory::PER_ITEM)?;
        let mut entries = Vec::with_capacity(self.states);
        for state in 0..self.states {
            let matching = list.iter().map(|&tail| self.tails[level][tail as usize]);
            let mut rests = matching.filter(|tail| self.sets[tail.set as usize].contains(state)).map(|tail| tail.rest);
            let Some(next_tails) = self.tails.get(level + 1) else {
                entries.push(rests.next().unwrap_or(0));
                continue;
            };
            let mut next = IndexSet::<u32, FxBuildHasher>::default();
            for rest in rests {
                next.insert(rest);
                if next_tails[rest as usize].matches_all {
                    break;
                }
            }
            self.spend(4 * next.len())?;
            // Collecting into a vector could reuse the set's larger allocation, which has not been counted.
            let mut rests = Vec::with_capacity(next.len());
            rests.extend(next);
            entries.push(self.node(level + 1, rests)?);
        }
        let node = self.builder.node(level, entries)?;
        self.known[level].insert(list, node);
        Ok(node)
    }
}
