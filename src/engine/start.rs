//! Makes the engine that a plan names.

use super::auto::{AutoEngine, EngineStarter};
use super::cpu::Cpu;
#[cfg(feature = "gpu")]
use super::gpu::Gpu;
use super::hashlife;
use super::interface::Engine;
use super::options::Setup;
use super::parked::Parked;
use super::plan::{Method, Plan};
use super::tiles::Tiles;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::world::{Spec, World};

/// The best engine for a world that can be started, and its plan.
pub(super) fn start_engine(world: &World, setup: &Setup) -> Result<(Plan, Box<dyn Engine>)> {
    Plan::first_that_starts(world, setup, |plan| start_plan(plan, world, setup))
}

fn start_plan(plan: &Plan, world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    start_method(&plan.method, plan, world, &Setup { budget: plan.budget, ..setup.clone() })
}

/// Starts Hashlife, or else `direct`, on other cells of the same kind of world.
fn starter(direct: Method, plan: &Plan, spec: Spec) -> EngineStarter {
    let plan = plan.clone();
    Box::new(move |kind, cells, setup| {
        let method = if kind == EngineKind::Hashlife { &Method::Hashlife } else { &direct };
        start_method(method, &plan, &World::from_cells(spec, cells, setup.budget)?, setup)
    })
}

fn start_method(method: &Method, plan: &Plan, world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    let (spec, trees) = (world.spec(), || world.cells().to_trees(setup.budget));
    Ok(match method.clone() {
        #[cfg(feature = "gpu")]
        Method::Gpu(device, layout) => Box::new(Gpu::new(&device, &layout, plan.dense, world, setup)?),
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
            let grid = spec.topology.grid().ok_or_else(|| Error::invalid("a dense engine needs a grid"))?;
            let direct = (dense.kind(), grid);
            Box::new(AutoEngine::on_grid(starter(*dense, plan, spec), direct, first, world.cells(), setup)?)
        }
        Method::Parked(reason) => {
            let cells = world.cells().to_disjoint(setup.budget)?;
            // The cells are in trees, so it reports the engine that `auto` starts a pattern on the plane with.
            Box::new(Parked { cells, kind: EngineKind::Tiles, reason, budget: setup.budget })
        }
    })
}
