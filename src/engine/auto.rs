//! The automatic choice between Hashlife and an engine that steps directly: `tiles`, or on a grid `cpu` or `gpu`.
//!
//! Which suits a pattern cannot be told by looking, and changes as it runs. So one of them leads and holds the world,
//! and now and then the other gets a copy and an equal share of the time. If that challenger gets ahead, they swap;
//! if not, the copy is dropped. Trials are spaced so that they take an eighth of the time while `tiles` leads, and
//! less otherwise. They never touch the leader's work, and Hashlife keeps what it learns between them.
//!
//! While `tiles` has too little work for a second thread, trials cost nothing. Then Hashlife runs beside it all the
//! time, and a short run takes only as long as the quicker of the two.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::changes::Changes;
use super::drawable::Drawable;
use super::interface::{Engine, LatestCensus};
use super::options::Setup;
use super::run::{Effort, RunControl};

use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Layer, Planes};
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::rule::{Family, Rule, Suffix};
use crate::world::Census;

/// The longest turn during a trial, and the shortest between trials.
const TURN: Duration = Duration::from_millis(10);
/// The first turn, which only shows how much work there is.
const FIRST_TURN: Duration = Duration::from_micros(50);
/// `tiles` runs this many times as long as its challenger.
const TILES_PARTS: u32 = 8;
/// The same for Hashlife, whose challenger needs less time to show its speed.
const HASHLIFE_PARTS: u32 = 20;
/// The same for a dense leader, which skips what has settled and so is seldom beaten.
const DENSE_LEADER_PARTS: u32 = 48;
/// A dense leader is not challenged for a request that it will finish within this time.
const WORTH_A_TRIAL: Duration = Duration::from_secs(2);
/// Tiles reach full speed at once. Hashlife speeds up as it learns, so each of its trials is longer than the last.
const SHORTEST_TRIAL: Duration = Duration::from_millis(1);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
const LONGEST_LEARNING: Duration = Duration::from_secs(1);
/// A guess at the time to move one leaf into tiles and step it, which keeps hopeless trials from starting.
const SECONDS_PER_LEAF: f64 = 4e-7;
/// The same for one cell of a dense grid, to or from a tree.
const SECONDS_PER_CELL: f64 = 3e-10;

/// So few leave `tiles` on one thread.
const FEW_LEAVES: f64 = 200.0;
/// In so few, Hashlife has hardly begun to meet squares again.
const FEW_GENERATIONS: f64 = 1000.0;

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
    pub(super) fn on_plane(
        start: EngineStarter,
        rule: Rule,
        trees: &Planes<Arc<Quadtree>>,
        setup: &Setup,
    ) -> Result<Self> {
        // A pattern that repeats nothing in space is probably chaotic.
        let is_varied = trees.live.stored_leaves() as f64 >= 0.9 * trees.live.occupied_leaves();
        // Under a rule table, or Super, Hashlife's leaves are so small that nearly every pattern repeats them.
        let has_small_leaves = matches!(rule.family(), Family::Tree(_))
            || matches!(rule.suffix(), Some(Suffix::Super | Suffix::Investigator));
        let has_time_to_learn = setup.expected_generations.is_none_or(|generations| generations > FEW_GENERATIONS);
        let suits_tiles =
            !(has_small_leaves && has_time_to_learn) && (is_varied || trees.live.occupied_leaves() <= FEW_LEAVES);
        let (kind, cells) =
            (if suits_tiles { EngineKind::Tiles } else { EngineKind::Hashlife }, &trees.clone().into_layers());
        let (leader, has_all_memory) = match start(kind, cells, &third_of(setup)) {
            Ok(leader) => (leader, false),
            Err(_) => (
                start(EngineKind::Hashlife, cells, setup)
                    .or_else(|error| start(EngineKind::Tiles, cells, setup).map_err(|_| error))?,
                true,
            ),
        };
        // Tiles are needed wherever a leaf is. That count is capped, because a pattern may die down.
        let leaves = trees.live.occupied_leaves().min(100.0 * trees.live.stored_leaves() as f64);
        let entry_cost = leaves * rule.planes() as f64 * SECONDS_PER_LEAF;
        // The first trial is free, because it may be all that Hashlife needs.
        let credit = if suits_tiles { SHORTEST_TRIAL.as_secs_f64() } else { 0.0 };
        Ok(Self { entry_cost, credit, has_all_memory, ..Self::new(leader, (EngineKind::Tiles, None), start, setup) })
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

    /// Whether a challenger can run beside the leader, in a request that is long enough to wake a thread for.
    fn has_spare_core(&self, run: &RunControl) -> bool {
        const LEAST_SECONDS: f64 = 3e-4;
        self.leader.leaves_cores_idle() && rayon::current_num_threads() > 1 && self.seconds_left(run) > LEAST_SECONDS
    }

    fn seconds_left(&self, run: &RunControl) -> f64 {
        run.remaining().to_f64().unwrap_or(f64::MAX) / self.leader_total.rate()
    }

    fn is_trial_due(&self, run: &RunControl) -> bool {
        let least_credit = if self.has_spare_core(run) { 0.0 } else { SHORTEST_TRIAL.as_secs_f64() };
        self.trial.is_none()
            && !run.is_finished()
            && self.credit >= self.entry_cost.max(least_credit)
            && (!self.is_dense(self.leader.kind()) || self.seconds_left(run) > WORTH_A_TRIAL.as_secs_f64())
    }

    /// Gives the leader a turn, and then the challenger as much time as the leader has had.
    fn take_turns(&mut self, run: &mut RunControl, request: &BigUint) -> Result<()> {
        let length = match &self.trial {
            Some(trial) => TURN.min(trial.length),
            None if self.leader_total.time.is_zero() => FIRST_TURN,
            None => TURN.min(self.leader_total.time).max(self.leader_total.time / TILES_PARTS),
        };
        let (until, is_beside) = (run.deadline.min(run.clock.now() + length), self.has_spare_core(run));
        let (own, wanted) = ((run.remaining().clone(), &BigInt::ZERO), self.challenger_request(run, request));
        if let (true, Some(challenger), Some((to_go, lag))) = (is_beside, &mut self.challenger, &wanted) {
            // The first to finish stops the other.
            let is_over = AtomicBool::new(run.is_cancelled());
            let race = |engine: &mut dyn Engine, wanted: (BigUint, &BigInt)| {
                let turn = EngineTurn::of(engine, run.part(wanted, &is_over, until));
                is_over.fetch_or(turn.is_finished, Ordering::Relaxed);
                turn
            };
            let (led, challenged) =
                rayon::join(|| race(&mut *self.leader, own), || race(&mut **challenger, (to_go.clone(), lag)));
            self.record_lead(led, run)?;
            self.record_challenge(challenged, run);
            return Ok(());
        }
        let led = EngineTurn::of(&mut *self.leader, run.part(own, run.cancel, until));
        self.record_lead(led, run)?;
        let wanted = self.challenger_request(run, request);
        if let (Some(challenger), Some(trial), Some((to_go, lag))) = (&mut self.challenger, &self.trial, wanted) {
            let length = trial.leader.time.saturating_sub(trial.challenger.time);
            if !length.is_zero() {
                let challenged =
                    EngineTurn::of(&mut **challenger, run.part((to_go, &lag), run.cancel, run.clock.now() + length));
                self.credit -= challenged.time.as_secs_f64();
                self.record_challenge(challenged, run);
            }
        }
        self.trial.take_if(|trial| trial.leader.time >= trial.length);
        Ok(())
    }

    /// The generations for the challenger's next turn, which are no more than the leader was asked for, and its lag.
    fn challenger_request(&mut self, run: &RunControl, request: &BigUint) -> Option<(BigUint, BigInt)> {
        let lag = self.trial.as_ref()?.lag.clone();
        // A challenger that got ahead during a request that was then given up may be past the end of this one.
        let Ok(to_go) = BigUint::try_from(&lag + BigInt::from(run.remaining().clone())) else {
            self.trial = None;
            return None;
        };
        Some((to_go.min(request.clone()), lag)).filter(|(to_go, _)| to_go.bits() > 0 && !run.is_cancelled())
    }

    fn record_lead(
        &mut self,
        EngineTurn { generations, time, effort, outcome, .. }: EngineTurn,
        run: &mut RunControl,
    ) -> Result<()> {
        let parts = match self.leader.kind() {
            EngineKind::Tiles => TILES_PARTS,
            EngineKind::Hashlife => HASHLIFE_PARTS,
            _ => DENSE_LEADER_PARTS,
        };
        self.credit += (time / parts).as_secs_f64();
        self.leader_total.add(&generations, time);
        if let Some(trial) = &mut self.trial {
            trial.leader.add(&generations, time);
            trial.lag += BigInt::from(generations.clone());
        }
        run.effort.add(effort);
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

    fn record_challenge(
        &mut self,
        EngineTurn { generations, time, effort, outcome, .. }: EngineTurn,
        run: &mut RunControl,
    ) {
        let (Some(challenger), Some(trial)) = (&mut self.challenger, &mut self.trial) else { return };
        run.effort.add(effort);
        trial.challenger.add(&generations, time);
        trial.lag -= BigInt::from(generations);
        // Hashlife shows nothing while a long leap is in hand, so its lead is judged over its whole time as leader.
        let is_hashlife = self.leader.kind() == EngineKind::Hashlife;
        let to_beat = trial.leader.rate().max(if is_hashlife { self.leader_total.rate() } else { 0.0 });
        // It is also slow while it learns. It may do so for a fifth of the time that its rival would need.
        let rival_seconds = run.remaining().to_f64().unwrap_or(f64::MAX) / trial.challenger.rate();
        let is_learning = is_hashlife
            && self.leader_total.time.as_secs_f64() < LONGEST_LEARNING.as_secs_f64().min(rival_seconds / 5.0);
        let is_faster = trial.challenger.rate() > 1.25 * to_beat && !is_learning;
        let has_finished = !run.is_finished() && -&trial.lag == run.remaining().clone().into();
        if outcome.is_err_and(|error| !error.is_pending()) {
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

/// A third each for the leader, the challenger, and the tree that passes between them.
fn third_of(setup: &Setup) -> Setup {
    Setup { budget: setup.budget.with_limit(setup.budget.limit() / 3), ..setup.clone() }
}

/// What came of running an engine for a while.
struct EngineTurn {
    generations: BigUint,
    time: Duration,
    effort: Effort,
    is_finished: bool,
    outcome: Result<()>,
}

impl EngineTurn {
    fn of(engine: &mut dyn Engine, mut run: RunControl) -> Self {
        let (wanted, started) = (run.remaining().clone(), run.clock.now());
        let outcome = engine.advance(&mut run);
        let (generations, time) = (wanted - run.remaining(), run.clock.since(started));
        Self { generations, time, effort: run.effort, is_finished: run.is_finished(), outcome }
    }
}

impl Engine for AutoEngine {
    fn kind(&self) -> EngineKind {
        self.leader.kind()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        if run.populations.is_some() {
            self.trial = None;
            return self.leader.advance(run);
        }
        let request = run.remaining().clone();
        loop {
            self.take_turns(run, &request)?;
            if !self.has_all_memory && !run.is_cancelled() {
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

    #[cfg(any(feature = "cli", test))]
    fn counts_generations(&self) -> bool {
        self.leader.counts_generations()
    }

    fn is_periodic(&self) -> bool {
        self.leader.is_periodic()
    }

    fn adapter(&self) -> Option<String> {
        self.leader.adapter()
    }
}
