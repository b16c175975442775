//! Which engine runs a world, in how much memory, and what to fall back on. Nothing else knows any of these.
//!
//! Of a limit M, an engine and its document's history share M. Half as much again is left for the work of loading,
//! saving and editing, and [`Budget`] refuses what would pass that.

#[cfg(feature = "gpu")]
use std::sync::Arc;

use super::options::{Purpose, Setup};
use crate::cells::Grid;
use crate::cells::bitmap::Bitmap;
use crate::engine_kind::EngineKind;
use crate::error::{Error, ErrorKind, Remedy, Result};
#[cfg(feature = "gpu")]
use crate::gpu::{Device, PlaneLayout};
use crate::memory::Budget;
use crate::world::{Spec, Topology, World};

/// More checkpoints would rarely shorten a wait, and the machine has other uses for the memory.
const MOST_CHECKPOINT_BYTES: u64 = 2 << 30;

/// The engines that can run a kind of world.
pub(crate) fn engines_for(spec: Spec) -> &'static [EngineKind] {
    match spec.topology {
        Topology::Unbounded => &[EngineKind::Tiles, EngineKind::Hashlife],
        Topology::Torus(_) => &[EngineKind::Gpu, EngineKind::Cpu],
        Topology::Bounded(_) => &[EngineKind::Gpu, EngineKind::Cpu, EngineKind::Hashlife],
    }
}

/// The engine that was chosen if it can run this kind of world, and otherwise `auto`.
pub(crate) fn chosen_or_auto(chosen: EngineKind, spec: Spec) -> EngineKind {
    if engines_for(spec).contains(&chosen) { chosen } else { EngineKind::Auto }
}

/// An engine, with what is needed to start it.
#[derive(Clone)]
pub(super) enum Method {
    #[cfg(feature = "gpu")]
    Gpu(Arc<Device>, PlaneLayout),
    Cpu(Grid),
    Tiles,
    Hashlife,
    /// Whichever of the last two is faster at the time.
    Auto,
    /// No engine. The error says why.
    Parked(Error),
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub(super) method: Method,
    /// What the engine may take.
    pub(super) budget: Budget,
    /// The limit of which that is a part.
    limit: u64,
    /// On a dense engine, the bytes of one plane, and how many it has for the live cells.
    dense: Option<(u64, u64)>,
}

impl Plan {
    /// The first plan for a world that `start` accepts. If there is none, the error is that of the best one.
    pub(super) fn first_that_starts<T>(
        world: &World,
        setup: &Setup,
        mut start: impl FnMut(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let mut attempt = |method: Method| {
            let plan = Self::new(method, world, setup)?;
            start(&plan).map(|started| (plan, started))
        };
        if setup.engine != EngineKind::Auto {
            return attempt(named(setup, world.spec())?);
        }
        #[cfg(feature = "gpu")]
        if let Some(Ok(started)) = worthwhile_gpu(setup, world.spec())?.map(&mut attempt) {
            return Ok(started);
        }
        let error = match attempt(world.topology().grid().map_or(Method::Auto, Method::Cpu)) {
            Err(error) if error.kind() == ErrorKind::OutOfMemory => error,
            outcome => return outcome,
        };
        // A sparse pattern in a vast box needs no bitmap, and nor does one that is only to be converted.
        let is_sparse = world.cells().live.area().is_none();
        let hashlife = (is_sparse && matches!(world.topology(), Topology::Bounded(_))).then_some(Method::Hashlife);
        let parked = (setup.purpose == Purpose::Convert).then(|| Method::Parked(error.clone()));
        hashlife.into_iter().chain(parked).find_map(|method| attempt(method).ok()).ok_or(error)
    }

    /// The first plan that fits, found without starting an engine.
    #[cfg(feature = "window")]
    pub(crate) fn preview(world: &World, setup: &Setup) -> Result<Self> {
        Self::first_that_starts(world, setup, |plan| plan.budget.require(plan.starting_bytes(world), "that soup"))
            .map(|(plan, ())| plan)
    }

    fn new(method: Method, world: &World, setup: &Setup) -> Result<Self> {
        let plane_bytes = match &method {
            #[cfg(feature = "gpu")]
            Method::Gpu(_, layout) => Some(layout.bytes()),
            Method::Cpu(grid) => Some(Bitmap::bytes_for(*grid)),
            Method::Tiles | Method::Hashlife | Method::Auto | Method::Parked(_) => None,
        };
        let live_planes = 2 + u64::from(!matches!(setup.purpose, Purpose::Run | Purpose::Convert));
        let (limit, dense) = (setup.budget.limit(), plane_bytes.map(|bytes| (bytes, live_planes)));
        // A sparse engine grows into all that it is given, so the history's share is taken off first.
        let reserved = if dense.is_none() && setup.purpose == Purpose::Document {
            MOST_CHECKPOINT_BYTES.min(limit / 4)
        } else {
            0
        };
        let plan = Self { method, budget: setup.budget.with_limit(limit - reserved), limit, dense };
        if let Some(bytes) = plan.dense_bytes(!world.cells().obstacles.is_blank()) {
            setup.budget.require(bytes, format_args!("a {}", world.topology()))?;
        }
        Ok(plan)
    }

    /// Whether the engine takes more memory as the pattern grows.
    #[cfg(feature = "window")]
    pub(crate) fn grows(&self) -> bool {
        self.dense.is_none()
    }

    /// All that a dense engine will ever take.
    pub(crate) fn dense_bytes(&self, has_obstacles: bool) -> Option<u64> {
        self.dense.map(|(bytes, live_planes)| bytes.saturating_mul(live_planes + u64::from(has_obstacles)))
    }

    /// What a world that is not made yet takes at first. On a sparse engine it is an estimate.
    #[cfg(feature = "window")]
    pub(crate) fn starting_bytes(&self, world: &World) -> u64 {
        /// A sparse engine holds a soup as a tree, as its own tiles or nodes, and as the picture's tree.
        const SPARSE_BITS: u64 = 6;
        let filled = world.cells().iter().filter(|layer| !layer.is_blank()).find_map(|layer| layer.area());
        let sparse = || filled.map_or(0, |area| area.cells() / 8 * SPARSE_BITS);
        self.dense_bytes(!world.cells().obstacles.is_blank()).unwrap_or_else(sparse)
    }

    /// What the engine leaves for a document's start, edits and checkpoints.
    pub(crate) fn history_bytes(&self, has_obstacles: bool) -> u64 {
        self.limit.saturating_sub(self.dense_bytes(has_obstacles).unwrap_or(self.budget.limit()))
    }

    /// What edits may take, beside a start of this size. They get a share even if the engine leaves nothing.
    pub(crate) fn undo_bytes(&self, has_obstacles: bool, start_bytes: u64) -> u64 {
        /// Part of the fixed overhead.
        const LEAST: u64 = 4 << 20;
        self.history_bytes(has_obstacles).saturating_sub(start_bytes).max(self.limit / 8).max(LEAST)
    }

    /// What checkpoints may take, beside a start and edits of this size.
    pub(crate) fn checkpoint_bytes(&self, has_obstacles: bool, other_bytes: u64) -> u64 {
        self.history_bytes(has_obstacles).saturating_sub(other_bytes).min(MOST_CHECKPOINT_BYTES)
    }

    /// The budget of a second engine for the same world, unless that would crowd this one.
    pub(crate) fn second_engine(&self, has_obstacles: bool) -> Option<Budget> {
        match self.dense_bytes(has_obstacles) {
            Some(bytes) => (bytes <= self.limit / 4).then_some(self.budget),
            // The other half is for the trees that go into it and come out.
            None => Some(self.budget.with_limit(self.budget.available() / 2)),
        }
    }
}

/// The engine that was asked for by name. It is never replaced.
fn named(setup: &Setup, spec: Spec) -> Result<Method> {
    let (engine, topology) = (setup.engine, spec.topology);
    match (engine, topology.grid()) {
        _ if !engines_for(spec).contains(&engine) => {}
        (EngineKind::Gpu, Some(grid)) => return on_gpu(setup, grid),
        (EngineKind::Cpu, Some(grid)) => return Ok(Method::Cpu(grid)),
        (EngineKind::Tiles, _) => return Ok(Method::Tiles),
        (EngineKind::Hashlife, _) => return Ok(Method::Hashlife),
        (EngineKind::Auto | EngineKind::Gpu | EngineKind::Cpu, _) => {}
    }
    let error = Error::unsupported(format!("the {engine} engine cannot run the {topology}"))
        .with_remedy(Remedy::UseEngine(engines_for(spec)));
    Err(if topology == Topology::Unbounded { error.with_remedy(Remedy::SetGrid) } else { error })
}

/// A hardware GPU, if there is one and the grid is large enough to gain by it.
#[cfg(feature = "gpu")]
fn worthwhile_gpu(setup: &Setup, spec: Spec) -> Result<Option<Method>> {
    /// Below this, the processor has finished a pass before a GPU has been told to start.
    const LEAST_CELLS: u64 = 1 << 22;
    let Some(grid) = spec.topology.grid().filter(|grid| grid.cells() >= LEAST_CELLS) else { return Ok(None) };
    Ok(setup.gpu.hardware()?.and_then(|device| on_device(device, grid).ok()))
}

#[cfg(feature = "gpu")]
fn on_gpu(setup: &Setup, grid: Grid) -> Result<Method> {
    on_device(setup.gpu.device()?, grid)
}

#[cfg(feature = "gpu")]
fn on_device(device: Arc<Device>, grid: Grid) -> Result<Method> {
    PlaneLayout::new(grid, &device.raw.limits()).map(|layout| Method::Gpu(device, layout))
}

#[cfg(not(feature = "gpu"))]
fn on_gpu(_: &Setup, _: Grid) -> Result<Method> {
    Err(Error::unsupported("this build lacks the gpu feature").with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])))
}
