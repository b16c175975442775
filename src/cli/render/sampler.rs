//! Steps the world between frames, and finds which of its cells are active (still changing), for the views that colour
//! those. It does so in each frame, and for the age view also between frames.

use num_bigint::BigUint;

use crate::analysis::{Activity, ActivityHistory};
use crate::cells::Planes;
use crate::cli::interrupt::{self, CANCEL};
use crate::cli::output::warn;
use crate::cli::wording;
use crate::engine::{Drawable, LOOK_AHEAD, Simulation};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Budget;
use crate::render::ViewMode;

pub(super) struct ActivitySampler {
    pub(super) view_mode: ViewMode,
    history: ActivityHistory,
    budget: Budget,
}

impl ActivitySampler {
    pub(super) fn new(view_mode: ViewMode, budget: Budget) -> Self {
        Self { view_mode, history: ActivityHistory::default(), budget }
    }

    /// Steps this many generations. For the age view, it also notes on the way which cells are active. That view shows
    /// ages on a logarithmic scale, so the samples come closer together toward the end.
    pub(super) fn advance(
        &mut self,
        simulation: &mut Simulation,
        generations: &BigUint,
        mut progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        /// Limits the number of samples in a very long run. A step between samples normally covers an eighth of the
        /// remaining generations, but at least half of them while their number has this many bits or more.
        const FINELY_SAMPLED_BITS: u64 = 24;
        let mut left = generations.clone();
        while self.view_mode == ViewMode::Age && left > LOOK_AHEAD.into() {
            self.activity(simulation, &simulation.drawables()?.0)?;
            let later = match left.bits().checked_sub(FINELY_SAMPLED_BITS) {
                Some(beyond) => &left >> (1 + beyond / 8),
                None => &left - (&left / 8u32).max(LOOK_AHEAD.into()),
            };
            advance(simulation, &(&left - &later), &mut progress)?;
            left = later;
        }
        advance(simulation, &left, progress)
    }

    /// Computes the activity of the present generation, whose `cells` are given. If memory runs out in the default
    /// view, it warns, falls back to the density view, and returns `None`.
    pub(super) fn activity(
        &mut self,
        simulation: &mut Simulation,
        cells: &Planes<Drawable>,
    ) -> Result<Option<Activity>> {
        let active_cells = match simulation.active_cells(cells, &CANCEL) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && self.view_mode == ViewMode::Blended => {
                warn(format_args!("only density is shown: {}", wording::of_library_error(&error)));
                self.view_mode = ViewMode::Density;
                return Ok(None);
            }
            outcome => outcome?.ok_or_else(interrupted)?,
        };
        if self.view_mode != ViewMode::Age {
            self.history = ActivityHistory::default();
        }
        let topology = simulation.spec().topology;
        Activity::new(simulation.generation(), active_cells, cells, topology, &mut self.history, self.budget).map(Some)
    }
}

fn interrupted() -> Error {
    Error::new(ErrorKind::Io, "interrupted")
}

/// Steps this many generations, and fails if a signal interrupts that.
pub(super) fn advance(
    simulation: &mut Simulation,
    generations: &BigUint,
    progress: impl FnMut(&BigUint),
) -> Result<()> {
    simulation.advance_with(generations.clone(), &CANCEL, progress)?;
    if interrupt::is_requested() { Err(interrupted()) } else { Ok(()) }
}
