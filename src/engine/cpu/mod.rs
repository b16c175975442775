//! Dense grids on the processor.
//!
//! Stepping a whole bitmap once is bound by memory, not arithmetic. So a pass cuts the grid into strips one vector
//! wide and a few hundred rows tall, copies each into the first-level cache with a halo, steps it there up to 16
//! times, and writes the part that is still right to the other bitmap. Strips need nothing from each other, so bands
//! of them go to all cores.
//!
//! Once much of the grid has settled, a pass makes 12 generations and steps only the stretches of each strip that are
//! awake. `engine/sleep.rs` explains why that is exact.

mod edges;
mod halo;
mod pass;
mod stamps;
mod strip;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;

use self::halo::{HALO, HALO_BYTES};
use self::pass::{Pass, PassCounts, PassOutput};
use self::stamps::{BLOCK_ROWS, REACH, Stamps};
use self::strip::Strips;
use super::changes::{Changes, LOOK_AHEAD};
use super::cycle::{self, CycleFinder, DENSE_INTERVAL, Finite};
use super::interface::Engine;
use super::options::Setup;
use super::ping_pong::{PingPong, Spares};
use super::run::RunControl;
use super::sleep::{Awake, SleepSchedule};
use crate::cells::bitmap::Bitmap;
use crate::cells::patch::Patch;
use crate::cells::{Grid, Layer, Planes};
use crate::circuit::simd::CompiledRule;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Boundary, World};

/// The share of the blocks above which stepping them all is quicker.
const MOST_AWAKE: f64 = 0.8;

pub(super) struct Cpu {
    planes: PingPong<Bitmap>,
    obstacles: Option<Arc<Bitmap>>,
    changes: Spares<Bitmap>,
    boundary: Boundary,
    budget: Budget,
    compiled_rule: CompiledRule,
    schedule: SleepSchedule,
    /// Made for the first pass that is stamped.
    stamps: Option<Stamps>,
    cycle_finder: CycleFinder,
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
            changes: Spares::new(None),
            boundary: world.topology().boundary(),
            budget,
            compiled_rule: CompiledRule::new(&world.rule(), setup.simd),
            schedule: SleepSchedule::new(setup.skips, MOST_AWAKE, matches!(world.cells().live, Layer::Soup(_))),
            stamps: None,
            cycle_finder: CycleFinder::new(setup.skips, DENSE_INTERVAL),
        })
    }

    fn pass(&mut self, run: &mut RunControl) -> Result<()> {
        // The plan has allowed for a second plane, and the stamps are a small part of one.
        let (grid, budget) = (self.planes.front.grid(), self.budget.unlimited());
        if self.schedule.is_stamping() && self.stamps.is_none() {
            let strip_cells = 8 * self.compiled_rule.vector_bytes() - 2 * HALO;
            self.stamps = Some(Stamps::new(grid, self.boundary, strip_cells, budget)?);
        }
        let (mut target, mut target_event) = self.planes.spares.take(|| Bitmap::new(grid, budget))?;
        let stamps = self.stamps.as_ref().filter(|_| self.schedule.is_stamping());
        let generations = run.remaining_up_to(if stamps.is_some() { REACH } else { HALO as u32 });
        let output = stamps.map_or(PassOutput::Cells, |stamps| PassOutput::Stamped(stamps, self.schedule.next_stamp()));
        // Copying the cells that sleep costs far less than stepping them.
        if stamps.is_some()
            && target_event.is_none()
            && self.schedule.awake(generations, Some(self.schedule.now())).is_some()
        {
            target.rows_mut().copy_from_slice(self.planes.front.rows());
            target_event = Some(self.schedule.now());
        }
        let awake = stamps.and(self.schedule.awake(generations, target_event));
        let counts = self.fill(&mut target, generations, output, awake, run.cancel);
        if run.is_cancelled() {
            self.planes.spares.put(Arc::new(target), None);
            self.schedule.record_event(true);
            return Ok(());
        }
        self.planes.flip(target, self.schedule.now());
        self.schedule.record_pass(generations, stamps.is_some());
        if let Some(stamps) = stamps {
            self.schedule.record_share(counts.disturbed_blocks.into_inner() as f64 / stamps.len() as f64);
        }
        run.effort.cell_updates += counts.stepped_cells.into_inner() as f64 * f64::from(generations);
        run.completed(generations);
        Ok(())
    }

    /// Steps the front into `target`.
    fn fill(
        &self,
        target: &mut Bitmap,
        generations: u32,
        output: PassOutput,
        awake: Option<Awake>,
        cancel: &AtomicBool,
    ) -> PassCounts {
        let pass = Pass {
            source: &self.planes.front,
            obstacles: self.obstacles.as_deref(),
            boundary: self.boundary,
            generations: generations as usize,
            output,
            awake: self.stamps.as_ref().zip(awake),
            cancel,
            counts: PassCounts::default(),
        };
        let jobs = self.share_out(&pass, target);
        jobs.into_par_iter().with_max_len(1).for_each(|strips| self.compiled_rule.run(strips));
        pass.counts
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
        let band_rows = height.div_ceil(bands).max(height.min(tallest / 4)).next_multiple_of(BLOCK_ROWS);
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

impl Finite for Cpu {
    fn cycle_finder(&mut self) -> &mut CycleFinder {
        &mut self.cycle_finder
    }

    fn step(&mut self, run: &mut RunControl) -> Result<()> {
        loop {
            self.pass(run)?;
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn fingerprint(&mut self) -> Result<u64> {
        Ok(self.planes.front.fingerprint())
    }

    fn copy(&mut self) -> Result<Option<Layer>> {
        let has_room = Bitmap::bytes_for(self.planes.front.grid()) <= self.budget.available();
        Ok(has_room.then(|| Layer::Bitmap(self.planes.front.clone())))
    }
}

impl Engine for Cpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        // From inside the pool, sharing out a pass does not put this thread to sleep.
        rayon::scope(|_| cycle::advance(self, run))
    }

    fn is_periodic(&self) -> bool {
        self.cycle_finder.has_period()
    }

    fn changes(&mut self, cancel: &AtomicBool) -> Result<Option<Changes>> {
        let grid = self.planes.front.grid();
        let (mut target, event) = self.changes.take(|| Bitmap::new(grid, self.budget))?;
        self.fill(&mut target, LOOK_AHEAD, PassOutput::Changes, self.schedule.disturbed_since(event), cancel);
        let (target, is_whole) = (Arc::new(target), !cancel.load(Ordering::Relaxed));
        self.changes.put(target.clone(), is_whole.then_some(self.schedule.now()));
        is_whole.then(|| Changes::of_bitmap(target, self.budget)).transpose()
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        if !patch.flips.obstacles.is_empty() {
            let obstacles = match &mut self.obstacles {
                Some(obstacles) => obstacles,
                none => none.insert(Arc::new(Bitmap::new(self.planes.front.grid(), self.budget)?)),
            };
            obstacles.toggle(&patch.flips.obstacles);
        }
        self.planes.front.toggle(&patch.flips.live);
        if let Some(stamps) = &self.stamps {
            patch.flips.iter().for_each(|flips| stamps.disturb_around(flips, self.schedule.next_stamp()));
        }
        self.schedule.record_event(self.stamps.is_some());
        self.cycle_finder.restart();
        Ok(true)
    }

    fn free_spare_memory(&mut self) {
        self.planes.spares.clear();
        self.changes.clear();
        self.cycle_finder.drop_copy();
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        let obstacles = self.obstacles.clone().map(Layer::Bitmap).unwrap_or_default();
        Ok(Planes::new(Layer::Bitmap(self.planes.front.clone()), obstacles))
    }
}
