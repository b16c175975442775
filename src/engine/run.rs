//! One request to an engine: how many generations to make, when to return early, and how much work it took.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use crate::platform::{Clock, Instant, threads};
use crate::rule::Rule;

/// The work that went into some generations.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Effort {
    /// The number of cells that a dense engine stepped, summed over the generations. Skipped cells do not count.
    pub(crate) cell_updates: f64,
    /// How long a graphics device was busy, by its timestamps or else by an estimate.
    pub(crate) device_time: Duration,
    /// The number of stretches of work that say nothing about an engine's speed: passes of a kernel that stands in for
    /// one that is being compiled, and generations that are made again after the loss of a device.
    pub(crate) detours: u64,
}

impl Effort {
    /// Returns the effort that has been added to this running total since it was `earlier`.
    pub(crate) fn since(self, earlier: Self) -> Self {
        Self {
            cell_updates: self.cell_updates - earlier.cell_updates,
            device_time: self.device_time - earlier.device_time,
            detours: self.detours - earlier.detours,
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.cell_updates += other.cell_updates;
        self.device_time += other.device_time;
        self.detours += other.detours;
    }
}

/// A request for some generations, in which the engine records its progress.
pub(crate) struct RunControl<'a> {
    /// The generations that are still to be made.
    remaining: BigUint,
    /// Whether the present generation is odd. It is `None` unless the rule alternates between two tables.
    parity: Option<bool>,
    pub(super) effort: Effort,
    /// The population of each generation that has been made. It is `Some` only if the caller wants the populations, and
    /// has checked that the engine can count them.
    pub(super) populations: Option<Vec<u64>>,
    /// The number of cells that changed state in each generation, counted along with the populations. Only `tiles`
    /// counts them, and `cpu` in a search.
    pub(super) changed_cells: Vec<u64>,
    /// Once this is set, the engine drops the pass in progress and returns.
    pub(super) cancel: &'a AtomicBool,
    pub(super) clock: &'a Clock,
    /// The engine returns soon after this time, without throwing work away.
    pub(super) deadline: Instant,
    is_polled: bool,
}

impl<'a> RunControl<'a> {
    pub(super) fn new(generations: BigUint, cancel: &'a AtomicBool, clock: &'a Clock, deadline: Instant) -> Self {
        Self {
            remaining: generations,
            parity: None,
            effort: Effort::default(),
            populations: None,
            changed_cells: Vec::new(),
            cancel,
            clock,
            deadline,
            is_polled: false,
        }
    }

    /// Sets the parity for a run that starts at `generation` under `rule`.
    pub(super) fn starting_at(self, rule: Rule, generation: &BigUint) -> Self {
        Self { parity: rule.alternates().then(|| generation.bit(0)), ..self }
    }

    /// Marks the run as that of a caller with other work to do, which would rather call again than sleep while a
    /// graphics device is busy. Engines do not look at this; only [`drive`](super::interface::drive) does.
    pub(super) fn polled(self) -> Self {
        Self { is_polled: true, ..self }
    }

    /// Asks for the population of each generation that the run makes.
    pub(super) fn counting(self) -> Self {
        Self { populations: Some(Vec::new()), ..self }
    }

    pub(super) fn is_polled(&self) -> bool {
        self.is_polled
    }

    #[cfg(feature = "gpu")]
    pub(super) fn parity(&self) -> Option<bool> {
        self.parity
    }

    /// Sets whether the first generation is odd, for replaying a run whose [parity](Self::parity) was recorded. It is
    /// `None` unless the rule alternates between two tables.
    #[cfg(feature = "gpu")]
    pub(super) fn with_parity(self, parity: Option<bool>) -> Self {
        Self { parity, ..self }
    }

    /// Whether an alternating rule is to take its odd step next.
    pub(super) fn is_odd(&self) -> bool {
        self.parity == Some(true)
    }

    /// Lets `work` do part of this run, by giving it a separate run of only `generations`. That run's effort and
    /// populations are added to this one's. Returns the number of generations made, which the caller must still record
    /// as completed, and the result of `work`.
    pub(super) fn with_part<T>(
        &mut self,
        generations: BigUint,
        work: impl FnOnce(&mut RunControl) -> T,
    ) -> (BigUint, T) {
        let mut part = self.part(generations.clone(), &BigInt::ZERO, self.cancel, self.deadline);
        (part.populations, part.changed_cells) = (self.populations.take(), std::mem::take(&mut self.changed_cells));
        let outcome = work(&mut part);
        self.effort.add(part.effort);
        (self.populations, self.changed_cells) = (part.populations, part.changed_cells);
        (generations - part.remaining, outcome)
    }

    /// Makes a separate run for an engine that is `lag` generations behind this run's present. It has the same clock,
    /// and is polled if this run is.
    pub(super) fn part<'b>(
        &self,
        generations: BigUint,
        lag: &BigInt,
        cancel: &'b AtomicBool,
        deadline: Instant,
    ) -> RunControl<'b>
    where
        'a: 'b,
    {
        let parity = self.parity.map(|is_odd| is_odd != lag.bit(0));
        RunControl { parity, is_polled: self.is_polled, ..RunControl::new(generations, cancel, self.clock, deadline) }
    }

    pub(super) fn remaining(&self) -> &BigUint {
        &self.remaining
    }

    /// Returns the generations that remain, or `most` if there are more.
    pub(super) fn remaining_up_to(&self, most: u32) -> u32 {
        self.remaining.to_u32().map_or(most, |remaining| remaining.min(most))
    }

    /// Records generations that the world has really moved on by.
    pub(super) fn completed(&mut self, generations: impl Into<BigUint>) {
        let generations = generations.into();
        self.parity = self.parity.map(|is_odd| is_odd != generations.bit(0));
        self.remaining -= generations;
    }

    pub(super) fn is_finished(&self) -> bool {
        self.remaining.is_zero()
    }

    /// Whether the work in progress is to be dropped at once.
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    /// Whether the run is finished, cancelled or past its deadline. In a browser, this also gives other threads a turn.
    pub(super) fn should_return(&self) -> bool {
        threads::give_way();
        self.is_finished() || self.is_cancelled() || self.clock.now() >= self.deadline
    }
}
