//! Dense grids on a graphics device.
//!
//! Cells are packed 112 to a texel in two textures that take turns as source and result, with a third for any
//! obstacles. One pass of `shaders/step.wgsl` makes several generations in registers, because a single one would be
//! bound by memory. Soups, counts and the window's picture are all made on the device, so a grid is never copied to
//! main memory except to be saved or handed to another engine.

#[cfg(feature = "cli")]
mod baseline;
mod census;
mod kernels;
mod load;
mod tuner;
mod variant;

use std::sync::Arc;

use num_bigint::BigUint;

#[cfg(feature = "cli")]
pub(crate) use self::baseline::Baseline;
use self::census::Counter;
use self::kernels::Kernels;
#[cfg(feature = "cli")]
pub(crate) use self::tuner::KernelCache;
use self::tuner::Tuner;
pub(crate) use self::variant::{KernelSpec, KernelVariant};
use super::drawable::Drawable;
use super::interface::Engine;
use super::ping_pong::PingPong;
use super::run::RunControl;
use crate::cells::patch::Patch;
use crate::cells::{Layer, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::gpu::{Device, DevicePlane, PlaneLayout};
use crate::memory::Budget;
use crate::world::{Census, World};

pub(super) struct Gpu {
    device: Arc<Device>,
    planes: PingPong<DevicePlane>,
    kernels: Kernels,
    tuner: Tuner,
    counter: Counter,
    obstacle_count: BigUint,
    budget: Budget,
    /// Cell updates that the shallowest kernel may still make, to spare a small job from compiling a deep one.
    shallow_allowance: u64,
}

impl Gpu {
    pub(super) fn new(
        device: Arc<Device>,
        layout: PlaneLayout,
        world: &World,
        kernel: Option<KernelVariant>,
        budget: Budget,
    ) -> Result<Self> {
        let grid = layout.grid();
        let (front, back) = (DevicePlane::new(&device, layout, budget)?, DevicePlane::new(&device, layout, budget)?);
        let counter = Counter::new(&device, &layout)?;
        let (mut obstacles, mut obstacle_count) = (None, BigUint::ZERO);
        if !world.cells().obstacles.is_blank() {
            let plane = DevicePlane::new(&device, layout, budget)?;
            load::load(&device, &world.cells().obstacles, None, &plane, &back)?;
            obstacle_count = counter.measure(&plane)?.0;
            obstacles = Some(Arc::new(plane));
        }
        load::load(&device, &world.cells().live, obstacles.as_deref(), &front, &back)?;
        let spec = KernelSpec::of(world, grid);
        Ok(Self {
            planes: PingPong::new(front, Some(back)),
            tuner: Tuner::new(&device, &spec, grid.cells(), kernel),
            kernels: Kernels::new(&device, layout, spec, obstacles, budget),
            budget,
            counter,
            obstacle_count,
            shallow_allowance: if kernel.is_some() { 0 } else { 1 << 28 },
            device,
        })
    }

    fn step(&mut self, run: &mut RunControl) -> Result<()> {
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
        let started = run.clock.now();
        let generations = self.kernels.step(KernelVariant { depth, ..tuned }, &mut self.planes, most, run.cancel)?;
        if is_small {
            self.shallow_allowance -= cells * u64::from(generations);
        } else if depth == tuned.depth && generations > 0 {
            self.tuner.record(generations, run.clock.since(started));
        }
        run.completed(generations);
        Ok(())
    }
}

impl Engine for Gpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Gpu
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        loop {
            self.step(run)?;
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        let download = |plane: &Arc<DevicePlane>| {
            plane.download(self.budget.unlimited()).map(|bitmap| Layer::Bitmap(Arc::new(bitmap)))
        };
        let obstacles = self.kernels.obstacles.as_ref().map(download).transpose()?.unwrap_or_default();
        Ok(Planes::new(download(self.planes.front())?, obstacles))
    }

    fn census(&self) -> Result<Census> {
        let (population, bounds) = self.counter.measure(self.planes.front())?;
        Ok(Census { population, bounds, obstacles: self.obstacle_count.clone() })
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        let obstacles = self.kernels.obstacles.clone().map_or(Drawable::Host(Layer::default()), Drawable::Device);
        Ok(Planes::new(Drawable::Device(self.planes.front().clone()), obstacles))
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        if !patch.flips.obstacles.is_empty() {
            let obstacles = self.kernels.obstacle_plane()?;
            let removed = obstacles.intersection(&patch.flips.obstacles, self.budget.unlimited())?.population();
            obstacles.toggle(&patch.flips.obstacles)?;
            self.obstacle_count = &self.obstacle_count + patch.flips.obstacles.population() - 2u32 * removed;
        }
        self.planes.front().toggle(&patch.flips.live).map(|()| true)
    }

    fn free_spare_memory(&mut self) {
        self.planes.drop_spares();
    }

    fn adapter(&self) -> Option<String> {
        Some(self.device.name().into())
    }
}
