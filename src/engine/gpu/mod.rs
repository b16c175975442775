//! The `gpu` engine, which steps dense grids on a graphics device.
//!
//! Cells are packed 112 to a texel in two planes that take turns as source and result, with a third for any obstacles.
//! A state of more planes has such a pair for each. One pass of the *block kernel*, `shaders/block.wgsl`, makes up to
//! 16 generations, because a single one would be bound by memory. Once much of the grid has settled, the device lists
//! the tiles that are awake and steps only those. Soups, counts, edits and the window's picture are all made on the
//! device, so a grid is never copied to main memory except to be kept.
//!
//! Long ranges and large tables have no logic circuit. They use the *general kernel*, `shaders/states.wgsl`, which
//! makes one generation a dispatch: `tree.wgsl` walks a table's decision tree, and `range*.wgsl` count a long range
//! beforehand. The general kernel also steps the strips along the seams of a glued grid.
//!
//! The device does its work in the order of submission. So a generation counts as made once its passes have been
//! submitted, and whatever reads it later finds it there. Every submission ends by reading back a tally of finished
//! workgroups, so lost work is an error before any cell is read.
//!
//! Kernels compile in the background, because a driver may take seconds and cannot be interrupted. Any kernel that is
//! ready stands in meanwhile, so only a world's first is waited for. On OpenGL a compile blocks, so no other variants
//! are tried there.

mod baseline;
mod block;
mod compiled;
mod edit;
mod general;
mod kernel_spec;
mod passes;
mod population;
mod queue;
mod range_count;
mod scratch;
mod seams;
mod skip_costs;
mod sources;
mod stamps;
mod stepper;
mod summary;
mod tuner;
mod variant;
mod variant_choice;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

pub(crate) use self::baseline::Baseline;
use self::edit::PieceReads;
pub(crate) use self::kernel_spec::KernelSpec;
use self::passes::Passes;
use self::population::{PlaneCount, PopulationCounter};
pub(crate) use self::sources::EngineShader;
use self::sources::SoupParams;
use self::stepper::{Stepper, StepperPlanes};
use self::summary::PendingSummary;
pub(crate) use self::variant::KernelVariant;
use super::active_cells::ActiveCells;
use super::cycle::{self, CycleFinder, DENSE_INTERVAL, FiniteEngine};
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
use crate::error::{ErrorKind, Result};
use crate::gpu::bands::{BandShape, Bands, OBSTACLES, OWN_BUFFER, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane, Download, PlaneLayout};
use crate::memory::Budget;
use crate::platform::system;
use crate::world::{Census, World};

/// Queries about the current cells that have been submitted to the device, and whose answers have not been taken.
#[derive(Default)]
struct PendingQueries {
    /// The number of the last event (a pass or an edit) before the queries. Any later event makes them stale.
    event: u64,
    /// One pending count for each plane of the state. Each yields a hash of its plane, for detecting cycles.
    fingerprints: Vec<PlaneCount>,
    copies: Vec<Download>,
    active_cells: Option<(Arc<DevicePlane>, PendingSummary)>,
}

pub(super) struct Gpu {
    stepper: Stepper,
    counter: PopulationCounter,
    reads: PieceReads,
    queries: PendingQueries,
    cycle_finder: CycleFinder,
    /// The budget for main memory. Planes on the device have the stepper's budget.
    budget: Budget,
}

impl Gpu {
    /// Puts a world on the device. It allocates all the planes that it will need at once, so that a run cannot fail
    /// later for lack of them.
    pub(super) fn new(
        device: &Arc<Device>,
        layout: &PlaneLayout,
        planned: DensePlanes,
        world: &World,
        setup: &Setup,
    ) -> Result<Self> {
        let (spec, states) = (KernelSpec::of(world, layout.grid()), world.rule().planes() as u64);
        spec.check(device, layout)?;
        let DensePlanes { generations, activity_planes, has_middle, is_on_card, .. } = planned;
        let budget = if is_on_card { Budget::UNLIMITED } else { setup.budget };
        if !device.has_own_memory() {
            // The device shares main memory, so check that all the planes together fit in it. The driver would grant
            // each texture separately, until the system ran out and killed the process.
            Budget::new(system::total_memory())
                .require(layout.bytes().saturating_mul(generations * states), format_args!("a {}", world.topology()))?;
        }
        let plane = || DevicePlane::new(device, layout, budget);
        let front_and_spares = |_| Ok((plane()?, (1..generations).map(|_| plane()).collect::<Result<Vec<_>>>()?));
        let planes = (0..states).map(front_and_spares).collect::<Result<Vec<_>>>()?;
        let obstacles = world.has_obstacles().then(plane).transpose()?.map(Arc::new);
        let passes = Passes::new(device, layout, spec, obstacles.clone(), budget)?;
        // Set aside the memory that the window, staging buffers and kernels will need, so that the optional planes
        // below cannot use it up.
        let headroom = device.headroom(layout.bytes().saturating_mul(generations * states))?;
        let active_cells = Spares::new((0..activity_planes).filter_map(|_| plane().ok()));
        let middle = has_middle.then(|| (0..states).map(|_| plane().ok()).collect()).flatten();
        drop(headroom);
        if let Some(obstacles) = &obstacles {
            load_plane(device, &world.cells().obstacles, None, obstacles, &planes[0].1[0])?;
        }
        for (cells, (front, spares)) in world.cells().states().zip(&planes) {
            load_plane(device, cells, obstacles.as_deref(), front, &spares[0])?;
        }
        let counter = PopulationCounter::new(device, layout, obstacles.as_deref())?;
        // The device stands idle while the host waits for a fingerprint (the hash by which cycles are found). That wait
        // matters more on a small grid, which therefore leaves more generations between fingerprints.
        let spacing = if device.is_software() { 1 } else { ((1 << 30) / layout.grid().cells()).clamp(1, 16) };
        Ok(Self {
            stepper: Stepper::new(
                StepperPlanes { state: PingPong::new(planes), active_cells, middle, budget },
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

    /// Submits the passes of `run`. Once the run is finished or cancelled, this stays pending until the device is idle,
    /// so that the caller learns of all the work that the device did, and of any failure.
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

    /// Copies the planes of the state to main memory. Gives `None` if they would not fit in the budget.
    fn download_state(&mut self) -> Result<Polled<Option<Vec<Plane>>>> {
        self.drop_stale_queries();
        let (fronts, budget) = (&self.stepper.planes.fronts, self.budget.unlimited());
        if self.queries.copies.is_empty() {
            if Bitmap::bytes_for(self.front().layout.grid()) * fronts.len() as u64 > self.budget.available() {
                return Ok(Polled::Ready(None));
            }
            self.queries.copies = fronts.iter().map(|front| Download::prepare(front, budget)).collect::<Result<_>>()?;
        }
        // The world is not stepped until the copy is complete, so there is no need to request it all at once. Keeping
        // just two parts in flight takes little staging memory.
        let mut cells = Vec::new();
        for (download, front) in self.queries.copies.iter_mut().zip(fronts) {
            download.request(front, 2, budget)?;
            cells.push(ready!(Polled::from_download(download)?));
        }
        self.queries.copies.clear();
        Ok(Polled::Ready(Some(cells)))
    }
}

impl FiniteEngine for Gpu {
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
        match self.download_state() {
            // The copy only serves to prove a period, so the run goes on without it.
            Err(error) if error.kind() == ErrorKind::OutOfMemory => {
                self.queries.copies.clear();
                Ok(Polled::Ready(None))
            }
            outcome => outcome,
        }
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
        let (stamps, stamp) = (&passes.stamps, schedule.next_stamp());
        let obstacles = passes.obstacles.iter().map(|plane| (plane, &patch.flips.obstacles, true));
        for (plane, flips, is_obstacles) in obstacles.chain([(planes.live(), &patch.flips.live, false)]) {
            edit::toggle(plane, flips, stamps, stamp, is_obstacles)?
                .into_iter()
                .for_each(|flips| self.counter.record_flips(flips));
        }
        for (plane, flips) in planes.fronts[1..].iter().zip(&patch.flips.higher) {
            edit::toggle(plane, flips, stamps, stamp, false)?;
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
        if self.queries.active_cells.is_none() {
            let Some(plane) = ready!(self.stepper.look_ahead(is_odd, cancel)?) else { return Ok(Polled::Ready(None)) };
            let summary = PendingSummary::start(&plane, self.budget)?;
            self.queries.active_cells = Some((plane, summary));
        }
        if let Some((_, summary)) = &self.queries.active_cells {
            ready!(Polled::after(&summary.submission)?);
        }
        let finish = |(plane, summary): (_, PendingSummary)| {
            Ok(ActiveCells { cells: Drawable::Device(plane), summary: summary.finish(self.budget)? })
        };
        self.queries.active_cells.take().map(finish).transpose().map(Polled::Ready)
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

    fn forget_reads(&mut self) {
        self.reads = PieceReads::default();
    }
}

/// Fills the blank `plane` with those of `cells` that are not in `obstacles`. A soup is made on the device, and never
/// exists in main memory. `scratch` must be blank too, and stays blank if there are no obstacles.
fn load_plane(
    device: &Arc<Device>,
    cells: &Plane,
    obstacles: Option<&DevicePlane>,
    plane: &DevicePlane,
    scratch: &DevicePlane,
) -> Result<()> {
    let masks = obstacles.is_some().into();
    let seed = match cells {
        Plane::Soup(soup) => {
            SoupParams { chance: soup.chance, row_key: soup.keys[0], digit_key: soup.keys[1], copies: 0, masks }
        }
        _ if obstacles.is_none() => return plane.upload(cells),
        _ => scratch.upload(cells).map(|()| SoupParams { copies: 1, masks, ..SoupParams::default() })?,
    };
    let planes = [(SOURCE, scratch), (OBSTACLES, obstacles.unwrap_or(scratch)), (RESULT, plane)];
    let bands = Bands::new(device, &plane.layout, EngineShader::Soup.source(), BandShape::filling(&plane.layout, 4))?;
    bands.submit_all(&planes, &[(OWN_BUFFER, &device.uniform(&seed))], 0)?;
    device.execute(|encoder| plane.refresh_ghost_rows(encoder))
}
