//! A world that can be taken to any generation of its run, and edited there.
//!
//! Going back loads the nearest earlier checkpoint and replays from it. When the edits outgrow their share of memory,
//! the oldest become part of the start.

mod renumbering;
mod reversing;

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::checkpoints::Checkpoints;
use super::edit_history::{Direction, EditHistory, Moment, RecordedChange};
use super::other_runs::OtherRuns;
use super::replay::Replay;
use super::snapshot::CatchUp;
use super::status::WorldConfig;
use crate::cells::geometry::Point;
use crate::cells::{Planes, Rect};
use crate::edit::{Clip, Edit, Selection, snapped};
use crate::engine::{
    ActiveCells, Drawable, EditableSimulation, LatestCensus, Plan, Polled, Purpose, Setup, Simulation, plan, ready,
};
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::memory::Budget;
use crate::platform::{Clock, Instant};
use crate::rule::Rule;
use crate::world::{Spec, Topology, World};

pub(super) struct Timeline {
    replay: Replay,
    history: EditHistory,
    checkpoints: Checkpoints,
    other_runs: OtherRuns,
    /// Whether edits have been forgotten since [`Self::take_was_shortened`] was last called.
    was_shortened: bool,
}

impl Timeline {
    pub(super) fn new(start: World, setup: Setup) -> Result<Self> {
        let replay = Replay::new(&start, Setup { purpose: Purpose::Document, ..setup })?;
        let history = EditHistory::starting_at(start.generation());
        let (checkpoints, other_runs) = (Checkpoints::new(start), OtherRuns::default());
        Ok(Self { replay, history, checkpoints, other_runs, was_shortened: false })
    }

    pub(super) fn present(&self) -> &EditableSimulation {
        &self.replay.present
    }

    pub(super) fn simulation(&self) -> &Simulation {
        self.present().simulation()
    }

    pub(super) fn spec(&self) -> Spec {
        self.simulation().spec()
    }

    pub(super) fn history(&self) -> &EditHistory {
        &self.history
    }

    pub(super) fn drawables(&mut self) -> Result<&(Planes<Drawable>, LatestCensus)> {
        self.replay.present.drawables()
    }

    pub(super) fn active_cells(&mut self, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>> {
        self.replay.present.active_cells(cancel)
    }

    /// Carries on with a checkpoint that is on its way, and returns whether there still is one.
    pub(super) fn poll_checkpoint(&mut self) -> Result<bool> {
        let (allowance, clock) = (self.checkpoint_allowance(), self.clock().clone());
        self.checkpoints.poll(allowance, self.replay.generation(), &clock).map(|()| self.checkpoints.is_copying())
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.replay.generation()
    }

    pub(super) fn start(&self) -> &BigUint {
        self.checkpoints.start()
    }

    pub(super) fn now(&self) -> Moment {
        self.replay.now()
    }

    /// The present moment and the edition of the history, which together determine the cells.
    pub(super) fn revision(&self) -> (Moment, u64) {
        (self.now(), self.history.edition())
    }

    /// Whether the present is at `generation`, with all of that generation's edits applied.
    pub(super) fn is_at(&self, generation: &BigUint) -> bool {
        self.now() == self.history.moment_at(generation)
    }

    pub(super) fn has_later_edits(&self) -> bool {
        self.replay.applied < self.history.edits().len()
    }

    /// Whether there is anything to undo, or to redo.
    pub(super) fn can_switch(&self, direction: Direction) -> bool {
        self.history.fork(direction).is_some() || self.other_runs.has(direction)
    }

    /// Returns a rectangle that holds all the present's cells and obstacles, and may be larger than it need be.
    pub(super) fn whole_area(&mut self) -> Result<Rect> {
        let topology = self.spec().topology;
        let planes = &self.drawables()?.0;
        Ok(topology.spanned(planes.iter().fold(planes.live.area(), |all, plane| all.union(&plane.area()))))
    }

    pub(super) fn take_was_shortened(&mut self) -> bool {
        std::mem::take(&mut self.was_shortened)
    }

    /// Whether going to `generation` would load a checkpoint, either because it is in the past or as a short cut.
    pub(super) fn would_jump(&self, generation: &BigUint) -> bool {
        let goal = self.history.moment_at(generation);
        !self.prefers_retreat_to(generation)
            && (goal < self.now() || self.checkpoints.latest_up_to(&goal).0 > self.now())
    }

    /// Whether a new engine might not fit while the old generation is still being shown.
    pub(super) fn is_short_of_memory(&self) -> bool {
        self.plan().dense_bytes(self.present().has_obstacles()).is_some_and(|bytes| bytes > self.budget().available())
    }

    /// Loads the last checkpoint that is not after `generation`, if `generation` is in the past or that checkpoint is
    /// ahead of the present. Otherwise it does nothing, and nor does it if stepping backward is quicker.
    pub(super) fn jump_toward(&mut self, generation: &BigUint) -> Result<()> {
        if self.would_jump(generation) {
            self.offer_checkpoint()?;
            self.restore(&self.history.moment_at(generation))?;
        }
        Ok(())
    }

    /// Makes `world` the present. It must be what the run becomes in that generation, after that generation's edits.
    #[cfg(any(browser, test))]
    pub(super) fn skip_to(&mut self, world: &World) -> Result<()> {
        let moment = self.history.moment_at(world.generation());
        self.history.extend_to(world.generation());
        self.checkpoints.insert(moment.clone(), world.clone());
        let outcome = self.restore(&moment);
        self.checkpoints.thin(self.checkpoint_allowance(), self.replay.generation());
        outcome
    }

    /// Goes back to the last checkpoint, because the graphics device that held the present has been lost.
    pub(super) fn resume_after_loss(&mut self) -> Result<()> {
        let (now, engine) = (self.now(), self.simulation().engine_after_loss());
        self.replay.present.choose_engine(engine);
        self.restore(&now).or_else(|error| {
            if engine != EngineKind::Gpu {
                return Err(error);
            }
            self.replay.present.choose_engine(EngineKind::Cpu);
            self.restore(&now)
        })
    }

    /// Steps toward `generation` until about `deadline`. It may be in the past only if [`Self::can_retreat_to`] it.
    pub(super) fn advance_toward(
        &mut self,
        generation: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<Polled<()>> {
        if generation < self.generation() {
            return self.retreat_toward(generation, cancel, deadline);
        }
        self.timed(|replay, history| replay.apply_due(history.edits()))?;
        if generation > self.generation() {
            // A checkpoint is taken just before a step, so that an edit does not have to copy cells that the checkpoint
            // shares.
            self.offer_checkpoint()?;
        }
        let outcome =
            self.timed(|replay, history| replay.advance_toward(generation, history.edits(), cancel, deadline));
        self.history.extend_to(self.replay.generation());
        outcome
    }

    /// Applies `edit` to the present, and records it. While the call is pending, nothing has changed.
    pub(super) fn edit(&mut self, edit: &Edit, gesture: Option<u64>) -> Result<Polled<()>> {
        let (spec, budget) = (self.spec(), self.budget());
        let patch = ready!(self.with_room(|present| present.reading(|read| edit.patch(spec, budget, read)))?);
        if patch.is_empty() {
            return Ok(Polled::Ready(()));
        }
        self.shorten_history(patch.flips.bytes())?;
        let started = self.clock().now();
        self.with_room(|present| present.toggle(&patch))?;
        self.checkpoints.add_work(self.clock().since(started));
        self.record(Some(RecordedChange::Cells(patch)), gesture);
        Ok(Polled::Ready(()))
    }

    /// Changes the rule, the topology and the engine at once. If the engine cannot run the result, nothing changes.
    /// Returns a message if the new rule lacks some of the cells' states.
    pub(super) fn reconfigure(&mut self, WorldConfig { spec, engine }: WorldConfig) -> Result<Option<String>> {
        let before = self.spec();
        let loss = self.with_room(|present| present.reconfigure(spec, engine))?;
        if spec != before {
            self.record(Some(RecordedChange::Spec(spec)), None);
        }
        Ok(loss)
    }

    /// Drops the edits that come after the present, and changes to `rule` if the topology allows it, in a way that can
    /// be undone. Returns a message if that rule lacks some of the cells' states.
    pub(super) fn start_afresh(&mut self, rule: Rule) -> Result<Option<String>> {
        let before = self.spec();
        let spec = Spec { rule, ..before };
        if spec != before && plan::check(spec).is_ok() {
            let engine = plan::chosen_or_auto(self.present().setup().engine, spec);
            return self.reconfigure(WorldConfig { spec, engine });
        }
        if self.has_later_edits() {
            self.record(None, None);
        }
        Ok(None)
    }

    /// Undoes the last edit if it is of this gesture and generation.
    pub(super) fn take_back(&mut self, gesture: u64) -> Result<()> {
        if self.history.ends_with(gesture, &self.now()) {
            self.switch(Direction::Undo)?;
        }
        Ok(())
    }

    /// Undoes or redoes, and returns the generation to go to.
    pub(super) fn switch(&mut self, direction: Direction) -> Result<Option<BigUint>> {
        let Some(fork) = self.history.fork(direction).cloned() else { return Ok(None) };
        while *self.generation() == fork.generation
            && self.replay.applied > fork.edits
            && let RecordedChange::Cells(patch) = &self.history.edits()[self.replay.applied - 1].change
        {
            self.replay.present.toggle(patch)?;
            self.replay.applied -= 1;
        }
        if self.now() > fork {
            self.restore(&fork)?;
        }
        self.checkpoints.cut_after(&fork);
        Ok(self.history.switch(direction))
    }

    /// Returns the world as it was after the last edit. If that is not the present, it returns a checkpoint and the
    /// edits that a second engine must replay on it. If a second engine would not fit, and the present comes after
    /// every edit, it returns the present instead.
    pub(super) fn as_last_edited(&self) -> Result<(World, Option<CatchUp>)> {
        let (edits, setup) = (self.history.edits(), self.present().setup());
        if edits.is_empty() && self.history.first_edition() > 0 {
            // The last edit set the generation, and left the world as this run starts.
            return Ok((self.checkpoints.start_world().clone(), None));
        }
        let last = edits.last().map_or_else(|| self.now(), |edit| self.history.moment_at(&edit.generation));
        let budget = self.plan().second_engine(self.present().has_obstacles());
        if last == self.now() || (budget.is_none() && !self.has_later_edits()) {
            return Ok((self.present().world()?, None));
        }
        let (moment, world) = self.checkpoints.latest_up_to(&last);
        let (engine, budget) = (plan::chosen_or_auto(setup.engine, world.spec()), budget.unwrap_or(setup.budget));
        let setup = Setup { engine, budget, purpose: Purpose::Run, ..setup.clone() };
        Ok((world.clone(), Some(CatchUp { edits: edits[moment.edits..].to_vec(), setup })))
    }

    /// Returns a replay, on a second engine, from which `generation` can be reached by stepping. It reuses `current` if
    /// that has not passed `generation` and no checkpoint is much nearer, and otherwise starts a new one.
    pub(super) fn second_replay(&self, current: Option<Replay>, generation: &BigUint) -> Result<Replay> {
        let (moment, world) = self.checkpoints.latest_up_to(&self.history.moment_at(generation));
        // A new engine would lose all that Hashlife has learnt. So even if a checkpoint is nearer, the current one is
        // kept when it is within a 64th of the run's length of the goal.
        let is_near = |replay: &Replay| generation - replay.generation() <= (self.history.end() - self.start()) >> 6;
        if let Some(replay) =
            current.filter(|replay| replay.generation() <= generation && (replay.now() >= *moment || is_near(replay)))
        {
            return Ok(replay);
        }
        let budget =
            self.plan().second_engine(self.present().has_obstacles()).ok_or_else(|| self.budget().exhausted())?;
        let engine = plan::chosen_or_auto(self.present().setup().engine, world.spec());
        let replay = Replay::new(world, Setup { engine, budget, ..self.present().setup().clone() })?;
        Ok(Replay { applied: moment.edits, ..replay })
    }

    /// Returns the earliest world from which stepping alone leads to the present, or a checkpoint and the edits that
    /// lead to that world.
    pub(super) fn run_start(&self) -> Result<(World, Option<CatchUp>)> {
        match self.history.edits() {
            _ if self.has_later_edits() => Ok((self.present().world()?, None)),
            [] => Ok((self.checkpoints.latest_up_to(&self.history.moment_at(self.start())).1.clone(), None)),
            _ => self.as_last_edited(),
        }
    }

    /// Returns the selected cells as a world of their own on the unbounded plane, and the cell of the present that is
    /// at (0, 0) in that world.
    pub(super) fn lifted(&mut self, selection: &Selection) -> Result<Polled<(World, Point)>> {
        let (spec @ Spec { rule, .. }, budget) = (self.spec(), self.budget());
        let lifted = ready!(self.with_room(|present| present.reading(|read| selection.lifted(spec, budget, read)))?);
        // Under a Margolus or triangular rule, the cells keep the parity of their position and of their generation.
        let moved = Clip::around(lifted.trees, rule).map(|clip| {
            let corner = snapped(&clip.area.first(), rule).minus(&Point::new(u8::from(spec.origin_points_up()), 0));
            (corner.clone(), clip.moved_by(&Point::default().minus(&corner)).trees)
        });
        let (corner, trees) = moved.unwrap_or_default();
        let world = World::from_cells(Spec { rule, topology: Topology::Unbounded }, &trees.into_planes(), budget)?;
        let is_odd = rule.counts_in_twos() && self.generation().bit(0);
        Ok(Polled::Ready((world.with_generation(u8::from(is_odd).into()), corner)))
    }

    /// Drops the checkpoints and the engine's spare memory.
    pub(super) fn free_spare_memory(&mut self) {
        self.checkpoints.thin(0, self.replay.generation());
        self.replay.present.free_spare_memory();
    }

    /// Runs `work`. If it runs out of memory because other things have taken some of the limit, this frees the spare
    /// memory and runs it once more.
    fn with_room<T>(&mut self, mut work: impl FnMut(&mut EditableSimulation) -> Result<T>) -> Result<T> {
        match work(&mut self.replay.present) {
            Err(error)
                if error.kind() == ErrorKind::OutOfMemory && self.budget().available() < self.budget().limit() =>
            {
                self.free_spare_memory();
                work(&mut self.replay.present)
            }
            outcome => outcome,
        }
    }

    /// Makes room in memory for an edit of `patch_bytes`, and for working out another like it. It does so by forgetting
    /// the oldest edits and dropping some checkpoints.
    fn shorten_history(&mut self, patch_bytes: u64) -> Result<()> {
        let now = self.now();
        self.checkpoints.cut_after(&now);
        self.other_runs.forget_later();
        let (need, allowance) = self.undo_memory(patch_bytes);
        self.was_shortened |= self.other_runs.thin(allowance.saturating_sub(need), 0);
        // Once the edits fill half of their allowance, the present is kept, if it is small, as the future start of the
        // run. When the allowance runs out, only the edits before this point need be forgotten.
        if need > allowance / 2
            && !self.checkpoints.has_next_start()
            && self.replay.present.world_bytes()? <= allowance / 4
        {
            self.checkpoints.set_next_start(now, self.present().world()?);
        }
        for _ in 0..2 {
            let (need, allowance) = self.undo_memory(patch_bytes);
            if need <= allowance || self.history.fork(Direction::Undo).is_none() {
                break;
            }
            if !self.checkpoints.has_next_start() {
                self.checkpoints.set_next_start(self.now(), self.present().world()?);
            }
            if let Some(start) = self.checkpoints.advance_start() {
                self.history.start_at(&start);
                self.other_runs = OtherRuns::default();
                self.replay.applied -= start.edits;
                self.was_shortened = true;
            }
        }
        self.checkpoints.thin(self.checkpoint_allowance().saturating_sub(2 * patch_bytes), self.replay.generation());
        Ok(())
    }

    /// Returns the bytes that the recorded edits would take after two more edits of `patch_bytes` each, and the most
    /// that they are allowed to take.
    fn undo_memory(&self, patch_bytes: u64) -> (u64, u64) {
        let allowance = self.plan().undo_bytes(self.present().has_obstacles(), self.checkpoints.fixed_bytes());
        (self.history.bytes() + 2 * patch_bytes, allowance)
    }

    fn checkpoint_allowance(&self) -> u64 {
        let held = self.checkpoints.fixed_bytes() + self.history.bytes() + self.other_runs.bytes();
        self.plan().checkpoint_bytes(self.present().has_obstacles(), held)
    }

    fn offer_checkpoint(&mut self) -> Result<()> {
        let (allowance, clock, now) = (self.checkpoint_allowance(), self.clock().clone(), self.now());
        self.checkpoints.offer(now, allowance, &clock, || self.replay.present.start_copy(allowance))
    }

    fn record(&mut self, change: Option<RecordedChange>, gesture: Option<u64>) {
        let now = self.now();
        self.checkpoints.cut_after(&now);
        self.history.record(&now, change, gesture);
        self.other_runs.forget_later();
        self.replay.applied = self.history.edits().len();
    }

    /// Loads the last checkpoint that is not after `moment`.
    fn restore(&mut self, moment: &Moment) -> Result<()> {
        let (moment, world) = self.checkpoints.latest_up_to(moment).clone();
        self.checkpoints.forget_work();
        self.replay.restore(&moment, &world).or_else(|error| {
            if error.kind() != ErrorKind::OutOfMemory {
                return Err(error);
            }
            self.free_spare_memory();
            self.replay.restore(&moment, &world)
        })
    }

    /// Runs `work`, and counts its time as work that a checkpoint would save.
    fn timed<T>(&mut self, work: impl FnOnce(&mut Replay, &EditHistory) -> T) -> T {
        let (started, effort) = (self.clock().now(), self.simulation().effort());
        let outcome = work(&mut self.replay, &self.history);
        self.checkpoints.add_work(self.clock().since(started) + self.simulation().effort().since(effort).device_time);
        outcome
    }

    fn plan(&self) -> &Plan {
        self.simulation().plan()
    }

    fn budget(&self) -> Budget {
        self.present().setup().budget
    }

    fn clock(&self) -> &Clock {
        &self.present().setup().clock
    }
}
