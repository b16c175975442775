//! The `cpu` engine, which steps dense grids on the processor. A grid has one bitmap for each plane.
//!
//! Stepping a whole bitmap once is bound by memory, not arithmetic. So a *pass* cuts the grid into *strips*, one or
//! four vectors wide and a few hundred rows tall. It copies each strip into the cache with a *halo* of the cells around
//! it, steps it there up to 16 times, and writes the part that is still right to a second bitmap. Strips need nothing
//! from each other, so bands of them go to all cores.
//!
//! Once much of the grid has settled, passes are *stamped*: each makes 12 generations, and writes its number on the
//! small blocks of the grid that lie near a change. A block with no recent stamp *sleeps*, which means that it is not
//! stepped. `engine/sleep.rs` explains why that is exact.
//!
//! Long ranges and large rule tables have no bit-sliced logic, so their strips are stepped as subgrids (`subgrids.rs`).
//! A glued grid, such as a Klein bottle, is stepped as if it were bounded, and then its edges are stepped again
//! (`seams.rs`). Neither of those kernels can directly write the *active* cells, which are those that will differ a few
//! generations ahead. Finding them then takes up to two temporary copies of the grid.

mod area;
mod band_pieces;
mod columns;
mod kernel;
mod pass;
mod rim;
mod seams;
mod stamps;
mod strip;
mod strip_rows;
mod subgrid_copy;
mod subgrids;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use self::kernel::CpuKernel;
use self::pass::{Difference, Pass, PassCounts, PassOutput};
use self::stamps::Stamps;
use super::active_cells::{ActiveCells, LOOK_AHEAD};
use super::cycle::{self, CycleFinder, DENSE_INTERVAL, FiniteEngine};
use super::drawable::Drawable;
use super::interface::{DenseEngine, Engine, EngineClass, EngineStatus};
use super::options::{Purpose, Setup};
use super::ping_pong::{PingPong, Spares};
use super::run::RunControl;
use super::sleep::{Awake, SleepSchedule};
use super::wait::Polled;
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::Parity;
use crate::cells::patch::Patch;
use crate::cells::{Grid, Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Boundary, Census, World};

/// When a pass has changed cells in or near more than this fraction of the grid's blocks, it is quicker to step every
/// block than to keep track of which can be skipped.
const MOST_AWAKE: f64 = 0.8;

pub(super) struct Cpu {
    planes: PingPong<Bitmap>,
    obstacles: Option<Arc<Bitmap>>,
    /// Spare bitmaps for the active cells, which are those that will differ `LOOK_AHEAD` generations from the present.
    /// They are kept so that only the blocks near a change need to be written again.
    active_cells: Spares<Bitmap>,
    grid: Grid,
    boundary: Boundary,
    /// The parity that the rule sees in the grid's top-left cell.
    corner: Parity,
    budget: Budget,
    kernel: CpuKernel,
    schedule: SleepSchedule,
    /// The record of when each block of the grid last had a change near it, by which settled blocks are skipped. It is
    /// allocated for the first pass that keeps such a record.
    stamps: Option<Stamps>,
    cycle_finder: CycleFinder,
    /// Whether the engine runs for an analysis, and so may share its memory budget with other engines. When asked for
    /// populations, it makes one generation in each pass, and finds the population and the number of changed cells by
    /// comparing with the generation before.
    is_searching: bool,
    /// The last population that was found by comparing generations, as (event number, population). An event is a pass
    /// or an edit, as numbered by `schedule`, and the population is valid until the next one.
    population: Option<(u64, u64)>,
}

impl Cpu {
    pub(super) fn new(world: &World, grid: Grid, setup: &Setup) -> Result<Self> {
        let budget = setup.budget;
        let obstacles = match &world.cells().obstacles {
            plane if plane.is_blank() => None,
            Plane::Bitmap(bitmap) => Some(bitmap.clone()),
            plane => Some(Arc::new(plane.to_bitmap(grid, budget)?)),
        };
        let front = |plane: &Plane| {
            let mut bitmap = plane.to_bitmap(grid, budget)?;
            obstacles.iter().for_each(|obstacles| bitmap.subtract(obstacles));
            Ok((bitmap, Vec::new()))
        };
        Ok(Self {
            planes: PingPong::new(world.cells().states().map(front).collect::<Result<Vec<_>>>()?),
            obstacles,
            active_cells: Spares::new(None),
            grid,
            boundary: world.topology().boundary(),
            corner: world.spec().corner_parity(),
            budget,
            kernel: CpuKernel::new(world.spec(), setup),
            schedule: SleepSchedule::new(setup.skips, MOST_AWAKE, world),
            stamps: None,
            cycle_finder: CycleFinder::new(setup.skips, DENSE_INTERVAL),
            is_searching: setup.purpose == Purpose::Search,
            population: None,
        })
    }

    /// Makes one pass of as many generations as the kernel and the run allow. A cancelled pass changes no cell.
    fn pass(&mut self, run: &mut RunControl) -> Result<()> {
        // The memory for a lone engine's target planes was allowed for when the engine was chosen, and its stamps take
        // a small part of one plane. So only the engines of a search, which share a budget, check it here.
        let (grid, budget) = (self.grid, if self.is_searching { self.budget } else { self.budget.unlimited() });
        // A kernel that counts the population has to step every block. A search compares consecutive generations
        // instead, which lets blocks sleep.
        let is_compared = run.populations.is_some() && self.is_searching;
        let is_counted = run.populations.is_some() && !is_compared;
        let is_stamped = self.schedule.is_stamping() && !is_counted;
        if is_stamped && self.stamps.is_none() {
            self.stamps =
                Some(Stamps::new(grid, self.boundary, self.kernel.strip_cells(), self.kernel.stamp_reach(), budget)?);
        }
        let (mut targets, mut target_event) = self.planes.take(|| Bitmap::new(grid, budget))?;
        let (stamps, sources) = (self.stamps.as_ref().filter(|_| is_stamped), self.planes.sources());
        let generations =
            run.remaining_up_to(if is_compared { 1 } else { self.kernel.most_generations(stamps.is_some()) });
        let unstamped = if is_counted { PassOutput::Counted } else { PassOutput::Cells };
        let output = stamps.map_or(unstamped, |stamps| PassOutput::Stamped(stamps, self.schedule.next_stamp()));
        // A block can be skipped only if the target already holds its cells. If the targets' contents are unknown, copy
        // the sources into them, which costs far less than stepping every block.
        if stamps.is_some()
            && target_event.is_none()
            && self.schedule.awake(generations, Some(self.schedule.now())).is_some()
        {
            targets
                .iter_mut()
                .zip(&sources)
                .for_each(|(target, source)| target.rows_mut().copy_from_slice(source.rows()));
            target_event = Some(self.schedule.now());
        }
        let awake = stamps.and(self.schedule.awake(generations, target_event));
        let pass = Pass { output, ..self.plain_pass(&sources, generations, run.is_odd(), awake, run.cancel) };
        self.kernel.fill(&pass, &mut targets);
        let compared = is_compared.then(|| (Difference::of(&pass, &targets), self.population()));
        let counts = pass.counts;
        if run.is_cancelled() {
            self.planes.put_back(targets);
            self.schedule.record_event(true);
            return Ok(());
        }
        self.planes.flip(targets, self.schedule.now());
        self.schedule.record_pass(generations, stamps.is_some());
        if let Some(stamps) = stamps {
            self.schedule.record_share(counts.disturbed_blocks.into_inner() as f64 / stamps.len() as f64);
        }
        run.effort.cell_updates += counts.stepped_cells.into_inner() as f64 * f64::from(generations);
        match (&mut run.populations, compared) {
            (Some(populations), Some((Difference { changed, growth }, before))) => {
                let population = before.saturating_add_signed(growth);
                self.population = Some((self.schedule.now(), population));
                populations.push(population);
                run.changed_cells.push(changed);
            }
            (Some(populations), None) => {
                populations
                    .extend(counts.populations.into_iter().take(generations as usize).map(AtomicU64::into_inner));
            }
            (None, _) => {}
        }
        run.completed(generations);
        Ok(())
    }

    fn population(&self) -> u64 {
        match self.population {
            Some((event, population)) if event == self.schedule.now() => population,
            _ => self.planes.fronts[0].population().try_into().unwrap_or(u64::MAX),
        }
    }

    /// Describes a pass whose only output is the stepped cells.
    fn plain_pass<'a>(
        &'a self,
        sources: &'a [&'a Bitmap],
        generations: u32,
        is_odd: bool,
        awake: Option<Awake>,
        cancel: &'a AtomicBool,
    ) -> Pass<'a> {
        Pass {
            source: sources[0],
            sources,
            obstacles: self.obstacles.as_deref(),
            boundary: self.boundary,
            generations: generations as usize,
            is_odd,
            corner: self.corner,
            output: PassOutput::Cells,
            awake: self.stamps.as_ref().zip(awake),
            cancel,
            counts: PassCounts::default(),
        }
    }

    /// Writes to `target` the cells that will differ `LOOK_AHEAD` generations from the present, for a kernel that
    /// cannot write them itself. It steps into temporary bitmaps, and compares. `is_odd` says whether the present
    /// generation is odd.
    fn compare_with_later(&self, target: &mut Bitmap, is_odd: bool, cancel: &AtomicBool) -> Result<()> {
        let (now, mut later, mut made) = (self.planes.sources(), Vec::new(), 0);
        while made < LOOK_AHEAD {
            let generations = self.kernel.most_generations(false).min(LOOK_AHEAD - made);
            let sources = if made == 0 { now.clone() } else { later.iter().collect() };
            let mut targets = now.iter().map(|_| Bitmap::new(self.grid, self.budget)).collect::<Result<Vec<_>>>()?;
            self.kernel
                .fill(&self.plain_pass(&sources, generations, is_odd != (made % 2 == 1), None, cancel), &mut targets);
            (later, made) = (targets, made + generations);
        }
        target.rows_mut().fill(0);
        for (now, later) in now.iter().zip(&later) {
            target
                .rows_mut()
                .iter_mut()
                .zip(now.rows().iter().zip(later.rows()))
                .for_each(|(word, (now, later))| *word |= now ^ later);
        }
        Ok(())
    }

    fn front_planes(&self) -> Vec<Plane> {
        self.planes.fronts.iter().cloned().map(Plane::Bitmap).collect()
    }
}

impl FiniteEngine for Cpu {
    fn cycle_finder(&mut self) -> &mut CycleFinder {
        &mut self.cycle_finder
    }

    fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        loop {
            self.pass(run)?;
            if run.should_return() {
                return Ok(Polled::Ready(()));
            }
        }
    }

    fn fingerprint(&mut self) -> Result<Polled<u64>> {
        Ok(Polled::Ready(cycle::joined(self.planes.fronts.iter().map(|front| front.fingerprint()))))
    }

    fn copy(&mut self) -> Result<Polled<Option<Vec<Plane>>>> {
        let has_room = Bitmap::bytes_for(self.grid) * self.planes.fronts.len() as u64 <= self.budget.available();
        Ok(Polled::Ready(has_room.then(|| self.front_planes())))
    }
}

impl Engine for Cpu {
    fn kind(&self) -> EngineKind {
        EngineKind::Cpu
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        // Run inside rayon's pool, so that the thread that shares out a pass works on it too, instead of sleeping.
        rayon::scope(|_| cycle::advance(self, run))
    }

    fn status(&self) -> EngineStatus {
        EngineStatus {
            counts_generations: self.is_searching || self.kernel.has_every_output(),
            is_periodic: self.cycle_finder.has_period(),
            ..EngineStatus::default()
        }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Dense(self)
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    fn census(&self) -> Result<Census> {
        Census::of(&self.cells()?, Budget::UNLIMITED)
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        if !patch.flips.obstacles.is_empty() {
            let obstacles = match &mut self.obstacles {
                Some(obstacles) => obstacles,
                none => none.insert(Arc::new(Bitmap::new(self.grid, self.budget)?)),
            };
            obstacles.toggle(&patch.flips.obstacles);
        }
        self.planes.fronts.iter_mut().zip(patch.flips.states()).for_each(|(front, flips)| front.toggle(flips));
        if let Some(stamps) = &self.stamps {
            patch.flips.iter().for_each(|flips| stamps.disturb_around(flips, self.schedule.next_stamp()));
        }
        self.schedule.record_event(self.stamps.is_some());
        self.cycle_finder.restart();
        Ok(true)
    }

    fn free_spare_memory(&mut self) {
        self.planes.free_spares();
        self.active_cells.clear();
        self.cycle_finder.drop_copy();
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        let obstacles = self.obstacles.clone().map(Plane::Bitmap).unwrap_or_default();
        Ok(Planes::from_states(self.front_planes(), obstacles))
    }
}

impl DenseEngine for Cpu {
    fn active_cells(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<ActiveCells>>> {
        let (mut target, event) = self.active_cells.take(|| Bitmap::new(self.grid, self.budget))?;
        if self.kernel.has_every_output() {
            let (sources, awake) = (self.planes.sources(), self.schedule.disturbed_since(event));
            let pass = Pass {
                output: PassOutput::ActiveCells,
                ..self.plain_pass(&sources, LOOK_AHEAD, is_odd, awake, cancel)
            };
            self.kernel.fill(&pass, std::slice::from_mut(&mut target));
        } else {
            self.compare_with_later(&mut target, is_odd, cancel)?;
        }
        let (target, is_whole) = (Arc::new(target), !cancel.load(Ordering::Relaxed));
        self.active_cells.put(target.clone(), is_whole.then_some(self.schedule.now()));
        is_whole.then(|| ActiveCells::of_bitmap(target, self.budget)).transpose().map(Polled::Ready)
    }
}
