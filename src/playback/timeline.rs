//! A world that can be taken to any generation of its run, and edited there.
//!
//! Going back loads the nearest earlier checkpoint and runs on from it, repeating each edit at its generation.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::checkpoints::Checkpoints;
use super::history::{Change, Direction, History, Moment};
use super::reading::Replay;
use super::{Edit, Shape};
use crate::engine::{Editable, EngineKind, Setup, dense_bytes};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::clip::Clip;
use crate::world::{Rect, World};

/// More would rarely shorten a wait, and the machine has other uses for it.
const MOST_CHECKPOINT_BYTES: u64 = 2 << 30;

pub(super) struct Timeline {
    pub(super) present: Editable,
    /// How many of the history's events the present has had.
    events: usize,
    pub(super) history: History,
    checkpoints: Checkpoints,
    setup: Setup,
}

impl Timeline {
    pub(super) fn new(start: World, setup: Setup) -> Result<Self> {
        let (present, history) = (load(&start, &setup)?, History::starting_at(&start.generation));
        Ok(Self { present, events: 0, history, checkpoints: Checkpoints::new(start), setup })
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.present.simulation().generation()
    }

    pub(super) fn start(&self) -> &BigUint {
        self.checkpoints.start()
    }

    pub(super) fn chosen_engine(&self) -> EngineKind {
        self.setup.engine
    }

    pub(super) fn now(&self) -> Moment {
        Moment { generation: self.generation().clone(), events: self.events }
    }

    pub(super) fn is_at(&self, generation: &BigUint) -> bool {
        self.now() == self.history.moment_at(generation)
    }

    pub(super) fn has_later_edits(&self) -> bool {
        self.events < self.history.events.len()
    }

    /// Loads a checkpoint if that is the way to a generation, or a short cut to it.
    pub(super) fn jump_toward(&mut self, generation: &BigUint) -> Result<()> {
        let goal = self.history.moment_at(generation);
        if goal < self.now() || self.checkpoints.latest_up_to(&goal).0 > self.now() {
            self.offer_checkpoint()?;
            self.restore(&goal)?;
        }
        Ok(())
    }

    /// Works for about `time` toward a generation that is not in the past.
    pub(super) fn advance_toward(&mut self, generation: &BigUint, cancel: &AtomicBool, time: Duration) -> Result<()> {
        self.repeat_edits()?;
        let next_edit = self.history.events.get(self.events).map(|event| &event.generation);
        let generations = next_edit.map_or(generation, |edit| edit.min(generation)) - self.generation();
        if generations != BigUint::ZERO {
            // Just before a step, so that an edit does not have to copy cells that a checkpoint shares.
            self.offer_checkpoint()?;
            let started = Instant::now();
            let outcome = self.present.advance_for(&generations, cancel, time);
            self.checkpoints.add_work(started.elapsed());
            self.history.end = self.generation().max(&self.history.end).clone();
            outcome?;
        }
        self.repeat_edits()
    }

    pub(super) fn edit(&mut self, edit: &Edit, gesture: Option<u64>) -> Result<()> {
        let patch = edit.patch(&mut self.present, self.setup.budget)?;
        if patch.is_empty() {
            return Ok(());
        }
        let change = Change::Cells(patch);
        self.apply(&change)?;
        self.record(Some(change), gesture);
        Ok(())
    }

    /// Changes rule, topology and engine at once. If the engine cannot run the result, nothing changes.
    pub(super) fn reshape(&mut self, Shape { rule, topology, engine }: Shape) -> Result<()> {
        let before = self.present.simulation().world()?;
        let setup = Setup { engine, ..self.setup.clone() };
        self.present = load(&before.reshaped(topology, setup.budget)?.with_rule(rule), &setup)?;
        self.setup = setup;
        if (rule, topology) != (before.rule, before.topology) {
            self.record(Some(Change::Shape(rule, topology)), None);
        }
        Ok(())
    }

    /// Drops the edits that come after the present, in a way that can be undone.
    pub(super) fn forget_later_edits(&mut self) {
        if self.has_later_edits() {
            self.record(None, None);
        }
    }

    /// Undoes or redoes, and returns the generation to go to.
    pub(super) fn switch(&mut self, direction: Direction) -> Result<Option<BigUint>> {
        let Some(fork) = self.history.fork(direction).cloned() else { return Ok(None) };
        while *self.generation() == fork.generation
            && self.events > fork.events
            && let Change::Cells(patch) = &self.history.events[self.events - 1].change
        {
            self.present.toggle(patch)?;
            self.events -= 1;
        }
        if self.now() > fork {
            self.restore(&fork)?;
        }
        self.checkpoints.cut_after(&fork);
        Ok(self.history.switch(direction))
    }

    /// The way to the moment after the last edit. The present stands in for it if a second engine would not fit.
    pub(super) fn as_last_edited(&self) -> Result<(World, Option<Replay>)> {
        let events = &self.history.events;
        let last = events.last().map_or_else(|| self.now(), |event| self.history.moment_at(&event.generation));
        let is_crowded = matches!(self.present.simulation().engine(), EngineKind::Cpu | EngineKind::Gpu)
            && dense_bytes(self.present.outline(), &self.setup).is_some_and(|bytes| bytes > self.setup.budget.0 / 4);
        if last == self.now() || (is_crowded && !self.has_later_edits()) {
            return Ok((self.present.simulation().world()?, None));
        }
        let (moment, world) = self.checkpoints.latest_up_to(&last);
        let setup = Setup { is_watched: false, ..self.setup.clone() };
        Ok((world.clone(), Some(Replay { events: events[moment.events..].to_vec(), setup })))
    }

    /// The cells of an area, as a world of their own on the plane.
    pub(super) fn lifted(&mut self, area: &Rect) -> Result<World> {
        let (rule, topology) = (self.present.outline().rule, self.present.outline().topology);
        let lifted = Clip::lifted(area, topology, self.setup.budget, |mask| self.present.under(mask))?;
        let trees = Clip::around(lifted.trees).map(|clip| clip.at(&Default::default()).trees).unwrap_or_default();
        Ok(World { rule, layers: trees.into(), ..World::default() })
    }

    fn record(&mut self, change: Option<Change>, gesture: Option<u64>) {
        let now = self.now();
        self.checkpoints.cut_after(&now);
        self.history.record(&now, change, gesture);
        self.events = self.history.events.len();
    }

    fn repeat_edits(&mut self) -> Result<()> {
        while let Some(event) =
            self.history.events.get(self.events).filter(|event| event.generation == *self.generation())
        {
            self.apply(&event.change.clone())?;
            self.events += 1;
        }
        Ok(())
    }

    fn apply(&mut self, change: &Change) -> Result<()> {
        let started = Instant::now();
        match *change {
            Change::Cells(ref patch) => self.present.toggle(patch)?,
            Change::Shape(rule, topology) => {
                self.replace_present(
                    &self.present.simulation().world()?.reshaped(topology, self.setup.budget)?.with_rule(rule),
                )?;
            }
        }
        self.checkpoints.add_work(started.elapsed());
        Ok(())
    }

    fn restore(&mut self, moment: &Moment) -> Result<()> {
        let (moment, world) = self.checkpoints.latest_up_to(moment).clone();
        if !self.present.turn_into(&world)? {
            self.replace_present(&world)?;
        }
        self.events = moment.events;
        self.checkpoints.forget_work();
        Ok(())
    }

    /// The engine that was chosen for one shape may not run another that the run had.
    fn replace_present(&mut self, world: &World) -> Result<()> {
        let setup = self.setup.able_to_run(world.topology);
        (self.present, self.setup) = (load(world, &setup)?, setup);
        Ok(())
    }

    fn offer_checkpoint(&mut self) -> Result<()> {
        let total = self.setup.budget.0;
        let engine = match (self.present.simulation().engine(), dense_bytes(self.present.outline(), &self.setup)) {
            // With room for obstacles, and for the halo bits of the GPU.
            (EngineKind::Cpu | EngineKind::Gpu, Some(bytes)) => bytes / 5 * 8,
            _ => sparse_share(self.setup.budget).0,
        };
        let allowance = total.saturating_sub(engine + self.history.bytes).min(MOST_CHECKPOINT_BYTES);
        if allowance == 0 {
            return Ok(());
        }
        self.checkpoints.offer(self.now(), allowance, || self.present.simulation().world())
    }
}

/// A sparse engine grows into all that it is given, so some is kept back for checkpoints.
fn sparse_share(budget: Budget) -> Budget {
    Budget(budget.0 - (budget.0 / 4).min(MOST_CHECKPOINT_BYTES))
}

fn load(world: &World, setup: &Setup) -> Result<Editable> {
    let is_sparse = world.topology.grid().is_none() || setup.engine == EngineKind::Hashlife;
    Editable::new(
        world,
        &Setup { budget: if is_sparse { sparse_share(setup.budget) } else { setup.budget }, ..setup.clone() },
    )
}
