//! Decides when the idle engine (the *challenger*) gets a trial against the one that holds the world (the *leader*),
//! how the time is shared during a trial, and which engine leads after it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::rivals::{AutoEngine, Footprint, SECONDS_PER_CELL, SHORTEST_TRIAL, Trial, with_third_of_memory};
use super::turn::{EngineTurn, Throughput};
use crate::cells::Planes;
use crate::cells::tree::Quadtree;
use crate::engine::interface::{Engine, EngineClass};
use crate::engine::run::RunControl;
use crate::engine::wait::{Polled, ready};
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::platform::parallel;

/// The longest that one engine steps without a break during a trial. Between trials the leader's turns start short and
/// grow to this length, and beyond it in a long run.
const TURN: Duration = Duration::from_millis(10);
/// The length of the leader's first turn, which only shows how much work there is.
const FIRST_TURN: Duration = Duration::from_micros(50);
/// As the leader, `tiles` runs this many times as long as its challenger.
const TILES_LEADER_RATIO: u32 = 8;
/// As the leader, Hashlife runs this many times as long as its challenger, which needs little time to show its speed.
const HASHLIFE_LEADER_RATIO: u32 = 20;
/// A dense leader runs this many times as long as its challenger. It skips what has settled, and so is seldom beaten.
const DENSE_LEADER_RATIO: u32 = 48;
/// A dense leader is not challenged for a request that it will finish within this time.
const WORTH_A_TRIAL: Duration = Duration::from_secs(2);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
/// The longest that Hashlife keeps the lead only because it may still be learning the pattern.
const LONGEST_LEARNING: Duration = Duration::from_secs(1);

impl AutoEngine {
    /// Whether the challenger can run on another core while the leader steps. The leader must be leaving cores idle,
    /// and the rest of `run` must be long enough to be worth waking a thread.
    fn has_spare_core(&self, run: &RunControl) -> bool {
        const LEAST_SECONDS: f64 = 3e-4;
        self.leader.status().leaves_cores_idle
            && rayon::current_num_threads() > 1
            && self.seconds_left(run) > LEAST_SECONDS
    }

    /// Estimates how long the leader will take to finish `run`.
    fn seconds_left(&self, run: &RunControl) -> f64 {
        run.remaining().to_f64().unwrap_or(f64::MAX) / self.leader_total.rate()
    }

    pub(super) fn is_trial_due(&self, run: &RunControl) -> bool {
        let least_credit = if self.has_spare_core(run) { 0.0 } else { SHORTEST_TRIAL.as_secs_f64() };
        self.trial.is_none()
            && !run.is_finished()
            && self.credit >= self.entry_cost.max(least_credit)
            && (!self.leader.kind().is_dense() || self.seconds_left(run) > WORTH_A_TRIAL.as_secs_f64())
    }

    /// Gives the leader a turn, and then the challenger as much time as the leader has had.
    pub(super) fn take_turns(&mut self, run: &mut RunControl, request: &BigUint) -> Result<Polled<()>> {
        let length = match &self.trial {
            Some(trial) => TURN.min(trial.length),
            None if self.leader_total.time.is_zero() => FIRST_TURN,
            None => TURN.min(self.leader_total.time).max(self.leader_total.time / TILES_LEADER_RATIO),
        };
        let (until, is_parallel) = (run.deadline.min(run.clock.now() + length), self.has_spare_core(run));
        let (own, wanted) = (run.remaining().clone(), self.challenger_request(run, request));
        if let (true, Some(challenger), Some((to_go, lag))) = (is_parallel, &mut self.challenger, &wanted) {
            // The two engines run side by side, and the first to finish stops the other.
            let is_over = AtomicBool::new(run.is_cancelled());
            let race = |engine: &mut dyn Engine, generations: BigUint, lag: &BigInt| {
                let turn = EngineTurn::of(engine, run.part(generations, lag, &is_over, until));
                is_over.fetch_or(turn.is_finished, Ordering::Relaxed);
                turn
            };
            let (led, challenged) = parallel::join(
                || race(&mut *self.leader, own, &BigInt::ZERO),
                || race(&mut **challenger, to_go.clone(), lag),
            );
            ready!(self.record_lead(led, run)?);
            self.record_challenge(challenged, run);
            return Ok(Polled::Ready(()));
        }
        let led = EngineTurn::of(&mut *self.leader, run.part(own, &BigInt::ZERO, run.cancel, until));
        ready!(self.record_lead(led, run)?);
        let wanted = self.challenger_request(run, request);
        if let (Some(challenger), Some(trial), Some((to_go, lag))) = (&mut self.challenger, &self.trial, wanted) {
            let length = trial.leader.time.saturating_sub(trial.challenger.time);
            if !length.is_zero() {
                let challenged =
                    EngineTurn::of(&mut **challenger, run.part(to_go, &lag, run.cancel, run.clock.now() + length));
                self.credit -= challenged.time.as_secs_f64();
                self.record_challenge(challenged, run);
            }
        }
        self.trial.take_if(|trial| trial.leader.time >= trial.length);
        Ok(Polled::Ready(()))
    }

    /// Returns the generations to ask of the challenger in its next turn, and the generations by which it is behind the
    /// leader. It is asked to reach the end of `run`, but never for more than `request`, the run's original length.
    /// Returns `None` if it is to have no turn.
    fn challenger_request(&mut self, run: &RunControl, request: &BigUint) -> Option<(BigUint, BigInt)> {
        let lag = self.trial.as_ref()?.lag.clone();
        // A challenger that got ahead during a request that was then given up may be past the end of this one.
        let Ok(to_go) = BigUint::try_from(&lag + BigInt::from(run.remaining().clone())) else {
            self.trial = None;
            return None;
        };
        Some((to_go.min(request.clone()), lag)).filter(|(to_go, _)| to_go.bits() > 0 && !run.is_cancelled())
    }

    /// Records a turn of the engine that holds the world: moves `run` on, and adds a share of the turn's time to the
    /// allowance for trials.
    fn record_lead(
        &mut self,
        EngineTurn { generations, time, effort, outcome, .. }: EngineTurn,
        run: &mut RunControl,
    ) -> Result<Polled<()>> {
        let ratio = match self.leader.kind() {
            EngineKind::Tiles => TILES_LEADER_RATIO,
            EngineKind::Hashlife => HASHLIFE_LEADER_RATIO,
            _ => DENSE_LEADER_RATIO,
        };
        self.credit += (time / ratio).as_secs_f64();
        self.leader_total.add(&generations, time);
        if let Some(trial) = &mut self.trial {
            trial.leader.add(&generations, time);
            trial.lag += BigInt::from(generations.clone());
        }
        run.effort.add(effort);
        run.completed(generations);
        self.relieve_leader(outcome)
    }

    /// Deals with a leader that is short of memory, by ending all trials and giving the whole limit to it or to an
    /// engine that needs less. `outcome` is the result of the leader's last work. It is returned unchanged if memory
    /// was not short, or if the leader already has it all.
    pub(super) fn relieve_leader(&mut self, outcome: Result<Polled<()>>) -> Result<Polled<()>> {
        let is_short = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
        if self.has_all_memory || !(is_short || self.leader.status().is_short_of_memory) {
            return outcome;
        }
        (self.challenger, self.trial, self.has_all_memory) = (None, None, true);
        if let Some(frugal) = self.frugal_engine() {
            self.leader = frugal;
        } else if let EngineClass::Sparse(leader) = self.leader.class() {
            leader.raise_budget(self.setup.budget);
        }
        Ok(Polled::Ready(()))
    }

    /// Starts an engine that will need less memory for the leader's world, if there is one. On a grid that is the dense
    /// engine, whose memory does not grow. On the unbounded plane it is Hashlife, if the pattern repeats in space.
    fn frugal_engine(&mut self) -> Option<Box<dyn Engine>> {
        match (self.leader.kind(), self.direct) {
            (EngineKind::Hashlife, (dense, Some(_))) => {
                self.leader.free_spare_memory();
                (self.start)(dense, &self.leader.cells().ok()?, &self.setup).ok()
            }
            (EngineKind::Tiles, _) => {
                let trees = self.trees().ok()?;
                let footprint = Footprint::of(&trees);
                let repeats = footprint.distinct_leaves < footprint.leaves / 2.0;
                repeats.then(|| (self.start)(EngineKind::Hashlife, &trees.into_planes(), &self.setup).ok())?
            }
            _ => None,
        }
    }

    fn trees(&self) -> Result<Planes<Arc<Quadtree>>> {
        self.leader.cells()?.to_trees(self.setup.budget.unlimited())
    }

    /// Loads the leader's world into the challenger, or starts a new challenger of this `kind` on it.
    fn copy_over(&mut self, kind: EngineKind, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        let mut kept = self.challenger.take();
        let is_reused = match kept.as_mut().map(|challenger| challenger.class()) {
            Some(EngineClass::Sparse(challenger)) => challenger.load(trees)?,
            _ => false,
        };
        if !is_reused {
            drop(kept);
            let setup = if kind.is_dense() { self.setup.clone() } else { with_third_of_memory(&self.setup) };
            kept = Some((self.start)(kind, &trees.clone().into_planes(), &setup)?);
        }
        self.challenger = kept;
        Ok(())
    }

    /// Starts a trial if the time that has been saved up for trials covers loading the world into the challenger.
    /// Otherwise it puts the next attempt off.
    pub(super) fn begin_trial(&mut self) -> Result<()> {
        let started = self.setup.clock.now();
        let trees = self.trees()?;
        let (kind, expansion, length) = match self.direct {
            _ if self.leader.kind() != EngineKind::Hashlife => {
                self.hashlife_trial = (self.hashlife_trial * 3 / 2).min(LONGEST_TRIAL);
                (EngineKind::Hashlife, 0.0, self.hashlife_trial)
            }
            (tiles, None) => {
                let footprint = Footprint::of(&trees);
                (tiles, footprint.seconds_on_tiles(footprint.leaves), SHORTEST_TRIAL)
            }
            // A dense engine's first pass steps every cell, and the trial must outlast that.
            (dense, Some(grid)) => {
                let seconds = grid.cells() as f64 * SECONDS_PER_CELL;
                (dense, seconds, SHORTEST_TRIAL.max(Duration::from_secs_f64(seconds)))
            }
        };
        if expansion <= self.credit && self.copy_over(kind, &trees).is_ok() {
            self.trial = Some(Trial { length: length.max(self.setup.clock.since(started) / 2), ..Trial::default() });
            self.entry_cost = self.setup.clock.since(started).as_secs_f64();
        } else {
            self.entry_cost = 2.0 * self.credit;
        }
        self.credit -= self.setup.clock.since(started).as_secs_f64();
        Ok(())
    }

    /// Accounts for a turn of the challenger, and makes it the leader if it has caught up and is faster.
    fn record_challenge(
        &mut self,
        EngineTurn { generations, time, effort, outcome, .. }: EngineTurn,
        run: &mut RunControl,
    ) {
        let (Some(challenger), Some(trial)) = (&mut self.challenger, &mut self.trial) else { return };
        run.effort.add(effort);
        trial.challenger.add(&generations, time);
        trial.lag -= BigInt::from(generations);
        // Hashlife completes no generations while it is in the middle of a long leap, so a short trial can make it look
        // slow. Its rate over its whole time as leader counts if that is higher.
        let is_hashlife = self.leader.kind() == EngineKind::Hashlife;
        let to_beat = trial.leader.rate().max(if is_hashlife { self.leader_total.rate() } else { 0.0 });
        // Hashlife is also slow until it has learnt the pattern. So it keeps the lead for a fifth of the time that the
        // challenger would need to finish the run, up to `LONGEST_LEARNING`.
        let rival_seconds = run.remaining().to_f64().unwrap_or(f64::MAX) / trial.challenger.rate();
        let is_learning = is_hashlife
            && self.leader_total.time.as_secs_f64() < LONGEST_LEARNING.as_secs_f64().min(rival_seconds / 5.0);
        let is_faster = trial.challenger.rate() > 1.25 * to_beat && !is_learning;
        let has_finished = !run.is_finished() && -&trial.lag == run.remaining().clone().into();
        if outcome.is_err() {
            (self.challenger, self.trial) = (None, None);
            self.entry_cost = 4.0 * self.entry_cost.max(TURN.as_secs_f64());
        } else if trial.lag.sign() != Sign::Plus && (is_faster || has_finished) {
            run.completed(trial.lag.magnitude().clone());
            std::mem::swap(&mut self.leader, challenger);
            (self.trial, self.leader_total) = (None, Throughput::default());
        } else if trial.leader.time >= trial.length {
            self.trial = None;
        }
    }
}
