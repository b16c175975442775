//! Steps a paste or a selection apart from the world, so that the user can choose its phase. Each phase is computed
//! from the original cells, on another thread.

use num_bigint::BigUint;

use crate::analysis;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::wording;
use crate::edit::Clip;
use crate::rule::Rule;

/// Cells that can be shown a chosen number of generations before or after their original phase.
pub(crate) struct SteppedClip {
    /// The original cells, which are phase 0.
    first: Clip,
    /// The generation of the original cells. Its parity matters under a B0 rule or an alternating one.
    pub(super) generation: BigUint,
    /// The phase that the user has asked for, in generations from the original.
    pub(super) wanted: i64,
    /// The latest phase that has been computed.
    shown: ClipPhase,
    stepping: Option<Job<ClipPhase>>,
}

struct ClipPhase {
    /// The number of generations from the original cells.
    steps: i64,
    /// The cells, or `None` if they have died out.
    clip: Option<Clip>,
}

impl SteppedClip {
    pub(super) fn new(first: Clip, generation: BigUint) -> Self {
        Self { shown: ClipPhase { steps: 0, clip: Some(first.clone()) }, first, generation, wanted: 0, stepping: None }
    }

    /// The cells of the latest computed phase, or `None` if they have died out.
    pub(crate) fn clip(&self) -> Option<&Clip> {
        self.shown.clip.as_ref()
    }

    pub(super) fn is_stepping(&self) -> bool {
        self.wanted != self.shown.steps
    }

    /// Applies a move or a turn to both the original cells and the computed phase.
    pub(super) fn transform(&mut self, change: impl Fn(&Clip) -> Clip) {
        (self.first, self.shown.clip, self.stepping) = (change(&self.first), self.clip().map(&change), None);
    }

    /// Collects a computed phase, and starts on the wanted one. Returns whether the computed phase has changed.
    pub(super) fn poll(&mut self, rule: Rule, environment: &mut Environment) -> bool {
        let before = self.shown.steps;
        match Job::finished(&mut self.stepping) {
            Some(Ok(shown)) => self.shown = shown,
            Some(Err(error)) => {
                environment.notices.tell(wording::of_error(&error.at("It cannot be stepped")));
                // The wanted phase could not be computed, so go back to the one shown. After a failed step backward, go
                // to phase 0 instead if that is earlier, because the original cells are always at hand.
                self.wanted = if self.wanted < 0 { before.min(0) } else { before };
            }
            None => {}
        }
        if self.wanted == 0 {
            (self.shown, self.stepping) = (ClipPhase { steps: 0, clip: Some(self.first.clone()) }, None);
        } else if self.stepping.is_none() && self.is_stepping() {
            let (first, generation, steps) = (self.first.clone(), self.generation.clone(), self.wanted);
            let setup = environment.setup.clone();
            self.stepping = Some(Job::start(&environment.waker, move |control| {
                let first = first.under(rule, setup.budget)?;
                Ok(ClipPhase { steps, clip: analysis::stepped(&first, &generation, steps, &setup, &control.cancel)? })
            }));
        }
        self.shown.steps != before
    }
}
