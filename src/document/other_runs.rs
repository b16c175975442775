//! The runs that a document has left, and that an undo or a redo can return to.
//!
//! Within a run the generation only rises, and checkpoints, edits and plots all depend on that. So setting the
//! generation is not an edit within a run. It starts a new run from the present cells, and puts the old one aside.

use std::sync::Arc;

use super::checkpoints::Checkpoints;
use super::edit_history::{Direction, EditHistory, Moment};
use crate::analysis::Series;

/// The plots of a run: its populations, and the shares of the world that were active.
pub(super) type RunPlots<'a> = [&'a mut Arc<Series>; 2];

/// A run that is not the current one.
pub(super) struct StoredRun {
    pub(super) history: EditHistory,
    /// The checkpoints that cannot be worked out again.
    pub(super) checkpoints: Checkpoints,
    /// Where this run joins the one that an undo or a redo comes to it from. It is the moment of the earlier of the two
    /// at which the generation was set.
    pub(super) join: Moment,
    pub(super) plots: [Arc<Series>; 2],
}

#[derive(Default)]
pub(super) struct OtherRuns {
    /// The runs that undoing leads to, the nearest last.
    earlier: Vec<StoredRun>,
    /// The runs that redoing leads to, the nearest last.
    later: Vec<StoredRun>,
}

impl OtherRuns {
    pub(super) fn has(&self, direction: Direction) -> bool {
        !(if direction == Direction::Undo { &self.earlier } else { &self.later }).is_empty()
    }

    /// Removes and returns the run that an undo or a redo leads to.
    pub(super) fn take(&mut self, direction: Direction) -> Option<StoredRun> {
        (if direction == Direction::Undo { &mut self.earlier } else { &mut self.later }).pop()
    }

    /// Stores the run that an undo or a redo has just left, so that the opposite command returns to it.
    pub(super) fn store(&mut self, left: StoredRun, direction: Direction) {
        (if direction == Direction::Undo { &mut self.later } else { &mut self.earlier }).push(left);
    }

    pub(super) fn forget_later(&mut self) {
        self.later.clear();
    }

    /// Forgets the oldest runs until the rest fit in `allowance` bytes, or only `least` are left. Returns whether it
    /// forgot any.
    pub(super) fn thin(&mut self, allowance: u64, least: usize) -> bool {
        let count = self.earlier.len();
        while self.earlier.len() > least && self.bytes() > allowance {
            self.earlier.remove(0);
        }
        self.earlier.len() < count
    }

    pub(super) fn bytes(&self) -> u64 {
        self.earlier.iter().chain(&self.later).map(|run| run.history.bytes() + run.checkpoints.fixed_bytes()).sum()
    }
}
