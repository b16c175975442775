//! The edits of a run, each at its generation, and their undoing.
//!
//! Together with the start they determine every generation. An edit in the past cuts off those that came later, and
//! undoing it brings them back: both only swap the end of the list for another.

use num_bigint::BigUint;

use crate::world::patch::Patch;
use crate::world::{Rule, Topology};

#[derive(Clone)]
pub(super) enum Change {
    Cells(Patch),
    Shape(Rule, Topology),
}

#[derive(Clone)]
pub(super) struct Event {
    pub(super) generation: BigUint,
    pub(super) change: Change,
}

/// A state of the world. Within a generation there is one after each of its edits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) generation: BigUint,
    pub(super) events: usize,
}

/// The other way that the run went on from a moment.
struct Branch {
    fork: Moment,
    events: Vec<Event>,
    end: BigUint,
    edition: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct History {
    pub(super) events: Vec<Event>,
    /// The furthest generation that has been reached.
    pub(super) end: BigUint,
    /// Names this list of events: 0 for the start, and the same again whenever undoing returns to it.
    pub(super) edition: u64,
    editions: u64,
    /// By [`Direction`].
    branches: [Vec<Branch>; 2],
    /// The gesture that made the last event, as long as more of it can join.
    gesture: Option<u64>,
    pub(super) bytes: u64,
}

impl History {
    pub(super) fn starting_at(generation: &BigUint) -> Self {
        Self { end: generation.clone(), ..Self::default() }
    }

    /// The last moment of a generation.
    pub(super) fn moment_at(&self, generation: &BigUint) -> Moment {
        Moment {
            generation: generation.clone(),
            events: self.events.partition_point(|event| event.generation <= *generation),
        }
    }

    /// Replaces all that came after `now`. The changes of one gesture are undone together.
    pub(super) fn record(&mut self, now: &Moment, change: Option<Change>, gesture: Option<u64>) {
        if gesture.is_none() || gesture != self.gesture || now.events < self.events.len() {
            let (events, end) = (self.events.split_off(now.events), self.end.clone());
            self.branches[Direction::Undo as usize].push(Branch {
                fork: now.clone(),
                events,
                end,
                edition: self.edition,
            });
        }
        if let Some(Change::Cells(patch)) = &change {
            self.bytes += patch.bytes();
        }
        self.events.extend(change.map(|change| Event { generation: now.generation.clone(), change }));
        self.branches[Direction::Redo as usize].clear();
        self.editions += 1;
        (self.end, self.edition, self.gesture) = (now.generation.clone(), self.editions, gesture);
    }

    /// The last moment that a step in this direction would leave as it is.
    pub(super) fn fork(&self, direction: Direction) -> Option<&Moment> {
        self.branches[direction as usize].last().map(|branch| &branch.fork)
    }

    /// Takes a step, and returns the generation at which its effect is to be seen.
    pub(super) fn switch(&mut self, direction: Direction) -> Option<BigUint> {
        let mut branch = self.branches[direction as usize].pop()?;
        let ours = self.events.split_off(branch.fork.events);
        let last = branch.events.last().filter(|_| direction == Direction::Redo);
        let generation = last.map_or(&branch.fork.generation, |event| &event.generation).clone();
        self.events.extend(std::mem::replace(&mut branch.events, ours));
        std::mem::swap(&mut self.end, &mut branch.end);
        std::mem::swap(&mut self.edition, &mut branch.edition);
        self.branches[1 - direction as usize].push(branch);
        self.gesture = None;
        Some(generation)
    }

    /// The generations that have edits, thinned to a number that can be drawn. The last is always kept.
    pub(super) fn marks(&self) -> Vec<BigUint> {
        const MOST: usize = 256;
        let mut generations: Vec<_> = self.events.iter().map(|event| &event.generation).collect();
        generations.dedup();
        let spacing = generations.len().div_ceil(MOST).max(1);
        generations.into_iter().rev().step_by(spacing).rev().cloned().collect()
    }
}
