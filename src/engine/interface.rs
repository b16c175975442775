//! The traits through which a simulation uses its engine.
//!
//! [`Engine`] has the methods that every engine must give, and no defaults. What only some engines can do is in a trait
//! for each [class](EngineClass) of them.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::active_cells::ActiveCells;
use super::drawable::Drawable;
use super::options::Setup;
use super::run::RunControl;
use super::wait::{Blocker, Polled};
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::Device;
use crate::memory::Budget;
use crate::world::Census;

/// The newest population and bounds that are known. On a graphics device they may be a few generations old.
#[derive(Clone)]
pub(crate) struct LatestCensus {
    pub(crate) census: Census,
    /// The generation that was counted.
    pub(crate) generation: BigUint,
    /// Whether the census describes the cells as they are now.
    pub(crate) is_current: bool,
}

/// Holds the cells of a world and steps them. The simulation keeps the generation count.
pub(super) trait Engine: Send + Sync {
    /// The engine that holds the cells at the moment, which is never [`EngineKind::Auto`].
    fn kind(&self) -> EngineKind;

    fn status(&self) -> EngineStatus;

    /// Gives access to the methods that only some engines have.
    fn class(&mut self) -> EngineClass<'_>;

    /// Works on `run` until [`RunControl::should_return`] says to stop, or until it would have to wait for a graphics
    /// device. Whatever happens, the cells are left at the generation that `run` records.
    ///
    /// The run is not finished on entry, with one exception. `gpu` stays pending after it has submitted the last pass,
    /// until the device has done the work, and is called again meanwhile. Callers use [`drive`], which deals with that.
    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>>;

    /// Returns the cells, in main memory. The memory limit never refuses them, because that would lose the world.
    fn cells(&self) -> Result<Planes<Plane>>;

    /// Returns the cells wherever they are cheapest to draw from.
    fn drawables(&self) -> Result<Planes<Drawable>>;

    /// Counts the cells where the engine keeps them, and waits for the result if that is a graphics device.
    fn census(&self) -> Result<Census>;

    /// Flips the cells of `patch`, at a cost that follows its size. The patch lies within the world, and leaves no cell
    /// both live and an obstacle. Returns false, with nothing changed, if the edit needs a new engine.
    fn toggle(&mut self, patch: &Patch) -> Result<bool>;

    /// Gives back the memory that the engine needs only for stepping. A later step takes it again.
    fn free_spare_memory(&mut self);
}

/// Facts about an engine at one moment. An engine sets those that apply to it, and leaves the rest at their defaults.
#[derive(Default)]
pub(super) struct EngineStatus {
    /// Whether [`Engine::advance`] can fill in [`RunControl::populations`].
    pub(super) counts_generations: bool,
    /// Whether the whole of a finite world has been proved to repeat.
    pub(super) is_periodic: bool,
    /// Whether the last step was too small to be worth a second thread.
    pub(super) leaves_cores_idle: bool,
    /// Whether lack of memory is slowing the engine down.
    pub(super) is_short_of_memory: bool,
    /// Whether the cells are only being held, because there is no room for an engine that could step them.
    pub(super) is_parked: bool,
    /// The graphics device that holds the cells, if one does.
    #[cfg(feature = "gpu")]
    pub(super) device: Option<Arc<Device>>,
}

/// An engine, seen through the trait for the way in which it stores its cells.
pub(super) enum EngineClass<'a> {
    Sparse(&'a mut dyn SparseEngine),
    /// A dense engine whose planes are in main memory.
    Dense(&'a mut dyn DenseEngine),
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    Device(&'a mut dyn DeviceEngine),
    /// The cells are only being held, so there is nothing more to ask for.
    Parked,
}

impl EngineClass<'_> {
    /// Calls [`DenseEngine::active_cells`] wherever the planes are. An engine that is not dense gives `None`.
    pub(super) fn active_cells(self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>> {
        match self {
            Self::Dense(engine) => engine.active_cells(is_odd, cancel),
            Self::Device(engine) => engine.active_cells(is_odd, cancel),
            Self::Sparse(_) | Self::Parked => Ok(Polled::Ready(None)),
        }
    }
}

/// An engine whose memory grows with the pattern: `tiles` or Hashlife.
pub(super) trait SparseEngine {
    /// Like [`Engine::cells`], but may leave out any cells that are not in `mask`, so that the cost follows its size.
    fn cells_near(&self, mask: &Arc<Quadtree>) -> Result<Planes<Plane>>;

    /// Replaces the world with one that has the same obstacles, given as disjoint trees with one root square. Returns
    /// false if that world needs a new engine. After an error the engine is of no further use.
    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<bool>;

    /// Lets the engine grow into a larger budget than it was started with.
    fn raise_budget(&mut self, budget: Budget);
}

/// An engine that stores every cell of a grid: `cpu` or `gpu`.
pub(super) trait DenseEngine {
    /// Works out the active cells, or gives `None` if `cancel` is set meanwhile. `is_odd` says whether an alternating
    /// rule takes its odd step next.
    fn active_cells(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>>;
}

/// A dense engine whose planes are on a graphics device, so that reading all of them is slow.
pub(super) trait DeviceEngine: DenseEngine {
    /// Asks for a census of the present, which is `generation`, and returns the newest one that has arrived.
    fn latest_census(&mut self, generation: &BigUint) -> Result<LatestCensus>;

    /// Reads only the cells that are in `mask`.
    fn intersection(&mut self, mask: &Arc<Quadtree>) -> Result<Polled<Planes<Arc<Quadtree>>>>;

    /// Frees the staging memory that [`Self::intersection`] keeps in case the same cells are asked for again.
    fn forget_reads(&mut self);
}

/// Advances `engine`, and sleeps while it is pending unless the run is [polled](RunControl::polled). So only a polled
/// run can give [`Polled::Pending`], and then only if it has generations left.
///
/// An engine that wraps others calls this too, so that the time that it measures includes their waiting.
pub(super) fn drive(engine: &mut dyn Engine, run: &mut RunControl) -> Result<Polled<()>> {
    while let Polled::Pending(blocker) = engine.advance(run)? {
        if run.is_polled() {
            return Ok(if run.is_finished() { Polled::Ready(()) } else { Polled::Pending(blocker) });
        }
        blocker.wait();
        // Work on the device ends soon, so it is always waited for. Compiling a kernel may outlast the deadline by
        // seconds, so that wait is given up when the run should return.
        if matches!(blocker, Blocker::Compiler) && run.should_return() {
            break;
        }
    }
    Ok(Polled::Ready(()))
}

/// Starts an engine of the given kind on the given cells. The closure knows the rule and the topology.
pub(super) type EngineStarter =
    Box<dyn Fn(EngineKind, &Planes<Plane>, &Setup) -> Result<Box<dyn Engine>> + Send + Sync>;
