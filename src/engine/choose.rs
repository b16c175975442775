//! Which engine runs a world, and why one that was asked for cannot.

use super::cpu::Cpu;
use super::race::Race;
use super::tiles::Tiles;
use super::{Engine, EngineKind, Setup, hashlife};
use crate::error::{Error, ErrorKind, Result};
use crate::world::bitmap::Bitmap;
use crate::world::{Grid, Topology, World};

/// The engines that can run a topology.
pub(crate) fn engines_for(topology: Topology) -> &'static [EngineKind] {
    match topology {
        Topology::Unbounded => &[EngineKind::Tiles, EngineKind::Hashlife],
        Topology::Torus(_) => &[EngineKind::Gpu, EngineKind::Cpu],
        Topology::Bounded(_) => &[EngineKind::Gpu, EngineKind::Cpu, EngineKind::Hashlife],
    }
}

/// The memory that the `cpu` engine needs for a world on a grid. The `gpu` engine needs a seventh more.
pub(crate) fn dense_bytes(world: &World, setup: &Setup) -> Option<u64> {
    world.topology.grid().map(|grid| Bitmap::bytes_for(grid) * setup.planes_for(world))
}

pub(super) fn start(world: &World, setup: &Setup) -> Result<Box<dyn Engine>> {
    let trees = || world.layers.to_trees(setup.budget);
    Ok(match (setup.engine, world.topology) {
        (EngineKind::Auto, Topology::Unbounded) => Box::new(Race::new(&world.rule, &trees()?, setup)?),
        (EngineKind::Auto, Topology::Torus(grid) | Topology::Bounded(grid)) => best_for_grid(world, grid, setup)?,
        (EngineKind::Gpu, Topology::Torus(grid) | Topology::Bounded(grid)) => on_gpu(world, grid, setup)?,
        (EngineKind::Cpu, Topology::Torus(grid) | Topology::Bounded(grid)) => Box::new(Cpu::new(world, grid, setup)?),
        (EngineKind::Tiles, Topology::Unbounded) => Box::new(Tiles::new(&world.rule, &trees()?, setup)?),
        (EngineKind::Hashlife, Topology::Unbounded | Topology::Bounded(_)) => {
            hashlife::new(&world.rule, world.topology.grid(), &trees()?, setup)?
        }
        (engine, topology) => {
            let able: Vec<&str> = engines_for(topology).iter().map(|kind| kind.name()).collect();
            let hint = if topology == Topology::Unbounded { ", or give it a size with --grid WxH" } else { "" };
            let able = able.join(" or ");
            return Err(Error::unsupported(format!(
                "the {engine} engine cannot run the {topology}; use --engine {able}{hint}"
            )));
        }
    })
}

fn best_for_grid(world: &World, grid: Grid, setup: &Setup) -> Result<Box<dyn Engine>> {
    #[cfg(feature = "gpu")]
    {
        /// Below this, the processor has finished a pass before a GPU has been told to start.
        const LEAST_GPU_CELLS: u64 = 1 << 22;
        if grid.cells() >= LEAST_GPU_CELLS
            && let Some(gpu) = setup.gpu.hardware()?
            && let Ok(engine) = super::gpu::Gpu::new(gpu, world, grid, setup)
        {
            return Ok(Box::new(engine));
        }
    }
    match Cpu::new(world, grid, setup) {
        Ok(cpu) => Ok(Box::new(cpu)),
        // A sparse pattern in a vast box needs no bitmap.
        Err(error)
            if error.kind() == ErrorKind::OutOfMemory
                && !world.topology.wraps()
                && world.layers.live.area().is_none() =>
        {
            start(world, &Setup { engine: EngineKind::Hashlife, ..setup.clone() }).map_err(|_| error)
        }
        Err(error) => Err(error),
    }
}

#[cfg(feature = "gpu")]
fn on_gpu(world: &World, grid: Grid, setup: &Setup) -> Result<Box<dyn Engine>> {
    Ok(Box::new(super::gpu::Gpu::new(setup.gpu.device()?, world, grid, setup)?))
}

#[cfg(not(feature = "gpu"))]
fn on_gpu(_: &World, _: Grid, _: &Setup) -> Result<Box<dyn Engine>> {
    Err(Error::unsupported("this build lacks the gpu feature; use the cpu engine"))
}
