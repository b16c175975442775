//! The automatic choice on the unbounded plane.
//!
//! Whether a pattern suits `tiles` or `hashlife` cannot be told by looking, and changes as it runs. So one of them
//! leads and holds the world, and now and then the other gets a copy and an equal share of the time. If that
//! challenger gets ahead, they swap; if not, the copy is dropped. Trials are spaced so that they take an eighth of
//! the time in the long run. They never touch the leader's work, and Hashlife keeps what it learns between them.

use std::time::{Duration, Instant};

use num_bigint::{BigInt, BigUint, Sign};
use num_traits::ToPrimitive;

use super::tiles::Tiles;
use super::{Engine, EngineKind, Run, Setup, Sparse, Trees, hashlife};
use crate::error::{ErrorKind, Result};
use crate::memory::Budget;
use crate::world::patch::Patch;
use crate::world::{Census, Layers, Rule};

/// The longest turn during a trial, and the shortest between trials.
const TURN: Duration = Duration::from_millis(10);
/// The challenger gets one part of time to this many of the leader's.
const LEADER_PARTS: u32 = 8;
/// Tiles show their speed at once. Hashlife speeds up as it learns, so each of its trials is longer than the last.
const SHORTEST_TRIAL: Duration = Duration::from_millis(4);
const LONGEST_TRIAL: Duration = Duration::from_secs(4);
/// A guess at the time to move one leaf into tiles and step it, which keeps hopeless trials from starting.
const SECONDS_PER_LEAF: f64 = 4e-7;

/// Generations made in some time.
#[derive(Default)]
struct Progress {
    generations: BigUint,
    time: Duration,
}

impl Progress {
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
    leader: Progress,
    challenger: Progress,
}

pub(super) struct Race {
    leader: Box<dyn Sparse>,
    challenger: Option<Box<dyn Sparse>>,
    trial: Option<Trial>,
    /// Seconds that the challenger has earned and not used; negative after a trial.
    credit: f64,
    /// The credit needed to start the next trial.
    entry_cost: f64,
    hashlife_trial: Duration,
    /// All the leader's work since it took over.
    reign: Progress,
    rule: Rule,
    setup: Setup,
    /// The leader has all the memory, so there are no more trials.
    is_settled: bool,
}

impl Race {
    pub(super) fn new(rule: &Rule, trees: &Trees, setup: &Setup) -> Result<Self> {
        // A pattern that repeats nothing in space is probably chaotic.
        let is_varied = trees[0].stored_leaves() as f64 >= 0.9 * trees[0].occupied_leaves();
        let kind = if is_varied { EngineKind::Tiles } else { EngineKind::Hashlife };
        let (leader, is_settled) = match start(kind, rule, trees, &shared(setup)) {
            Ok(leader) => (leader, false),
            Err(_) => (
                start(EngineKind::Hashlife, rule, trees, setup)
                    .or_else(|error| start(EngineKind::Tiles, rule, trees, setup).map_err(|_| error))?,
                true,
            ),
        };
        Ok(Self {
            leader,
            challenger: None,
            trial: None,
            credit: 0.0,
            entry_cost: trees[0].stored_leaves() as f64 * SECONDS_PER_LEAF,
            hashlife_trial: SHORTEST_TRIAL,
            reign: Progress::default(),
            rule: *rule,
            setup: setup.clone(),
            is_settled,
        })
    }

    fn lead(&mut self, run: &mut Run) -> Result<()> {
        let turn = match &self.trial {
            Some(trial) => TURN.min(trial.length),
            None => TURN.max(self.reign.time / LEADER_PARTS),
        };
        let (generations, time, outcome) =
            timed(&mut *self.leader, run.remaining(), run, run.pause_at.min(Instant::now() + turn));
        self.credit += (time / LEADER_PARTS).as_secs_f64();
        self.reign.add(&generations, time);
        if let Some(trial) = &mut self.trial {
            trial.leader.add(&generations, time);
            trial.lag += BigInt::from(generations.clone());
        }
        run.completed(generations);
        let is_short = outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::OutOfMemory);
        if self.is_settled || !(is_short || self.leader.is_crowded()) {
            return outcome;
        }
        (self.challenger, self.trial, self.is_settled) = (None, None, true);
        self.leader.raise_budget(self.setup.budget);
        Ok(())
    }

    fn trees(&self) -> Result<Trees> {
        self.leader.layers()?.to_trees(Budget::UNLIMITED)
    }

    /// Gives the challenger the leader's world.
    fn copy_over(&mut self, kind: EngineKind, trees: &Trees) -> Result<()> {
        self.challenger = Some(match self.challenger.take() {
            Some(mut challenger) => challenger.load(trees).map(|()| challenger)?,
            None => start(kind, &self.rule, trees, &shared(&self.setup))?,
        });
        Ok(())
    }

    fn begin_trial(&mut self) -> Result<()> {
        let started = Instant::now();
        let trees = self.trees()?;
        let (kind, expansion, length) = if self.leader.kind() == EngineKind::Tiles {
            self.hashlife_trial = (self.hashlife_trial * 3 / 2).min(LONGEST_TRIAL);
            (EngineKind::Hashlife, 0.0, self.hashlife_trial)
        } else {
            (EngineKind::Tiles, trees[0].occupied_leaves() * SECONDS_PER_LEAF, SHORTEST_TRIAL)
        };
        if expansion <= self.credit && self.copy_over(kind, &trees).is_ok() {
            self.trial = Some(Trial { length: length.max(started.elapsed() / 2), ..Trial::default() });
            self.entry_cost = started.elapsed().as_secs_f64();
        } else {
            self.entry_cost = 2.0 * self.credit;
        }
        self.credit -= started.elapsed().as_secs_f64();
        Ok(())
    }

    /// Gives the challenger as much time as the leader has had, in requests no larger than the leader's.
    fn challenge(&mut self, run: &mut Run, request: &BigUint) {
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
        let (generations, time, outcome) = timed(&mut **challenger, &to_go, run, Instant::now() + turn);
        self.credit -= time.as_secs_f64();
        trial.challenger.add(&generations, time);
        trial.lag -= BigInt::from(generations);
        // Hashlife shows nothing while a long leap is in hand, so its lead is judged over its whole reign.
        let is_hashlife = self.leader.kind() == EngineKind::Hashlife;
        let to_beat = trial.leader.rate().max(if is_hashlife { self.reign.rate() } else { 0.0 });
        if outcome.is_err() {
            (self.challenger, self.trial) = (None, None);
            self.entry_cost = 4.0 * self.entry_cost.max(TURN.as_secs_f64());
        } else if trial.lag.sign() != Sign::Plus && trial.challenger.rate() > 1.25 * to_beat {
            run.completed(trial.lag.magnitude().clone());
            std::mem::swap(&mut self.leader, challenger);
            (self.trial, self.reign) = (None, Progress::default());
        } else if trial.leader.time >= trial.length {
            self.trial = None;
        }
    }
}

/// A third each for the leader, the challenger, and the tree that passes between them.
fn shared(setup: &Setup) -> Setup {
    Setup { budget: Budget(setup.budget.0 / 3), ..setup.clone() }
}

fn start(kind: EngineKind, rule: &Rule, trees: &Trees, setup: &Setup) -> Result<Box<dyn Sparse>> {
    match kind {
        EngineKind::Tiles => Ok(Box::new(Tiles::new(rule, trees, setup)?)),
        _ => hashlife::new(rule, None, trees, setup),
    }
}

/// Runs an engine for a while, and returns the generations that it made and the time that it took.
fn timed(
    engine: &mut dyn Sparse,
    generations: &BigUint,
    outer: &Run,
    until: Instant,
) -> (BigUint, Duration, Result<()>) {
    let (mut run, started) = (Run::new(generations.clone(), outer.cancel, until), Instant::now());
    let outcome = engine.advance(&mut run);
    (generations - run.remaining(), started.elapsed(), outcome)
}

impl Engine for Race {
    fn kind(&self) -> EngineKind {
        self.leader.kind()
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        let request = run.remaining().clone();
        loop {
            self.lead(run)?;
            if !self.is_settled && !run.is_cancelled() {
                self.challenge(run, &request);
                if self.trial.is_none() && self.credit >= self.entry_cost.max((TURN / LEADER_PARTS).as_secs_f64()) {
                    self.begin_trial()?;
                }
            }
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.trial = None;
        // A challenger takes new live cells for each trial, but not new obstacles.
        self.challenger.take_if(|_| !patch.obstacles.is_empty());
        self.leader.toggle(patch)
    }

    fn census(&self) -> Result<Census> {
        self.leader.census()
    }

    fn layers(&self) -> Result<Layers> {
        self.leader.layers()
    }
}
