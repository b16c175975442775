//! Dense grids on a graphics device.
//!
//! Cells are packed 112 to a texel in two textures that take turns as source and result, with a third for any
//! obstacles. One pass of `shaders/step.wgsl` makes several generations in registers, because a single one would be
//! bound by memory. Soups, counts and the window's picture are all made on the device, so a grid is never copied to
//! main memory except to be saved or handed to another engine.

pub(crate) mod adapter;
mod bands;
mod baseline;
mod census;
mod device;
mod kernels;
mod load;
mod plane;
mod rule_source;
mod texel;
mod transfer;
mod tuner;
pub(crate) mod uniform;
mod variant;

use std::sync::Arc;
use std::time::Instant;

use num_bigint::BigUint;

pub(crate) use self::adapter::Choice;
pub(crate) use self::bands::PLANE_SOURCE;
pub(crate) use self::baseline::Baseline;
use self::census::Counter;
pub(crate) use self::device::{Device, texture_descriptor};
use self::kernels::Kernels;
use self::plane::Layout;
pub(crate) use self::plane::Plane;
pub(crate) use self::tuner::Memory as KernelMemory;
use self::tuner::Tuner;
pub(crate) use self::variant::{Shape, Variant};
use super::ping_pong::PingPong;
use super::{Drawable, Engine, EngineKind, Run, Scene, Setup};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::patch::Patch;
use crate::world::{Census, Grid, Layer, Layers, World};

pub(super) struct Gpu {
    device: Arc<Device>,
    planes: PingPong<Plane>,
    kernels: Kernels,
    tuner: Tuner,
    counter: Counter,
    obstacle_count: BigUint,
    /// Cell updates that the shallowest kernel may still make, to spare a small job from compiling a deep one.
    shallow_allowance: u64,
}

impl Gpu {
    pub(super) fn new(device: Arc<Device>, world: &World, grid: Grid, setup: &Setup) -> Result<Self> {
        let layout = Layout::new(grid, &device.raw.limits())?;
        setup.budget.require(layout.bytes() * setup.planes_for(world), format_args!("a {}", world.topology))?;
        let (front, back) = (Plane::new(&device, layout)?, Plane::new(&device, layout)?);
        let counter = Counter::new(&device, &layout)?;
        let (mut obstacles, mut obstacle_count) = (None, BigUint::ZERO);
        if !world.layers.obstacles.is_blank() {
            let plane = Plane::new(&device, layout)?;
            load::load(&device, &world.layers.obstacles, None, &plane, &back)?;
            obstacle_count = counter.measure(&plane)?.0;
            obstacles = Some(Arc::new(plane));
        }
        load::load(&device, &world.layers.live, obstacles.as_deref(), &front, &back)?;
        let shape = Shape::of(world, grid);
        Ok(Self {
            planes: PingPong::new(front, back),
            tuner: Tuner::new(&device, &shape, grid.cells(), setup.gpu.variant),
            kernels: Kernels::new(&device, layout, shape, obstacles),
            counter,
            obstacle_count,
            shallow_allowance: if setup.gpu.variant.is_some() { 0 } else { 1 << 28 },
            device,
        })
    }

    fn step(&mut self, run: &mut Run) -> Result<()> {
        /// A dispatch costs about as much as stepping this many cells.
        const DISPATCH_CELLS: u64 = 1 << 17;
        let (tuned, most) = (self.tuner.current(), run.remaining_up_to(u32::MAX));
        let cells = self.planes.front().layout.grid().cells().max(DISPATCH_CELLS);
        let is_small = cells.saturating_mul(most.into()) <= self.shallow_allowance;
        let depth = match most {
            _ if is_small => 1,
            few if few < tuned.depth => 1 << few.ilog2(),
            _ => tuned.depth,
        };
        let started = Instant::now();
        let generations = self.kernels.step(Variant { depth, ..tuned }, &mut self.planes, most, run.cancel)?;
        if is_small {
            self.shallow_allowance -= cells * u64::from(generations);
        } else if depth == tuned.depth && generations > 0 {
            self.tuner.record(generations, started.elapsed());
        }
        run.completed(generations);
        Ok(())
    }
}

impl Engine for Gpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        loop {
            self.step(run)?;
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn layers(&self) -> Result<Layers> {
        let download = |plane: &Arc<Plane>| plane.download().map(|bitmap| Layer::Bitmap(Arc::new(bitmap)));
        let obstacles = self.kernels.obstacles.as_ref().map(download).transpose()?.unwrap_or_default();
        Ok(Layers { live: download(self.planes.front())?, obstacles })
    }

    fn census(&self) -> Result<Census> {
        let (population, bounds) = self.counter.measure(self.planes.front())?;
        Ok(Census { population, bounds, obstacles: self.obstacle_count.clone() })
    }

    fn scene(&self) -> Result<Scene> {
        let obstacles = self.kernels.obstacles.clone().map_or(Drawable::Host(Layer::default()), Drawable::Device);
        Ok(Scene { live: Drawable::Device(self.planes.front().clone()), obstacles })
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        if !patch.obstacles.is_empty() {
            let obstacles = self.kernels.obstacle_plane()?;
            let removed = Drawable::Device(obstacles.clone()).under(&patch.obstacles, Budget::UNLIMITED)?.population();
            obstacles.toggle(&patch.obstacles)?;
            self.obstacle_count = &self.obstacle_count + patch.obstacles.population() - 2u32 * removed;
        }
        self.planes.front().toggle(&patch.live).map(|()| true)
    }

    fn adapter(&self) -> Option<String> {
        Some(self.device.name())
    }
}
