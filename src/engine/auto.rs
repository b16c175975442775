//! The automatic choice between Hashlife and an engine that steps directly: `tiles`, or on a grid `cpu` or `gpu`.
//!
//! Which suits a pattern cannot be told by looking, and changes as it runs. So one of them leads and holds the world,
//! and now and then the other gets a copy and an equal share of the time. If that challenger gets ahead, they swap;
//! if not, the copy is dropped. Trials are spaced so that they take an eighth of the time in the long run, and far
//! less while a dense engine leads. They never touch the leader's work, and Hashlife keeps what it learns between them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::changes::Changes;
use super::drawable::Drawable;
use super::interface::{Engine, LatestCensus};
use super::options::Setup;
use super::run::RunControl;

use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Layer, Planes};
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::platform::Instant;
use crate::world::Census;

/// The longest turn during a trial, and the shortest between trials.
const TURN: Duration = Duration::from_millis(10);
/// The leader runs this many times as long as the challenger.
const LEADER_PARTS: u32 = 8;
/// The same for a dense leader, which skips what has settled and so is seldom beaten.
const DENSE_LEADER_PARTS: u32 = 48;
/// A dense leader is not challenged for a request that it will finish within this time.
const WORTH_A_TRIAL: Duration = Duration::from_secs(2);
/// Tiles reach full speed at once. Hashlife speeds up as it learns, so each of its trials is longer than the last.
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
/// A guess at the time to move one leaf into tiles and step it, which keeps hopeless trials from starting.
const SECONDS_PER_LEAF: f64 = 4e-7;
/// The same for one cell of a dense grid, to or from a tree.
const SECONDS_PER_CELL: f64 = 3e-10;

/// Generations made in some time.
#[derive(Default)]
struct Throughput {
    generations: BigUint,
    time: Duration,
}

impl Throughput {
    fn add(&mut self, generations: &BigUint, time: Duration) {
        self.generations += generations;
        self.time += time;
    }

    fn rate(&self) -> f64 {
        self.generations.to_f64().unwrap_or(f64::MAX) / self.time.as_secs_f64().max(1e-9)
    }
}

#[derive(Default)]
struct Trial {
    /// The time that the challenger is given.
    length: Duration,
    /// How far the challenger is behind.
    lag: BigInt,
    leader: Throughput,
    challenger: Throughput,
}

/// Makes an engine for some cells.
pub(super) type EngineStarter =
    Box<dyn Fn(EngineKind, &Planes<Layer>, &Setup) -> Result<Box<dyn Engine>> + Send + Sync>;

pub(super) struct AutoEngine {
    leader: Box<dyn Engine>,
    challenger: Option<Box<dyn Engine>>,
    /// The engine that is weighed against Hashlife, and the grid if it is a dense one.
    direct: (EngineKind, Option<Grid>),
    trial: Option<Trial>,
    /// Seconds that the challenger has earned and not used; negative after a trial.
    credit: f64,
    /// The credit needed to start the next trial.
    entry_cost: f64,
    hashlife_trial: Duration,
    /// All the leader's work since it took over.
    leader_total: Throughput,
    start: EngineStarter,
    setup: Setup,
    /// Once the leader has needed all the memory, there are no more trials.
    has_all_memory: bool,
}

impl AutoEngine {
    pub(super) fn on_plane(start: EngineStarter, trees: &Planes<Arc<Quadtree>>, setup: &Setup) -> Result<Self> {
        // A pattern that repeats nothing in space is probably chaotic.
        let is_varied = trees.live.stored_leaves() as f64 >= 0.9 * trees.live.occupied_leaves();
        let (kind, cells) =
            (if is_varied { EngineKind::Tiles } else { EngineKind::Hashlife }, &trees.clone().into_layers());
        let (leader, has_all_memory) = match start(kind, cells, &third_of(setup)) {
            Ok(leader) => (leader, false),
            Err(_) => (
                start(EngineKind::Hashlife, cells, setup)
                    .or_else(|error| start(EngineKind::Tiles, cells, setup).map_err(|_| error))?,
                true,
            ),
        };
        let entry_cost = trees.live.stored_leaves() as f64 * SECONDS_PER_LEAF;
        Ok(Self { entry_cost, has_all_memory, ..Self::new(leader, (EngineKind::Tiles, None), start, setup) })
    }

    /// `first` is the `dense` engine or Hashlife.
    pub(super) fn on_grid(
        start: EngineStarter,
        (dense, grid): (EngineKind, Grid),
        first: EngineKind,
        cells: &Planes<Layer>,
        setup: &Setup,
    ) -> Result<Self> {
        let leader = start(first, cells, &if first == dense { setup.clone() } else { third_of(setup) })?;
        Ok(Self {
            entry_cost: grid.cells() as f64 * SECONDS_PER_CELL,
            ..Self::new(leader, (dense, Some(grid)), start, setup)
        })
    }

    fn new(leader: Box<dyn Engine>, direct: (EngineKind, Option<Grid>), start: EngineStarter, setup: &Setup) -> Self {
        Self {
            leader,
            direct,
            challenger: None,
            trial: None,
            credit: 0.0,
            entry_cost: 0.0,
            hashlife_trial: SHORTEST_TRIAL,
            leader_total: Throughput::default(),
            start,
            setup: setup.clone(),
            has_all_memory: false,
        }
    }

    fn is_dense(&self, kind: EngineKind) -> bool {
        self.direct.1.is_some() && kind == self.direct.0
    }

    fn is_trial_due(&self, run: &RunControl) -> bool {
        let seconds_left = || run.remaining().to_f64().unwrap_or(f64::MAX) / self.leader_total.rate();
        self.trial.is_none()
            && self.credit >= self.entry_cost.max((TURN / LEADER_PARTS).as_secs_f64())
            && (!self.is_dense(self.leader.kind()) || seconds_left() > WORTH_A_TRIAL.as_secs_f64())
    }

    fn lead(&mut self, run: &mut RunControl) -> Result<()> {
        let turn = match &self.trial {
            Some(trial) => TURN.min(trial.length),
            None => TURN.max(self.leader_total.time / LEADER_PARTS),
        };
        let (generations, time, outcome) = timed(
            &mut *self.leader,
            (run.remaining().clone(), &BigInt::ZERO),
            run,
            run.deadline.min(run.clock.now() + turn),
        );
        let parts = if self.is_dense(self.leader.kind()) { DENSE_LEADER_PARTS } else { LEADER_PARTS };
        self.credit += (time / parts).as_secs_f64();
        self.leader_total.add(&generations, time);
        if let Some(trial) = &mut self.trial {
            trial.leader.add(&generations, time);
            trial.lag += BigInt::from(generations.clone());
        }
        run.completed(generations);
        let is_short = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
        if self.has_all_memory || !(is_short || self.leader.is_short_of_memory()) {
            return outcome;
        }
        (self.challenger, self.trial, self.has_all_memory) = (None, None, true);
        // On a grid there is an engine whose memory does not grow.
        let dense = self.direct.1.filter(|_| self.leader.kind() == EngineKind::Hashlife).and_then(|_| {
            self.leader.free_spare_memory();
            (self.start)(self.direct.0, &self.leader.cells().ok()?, &self.setup).ok()
        });
        match dense {
            Some(dense) => self.leader = dense,
            None => self.leader.raise_budget(self.setup.budget),
        }
        Ok(())
    }

    fn trees(&self) -> Result<Planes<Arc<Quadtree>>> {
        self.leader.cells()?.to_trees(self.setup.budget.unlimited())
    }

    /// Gives the challenger the leader's world.
    fn copy_over(&mut self, kind: EngineKind, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        let mut kept = self.challenger.take();
        if !kept.as_mut().map_or(Ok(false), |challenger| challenger.load(trees))? {
            drop(kept);
            let setup = if self.is_dense(kind) { self.setup.clone() } else { third_of(&self.setup) };
            kept = Some((self.start)(kind, &trees.clone().into_layers(), &setup)?);
        }
        self.challenger = kept;
        Ok(())
    }

    fn begin_trial(&mut self) -> Result<()> {
        let started = self.setup.clock.now();
        let trees = self.trees()?;
        let (kind, expansion, length) = match self.direct {
            (direct, _) if self.leader.kind() == direct => {
                self.hashlife_trial = (self.hashlife_trial * 3 / 2).min(LONGEST_TRIAL);
                (EngineKind::Hashlife, 0.0, self.hashlife_trial)
            }
            (tiles, None) => (tiles, trees.live.occupied_leaves() * SECONDS_PER_LEAF, SHORTEST_TRIAL),
            // Its first pass steps every cell, and the trial must outlast that.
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

    /// Gives the challenger as much time as the leader has had, in requests no larger than the leader's.
    fn challenge(&mut self, run: &mut RunControl, request: &BigUint) {
        let (Some(challenger), Some(trial)) = (&mut self.challenger, &mut self.trial) else { return };
        // A challenger that got ahead during a request that was then given up may be past the end of this one.
        let Ok(to_go) = BigUint::try_from(&trial.lag + BigInt::from(run.remaining().clone())) else {
            self.trial = None;
            return;
        };
        let to_go = to_go.min(request.clone());
        let turn = trial.leader.time.saturating_sub(trial.challenger.time);
        if to_go.bits() == 0 || turn.is_zero() {
            return;
        }
        let (generations, time, outcome) = timed(&mut **challenger, (to_go, &trial.lag), run, run.clock.now() + turn);
        self.credit -= time.as_secs_f64();
        trial.challenger.add(&generations, time);
        trial.lag -= BigInt::from(generations);
        // Hashlife shows nothing while a long leap is in hand, so its lead is judged over its whole time as leader.
        let is_hashlife = self.leader.kind() == EngineKind::Hashlife;
        let to_beat = trial.leader.rate().max(if is_hashlife { self.leader_total.rate() } else { 0.0 });
        if outcome.is_err_and(|error| !error.is_pending()) {
            (self.challenger, self.trial) = (None, None);
            self.entry_cost = 4.0 * self.entry_cost.max(TURN.as_secs_f64());
        } else if trial.lag.sign() != Sign::Plus && trial.challenger.rate() > 1.25 * to_beat {
            run.completed(trial.lag.magnitude().clone());
            std::mem::swap(&mut self.leader, challenger);
            (self.trial, self.leader_total) = (None, Throughput::default());
        } else if trial.leader.time >= trial.length {
            self.trial = None;
        }
    }
}

/// A third each for the leader, the challenger, and the tree that passes between them.
fn third_of(setup: &Setup) -> Setup {
    Setup { budget: setup.budget.with_limit(setup.budget.limit() / 3), ..setup.clone() }
}

/// Runs an engine for a while, and returns the generations that it made and the time that it took.
fn timed(
    engine: &mut dyn Engine,
    generations_and_lag: (BigUint, &BigInt),
    outer: &mut RunControl,
    until: Instant,
) -> (BigUint, Duration, Result<()>) {
    let started = outer.clock.now();
    let (made, outcome) = outer.aside(generations_and_lag, until, |run| engine.advance(run));
    (made, outer.clock.since(started), outcome)
}

impl Engine for AutoEngine {
    fn kind(&self) -> EngineKind {
        self.leader.kind()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        let request = run.remaining().clone();
        loop {
            self.lead(run)?;
            if !self.has_all_memory && !run.is_cancelled() {
                self.challenge(run, &request);
                if self.is_trial_due(run) {
                    self.begin_trial()?;
                }
                // A dense engine keeps nothing that another trial could use.
                if self.trial.is_none() && self.challenger.as_ref().is_some_and(|other| self.is_dense(other.kind())) {
                    self.challenger = None;
                }
            }
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        // A soup that is poured into a sparse world calls for a new plan.
        let is_dense = |grid: Grid| patch.flips.iter().any(|flips| !flips.is_sparse_on(grid));
        if self.leader.kind() == EngineKind::Hashlife && self.direct.1.is_some_and(is_dense) {
            return Ok(false);
        }
        self.trial = None;
        // A challenger takes new live cells for each trial, but not new obstacles.
        self.challenger.take_if(|_| !patch.flips.obstacles.is_empty());
        self.leader.toggle(patch)
    }

    fn free_spare_memory(&mut self) {
        (self.challenger, self.trial) = (None, None);
        self.leader.free_spare_memory();
    }

    fn census(&self) -> Result<Census> {
        self.leader.census()
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        self.leader.cells()
    }

    fn poll_census(&mut self, generation: &BigUint) -> Result<Option<LatestCensus>> {
        self.leader.poll_census(generation)
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        self.leader.drawables()
    }

    fn intersection(&mut self, mask: &Quadtree) -> Result<Option<Planes<Arc<Quadtree>>>> {
        self.leader.intersection(mask)
    }

    fn changes(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Option<Changes>> {
        self.leader.changes(is_odd, cancel)
    }

    fn is_periodic(&self) -> bool {
        self.leader.is_periodic()
    }

    fn adapter(&self) -> Option<String> {
        self.leader.adapter()
    }
}
