//! Dense grids on a graphics device.
//!
//! Cells are packed 112 to a texel in two planes that take turns as source and result, with a third for any obstacles.
//! A state of more planes has such a pair for each. One pass of `shaders/block.wgsl` makes up to 16 generations, because
//! a single one would be bound by memory. Once much of the grid has settled, the device lists the tiles that are awake
//! and steps only those. Soups, counts, edits and the window's picture are all made on the device, so a grid is never
//! copied to main memory except to be kept.
//!
//! Long ranges and large tables are not logic. They have the general kernel, `shaders/states.wgsl`, which makes one
//! generation a dispatch. That also steps the strips along the seams of a glued grid.
//!
//! The device does its work in the order of submission. So a generation counts as made once its passes have been
//! submitted, and whatever reads it later finds it there. Reading also proves that no work was lost.

mod baseline;
mod block;
mod census;
mod compiled;
mod edit;
mod general;
mod kernel_spec;
mod load;
mod passes;
mod queue;
mod range;
mod scratch;
mod seams;
mod shapes;
mod sources;
mod stamps;
mod stepper;
mod summary;
mod tuner;
mod variant;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

pub(crate) use self::baseline::Baseline;
use self::census::{Counter, PlaneCount};
use self::edit::PieceReads;
pub(crate) use self::kernel_spec::KernelSpec;
use self::passes::Passes;
#[cfg(test)]
pub(crate) use self::sources::EngineShader;
use self::stepper::{Stepper, StepperPlanes};
use self::summary::PendingSummary;
pub(crate) use self::variant::KernelVariant;
use super::active_cells::ActiveCells;
use super::cycle::{self, CycleFinder, DENSE_INTERVAL, Finite};
use super::drawable::Drawable;
use super::interface::{DenseEngine, DeviceEngine, Engine, EngineClass, EngineStatus, LatestCensus};
use super::options::Setup;
use super::ping_pong::{PingPong, Spares};
use super::plan::DensePlanes;
use super::run::RunControl;
use super::wait::{Polled, ready};
use crate::cells::bitmap::Bitmap;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::gpu::{Device, DevicePlane, Download, PlaneLayout};
use crate::memory::Budget;
use crate::platform::system;
use crate::world::{Census, World};

/// What has been asked of the device about the present, and not yet taken.
#[derive(Default)]
struct PendingQueries {
    /// The event that the present is after.
    event: u64,
    /// Of each plane of the state.
    fingerprints: Vec<PlaneCount>,
    copies: Vec<Download>,
    changes: Option<(Arc<DevicePlane>, PendingSummary)>,
}

pub(super) struct Gpu {
    stepper: Stepper,
    counter: Counter,
    reads: PieceReads,
    queries: PendingQueries,
    cycle_finder: CycleFinder,
    /// For main memory.
    budget: Budget,
}

impl Gpu {
    /// Takes all the planes that it will need at once, so that a run cannot fail later for lack of them.
    pub(super) fn new(
        device: &Arc<Device>,
        layout: &PlaneLayout,
        planned: DensePlanes,
        world: &World,
        setup: &Setup,
    ) -> Result<Self> {
        let (spec, states) = (KernelSpec::of(world, layout.grid()), world.rule().planes() as u64);
        spec.check(device, layout)?;
        let DensePlanes { generations, changes, has_middle, is_on_card, .. } = planned;
        let budget = if is_on_card { Budget::UNLIMITED } else { setup.budget };
        if !device.has_own_memory() {
            // Each slab alone would be granted, until the system ended the process.
            Budget::new(system::total_memory())
                .require(layout.bytes().saturating_mul(generations * states), format_args!("a {}", world.topology()))?;
        }
        let plane = || DevicePlane::new(device, layout, budget);
        let front_and_spares = |_| Ok((plane()?, (1..generations).map(|_| plane()).collect::<Result<Vec<_>>>()?));
        let planes = (0..states).map(front_and_spares).collect::<Result<Vec<_>>>()?;
        let obstacles = world.has_obstacles().then(plane).transpose()?.map(Arc::new);
        let passes = Passes::new(device, layout, spec, obstacles.clone(), budget)?;
        // Held while the planes that the world can run without are taken, so that those leave the room too.
        let headroom = device.headroom(layout.bytes().saturating_mul(generations * states))?;
        let changes = Spares::new((0..changes).filter_map(|_| plane().ok()));
        let middle = has_middle.then(|| (0..states).map(|_| plane().ok()).collect()).flatten();
        drop(headroom);
        if let Some(obstacles) = &obstacles {
            load::load(device, &world.cells().obstacles, None, obstacles, &planes[0].1[0])?;
        }
        for (layer, (front, spares)) in world.cells().states().zip(&planes) {
            load::load(device, layer, obstacles.as_deref(), front, &spares[0])?;
        }
        let counter = Counter::new(device, layout, obstacles.as_deref())?;
        // The device stands idle while a fingerprint comes back, so on a small grid they are further apart.
        let spacing = if device.is_software() { 1 } else { ((1 << 30) / layout.grid().cells()).clamp(1, 16) };
        Ok(Self {
            stepper: Stepper::new(
                StepperPlanes { state: PingPong::new(planes), changes, middle, budget },
                passes,
                world,
                setup,
            ),
            counter,
            reads: PieceReads::default(),
            queries: PendingQueries::default(),
            cycle_finder: CycleFinder::new(setup.skips, spacing * DENSE_INTERVAL),
            budget: setup.budget,
        })
    }

    fn front(&self) -> &Arc<DevicePlane> {
        self.stepper.planes.live()
    }

    fn drop_stale_queries(&mut self) {
        let event = self.stepper.schedule.now();
        if self.queries.event != event {
            self.queries = PendingQueries { event, ..PendingQueries::default() };
        }
    }

    /// Submits the passes of `run`. Once it is finished or cancelled, this stays pending until the device is idle, so
    /// that a caller who waits is told of all the effort, and of any failure.
    fn step_and_drain(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        if !run.is_finished() {
            ready!(cycle::advance(self, run)?);
        }
        if run.is_finished() || run.is_cancelled() {
            return self.stepper.collect().map(|()| self.stepper.passes.queue.poll_idle());
        }
        Ok(Polled::Ready(()))
    }

    fn download(&self, plane: &DevicePlane) -> Result<Plane> {
        plane.download(self.budget.unlimited()).map(|bitmap| Plane::Bitmap(Arc::new(bitmap)))
    }

    fn download_states(&self) -> Result<Vec<Plane>> {
        self.stepper.planes.fronts.iter().map(|front| self.download(front)).collect()
    }
}

impl Finite for Gpu {
    fn cycle_finder(&mut self) -> &mut CycleFinder {
        &mut self.cycle_finder
    }

    fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        loop {
            ready!(self.stepper.step(run)?);
            if run.should_return() {
                return Ok(Polled::Ready(()));
            }
        }
    }

    fn fingerprint(&mut self) -> Result<Polled<u64>> {
        self.drop_stale_queries();
        if self.queries.fingerprints.is_empty() {
            self.queries.fingerprints =
                self.stepper.planes.fronts.iter().map(|front| self.counter.start(front)).collect::<Result<_>>()?;
        }
        let mut fingerprints = Vec::new();
        for count in &self.queries.fingerprints {
            ready!(Polled::after(&count.submission)?);
            fingerprints.push(count.fingerprint()?);
        }
        Ok(Polled::Ready(cycle::joined(fingerprints.into_iter())))
    }

    fn copy(&mut self) -> Result<Polled<Option<Vec<Plane>>>> {
        self.drop_stale_queries();
        let (fronts, budget) = (&self.stepper.planes.fronts, self.budget.unlimited());
        if self.queries.copies.is_empty() {
            if Bitmap::bytes_for(self.front().layout.grid()) * fronts.len() as u64 > self.budget.available() {
                return Ok(Polled::Ready(None));
            }
            self.queries.copies = fronts.iter().map(|front| Download::prepare(front, budget)).collect::<Result<_>>()?;
        }
        // Nothing is stepped until the copy is whole, so it can come two parts at a time, in little staging memory.
        let mut cells = Vec::new();
        for (download, front) in self.queries.copies.iter_mut().zip(fronts) {
            download.request(front, 2, budget)?;
            cells.push(ready!(Polled::from_download(download)?));
        }
        self.queries.copies.clear();
        Ok(Polled::Ready(Some(cells)))
    }
}

impl Engine for Gpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        let outcome = self.step_and_drain(run);
        run.effort.add(std::mem::take(&mut self.stepper.effort));
        outcome
    }

    fn status(&self) -> EngineStatus {
        EngineStatus {
            is_periodic: self.cycle_finder.has_period(),
            device: Some(self.front().device.clone()),
            ..EngineStatus::default()
        }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Device(self)
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        let obstacles = self.stepper.passes.obstacles.as_ref().map(|plane| self.download(plane)).transpose()?;
        Ok(Planes::from_states(self.download_states()?, obstacles.unwrap_or_default()))
    }

    fn census(&self) -> Result<Census> {
        self.counter.census(self.front())
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        let obstacles =
            self.stepper.passes.obstacles.clone().map_or(Drawable::Host(Plane::default()), Drawable::Device);
        Ok(Planes::from_states(self.stepper.planes.fronts.iter().cloned().map(Drawable::Device).collect(), obstacles))
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.stepper.drop_pass();
        if !patch.flips.obstacles.is_empty() && self.stepper.passes.obstacles.is_none() {
            self.stepper.add_obstacles()?;
        }
        let Stepper { planes, passes, schedule, .. } = &self.stepper;
        let stamps = (&passes.stamps, schedule.next_stamp());
        let obstacles = passes.obstacles.iter().map(|plane| (plane, &patch.flips.obstacles, true));
        for (plane, flips, is_obstacles) in obstacles.chain([(planes.live(), &patch.flips.live, false)]) {
            edit::toggle(plane, flips, stamps, is_obstacles)?
                .into_iter()
                .for_each(|flips| self.counter.record_flips(flips));
        }
        for (plane, flips) in planes.fronts[1..].iter().zip(&patch.flips.higher) {
            edit::toggle(plane, flips, stamps, false)?;
        }
        self.stepper.record_edit();
        self.cycle_finder.restart();
        self.counter.record_edit(self.stepper.schedule.now(), patch.flips.live.bounds()).map(|()| true)
    }

    fn free_spare_memory(&mut self) {
        self.stepper.free_spare_memory();
        (self.reads, self.queries) = Default::default();
        self.cycle_finder.drop_copy();
    }
}

impl DenseEngine for Gpu {
    fn active_cells(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>> {
        self.drop_stale_queries();
        if self.queries.changes.is_none() {
            let Some(plane) = ready!(self.stepper.look_ahead(is_odd, cancel)?) else { return Ok(Polled::Ready(None)) };
            let summary = PendingSummary::start(&plane, self.budget)?;
            self.queries.changes = Some((plane, summary));
        }
        if let Some((_, summary)) = &self.queries.changes {
            ready!(Polled::after(&summary.submission)?);
        }
        let finish = |(plane, summary): (_, PendingSummary)| {
            Ok(ActiveCells { cells: Drawable::Device(plane), summary: summary.finish(self.budget)? })
        };
        self.queries.changes.take().map(finish).transpose().map(Polled::Ready)
    }
}

impl DeviceEngine for Gpu {
    fn latest_census(&mut self, generation: &BigUint) -> Result<LatestCensus> {
        self.stepper.collect()?;
        self.counter.poll(self.stepper.planes.live(), self.stepper.schedule.now(), generation)
    }

    fn intersection(&mut self, mask: &Arc<Quadtree>) -> Result<Polled<Planes<Arc<Quadtree>>>> {
        let Stepper { planes, passes, schedule, .. } = &self.stepper;
        let planes = Planes::from_states(planes.sources().into_iter().map(Some).collect(), passes.obstacles.as_deref());
        self.reads.intersection(planes, schedule.now(), mask, self.budget)
    }
}
