//! The edits of a run, each at its generation, and their undoing.
//!
//! Together with the start they determine every generation. An edit in the past cuts off those that came later, and
//! undoing it brings them back: both only swap the end of the list for another.

use num_bigint::BigUint;

use crate::cells::patch::Patch;
use crate::world::Spec;

#[derive(Clone)]
pub(super) enum Change {
    Cells(Patch),
    Spec(Spec),
}

#[derive(Clone)]
pub(super) struct EditRecord {
    pub(super) generation: BigUint,
    pub(super) change: Change,
}

/// A state of the world. Within a generation there is one after each of its edits.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) generation: BigUint,
    /// How many of the history's edits have been made.
    pub(super) edits: usize,
}

/// Another continuation of the run from some moment, which an undo or a redo switches to.
struct Branch {
    fork: Moment,
    edits: Vec<EditRecord>,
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
    edits: Vec<EditRecord>,
    /// The furthest generation that has been reached.
    end: BigUint,
    /// Names this list of edits: 0 before the first, and the same again whenever undoing returns to it.
    edition: u64,
    last_edition: u64,
    undo: Vec<Branch>,
    redo: Vec<Branch>,
    /// The gesture that made the last edit, as long as more of it can join.
    gesture: Option<u64>,
    /// Whether any edit has been of cells, even one that has been undone or forgotten.
    has_edited_cells: bool,
    /// Of the edits and of all the branches.
    bytes: u64,
}

impl History {
    pub(super) fn starting_at(generation: &BigUint) -> Self {
        Self { end: generation.clone(), ..Self::default() }
    }

    pub(super) fn edits(&self) -> &[EditRecord] {
        &self.edits
    }

    pub(super) fn end(&self) -> &BigUint {
        &self.end
    }

    pub(super) fn edition(&self) -> u64 {
        self.edition
    }

    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn has_edited_cells(&self) -> bool {
        self.has_edited_cells
    }

    /// Whether the next undo would take back this gesture, and nothing else has happened since.
    pub(super) fn ends_with(&self, gesture: u64, now: &Moment) -> bool {
        self.gesture == Some(gesture)
            && self.fork(Direction::Undo).is_some_and(|fork| fork.generation == now.generation)
    }

    pub(super) fn extend_to(&mut self, generation: &BigUint) {
        self.end = generation.max(&self.end).clone();
    }

    /// The last moment of a generation.
    pub(super) fn moment_at(&self, generation: &BigUint) -> Moment {
        Moment {
            generation: generation.clone(),
            edits: self.edits.partition_point(|edit| edit.generation <= *generation),
        }
    }

    /// Replaces all that came after `now`. The changes of one gesture are undone together.
    pub(super) fn record(&mut self, now: &Moment, change: Option<Change>, gesture: Option<u64>) {
        if gesture.is_none() || gesture != self.gesture || now.edits < self.edits.len() {
            let (edits, end) = (self.edits.split_off(now.edits), self.end.clone());
            self.undo.push(Branch { fork: now.clone(), edits, end, edition: self.edition });
        }
        self.has_edited_cells |= matches!(change, Some(Change::Cells(_)));
        self.edits.extend(change.map(|change| EditRecord { generation: now.generation.clone(), change }));
        self.bytes += bytes_of(&self.edits[now.edits..]);
        self.bytes -= self.redo.drain(..).map(|branch| bytes_of(&branch.edits)).sum::<u64>();
        self.last_edition += 1;
        (self.end, self.edition, self.gesture) = (now.generation.clone(), self.last_edition, gesture);
    }

    /// Forgets the edits up to a moment that becomes the start, and every way back to before it.
    /// Moments then count their edits from there.
    pub(super) fn start_at(&mut self, start: &Moment) {
        for branches in [&mut self.undo, &mut self.redo] {
            let unreachable = branches.iter().rposition(|branch| branch.fork < *start).map_or(0, |last| last + 1);
            self.bytes -= branches.drain(..unreachable).map(|branch| bytes_of(&branch.edits)).sum::<u64>();
            branches.iter_mut().for_each(|branch| branch.fork.edits -= start.edits);
        }
        self.bytes -= bytes_of(self.edits.drain(..start.edits).as_slice());
        self.gesture.take_if(|_| self.undo.is_empty());
    }

    /// The moment at which the next undo or redo diverges.
    pub(super) fn fork(&self, direction: Direction) -> Option<&Moment> {
        let branches = if direction == Direction::Undo { &self.undo } else { &self.redo };
        branches.last().map(|branch| &branch.fork)
    }

    /// Undoes or redoes, and returns the generation at which its effect is to be seen.
    pub(super) fn switch(&mut self, direction: Direction) -> Option<BigUint> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        };
        let mut branch = from.pop()?;
        let ours = self.edits.split_off(branch.fork.edits);
        let last = branch.edits.last().filter(|_| direction == Direction::Redo);
        let generation = last.map_or(&branch.fork.generation, |edit| &edit.generation).clone();
        self.edits.extend(std::mem::replace(&mut branch.edits, ours));
        std::mem::swap(&mut self.end, &mut branch.end);
        std::mem::swap(&mut self.edition, &mut branch.edition);
        to.push(branch);
        self.gesture = None;
        Some(generation)
    }

    /// The generations that have edits, thinned to a number that can be drawn. The last is always kept.
    pub(super) fn marks(&self) -> Vec<BigUint> {
        const MOST: usize = 256;
        let mut generations: Vec<_> = self.edits.iter().map(|edit| &edit.generation).collect();
        generations.dedup();
        let spacing = generations.len().div_ceil(MOST).max(1);
        generations.into_iter().rev().step_by(spacing).rev().cloned().collect()
    }
}

fn bytes_of(edits: &[EditRecord]) -> u64 {
    let patch_bytes = |edit: &EditRecord| if let Change::Cells(patch) = &edit.change { patch.flips.bytes() } else { 0 };
    size_of_val(edits) as u64 + edits.iter().map(patch_bytes).sum::<u64>()
}
