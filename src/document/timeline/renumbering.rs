//! How a timeline sets its generation, and how it undoes and redoes that. Each is a change from one run to another.

use num_bigint::BigUint;

use super::Timeline;
use crate::document::checkpoints::Checkpoints;
use crate::document::edit_history::{Direction, Moment};
use crate::document::other_runs::{RunPlots, StoredRun};
use crate::error::Result;

impl Timeline {
    /// Starts a new run at `generation`, from the present cells. `plots` are put aside with the old run.
    ///
    /// The new run is current even if its engine then fails to start, so the call can safely be repeated.
    pub(in crate::document) fn set_generation(&mut self, generation: &BigUint, plots: RunPlots) -> Result<()> {
        if generation == self.generation() { Ok(()) } else { self.begin_run(generation, plots) }
    }

    /// Like [`Self::set_generation`], but starts a new run even if the number stays the same.
    pub(in crate::document) fn begin_run(&mut self, generation: &BigUint, plots: RunPlots) -> Result<()> {
        let start = self.present().world()?.with_generation(generation.clone());
        let run = StoredRun {
            history: self.history.begin_next_run(generation),
            checkpoints: Checkpoints::new(start),
            join: self.now(),
            plots: Default::default(),
        };
        self.other_runs.forget_later();
        let outcome = self.enter(run, Direction::Redo, plots);
        self.was_shortened |= self.other_runs.thin(self.undo_memory(0).1, 1);
        outcome
    }

    /// Whether the next undo or redo changes to another run, because this one has no more edits in that direction.
    pub(in crate::document) fn would_change_run(&self, direction: Direction) -> bool {
        self.history.fork(direction).is_none() && self.other_runs.has(direction)
    }

    /// Undoes or redoes the setting of the generation. The other run is current even if its engine fails to start.
    pub(in crate::document) fn change_run(&mut self, direction: Direction, plots: RunPlots) -> Result<()> {
        let Some(mut run) = self.other_runs.take(direction) else { return Ok(()) };
        if direction == Direction::Undo {
            // This run starts with the cells that the earlier one had when it was left, so nothing need be replayed.
            let world = self.checkpoints.start_world().clone().with_generation(run.join.generation.clone());
            run.checkpoints.insert(run.join.clone(), world);
        }
        self.enter(run, direction, plots)
    }

    /// Makes `run` the current run, and stores the one that it replaces. The present is then where the two join.
    fn enter(&mut self, mut run: StoredRun, direction: Direction, plots: RunPlots) -> Result<()> {
        run.history.take_over_from(&self.history);
        std::mem::swap(&mut self.history, &mut run.history);
        std::mem::swap(&mut self.checkpoints, &mut run.checkpoints);
        plots.into_iter().zip(&mut run.plots).for_each(|(shown, stored)| std::mem::swap(shown, stored));
        run.checkpoints.thin(0, &run.join.generation);
        let moment = match direction {
            Direction::Undo => run.join.clone(),
            Direction::Redo => Moment { generation: self.start().clone(), edits: 0 },
        };
        self.other_runs.store(run, direction);
        self.restore(&moment)
    }
}
