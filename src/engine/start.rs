//! Makes the engine that a plan names.

#[cfg(feature = "gpu")]
use std::sync::Arc;

use super::auto::AutoEngine;
#[cfg(feature = "gpu")]
use super::auto::{DenseAuto, SampleStarter};
use super::cpu::Cpu;
#[cfg(feature = "gpu")]
use super::gpu::Gpu;
use super::hashlife;
use super::interface::{Engine, EngineStarter};
#[cfg(feature = "gpu")]
use super::options::Purpose;
use super::options::Setup;
use super::parked::Parked;
use super::plan::{Method, Plan};
#[cfg(feature = "gpu")]
use super::recovering_engine::RecoveringEngine;
use super::tiles::Tiles;
#[cfg(feature = "gpu")]
use crate::cells::Grid;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
#[cfg(feature = "gpu")]
use crate::gpu::Device;
#[cfg(feature = "gpu")]
use crate::world::Topology;
use crate::world::{Spec, World};

/// Starts the best engine that will accept `world`, and returns it with its plan.
pub(super) fn start_engine(world: &World, setup: &Setup) -> Result<(Plan, Box<dyn Engine>)> {
    Plan::first_that_starts(world, setup, |plan| start_plan(plan, world, setup))
}

fn start_plan(plan: &Plan, world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    start_method(&plan.method, plan, world, &Setup { budget: plan.budget, ..setup.clone() })
}

/// Returns the function with which `auto` starts either of its engines, on any cells of this rule and topology. It
/// starts Hashlife when asked for that, and otherwise `direct`, the engine that competes with Hashlife.
fn starter(direct: Method, plan: &Plan, spec: Spec) -> EngineStarter {
    let plan = plan.clone();
    Box::new(move |kind, cells, setup| {
        let method = if kind == EngineKind::Hashlife { &Method::Hashlife } else { &direct };
        start_method(method, &plan, &World::from_cells(spec, cells, setup.budget)?, setup)
    })
}

fn start_method(method: &Method, plan: &Plan, world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    let (spec, trees) = (world.spec(), || world.cells().to_trees(setup.budget));
    let grid = || spec.topology.grid().ok_or_else(|| Error::invalid("a dense engine needs a grid"));
    Ok(match method.clone() {
        #[cfg(feature = "gpu")]
        Method::Gpu(device, layout) => {
            let planes = plan.dense.ok_or_else(|| Error::invalid("a dense engine needs a grid"))?;
            let gpu = Box::new(Gpu::new(&device, &layout, planes, world, setup)?);
            if setup.purpose == Purpose::Document || !setup.survives_loss {
                return Ok(gpu);
            }
            let resume = dense_starter(&device, spec, |setup| Setup { survives_loss: false, ..setup.clone() });
            Box::new(RecoveringEngine::new(gpu, world, grid()?, resume, setup))
        }
        #[cfg(feature = "gpu")]
        Method::FasterDense(device, _) => {
            let (start, sample) = (dense_starter(&device, spec, Setup::clone), sample_starter(&device, spec, setup));
            Box::new(DenseAuto::new(world, grid()?, &device, start, sample, setup)?)
        }
        Method::Cpu(grid) => Box::new(Cpu::new(world, grid, setup)?),
        #[cfg(feature = "gpu")]
        Method::AnyDense(grid, gpu_plan) => gpu_plan
            .get_or_init(|| Plan::on_worthwhile_gpu(world, setup))
            .as_ref()
            .and_then(|gpu_plan| start_plan(gpu_plan, world, setup).ok())
            .map_or_else(|| start_method(&Method::Cpu(grid), plan, world, setup), Ok)?,
        Method::Tiles => Box::new(Tiles::new(spec.rule, &trees()?, setup)?),
        Method::Hashlife => hashlife::new(spec, &trees()?, setup)?,
        Method::Auto => {
            Box::new(AutoEngine::on_plane(starter(Method::Tiles, plan, spec), spec.rule, &trees()?, setup)?)
        }
        Method::AutoOnGrid(dense, first) => {
            let (kind, grid) = (dense.kind(), grid()?);
            Box::new(AutoEngine::on_grid(starter(*dense, plan, spec), kind, grid, first, world.cells(), setup)?)
        }
        Method::Parked(reason) => {
            let cells = world.cells().to_disjoint(setup.budget)?;
            // A parked world has no engine, but must report one. It reports `tiles`, with which `auto` usually starts a
            // pattern on the plane.
            Box::new(Parked { cells, kind: EngineKind::Tiles, reason, budget: setup.budget })
        }
    })
}

/// Starts `cpu` or `gpu` with a plan of its own. `gpu` runs on `device`, or on its replacement if it has been lost.
#[cfg(feature = "gpu")]
fn start_dense(engine: EngineKind, device: &Arc<Device>, world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    let mut setup = Setup { engine, ..setup.clone() };
    if engine == EngineKind::Gpu {
        setup.gpu.device = Some(device.for_stepping()?);
    }
    start_engine(world, &setup).map(|(_, started)| started)
}

/// Returns a function that calls [`start_dense`] on any cells of this rule and topology. The function's setup is passed
/// through `adjust` first.
#[cfg(feature = "gpu")]
fn dense_starter(device: &Arc<Device>, spec: Spec, adjust: fn(&Setup) -> Setup) -> EngineStarter {
    let device = device.clone();
    Box::new(move |kind, cells, setup| {
        start_dense(kind, &device, &World::from_cells(spec, cells, setup.budget)?, &adjust(setup))
    })
}

/// Returns a function that starts `cpu` or `gpu` on a fresh soup, to time it when a copy of the real world would not
/// fit.
#[cfg(feature = "gpu")]
fn sample_starter(device: &Arc<Device>, Spec { rule, .. }: Spec, setup: &Setup) -> SampleStarter {
    /// The size of the largest sample, which is well beyond a processor's caches.
    const MOST_CELLS: u64 = 1 << 26;
    let (device, setup) = (device.clone(), Setup { skips: false, survives_loss: false, ..setup.clone() });
    Box::new(move |kind| {
        // With a bit for each cell, each plane takes a sixteenth of the limit at most. Some rules need even sides.
        let side = (MOST_CELLS.min(setup.budget.limit() / 2) / rule.planes() as u64).isqrt().next_multiple_of(2);
        let grid = Grid::new(side, side)?;
        start_dense(kind, &device, &World::new(rule, Topology::Torus(grid)).with_soup(grid, 0.5, 1)?, &setup)
    })
}
