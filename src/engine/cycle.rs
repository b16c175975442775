//! Finds that a finite world has become periodic, and from then on leaves out whole periods.
//!
//! A *fingerprint*, which is a hash of the cells, is taken at even intervals. Repeats are found by Nivasch's stack
//! algorithm, which keeps a fingerprint only until a smaller one comes. Equal fingerprints only suggest a period, so
//! the cells are then copied, and compared one period later.
//!
//! Sampling at intervals finds the least common multiple of the period and the interval, which for a glider on a torus
//! of odd sides is hundreds of periods. So a long search now and then takes a fingerprint in every generation of one
//! interval. One of those comes up again after a single period.

use std::hash::BuildHasher;

use num_traits::ToPrimitive;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::run::RunControl;
use super::wait::{Polled, ready};
use crate::cells::Plane;
use crate::error::{Error, Result};
use crate::memory::Budget;

/// The generations between two hashes of a dense engine's cells, in the search for a period. It is a multiple of the
/// usual numbers of generations that a kernel makes in one pass, and of most periods of ash.
pub(super) const DENSE_INTERVAL: u64 = 720;

/// Combines the fingerprints of several planes into one.
pub(super) fn joined(fingerprints: impl Iterator<Item = u64>) -> u64 {
    FxBuildHasher.hash_one(fingerprints.collect::<Vec<_>>())
}

/// The methods with which [`advance`] steps an engine of a finite world and searches it for a period.
pub(super) trait FiniteEngine {
    fn cycle_finder(&mut self) -> &mut CycleFinder;

    /// Steps `run` without leaving out any period, until it should return.
    fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>>;

    /// Returns a hash of the cells. Equal cells always give the same hash.
    fn fingerprint(&mut self) -> Result<Polled<u64>>;

    /// Returns a copy of the planes of the state, or `None` if there is no room for one.
    fn copy(&mut self) -> Result<Polled<Option<Vec<Plane>>>>;
}

/// The fingerprints seen so far, each with the number of generations that had been made when it was taken.
#[derive(Default)]
struct Fingerprints {
    /// Nivasch's stack of the fingerprints taken at even intervals, in rising order.
    stack: Vec<(u64, u64)>,
    /// The fingerprints of every generation in one interval.
    consecutive: FxHashMap<u64, u64>,
}

enum CycleSearch {
    Off,
    Sampling(Fingerprints),
    /// A guessed period is being checked. The fields are the cells at its start, once they have been copied, and its
    /// length.
    Checking(Option<Vec<Plane>>, u64),
    /// The world has been proved to repeat after this many generations.
    Found(u64),
}

pub(super) struct CycleFinder {
    search: CycleSearch,
    interval: u64,
    /// The generations that have been stepped since the search began.
    elapsed: u64,
    /// The value of `elapsed` at which the next fingerprint or copy is due.
    next_stop: u64,
}

impl CycleFinder {
    pub(super) fn new(is_enabled: bool, interval: u64) -> Self {
        let search = if is_enabled { CycleSearch::Sampling(Fingerprints::default()) } else { CycleSearch::Off };
        Self { search, interval, elapsed: 0, next_stop: interval }
    }

    /// Forgets all that the search has found, as it must after an edit.
    pub(super) fn restart(&mut self) {
        *self = Self::new(!matches!(self.search, CycleSearch::Off), self.interval);
    }

    /// Frees any copy of the cells, which means giving up the guess that it was to check.
    pub(super) fn drop_copy(&mut self) {
        if matches!(self.search, CycleSearch::Checking(..)) {
            self.restart();
        }
    }

    pub(super) fn has_period(&self) -> bool {
        matches!(self.search, CycleSearch::Found(_))
    }

    fn record_fingerprint(&mut self, fingerprint: u64) {
        let CycleSearch::Sampling(Fingerprints { stack, consecutive }) = &mut self.search else { return };
        let (intervals, is_aligned) = (self.elapsed / self.interval, self.elapsed.is_multiple_of(self.interval));
        let mut seen_at = consecutive.get(&fingerprint).copied();
        if is_aligned {
            stack.truncate(stack.partition_point(|&(known, _)| known <= fingerprint));
            seen_at = seen_at.or(stack.last().filter(|&&(known, _)| known == fingerprint).map(|&(_, at)| at));
            stack.push((fingerprint, self.elapsed));
        }
        // Fingerprinting every generation of one interval is costly, so it waits until the search has taken twice that
        // many fingerprints anyway. It is done again each time that the search doubles in length.
        let is_consecutive = intervals >= 2 * self.interval && intervals.is_power_of_two();
        match seen_at {
            Some(at) => self.search = CycleSearch::Checking(None, self.elapsed - at),
            None if is_consecutive => {
                if is_aligned {
                    consecutive.clear();
                }
                consecutive.insert(fingerprint, self.elapsed);
                self.next_stop += 1;
            }
            None => self.next_stop += self.interval,
        }
    }

    fn record_copy(&mut self, cells: Option<Vec<Plane>>) -> Result<()> {
        let are_same = |first: &[Plane], second: &[Plane]| {
            first
                .iter()
                .zip(second)
                .try_fold(true, |all, (ours, theirs)| Ok::<_, Error>(all && ours.is_same(theirs, Budget::UNLIMITED)?))
        };
        match (&mut self.search, cells) {
            (CycleSearch::Checking(first @ None, period), Some(cells)) => {
                (*first, self.next_stop) = (Some(cells), self.next_stop + *period);
            }
            (CycleSearch::Checking(Some(first), period), Some(cells)) if are_same(first, &cells)? => {
                self.search = CycleSearch::Found(*period);
            }
            _ => self.restart(),
        }
        Ok(())
    }
}

/// Implements [`Engine::advance`](super::interface::Engine::advance) for a finite world. It stops for fingerprints
/// while it searches for a period, and leaves out whole periods once it has found one.
pub(super) fn advance(engine: &mut impl FiniteEngine, run: &mut RunControl) -> Result<Polled<()>> {
    loop {
        let finder = engine.cycle_finder();
        match (&finder.search, finder.next_stop - finder.elapsed) {
            (CycleSearch::Off, _) => return engine.step(run),
            (&CycleSearch::Found(period), _) if run.populations.is_some() => {
                return repeat_populations(engine, period, run);
            }
            (&CycleSearch::Found(period), _) => {
                run.completed(run.remaining() - run.remaining() % period);
                return if run.is_finished() { Ok(Polled::Ready(())) } else { engine.step(run) };
            }
            (CycleSearch::Sampling(_), 0) => {
                // A rule that alternates between two tables gives the same stored cells different futures in odd and
                // even generations, so the parity is part of the fingerprint.
                let fingerprint = ready!(engine.fingerprint()?) ^ u64::from(run.is_odd());
                engine.cycle_finder().record_fingerprint(fingerprint);
            }
            (CycleSearch::Checking(..), 0) => {
                let cells = ready!(engine.copy()?);
                engine.cycle_finder().record_copy(cells)?;
            }
            (_, until_stop) => {
                let generations = run.remaining().clone().min(until_stop.into());
                let (made, outcome) = run.with_part(generations, |part| engine.step(part));
                engine.cycle_finder().elapsed += made.to_u64().unwrap_or(until_stop);
                run.completed(made);
                ready!(outcome?);
                if run.should_return() {
                    return Ok(Polled::Ready(()));
                }
            }
        }
    }
}

/// Advances a periodic world for a run that wants the population of every generation. Only one period is stepped, and
/// its counts are repeated for each further whole period that the run asks for.
fn repeat_populations(engine: &mut impl FiniteEngine, period: u64, run: &mut RunControl) -> Result<Polled<()>> {
    let generations = run.remaining().clone().min(period.into());
    let (made, outcome) = run.with_part(generations, |part| engine.step(part));
    let is_whole = made == period.into();
    run.completed(made);
    let repeats = if is_whole { (run.remaining() / period).to_u64().unwrap_or(0) } else { 0 };
    for counts in run.populations.iter_mut().chain([&mut run.changed_cells]).filter(|counts| !counts.is_empty()) {
        (0..repeats).for_each(|_| counts.extend_from_within(counts.len() - period as usize..));
    }
    run.completed(repeats * period);
    outcome
}
