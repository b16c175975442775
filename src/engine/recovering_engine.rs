//! Keeps a run on `gpu` going when its device is lost.
//!
//! Now and then the cells are copied to main memory, and every step and edit since is written in a journal. After a
//! loss the copy goes to a new device, or else to `cpu`, and the journal is replayed. A document does the same with its
//! own checkpoints and edits, so it does not use this.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use super::active_cells::ActiveCells;
use super::drawable::Drawable;
use super::interface::{
    DenseEngine, DeviceEngine, Engine, EngineClass, EngineStarter, EngineStatus, LatestCensus, drive,
};
use super::options::Setup;
use super::run::RunControl;
use super::wait::{Polled, ready};
use crate::cells::bitmap::Bitmap;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::world::{Census, World};

/// The least time spent stepping between two checkpoints.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(5);
/// Keeps checkpoints from slowing the run. The stepping time between two is at least
/// `the time to take one * STEPPING_RATIO`.
const STEPPING_RATIO: u32 = 100;
/// A guess at the speed of copying from the device, which is used until the first checkpoint has been timed.
const BYTES_A_SECOND: f64 = 2e9;

/// One step or edit that has been made since the checkpoint.
#[derive(Clone)]
enum JournalEntry {
    /// A number of generations, and the parity of the first if the rule alternates.
    Advance(BigUint, Option<bool>),
    Toggle(Patch),
}

struct Checkpoint {
    cells: Planes<Plane>,
    /// Every step and edit since the copy of the cells was made.
    journal: Vec<JournalEntry>,
    /// The total size of the patches in the journal.
    patch_bytes: u64,
}

/// Wraps a `gpu` engine. The mutex lets even a method that takes `&self` replace an engine whose device is lost.
pub(super) struct RecoveringEngine(Mutex<CheckpointedEngine>);

struct CheckpointedEngine {
    /// The engine, or the loss of its device if no other could take over.
    engine: Result<Box<dyn Engine>>,
    /// The checkpoint to go back to. It is `None` while there is no room for one, and once `cpu` has taken over.
    checkpoint: Option<Checkpoint>,
    /// The journal entries that a new engine has still to replay.
    backlog: VecDeque<JournalEntry>,
    /// The time spent stepping since the checkpoint.
    work: Duration,
    /// The stepping time after which the next checkpoint is due.
    interval: Duration,
    /// The size of a copy of all the planes in main memory.
    copy_bytes: u64,
    /// Starts `gpu` on a new device, or `cpu`.
    start: EngineStarter,
    setup: Setup,
}

impl RecoveringEngine {
    /// Wraps `engine`, which has just been started on `world`. That world is the first checkpoint, if there is room for
    /// it.
    pub(super) fn new(engine: Box<dyn Engine>, world: &World, grid: Grid, start: EngineStarter, setup: &Setup) -> Self {
        let copy_bytes = Bitmap::bytes_for(grid) * (world.rule().planes() as u64 + 1);
        let interval =
            SHORTEST_INTERVAL.max(Duration::from_secs_f64(copy_bytes as f64 / BYTES_A_SECOND) * STEPPING_RATIO);
        let (backlog, work, setup) = (VecDeque::new(), Duration::ZERO, setup.clone());
        let mut inner = CheckpointedEngine {
            engine: Ok(engine),
            checkpoint: None,
            backlog,
            work,
            interval,
            copy_bytes,
            start,
            setup,
        };
        if world.cells().iter().map(Plane::bytes).sum::<u64>() <= inner.allowance() {
            inner.keep(world.cells().clone());
        }
        Self(Mutex::new(inner))
    }

    fn lock(&self) -> MutexGuard<'_, CheckpointedEngine> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl CheckpointedEngine {
    /// The most bytes that a checkpoint may take: a quarter of the memory limit. Work outside an engine may use half of
    /// the limit, and two checkpoints are held at once while one replaces the other.
    fn allowance(&self) -> u64 {
        self.setup.budget.limit() / 4
    }

    fn status(&self) -> EngineStatus {
        self.engine.as_ref().map(|engine| engine.status()).unwrap_or_default()
    }

    fn keep(&mut self, cells: Planes<Plane>) {
        (self.checkpoint, self.work) =
            (Some(Checkpoint { cells, journal: Vec::new(), patch_bytes: 0 }), Duration::ZERO);
    }

    fn record(&mut self, entry: JournalEntry) {
        let Some(checkpoint) = &mut self.checkpoint else { return };
        match (checkpoint.journal.last_mut(), entry) {
            (Some(JournalEntry::Advance(generations, _)), JournalEntry::Advance(more, _)) => *generations += more,
            (_, entry) => {
                checkpoint.patch_bytes +=
                    if let JournalEntry::Toggle(patch) = &entry { patch.flips.bytes() } else { 0 };
                checkpoint.journal.push(entry);
            }
        }
    }

    /// Takes a checkpoint if one is due, or if the journal's patches have grown too large. In that second case the old
    /// checkpoint is dropped even if there is no room for a new one.
    fn renew_checkpoint(&mut self) -> Result<()> {
        let most_patch_bytes = self.copy_bytes.min(self.allowance() / 2).max(1 << 20);
        let has_many_edits =
            self.checkpoint.as_ref().is_some_and(|checkpoint| checkpoint.patch_bytes > most_patch_bytes);
        if self.status().device.is_none() || (has_many_edits && self.copy_bytes > self.allowance()) {
            self.checkpoint = None;
        } else if (self.work >= self.interval || has_many_edits) && self.copy_bytes <= self.allowance() {
            let started = self.setup.clock.now();
            let cells = self.with_engine(|engine| engine.cells())?;
            self.keep(cells);
            self.interval = SHORTEST_INTERVAL.max(self.setup.clock.since(started) * STEPPING_RATIO);
        }
        Ok(())
    }

    /// Starts a new engine from the checkpoint if the device has been lost. Otherwise it returns `error`.
    fn recover(&mut self, error: Error) -> Result<()> {
        let failed = self.status().device.filter(|device| device.check().is_err());
        let (Some(failed), Some(Checkpoint { cells, journal, .. })) = (failed, &self.checkpoint) else {
            return Err(error);
        };
        let cause = failed.check().err().unwrap_or(error);
        // The failed engine is dropped before a new one starts, because its planes count against the memory limit.
        self.engine = Err(cause.clone());
        let start = |kind| (self.start)(kind, cells, &self.setup);
        let engine = start(EngineKind::Gpu).or_else(|_| start(EngineKind::Cpu)).map_err(|_| cause.clone())?;
        (self.setup.warn)(cause.resumption(engine.kind()));
        (self.engine, self.backlog) = (Ok(engine), journal.iter().cloned().collect());
        Ok(())
    }

    /// Replays the backlog until it is empty, or until `run` should return.
    fn catch_up(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        let engine = working(&mut self.engine)?;
        while let Some(next) = self.backlog.front_mut() {
            run.effort.detours += 1;
            let is_made = match next {
                JournalEntry::Toggle(patch) => engine.toggle(patch).map(|_| true)?,
                JournalEntry::Advance(generations, parity) => {
                    let mut part =
                        run.part(generations.clone(), &BigInt::ZERO, run.cancel, run.deadline).with_parity(*parity);
                    let outcome = if part.is_finished() { Ok(Polled::Ready(())) } else { drive(engine, &mut part) };
                    (*generations, *parity) = (part.remaining().clone(), part.parity());
                    run.effort.add(part.effort);
                    ready!(outcome?);
                    part.is_finished()
                }
            };
            if is_made {
                self.backlog.pop_front();
            } else if run.should_return() {
                break;
            }
        }
        Ok(Polled::Ready(()))
    }

    /// Runs `work` on the engine once that has replayed its backlog. If the device is lost meanwhile, it recovers and
    /// runs `work` again.
    fn with_engine<T>(&mut self, mut work: impl FnMut(&mut dyn Engine) -> Result<T>) -> Result<T> {
        const SLICE: Duration = Duration::from_secs(1);
        let (never, clock) = (AtomicBool::new(false), self.setup.clock.clone());
        loop {
            let outcome = match self.backlog.is_empty() {
                true => working(&mut self.engine).and_then(&mut work).map(Some),
                false => {
                    self.catch_up(&mut RunControl::new(1u32.into(), &never, &clock, clock.now() + SLICE)).map(|_| None)
                }
            };
            match outcome {
                Ok(Some(done)) => return Ok(done),
                Ok(None) => {}
                Err(error) => self.recover(error)?,
            }
        }
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        ready!(self.catch_up(run)?);
        if !self.backlog.is_empty() {
            return Ok(Polled::Ready(()));
        }
        self.renew_checkpoint()?;
        let (wanted, parity, started) = (run.remaining().clone(), run.parity(), run.clock.now());
        let outcome = drive(working(&mut self.engine)?, run);
        self.record(JournalEntry::Advance(wanted - run.remaining(), parity));
        self.work += run.clock.since(started);
        outcome
    }
}

/// Returns the engine, or else the reason why there is none.
fn working(engine: &mut Result<Box<dyn Engine>>) -> Result<&mut dyn Engine> {
    match engine {
        Ok(engine) => Ok(&mut **engine),
        Err(loss) => Err(loss.clone()),
    }
}

impl Engine for RecoveringEngine {
    fn kind(&self) -> EngineKind {
        self.lock().engine.as_ref().map_or(EngineKind::Gpu, |engine| engine.kind())
    }

    fn status(&self) -> EngineStatus {
        // `gpu` cannot count each generation's population as it steps. This goes on saying so after `cpu` has taken
        // over, so that losing the device does not change how a caller counts.
        EngineStatus { counts_generations: false, ..self.lock().status() }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Device(self)
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        let mut inner = self.lock();
        inner.advance(run).or_else(|error| {
            inner.recover(error)?;
            run.effort.detours += 1;
            Ok(Polled::Ready(()))
        })
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.lock().with_engine(|engine| engine.cells())
    }

    fn census(&self) -> Result<Census> {
        self.lock().with_engine(|engine| engine.census())
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        self.lock().with_engine(|engine| {
            engine.status().device.map_or(Ok(()), |device| device.check()).and(engine.drawables())
        })
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let mut inner = self.lock();
        inner.renew_checkpoint()?;
        let is_made = inner.with_engine(|engine| engine.toggle(patch))?;
        if is_made {
            inner.record(JournalEntry::Toggle(patch.clone()));
        }
        Ok(is_made)
    }

    fn free_spare_memory(&mut self) {
        self.lock().engine.iter_mut().for_each(|engine| engine.free_spare_memory());
    }
}

impl DenseEngine for RecoveringEngine {
    fn active_cells(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>> {
        self.lock().with_engine(|engine| engine.class().active_cells(is_odd, cancel))
    }
}

impl DeviceEngine for RecoveringEngine {
    /// Waits for an exact census. Only a document would rather have an out-of-date census than wait, and a document
    /// does not use this engine.
    fn latest_census(&mut self, generation: &BigUint) -> Result<LatestCensus> {
        Ok(LatestCensus { census: self.census()?, generation: generation.clone(), is_current: true })
    }

    fn intersection(&mut self, mask: &Arc<Quadtree>) -> Result<Polled<Planes<Arc<Quadtree>>>> {
        let mut inner = self.lock();
        let budget = inner.setup.budget;
        inner.with_engine(|engine| match engine.class() {
            EngineClass::Device(engine) => engine.intersection(mask),
            _ => engine.cells()?.try_map(|plane| plane.intersection(mask, budget)).map(Polled::Ready),
        })
    }

    fn forget_reads(&mut self) {
        if let Ok(EngineClass::Device(engine)) = self.lock().engine.as_mut().map(|engine| engine.class()) {
            engine.forget_reads();
        }
    }
}
