//! The edits of a run, each at its generation, and their undoing.
//!
//! Together with the start, the edits determine every generation. An edit in the past cuts off those that came later,
//! and undoing it brings them back: both only swap the end of the list for another.

use num_bigint::BigUint;

use crate::cells::patch::Patch;
use crate::world::Spec;

/// The effect of one edit: cells that were flipped, or a new rule and topology.
#[derive(Clone)]
pub(super) enum RecordedChange {
    Cells(Patch),
    Spec(Spec),
}

#[derive(Clone)]
pub(super) struct EditRecord {
    pub(super) generation: BigUint,
    pub(super) change: RecordedChange,
}

/// A point in a run. A generation has one moment before its edits, and one after each of them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub(super) generation: BigUint,
    /// The number of edits that come before this moment, counted from the start of the run.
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
pub(super) struct EditHistory {
    edits: Vec<EditRecord>,
    /// The furthest generation that has been reached.
    end: BigUint,
    /// A number that names this list of edits. It is 0 before the first edit, and the same again whenever undoing
    /// returns to the same list.
    edition: u64,
    /// The edition with which this run began. It is 0 unless the run began when the generation was set.
    first_edition: u64,
    /// The highest edition that has been given out.
    last_edition: u64,
    undo: Vec<Branch>,
    redo: Vec<Branch>,
    /// The gesture that made the last edit, for as long as more edits of that gesture can join it.
    gesture: Option<u64>,
    /// Whether any edit has been of cells, even one that has been undone or forgotten.
    has_edited_cells: bool,
    /// The memory that the edits take, including those of the undo and redo branches.
    bytes: u64,
}

impl EditHistory {
    pub(super) fn starting_at(generation: &BigUint) -> Self {
        Self { end: generation.clone(), ..Self::default() }
    }

    /// Returns the history of a new run, which starts at `generation` with the cells that this run has now. Like any
    /// other edit, that leaves nothing to redo in this history.
    pub(super) fn begin_next_run(&mut self, generation: &BigUint) -> Self {
        self.forget_redo();
        (self.gesture, self.last_edition) = (None, self.last_edition + 1);
        let mut next = Self::starting_at(generation);
        (next.edition, next.first_edition) = (self.last_edition, self.last_edition);
        next.take_over_from(self);
        next
    }

    /// Makes this the history of the current run, in place of `other`, so that no edition is given out twice.
    pub(super) fn take_over_from(&mut self, other: &Self) {
        self.last_edition = self.last_edition.max(other.last_edition);
        self.has_edited_cells |= other.has_edited_cells;
    }

    pub(super) fn first_edition(&self) -> u64 {
        self.first_edition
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

    /// Returns the last moment of `generation`, which is after all of its edits.
    pub(super) fn moment_at(&self, generation: &BigUint) -> Moment {
        Moment {
            generation: generation.clone(),
            edits: self.edits.partition_point(|edit| edit.generation <= *generation),
        }
    }

    /// Records `change` at `now`, in place of all the edits that came after. Changes with the same `gesture` number,
    /// such as those of one drag, are undone together. If `change` is `None`, this only cuts off the later edits, in a
    /// way that can be undone.
    pub(super) fn record(&mut self, now: &Moment, change: Option<RecordedChange>, gesture: Option<u64>) {
        if gesture.is_none() || gesture != self.gesture || now.edits < self.edits.len() {
            let (edits, end) = (self.edits.split_off(now.edits), self.end.clone());
            self.undo.push(Branch { fork: now.clone(), edits, end, edition: self.edition });
        }
        self.has_edited_cells |= matches!(change, Some(RecordedChange::Cells(_)));
        self.edits.extend(change.map(|change| EditRecord { generation: now.generation.clone(), change }));
        self.bytes += bytes_of(&self.edits[now.edits..]);
        self.forget_redo();
        self.last_edition += 1;
        (self.end, self.edition, self.gesture) = (now.generation.clone(), self.last_edition, gesture);
    }

    fn forget_redo(&mut self) {
        self.bytes -= self.redo.drain(..).map(|branch| bytes_of(&branch.edits)).sum::<u64>();
    }

    /// Forgets the edits up to `start`, which becomes the start of the run, and every undo or redo that leads to before
    /// it. All moments then count their edits from there.
    pub(super) fn start_at(&mut self, start: &Moment) {
        for branches in [&mut self.undo, &mut self.redo] {
            let unreachable = branches.iter().rposition(|branch| branch.fork < *start).map_or(0, |last| last + 1);
            self.bytes -= branches.drain(..unreachable).map(|branch| bytes_of(&branch.edits)).sum::<u64>();
            branches.iter_mut().for_each(|branch| branch.fork.edits -= start.edits);
        }
        self.bytes -= bytes_of(self.edits.drain(..start.edits).as_slice());
        self.gesture.take_if(|_| self.undo.is_empty());
    }

    /// Returns the last moment that the next undo or redo leaves unchanged, or `None` if there is nothing to undo or
    /// redo.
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

    /// Lists the generations that have edits, thinned to a number that can be drawn. The last is always kept.
    pub(super) fn marks(&self) -> Vec<BigUint> {
        const MOST: usize = 256;
        let mut generations: Vec<_> = self.edits.iter().map(|edit| &edit.generation).collect();
        generations.dedup();
        let spacing = generations.len().div_ceil(MOST).max(1);
        generations.into_iter().rev().step_by(spacing).rev().cloned().collect()
    }
}

fn bytes_of(edits: &[EditRecord]) -> u64 {
    let patch_bytes =
        |edit: &EditRecord| if let RecordedChange::Cells(patch) = &edit.change { patch.flips.bytes() } else { 0 };
    size_of_val(edits) as u64 + edits.iter().map(patch_bytes).sum::<u64>()
}
