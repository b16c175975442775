//! `Simulation`: a world in an engine, with its generation count and its threads.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::active_cells::{ActiveCells, LOOK_AHEAD};
use super::drawable::Drawable;
use super::interface::{Engine, EngineClass, LatestCensus};
use super::options::{Options, Setup};
use super::parked::Parked;
use super::pending_world::PendingWorld;
use super::plan::Plan;
use super::run::{Effort, RunControl};
use super::start::start_engine;
use super::wait::{Polled, wait_for};
use crate::cells::{Plane, Planes};
use crate::circuit::sweep::Sweeper;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::limits::STEP_EXPONENT;
use crate::memory::Budget;
use crate::platform::Instant;
use crate::platform::threads::{self, Pool};
use crate::world::{Census, Metadata, PasteSchedule, Spec, Steppable, Topology, World};

/// A world and the engine that steps it.
///
/// ```
/// use lifescope::{Options, Simulation, World};
///
/// let r_pentomino = World::default().with_cells([(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)])?;
/// let mut simulation = Simulation::new(&r_pentomino, &Options::default())?;
/// simulation.advance(1103u32)?;
/// assert_eq!(simulation.census()?.population, 116u32.into());
/// # Ok::<(), lifescope::Error>(())
/// ```
pub struct Simulation {
    /// The simulation's own thread pool, if a number of threads was asked for. It is the first field so that it is
    /// dropped first, while a graphics driver is still loaded.
    pool: Option<Pool>,
    engine: Box<dyn Engine>,
    plan: Plan,
    pub(super) spec: Spec,
    pub(super) generation: BigUint,
    /// Whether the engine has the inverse of the world's rule, in order to run backward.
    pub(super) is_reversed: bool,
    metadata: Metadata,
    pastes: PasteSchedule,
    /// Whether a paste has changed the obstacles, which stepping otherwise never does, since this was last cleared.
    pub(super) has_pasted_obstacles: bool,
    /// The setup with which the engine was last started. An edit that needs a new engine uses it again.
    setup: Setup,
    pub(super) effort: Effort,
    changed_cells: Vec<u64>,
    /// The warnings that have not been taken yet. They are collected only in a simulation made by [`Self::new`].
    warnings: Arc<Mutex<Vec<String>>>,
}

impl Simulation {
    /// Loads a world into an engine. To change engines during a run, start another from [`Self::world`].
    pub fn new(world: &World, options: &Options) -> Result<Self> {
        let warnings = Arc::<Mutex<Vec<String>>>::default();
        let told = warnings.clone();
        let warn = Arc::new(move |warning| told.lock().unwrap_or_else(PoisonError::into_inner).push(warning));
        Ok(Self { warnings, ..Self::with_setup(world, &Setup { warn, ..Setup::new(options) })? })
    }

    /// Like [`Self::new`], but takes a ready-made `setup`, so that a front end can share one account of memory and one
    /// graphics device among its simulations.
    pub(crate) fn with_setup(world: &World, setup: &Setup) -> Result<Self> {
        let pool = setup.threads.map(|count| threads::pool(Some(count))).transpose()?;
        let (plan, engine) = in_pool(pool.as_ref(), || start_engine(world, setup))?;
        let (spec, generation, metadata) = (world.spec(), world.generation().clone(), world.metadata().clone());
        Ok(Self {
            engine,
            plan,
            spec,
            generation,
            is_reversed: false,
            metadata,
            pastes: world.pastes().clone(),
            has_pasted_obstacles: false,
            setup: setup.clone(),
            effort: Effort::default(),
            changed_cells: Vec::new(),
            warnings: Arc::default(),
            pool,
        })
    }

    /// Replaces the world and its engine. The old engine is dropped first, so that the two are never in memory at once.
    /// After an error the simulation holds the new world parked: it can be read, but not stepped or edited.
    pub(super) fn restart(&mut self, world: &World, setup: &Setup) -> Result<()> {
        let (kind, budget) = (self.engine(), setup.budget.unlimited());
        let parked = |reason| Box::new(Parked { cells: world.cells().clone(), kind, reason, budget });
        (self.engine, self.is_reversed) = (parked(setup.budget.exhausted()), false);
        (self.spec, self.setup) = (world.spec(), setup.clone());
        self.take_time_from(world);
        let started = in_pool(self.pool.as_ref(), || start_engine(world, setup));
        (self.plan, self.engine) = started.inspect_err(|error| self.engine = parked(error.clone()))?;
        Ok(())
    }

    /// The engine that holds the world now; never [`EngineKind::Auto`].
    pub fn engine(&self) -> EngineKind {
        self.engine.kind()
    }

    /// Whether the simulation has opened a graphics device, even if `auto` has found the processor faster. A process
    /// that has one open cannot use a GPU after a fork.
    pub fn has_opened_gpu(&self) -> bool {
        self.plan.method.has_device()
    }

    /// Returns a message for each fault that has been put right since the last call, such as a graphics device that was
    /// lost. The cells are exact all the same.
    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The generation counter.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Steps exactly this many generations, up to 2^1024. After an error the world is at its last good generation.
    pub fn advance(&mut self, generations: impl Into<BigUint>) -> Result<()> {
        self.advance_with(generations, &AtomicBool::new(false), |_| {})
    }

    /// Like [`Self::advance`], but gives `progress` the generation reached several times a second, and returns
    /// early, at some whole generation, once `cancel` is set.
    pub fn advance_with(
        &mut self,
        generations: impl Into<BigUint>,
        cancel: &AtomicBool,
        mut progress: impl FnMut(&BigUint),
    ) -> Result<()> {
        let generations = generations.into();
        check_step(&generations)?;
        let target = self.generation() + generations;
        while *self.generation() < target && !cancel.load(Ordering::Relaxed) {
            self.advance_until(
                &(&target - self.generation()),
                cancel,
                self.setup.clock.now() + Duration::from_millis(100),
            )?;
            progress(self.generation());
        }
        Ok(())
    }

    /// Steps up to `generations`, which is not zero, and returns at about `deadline`. The generation may not have moved
    /// by then, if Hashlife is in the middle of a leap or a kernel is being compiled.
    pub(crate) fn advance_until(
        &mut self,
        generations: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<()> {
        self.run(generations, cancel, deadline, |run| run).1.map(drop)
    }

    /// Like [`Self::advance_until`], but returns at once where that would sleep until a graphics device is ready.
    pub(super) fn poll_advance(
        &mut self,
        generations: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<Polled<()>> {
        self.run(generations, cancel, deadline, |run| run.polled()).1
    }

    /// Like [`Self::advance_until`], but also returns the population of each generation that it made, which may be
    /// none. Returns `None`, with nothing done, if the engine cannot count as it steps.
    pub(crate) fn advance_counting(
        &mut self,
        generations: u32,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Option<(Vec<u64>, Result<()>)> {
        let is_able = self.engine.status().counts_generations;
        let (populations, outcome) =
            is_able.then(|| self.run(&generations.into(), cancel, deadline, |run| run.counting()))?;
        Some((populations?, outcome.map(drop)))
    }

    /// The number of cells that changed state in each generation of the last [`Self::advance_counting`]. It is empty if
    /// the engine counted only the populations.
    pub(crate) fn changed_cells(&self) -> &[u64] {
        &self.changed_cells
    }

    /// Drives the engine through one run, which `configure` can mark as polled or counting. Returns any populations
    /// that were counted, even after an error.
    fn run(
        &mut self,
        generations: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
        configure: fn(RunControl) -> RunControl,
    ) -> (Option<Vec<u64>>, Result<Polled<()>>) {
        if let Err(error) = self.face_forward() {
            return (None, Err(error));
        }
        let clock = self.setup.clock.clone();
        let run = RunControl::new(generations.clone(), cancel, &clock, deadline);
        let mut run = configure(run.starting_at(self.spec.rule, &self.generation));
        let outcome = self.drive_with_pastes(&mut run);
        self.effort.add(run.effort);
        self.changed_cells = run.changed_cells;
        (run.populations, outcome)
    }

    /// Counts the cells where the engine keeps them.
    pub fn census(&self) -> Result<Census> {
        in_pool(self.pool.as_ref(), || self.engine.census())
    }

    /// The current generation, to keep, save or give to another engine.
    pub fn world(&self) -> Result<World> {
        self.world_of(&self.engine.cells()?)
    }

    /// Returns the current generation like [`Self::world`], but frees the engine's spare memory first to make room for
    /// the copy.
    pub(crate) fn into_world(mut self) -> Result<World> {
        self.free_spare_memory();
        self.world()
    }

    /// Gives back the memory that only stepping needs. A later step takes it again.
    pub(crate) fn free_spare_memory(&mut self) {
        self.engine.free_spare_memory();
    }

    /// Makes a world of `cells`, with this simulation's rule, topology, generation count, metadata and pastes.
    pub(super) fn world_of(&self, cells: &Planes<Plane>) -> Result<World> {
        let world = World::from_cells(self.spec, cells, Budget::UNLIMITED)?;
        let world = world.with_generation(self.generation.clone()).with_metadata(self.metadata.clone());
        Ok(world.with_pastes(self.pastes.clone()))
    }

    /// Returns the planes of the current generation, wherever they are cheapest to draw from, and their census.
    pub(crate) fn drawables(&self) -> Result<(Planes<Drawable>, Census)> {
        in_pool(self.pool.as_ref(), || {
            let drawables = self.engine.drawables()?;
            // A sparse engine has just made a tree, which is quicker to count than to make again.
            let census = drawables
                .on_host()
                .map_or_else(|| self.engine.census(), |cells| Census::of(&cells, Budget::UNLIMITED))?;
            Ok((drawables, census))
        })
    }

    /// Like [`Self::drawables`], but does not wait for a graphics device to count, and so may give an older census.
    pub(super) fn latest_drawables(&mut self) -> Result<(Planes<Drawable>, LatestCensus)> {
        if let EngineClass::Device(engine) = self.engine.class() {
            let latest = engine.latest_census(&self.generation)?;
            return Ok((self.engine.drawables()?, latest));
        }
        let (drawables, census) = self.drawables()?;
        Ok((drawables, LatestCensus { census, generation: self.generation.clone(), is_current: true }))
    }

    /// Works out the active cells of the current generation, whose drawables are `shown`. Returns `None` if `cancel` is
    /// set meanwhile.
    pub(crate) fn active_cells(
        &mut self,
        shown: &Planes<Drawable>,
        cancel: &AtomicBool,
    ) -> Result<Option<ActiveCells>> {
        wait_for(|| self.poll_active_cells(shown, cancel))
    }

    /// Like [`Self::active_cells`], but is pending where that would sleep until a graphics device is ready.
    pub(super) fn poll_active_cells(
        &mut self,
        shown: &Planes<Drawable>,
        cancel: &AtomicBool,
    ) -> Result<Polled<Option<ActiveCells>>> {
        if let Some(cells) = shown.on_host().filter(|cells| matches!(cells.live, Plane::Tree(_))) {
            return self.active_cells_of_trees(cells, cancel).map(Polled::Ready);
        }
        let is_odd = self.spec.rule.alternates() && self.generation.bit(0) != self.is_reversed;
        self.with_engine(|engine| engine.class().active_cells(is_odd, cancel))
    }

    /// Works out the active cells of a sparse engine's trees. Under a plain two-state rule, on the plane, a torus or a
    /// bounded grid, the leaves are stepped directly. Otherwise a second simulation is stepped ahead and compared.
    fn active_cells_of_trees(&self, cells: Planes<Plane>, cancel: &AtomicBool) -> Result<Option<ActiveCells>> {
        let (Spec { rule, topology }, budget) = (self.spec, self.plan.budget);
        if let (Some(sweeper), Topology::Unbounded | Topology::Torus(_) | Topology::Bounded(_)) =
            (rule.binary().and_then(|_| Sweeper::of(rule, Level::new())), topology)
        {
            return ActiveCells::of_trees(
                cells.try_map(|plane| plane.to_tree(budget))?,
                topology,
                &sweeper,
                budget,
                cancel,
            );
        }
        let world = self.world_of(&cells)?.without_pastes();
        let mut ahead = Self::with_setup(&world, &Setup { budget, ..Setup::new(&self.engine().into()) })?;
        ahead.advance_with(LOOK_AHEAD, cancel, |_| {})?;
        (!cancel.load(Ordering::Relaxed))
            .then(|| ActiveCells::between(&cells, &ahead.engine.cells()?, budget))
            .transpose()
    }

    /// Starts to copy the current generation, whose planes are `drawables`, to main memory.
    pub(super) fn start_copy(&self, drawables: Planes<Drawable>) -> Result<PendingWorld> {
        PendingWorld::start(self.world_of(&Planes::default())?, drawables, self.plan.budget)
    }

    /// Whether the world is finite and has been proved to repeat, with no paste to come.
    pub(crate) fn is_periodic(&self) -> bool {
        self.engine.status().is_periodic && self.pastes.next_after(&self.generation).is_none()
    }

    pub(crate) fn pastes(&self) -> &PasteSchedule {
        &self.pastes
    }

    /// The total work of stepping so far. Work on a graphics device is counted only once the device has finished it.
    pub(crate) fn effort(&self) -> Effort {
        self.effort
    }

    pub(super) fn is_parked(&self) -> bool {
        self.engine.status().is_parked
    }

    pub(crate) fn spec(&self) -> Spec {
        self.spec
    }

    pub(crate) fn plan(&self) -> &Plan {
        &self.plan
    }

    pub(super) fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Runs `work` on the engine, inside the simulation's thread pool if it has one.
    pub(super) fn with_engine<T: Send>(&mut self, work: impl FnOnce(&mut dyn Engine) -> T + Send) -> T {
        in_pool(self.pool.as_ref(), || work(&mut *self.engine))
    }

    pub(super) fn engine_mut(&mut self) -> &mut dyn Engine {
        &mut *self.engine
    }

    /// Takes the generation counter and the pastes from `world`, whose cells the engine has been given.
    pub(super) fn take_time_from(&mut self, world: &World) {
        (self.generation, self.pastes) = (world.generation().clone(), world.pastes().clone());
    }

    /// The name of the graphics adapter that steps the world, if one does.
    pub(crate) fn adapter(&self) -> Option<String> {
        #[cfg(feature = "gpu")]
        return self.engine.status().device.map(|device| device.name().into());
        #[cfg(not(feature = "gpu"))]
        None
    }

    /// Returns an error if the cells were on a graphics device that has failed, and so are gone.
    pub(crate) fn check_device(&self) -> Result<()> {
        #[cfg(feature = "gpu")]
        self.engine.status().device.map(|device| device.check()).transpose()?;
        Ok(())
    }

    /// Returns the engine to go on with after the loss of a graphics device. That is the engine that was chosen, or
    /// `cpu` if `gpu` was chosen and no device is fit for it.
    pub(crate) fn engine_after_loss(&self) -> EngineKind {
        #[cfg(feature = "gpu")]
        if self.setup.engine == EngineKind::Gpu
            && self.engine.status().device.is_some_and(|lost| lost.for_stepping().is_err())
        {
            return EngineKind::Cpu;
        }
        self.setup.engine
    }
}

impl World {
    /// Returns the world as it is this many generations later, stepped by the `auto` engine. A [`Simulation`] is faster
    /// for a series of steps, and has options.
    ///
    /// ```
    /// let acorn = lifescope::format::open_named("acorn", &Default::default())?.world;
    /// assert_eq!(acorn.advanced(5206u32)?.census()?.population, 633u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn advanced(&self, generations: impl Into<BigUint>) -> Result<World> {
        let mut simulation = Simulation::new(self, &Options::default())?;
        simulation.advance(generations)?;
        simulation.into_world()
    }
}

/// Lets the file readers, which are in a lower layer than the engines, step a piece of a pattern.
impl Steppable for World {
    fn stepped(&self, generations: u32, budget: Budget) -> Result<Self> {
        let mut simulation = Simulation::with_setup(self, &Setup { budget, ..Setup::new(&EngineKind::Tiles.into()) })?;
        simulation.advance(generations)?;
        simulation.into_world()
    }
}

fn in_pool<T: Send>(pool: Option<&Pool>, work: impl FnOnce() -> T + Send) -> T {
    match pool {
        Some(pool) => pool.install(work),
        None => work(),
    }
}

impl std::fmt::Debug for Simulation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Simulation({}, {}, {}, generation {})",
            self.engine(),
            self.spec.rule,
            self.spec.topology,
            self.generation
        )
    }
}

/// Refuses a step of more generations than the limit.
pub(super) fn check_step(generations: &BigUint) -> Result<()> {
    if *generations > BigUint::from(1u32) << STEP_EXPONENT {
        return Err(Error::too_large(format!(
            "the number of generations is too large: the limit is 2^{STEP_EXPONENT}"
        )));
    }
    Ok(())
}
