//! Dense grids on the processor.
//!
//! Stepping a whole bitmap once is bound by memory, not arithmetic. So a pass cuts the grid into strips one vector
//! wide and a few hundred rows tall, copies each into the first-level cache with a halo, steps it there up to 16
//! times, and writes the part that is still right to the other bitmap. Strips need nothing from each other, so bands
//! of them go to all cores.

mod edges;
mod halo;
mod strip;

use std::sync::Arc;

use rayon::prelude::*;

use self::halo::{HALO, HALO_BYTES};
use self::strip::{Pass, Strips};
use super::interface::Engine;
use super::options::Setup;
use super::ping_pong::PingPong;
use super::run::RunControl;
use crate::cells::bitmap::Bitmap;
use crate::cells::patch::Patch;
use crate::cells::{Grid, Layer, Planes};
use crate::circuit::simd::CompiledRule;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Boundary, World};

pub(super) struct Cpu {
    planes: PingPong<Bitmap>,
    obstacles: Option<Arc<Bitmap>>,
    boundary: Boundary,

    budget: Budget,
    compiled_rule: CompiledRule,
}

impl Cpu {
    pub(super) fn new(world: &World, grid: Grid, setup: &Setup) -> Result<Self> {
        let budget = setup.budget;
        let mut live = world.cells().live.to_bitmap(grid, budget)?;
        let obstacles = match &world.cells().obstacles {
            layer if layer.is_blank() => None,
            Layer::Bitmap(bitmap) => Some(bitmap.clone()),
            layer => Some(Arc::new(layer.to_bitmap(grid, budget)?)),
        };
        if let Some(obstacles) = &obstacles {
            live.subtract(obstacles);
        }
        Ok(Self {
            planes: PingPong::new(live, None),
            obstacles,
            boundary: world.topology().boundary(),
            budget,
            compiled_rule: CompiledRule::new(&world.rule(), setup.simd),
        })
    }

    fn pass(&mut self, run: &mut RunControl) -> Result<()> {
        let source = self.planes.front().clone();
        // The plan has allowed for this plane.
        let mut target = self.planes.take_back(|| Bitmap::new(source.grid(), self.budget.unlimited()))?;
        let generations = run.remaining_up_to(HALO as u32);
        let pass = Pass {
            source: &source,
            obstacles: self.obstacles.as_deref(),
            boundary: self.boundary,
            generations: generations as usize,
            cancel: run.cancel,
        };
        let jobs = self.share_out(&pass, &mut target);
        jobs.into_par_iter().with_max_len(1).for_each(|strips| self.compiled_rule.run(strips));
        if run.is_cancelled() {
            self.planes.give_back(target);
        } else {
            self.planes.flip(target);
            run.completed(generations);
        }
        Ok(())
    }

    /// Cuts the target into bands whose strips fit the cache, and those into pieces if there are too few for the cores.
    fn share_out<'a>(&self, pass: &'a Pass, target: &'a mut Bitmap) -> Vec<Strips<'a>> {
        /// About the first-level cache. Overflowing it a little costs less than shorter strips do in halo.
        const CACHE_BYTES: usize = 40 << 10;
        const LEAST_STRIPS: usize = 8;
        let (grid, stride) = (target.grid(), target.stride());
        let (height, row_bytes) = (grid.height as usize, grid.width.div_ceil(8) as usize);
        let vector_bytes = self.compiled_rule.vector_bytes();
        let strip_bytes = vector_bytes - 2 * HALO_BYTES;
        let threads = rayon::current_num_threads();

        let tallest = CACHE_BYTES / (vector_bytes * (1 + usize::from(self.obstacles.is_some()))) - 2 * HALO;
        let bands = if height > tallest { height.div_ceil(tallest).next_multiple_of(threads) } else { 1 };
        let band_rows = height.div_ceil(bands).max(height.min(tallest / 4)).next_multiple_of(2);
        let pieces = if bands % threads == 0 { 1 } else { threads };
        let piece_bytes = row_bytes.div_ceil(strip_bytes).div_ceil(pieces).max(LEAST_STRIPS) * strip_bytes;

        let mut jobs = Vec::new();
        for (band, rows) in target.rows_mut().chunks_mut(band_rows * stride).enumerate() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(rows);
            jobs.extend(Strips::split(pass, band * band_rows, bytes, piece_bytes));
        }
        jobs
    }
}

impl Engine for Cpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        // From inside the pool, sharing out a pass does not put this thread to sleep.
        rayon::scope(|_| {
            loop {
                self.pass(run)?;
                if run.should_return() {
                    return Ok(());
                }
            }
        })
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        if !patch.flips.obstacles.is_empty() {
            let obstacles = match &mut self.obstacles {
                Some(obstacles) => obstacles,
                none => none.insert(Arc::new(Bitmap::new(self.planes.front().grid(), self.budget)?)),
            };
            obstacles.toggle(&patch.flips.obstacles);
        }
        self.planes.front_mut().toggle(&patch.flips.live);
        Ok(true)
    }

    fn free_spare_memory(&mut self) {
        self.planes.drop_spares();
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        let obstacles = self.obstacles.clone().map(Layer::Bitmap).unwrap_or_default();
        Ok(Planes::new(Layer::Bitmap(self.planes.front().clone()), obstacles))
    }
}
