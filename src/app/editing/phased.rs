//! A paste or a selection that is stepped apart from the world. Each phase is worked out from the first, on another
//! thread.

use num_bigint::BigUint;

use crate::analysis;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::wording;
use crate::edit::Clip;
use crate::rule::Rule;

pub(crate) struct Phased {
    first: Clip,
    /// That of the first phase. Under B0 its parity matters.
    generation: BigUint,
    pub(super) wanted: i64,
    /// The cells are absent once they have died out.
    shown: (i64, Option<Clip>),
    stepping: Option<Job<(i64, Option<Clip>)>>,
}

impl Phased {
    pub(super) fn new(first: Clip, generation: BigUint) -> Self {
        Self { shown: (0, Some(first.clone())), first, generation, wanted: 0, stepping: None }
    }

    pub(crate) fn clip(&self) -> Option<&Clip> {
        self.shown.1.as_ref()
    }

    pub(super) fn is_stepping(&self) -> bool {
        self.wanted != self.shown.0
    }

    /// Moves or turns every phase.
    pub(super) fn transform(&mut self, change: impl Fn(&Clip) -> Clip) {
        (self.first, self.shown.1, self.stepping) = (change(&self.first), self.clip().map(&change), None);
    }

    /// Works toward the phase that is wanted. Returns whether the cells have changed.
    pub(super) fn poll(&mut self, rule: Rule, environment: &mut Environment) -> bool {
        let before = self.shown.0;
        match Job::finished(&mut self.stepping) {
            Some(Ok(shown)) => self.shown = shown,
            Some(Err(error)) => {
                environment.notices.tell(wording::of_error(&error.at("It cannot be stepped")));
                // If it cannot go back as far as is wanted, it can still go back to phase 0.
                self.wanted = if self.wanted < 0 { before.min(0) } else { before };
            }
            None => {}
        }
        if self.wanted == 0 {
            (self.shown, self.stepping) = ((0, Some(self.first.clone())), None);
        } else if self.stepping.is_none() && self.is_stepping() {
            let (first, generation, steps) = (self.first.clone(), self.generation.clone(), self.wanted);
            let setup = environment.setup.clone();
            self.stepping = Some(Job::start(&environment.waker, move |control| {
                let first = first.under(rule, setup.budget)?;
                Ok((steps, analysis::stepped(&first, &generation, steps, &setup, &control.cancel)?))
            }));
        }
        self.shown.0 != before
    }
}
