//! Steps the world between frames, and finds which of its cells are active (still changing), for the views that colour
//! those. It does so in each frame, for the age view also between frames, and for fading cells before the first frame.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::analysis::{Activity, ActivityHistory};
use crate::cells::Planes;
use crate::cli::interrupt::{self, CANCEL};
use crate::cli::output::warn;
use crate::cli::wording;
use crate::engine::{Drawable, LOOK_AHEAD, Simulation};
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Budget;
use crate::render::{FADING_GENERATIONS, ViewMode, fading_strength};
use crate::rule::Rule;

/// A run whose number of generations has this many bits or more is too long to be cut into many steps.
const FINELY_SAMPLED_BITS: u64 = 24;

pub(super) struct ActivitySampler {
    pub(super) view_mode: ViewMode,
    history: ActivityHistory,
    budget: Budget,
}

impl ActivitySampler {
    pub(super) fn new(view_mode: ViewMode, keeps_cell_ages: bool, budget: Budget) -> Self {
        let mut history = ActivityHistory::default();
        history.keep_cell_ages(keeps_cell_ages);
        Self { view_mode, history, budget }
    }

    /// Forgets the history, because the world goes back to its start.
    pub(super) fn forget(&mut self) {
        self.history.clear();
    }

    /// Steps to the first frame of a movie whose frames are `every` generations apart, where 0 stands for a still
    /// world. The last generations are sampled at that same interval, so that cells are already fading in the first
    /// frame, and a GIF of one period loops without a jump.
    pub(super) fn lead_in(
        &mut self,
        simulation: &mut Simulation,
        generations: &BigUint,
        every: &BigUint,
        progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        let rule = simulation.spec().rule;
        let can_fade = self.view_mode == ViewMode::Blended && rule.states() == 2 && !self.history.keeps_cell_ages();
        let short_run = generations.to_u32().filter(|_| can_fade && generations.bits() < FINELY_SAMPLED_BITS);
        let samples =
            short_run.zip(every.to_u32()).and_then(|(run, every)| run.min(FADING_GENERATIONS).checked_div(every));
        let samples = samples.unwrap_or(0);
        self.advance(simulation, &(generations - every * samples), progress)?;
        for left in (1..=samples).rev() {
            let activity = self.activity(simulation, &simulation.drawables()?.0)?;
            if !activity.is_some_and(|activity| fading_strength(&activity, self.view_mode, rule, f32::MAX) > 0.0) {
                return advance(simulation, &(every * left), |_| {});
            }
            advance(simulation, every, |_| {})?;
        }
        Ok(())
    }

    /// Drops the history of activity, to free its memory, unless a frame with this zoom shows ages or fading cells.
    pub(super) fn forget_unless_shown(&mut self, activity: Option<&Activity>, rule: Rule, pixels_per_cell: f32) {
        let fades = activity.is_some_and(|known| fading_strength(known, self.view_mode, rule, pixels_per_cell) > 0.0);
        if self.view_mode != ViewMode::Age && !fades && !self.history.keeps_cell_ages() {
            self.forget();
        }
    }

    /// Steps this many generations. For the age view, it also notes on the way which cells are active. That view shows
    /// ages on a logarithmic scale, so the samples come closer together toward the end.
    pub(super) fn advance(
        &mut self,
        simulation: &mut Simulation,
        generations: &BigUint,
        mut progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        if self.history.keeps_cell_ages() {
            return self.advance_noting_changes(simulation, generations, progress);
        }
        // A step between samples normally covers an eighth of the remaining generations, but at least half of them in a
        // very long run.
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

    /// Steps this many generations, and notes the births and deaths in each, for the ramps and trails of a theme. Of a
    /// run that is too long or too crowded for that, only the last generations are taken singly.
    fn advance_noting_changes(
        &mut self,
        simulation: &mut Simulation,
        generations: &BigUint,
        mut progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        /// The work allowed for single generations, where each counts its population plus `GENERATION_WORK`.
        const MOST_WORK: u32 = 4_000_000;
        const GENERATION_WORK: u32 = 1000;
        let mut left = generations.clone();
        while left > BigUint::ZERO {
            let (cells, census) = simulation.drawables()?;
            self.history.note_changes(simulation.generation(), &cells.live, self.budget);
            let affordable = if cells.live.on_host().is_some() { MOST_WORK } else { 0 };
            let later = (affordable / (census.population + GENERATION_WORK)).min(&left - 1u32);
            drop(cells);
            advance(simulation, &(&left - &later), &mut progress)?;
            left = later;
        }
        Ok(())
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
