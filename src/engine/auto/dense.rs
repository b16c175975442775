//! The automatic choice between `gpu` and `cpu`.
//!
//! An adapter's name and type do not tell whether it beats the processor. Every Apple GPU reports as integrated, and
//! every browser's as "other". An integrated GPU may be ten times faster or slower than the processor, and differently
//! so for each rule and size.
//!
//! So one engine leads and holds the world, and now and then the other steps a copy, in turns with it and in requests
//! of the same length. If that challenger is clearly faster, it is given the world. The outcome is remembered, so that
//! the next job of the kind starts on the winner.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::turn::EngineTurn;
use crate::cells::bitmap::Bitmap;
use crate::cells::patch::Patch;
use crate::cells::{Grid, Plane, Planes};
use crate::circuit::simd;
use crate::engine::drawable::Drawable;
use crate::engine::interface::{Engine, EngineClass, EngineStarter, EngineStatus, drive};
use crate::engine::job_class::job_class;
use crate::engine::options::{Purpose, Setup};
use crate::engine::parked::Parked;
use crate::engine::run::RunControl;
use crate::engine::wait::Polled;
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::gpu::Device;
use crate::world::{Census, Spec, World};

/// The heading under which the faster engine for each kind of job is saved in the device's store of timing results.
const TOPIC: &str = "engines";
/// The length of each engine's turn during a trial.
const TURN: Duration = Duration::from_millis(10);
/// The time for which each engine is measured in a trial.
const TRIAL: Duration = Duration::from_millis(150);
/// Keeps short runs free of trials, in which `gpu` and `cpu` are timed against each other. The first trial comes after
/// `the cost of a trial * FIRST_TRIAL_RATIO` of stepping.
const FIRST_TRIAL_RATIO: u32 = 3;
/// Keeps trials of `gpu` against `cpu` to a small share of the time. Each later trial comes after
/// `the cost of a trial * LATER_TRIAL_RATIO` of stepping, and so does the first if the winner is already remembered.
const LATER_TRIAL_RATIO: u32 = 48;
/// A guess at the time to copy one cell of one plane, start an engine on it, and step it until it can be timed.
const SECONDS_PER_CELL: f64 = 6e-10;
/// An upper bound on one core's cell updates a second, for a rule with one plane. A GPU that is faster than all the
/// cores would be at this rate need not be timed against `cpu`.
const FASTEST_CORE: f64 = 3e11;
/// The engine on trial takes over only if it is this many times as fast as the one that holds the world, so that noise
/// does not swap them back and forth.
const MARGIN: f64 = 1.1;

/// Starts an engine on a soup that is small enough to fit beside the leader.
pub(in crate::engine) type SampleStarter = Box<dyn Fn(EngineKind) -> Result<Box<dyn Engine>> + Send + Sync>;

/// An engine's work over several turns.
#[derive(Default)]
struct Workload {
    generations: f64,
    /// The number of requests that the engine finished.
    requests: f64,
    cell_updates: f64,
    host_time: Duration,
    device_time: Duration,
}

impl Workload {
    fn add(&mut self, turn: &EngineTurn) {
        self.generations += turn.generations.to_f64().unwrap_or(f64::MAX);
        self.requests += f64::from(u8::from(turn.is_finished));
        self.cell_updates += turn.effort.cell_updates;
        self.host_time += turn.time;
        self.device_time += turn.effort.device_time;
    }

    /// Returns the longer of the host's time and the device's. In a document the host does not wait for the device, so
    /// either may be the limit.
    fn time(&self) -> Duration {
        self.host_time.max(self.device_time)
    }

    fn per_second(&self, amount: f64) -> f64 {
        amount / self.time().as_secs_f64().max(1e-9)
    }
}

/// A measurement of an engine's speed. Untypical turns go to `warm_up`, and do not count. Those are the first turns, in
/// which it compiles kernels and finds which blocks it can skip, and any in which it uses a stand-in kernel or replays
/// lost work.
#[derive(Default)]
struct Measurement {
    warm_up: Workload,
    timed: Workload,
}

impl Measurement {
    fn add(&mut self, turn: &EngineTurn) {
        const WARM_UP_GENERATIONS: f64 = 36.0;
        let Workload { generations, cell_updates, .. } = self.warm_up;
        let is_warm = cell_updates > 0.0 && (generations >= WARM_UP_GENERATIONS || self.warm_up.time() >= 4 * TRIAL);
        if is_warm && turn.effort.detours == 0 { &mut self.timed } else { &mut self.warm_up }.add(turn);
    }

    fn is_complete(&self) -> bool {
        self.timed.time() >= TRIAL && self.timed.generations > 0.0
    }
}

struct DenseTrial {
    /// The engine on trial. It is dropped as soon as it has been timed.
    challenger: Option<Box<dyn Engine>>,
    /// The generations by which the challenger is behind the leader. Their parity matters to an alternating rule.
    lag: BigInt,
    /// Whether the challenger steps a small soup in place of a copy of the world, for lack of room.
    is_sample: bool,
    measurement: Measurement,
}

pub(in crate::engine) struct DenseAuto {
    leader: Box<dyn Engine>,
    /// The leader's speed since the last trial began, or since it took over.
    lead: Measurement,
    trial: Option<DenseTrial>,
    /// The leader's working time after which the next trial is due.
    interval: Duration,
    device: Arc<Device>,
    /// The key under which the winner is remembered for jobs of this kind.
    case: String,
    grid: Grid,
    planes: u64,
    start: EngineStarter,
    start_sample: SampleStarter,
    setup: Setup,
}

impl DenseAuto {
    /// Starts on the engine that won the last trial for this kind of job, or on `gpu` if none is remembered.
    pub(in crate::engine) fn new(
        world: &World,
        grid: Grid,
        device: &Arc<Device>,
        start: EngineStarter,
        start_sample: SampleStarter,
        setup: &Setup,
    ) -> Result<Self> {
        let case = case_of(world.spec(), grid, setup);
        let winner = device.outcomes.recall(TOPIC, &case).and_then(|name| name.trim().parse().ok());
        let on_cpu = (winner == Some(EngineKind::Cpu)).then(|| start(EngineKind::Cpu, world.cells(), setup).ok());
        let mut auto = Self {
            leader: on_cpu.flatten().map_or_else(|| start(EngineKind::Gpu, world.cells(), setup), Ok)?,
            lead: Measurement::default(),
            trial: None,
            interval: Duration::ZERO,
            device: device.clone(),
            case,
            grid,
            planes: world.rule().planes() as u64,
            start,
            start_sample,
            setup: setup.clone(),
        };
        auto.interval = auto.trial_cost() * if winner.is_some() { LATER_TRIAL_RATIO } else { FIRST_TRIAL_RATIO };
        Ok(auto)
    }

    fn trial_cost(&self) -> Duration {
        TRIAL + Duration::from_secs_f64((self.grid.cells() * self.planes) as f64 * SECONDS_PER_CELL)
    }

    fn rival(&self) -> EngineKind {
        if self.leader.kind() == EngineKind::Gpu { EngineKind::Cpu } else { EngineKind::Gpu }
    }

    /// Whether the leader has been stepping most of the grid.
    fn is_mostly_awake(&self) -> bool {
        self.lead.timed.cell_updates >= 0.5 * self.lead.timed.generations * self.grid.cells() as f64
    }

    /// Whether this job is typical enough for the faster engine to be remembered for other jobs of its kind. Most of
    /// the grid must be being stepped, as it is when a job starts. Outside a document the requests must also be long,
    /// which they are not in a run that writes each generation to a file.
    fn is_typical(&self) -> bool {
        const LONG_REQUEST: f64 = 32.0;
        let Workload { generations, requests, .. } = self.lead.timed;
        self.is_mostly_awake() && (self.setup.purpose == Purpose::Document || generations >= LONG_REQUEST * requests)
    }

    fn is_trial_due(&self, run: &RunControl) -> bool {
        let timed = &self.lead.timed;
        let is_ending = || {
            let seconds_left = run.remaining().to_f64().unwrap_or(f64::MAX) / timed.per_second(timed.generations);
            self.setup.expected_generations.is_some() && seconds_left < 2.0 * self.trial_cost().as_secs_f64()
        };
        let fastest_processor = FASTEST_CORE * rayon::current_num_threads() as f64 / self.planes as f64;
        self.trial.is_none()
            && timed.time() >= self.interval
            && !(self.leader.status().is_periodic || is_ending())
            && (self.leader.kind() == EngineKind::Cpu || timed.per_second(timed.cell_updates) < fastest_processor)
    }

    /// Starts the challenger on a copy of the world, or on a sample. If it cannot be started, the trial is only put
    /// off.
    fn begin_trial(&mut self) {
        /// The memory that a trial needs, in copies of the world's planes: one to pass the cells over, two for the
        /// second engine's generations, and a margin because its planes may be a little larger.
        const COPIES: u64 = 4;
        let (kind, is_mostly_awake) = (self.rival(), self.is_mostly_awake());
        let bytes = COPIES * Bitmap::bytes_for(self.grid) * (self.planes + 1);
        let is_sample = bytes > self.setup.budget.available().min(self.setup.budget.limit() / 2);
        let setup = Setup { survives_loss: false, ..self.setup.clone() };
        let challenger = match is_sample {
            // A fresh soup tells nothing about a grid that is mostly asleep.
            true => is_mostly_awake.then(|| (self.start_sample)(kind).ok()).flatten(),
            false => self.leader.cells().and_then(|cells| (self.start)(kind, &cells, &setup)).ok(),
        };
        let (lag, measurement) = Default::default();
        self.trial = challenger.is_some().then(|| DenseTrial { challenger, lag, is_sample, measurement });
        (self.lead.timed, self.interval) = (Workload::default(), self.trial_cost() * LATER_TRIAL_RATIO);
    }

    fn give_challenger_turn(&mut self, request: BigUint, run: &RunControl) {
        let Some(trial) = &mut self.trial else { return };
        let Some(challenger) = &mut trial.challenger else { return };
        let turn = EngineTurn::of(&mut **challenger, run.part(request, &trial.lag, run.cancel, run.clock.now() + TURN));
        trial.measurement.add(&turn);
        trial.lag -= BigInt::from(turn.generations);
        if turn.outcome.is_err() || challenger.status().is_periodic {
            self.trial = None;
        } else if trial.measurement.is_complete() {
            trial.challenger = None;
        }
    }

    fn end_trial(&mut self, trial: DenseTrial) -> Result<()> {
        let rate =
            |work: &Workload| work.per_second(if trial.is_sample { work.cell_updates } else { work.generations });
        let has_won = rate(&trial.measurement.timed) > MARGIN * rate(&self.lead.timed);
        let winner = if has_won { self.rival() } else { self.leader.kind() };
        if self.is_typical() {
            self.device.outcomes.remember(TOPIC, &self.case, format!("{winner}\n"));
        }
        if has_won { self.hand_over(winner) } else { Ok(()) }
    }

    /// Moves the world to a new engine of this `kind`. The old leader is dropped first only if both do not fit, and is
    /// started again if the new one still does not.
    fn hand_over(&mut self, kind: EngineKind) -> Result<()> {
        let (cells, old_kind) = (self.leader.cells()?, self.leader.kind());
        let start = |kind| (self.start)(kind, &cells, &self.setup);
        self.leader = match start(kind) {
            Err(reason) if reason.kind() == ErrorKind::OutOfMemory => {
                let budget = self.setup.budget.unlimited();
                self.leader = Box::new(Parked { cells: cells.clone(), kind: old_kind, reason, budget });
                start(kind).or_else(|_| start(old_kind))?
            }
            Err(_) => return Ok(()),
            Ok(started) => started,
        };
        self.lead = Measurement::default();
        Ok(())
    }
}

/// Builds the key under which the faster engine is remembered. A document in a window and a batch run get different
/// keys, because a window asks for a few generations at a time, which may suit a different engine.
fn case_of(spec: Spec, grid: Grid, setup: &Setup) -> String {
    let usage = if setup.purpose == Purpose::Document { "window" } else { "run" };
    let threads = setup.threads.map_or_else(rayon::current_num_threads, Into::into);
    format!("{} {usage} {} threads {threads}", job_class(spec, grid), simd::name_of(setup.simd))
}

impl Engine for DenseAuto {
    fn kind(&self) -> EngineKind {
        self.leader.kind()
    }

    fn status(&self) -> EngineStatus {
        self.leader.status()
    }

    fn class(&mut self) -> EngineClass<'_> {
        self.leader.class()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        if run.populations.is_some() {
            self.trial = None;
            return drive(&mut *self.leader, run);
        }
        loop {
            let request = run.remaining().clone();
            let until = if self.trial.is_some() { run.deadline.min(run.clock.now() + TURN) } else { run.deadline };
            let turn = EngineTurn::of(&mut *self.leader, run.part(request.clone(), &BigInt::ZERO, run.cancel, until));
            self.lead.add(&turn);
            self.trial.iter_mut().for_each(|trial| trial.lag += BigInt::from(turn.generations.clone()));
            run.effort.add(turn.effort);
            run.completed(turn.generations);
            let polled = turn.outcome?;
            if run.is_cancelled() {
                return Ok(polled);
            }
            if self.is_trial_due(run) {
                self.begin_trial();
            }
            self.give_challenger_turn(request, run);
            if let Some(trial) = self.trial.take_if(|trial| trial.challenger.is_none() && self.lead.is_complete()) {
                self.end_trial(trial)?;
            }
            if polled.is_pending() || run.should_return() {
                return Ok(polled);
            }
        }
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.leader.cells()
    }

    fn census(&self) -> Result<Census> {
        self.leader.census()
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        self.leader.drawables()
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.leader.toggle(patch)
    }

    fn free_spare_memory(&mut self) {
        self.trial = None;
        self.leader.free_spare_memory();
    }
}
