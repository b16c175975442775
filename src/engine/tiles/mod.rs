//! The unbounded plane as a matrix of small tiles that grows with the pattern. It suits chaos, where Hashlife has
//! nothing to remember.
//!
//! A tile is 48 cells wide. With 8 more from each neighbour it fills a 64 by 64 block, which is stepped up to 8
//! generations in the cache. Each tile keeps its last two states. If its whole block is as it was two steps ago, its
//! next state is the one that it already holds, so it sleeps: still lifes, blinkers and every period that divides
//! 16 cost nothing. A tile that changes wakes the neighbours that can see the change, making them if need be, and a
//! tile that falls asleep empty is freed. Within a tile that is awake, the rows that no change can reach sleep too.
//!
//! With more states a tile has more planes. Under a long range it is larger, so that its halo is still a small part.

mod batch;
mod import_export;
mod matrix;
mod sweeps;
mod tile;

use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::dispatch;

use self::batch::{AwakeTile, TileBatch};
use self::matrix::Matrix;
use self::tile::{Disturbance, NeighbourSet, TileShape};
use super::drawable::Drawable;
use super::interface::{Engine, EngineClass, EngineStatus, SparseEngine};
use super::options::Setup;
use super::run::RunControl;
use super::wait::Polled;
use crate::cells::bits::members;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes};
use crate::circuit::rule_kernel::RuleKernel;
use crate::circuit::sweep::{Blocks, CellCounts};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::Rule;
use crate::world::Census;

/// The number of tiles in one word of the bit set of awake tiles.
const BATCH: usize = 64;
/// The least work in a step that is shared among threads, where stepping one tile under Life counts as 1. With less,
/// handing work to another thread costs more than it saves.
const LEAST_TO_SHARE: u32 = 192;

pub(super) struct Tiles {
    matrix: Matrix,
    /// A bit for each tile that is awake in the step in progress.
    awake: Vec<u64>,
    /// A bit for each tile that was awake in the previous step.
    stepped: Vec<u64>,
    /// For each tile, where its last step left it different from two steps earlier.
    disturbed: Vec<Disturbance>,
    /// For each tile, a bit for each row of the tile and its halo that differs from two steps earlier. The bits are
    /// cleared when the tile is stepped.
    changed_rows: Vec<u64>,
    kernel: RuleKernel,
    most_generations: u32,
    /// The rough cost of stepping one tile, as a multiple of the cost under Life.
    tile_cost: u32,
    /// The number of generations in the last step, and how many steps in a row have had that many, counted up to 2.
    /// Tiles can be skipped only after two steps of equal length.
    equal_steps: (u32, u32),
    /// The cost of the last step, which is its awake tiles times `tile_cost`.
    last_work: u32,
}

impl Tiles {
    pub(super) fn new(rule: Rule, trees: &Planes<Arc<Quadtree>>, setup: &Setup) -> Result<Self> {
        let shape = TileShape::of(rule);
        let kernel = RuleKernel::new(rule, setup.simd);
        let tile_cost = match kernel {
            RuleKernel::Sweeps(_) if rule == Rule::default() => 1,
            RuleKernel::Sweeps(_) => 2,
            RuleKernel::Subgrids(_) => 8 * shape.words.pow(2) as u32,
        };
        Ok(Self {
            matrix: Matrix::of_trees(trees, shape, setup.budget)?,
            awake: Vec::new(),
            stepped: Vec::new(),
            disturbed: Vec::new(),
            changed_rows: Vec::new(),
            kernel,
            most_generations: shape.most_generations(rule),
            tile_cost,
            equal_steps: (0, 0),
            last_work: 0,
        })
    }

    /// Makes one step, and returns how many tiles were awake for it.
    fn step(&mut self, run: &mut RunControl) -> Result<u32> {
        let generations = run.remaining_up_to(self.most_generations);
        // Reset `equal_steps` until this step has succeeded, so that after an error the next step skips no tile.
        let (last, repeats) = std::mem::take(&mut self.equal_steps);
        let repeats = if last == generations { repeats } else { 0 };
        std::mem::swap(&mut self.awake, &mut self.stepped);
        self.awake.fill(0);
        let is_counted = run.populations.is_some();
        // A tile is skipped if it and its halo are as they were two steps ago, which proves nothing unless both of
        // those steps were as long as this one. Counting also needs every tile, because only the tiles that are stepped
        // are counted.
        if repeats < 2 || is_counted {
            self.wake_all()?
        } else {
            self.wake_disturbed()?
        }
        let count = self.awake.iter().map(|word| word.count_ones()).sum();
        self.last_work = u32::saturating_mul(count, self.tile_cost);
        if count == 0 && !is_counted {
            let period = 2 * generations;
            run.completed(run.remaining() - run.remaining() % period);
        }
        if run.remaining_up_to(generations) == generations {
            let counts = self.step_awake(generations, run.is_odd(), count, is_counted);
            run.populations
                .iter_mut()
                .for_each(|populations| populations.extend(counts.iter().map(|cells| cells.live)));
            run.changed_cells.extend(counts.iter().map(|cells| cells.changed));
            self.matrix.cells.swap(0, 1);
            run.completed(generations);
        }
        self.equal_steps = (generations, (repeats + 1).min(2));
        Ok(count)
    }

    fn wake_all(&mut self) -> Result<()> {
        const ITSELF: NeighbourSet = 1 << 4;
        let in_use: Vec<usize> =
            (0..self.matrix.around.len()).filter(|&tile| self.matrix.around[tile][4] != 0).collect();
        for &tile in &in_use {
            if !self.matrix.cells.iter().all(|cells| cells.is_empty(tile)) {
                let seen_by = self.matrix.shape.reach(self.matrix.cells[0].tile(tile));
                self.wake(tile, Disturbance::of_every_row(seen_by | ITSELF))?;
            }
        }
        // Free the empty tiles here too. Otherwise a run in which every step wakes all tiles would keep each tile that
        // a ship has crossed.
        let is_awake = |tile: usize| self.awake.get(tile / BATCH).is_some_and(|word| word >> (tile % BATCH) & 1 == 1);
        in_use.into_iter().filter(|&tile| !is_awake(tile)).for_each(|tile| self.matrix.free_if_empty(tile));
        Ok(())
    }

    fn wake_disturbed(&mut self) -> Result<()> {
        for word in 0..self.stepped.len() {
            for tile in members(self.stepped[word]).map(|at| word * BATCH + at) {
                self.wake(tile, self.disturbed[tile])?;
            }
        }
        for (word, &stepped) in self.stepped.iter().enumerate() {
            let fell_asleep = stepped & !self.awake.get(word).unwrap_or(&0);
            members(fell_asleep).for_each(|at| self.matrix.free_if_empty(word * BATCH + at));
        }
        Ok(())
    }

    #[inline]
    fn wake(&mut self, tile: usize, disturbance: Disturbance) -> Result<()> {
        for at in members(disturbance.places.into()) {
            let other = self.matrix.neighbour(tile, at)?;
            if other / BATCH >= self.awake.len() {
                self.awake.resize(other / BATCH + 1, 0);
            }
            if other >= self.changed_rows.len() {
                self.changed_rows.resize((other + 1).next_multiple_of(BATCH), 0);
            }
            self.changed_rows[other] |= disturbance.rows_at(at);
            self.awake[other / BATCH] |= 1 << (other % BATCH);
        }
        Ok(())
    }

    /// Steps the `count` awake tiles. Returns the cell counts of each generation if `is_counted`, and otherwise none.
    fn step_awake(&mut self, generations: u32, is_odd: bool, count: u32, is_counted: bool) -> Vec<CellCounts> {
        let Matrix { cells: [current, next], around, obstacles, shape, origin, budget, .. } = &mut self.matrix;
        self.disturbed.resize(around.len(), Disturbance::default());
        let (mut tiles, mut passed) = (Vec::with_capacity(count as usize), 0);
        let mut rest = next.lines.chunks_exact_mut(next.lines_each).zip(&mut self.disturbed);
        for (word, &awake) in self.awake.iter().enumerate() {
            for index in members(awake).map(|at| word * BATCH + at) {
                let changed_rows = std::mem::take(&mut self.changed_rows[index]);
                let tile = rest.nth(index - passed);
                tiles.extend(tile.map(|(next, disturbed)| AwakeTile { index, next, changed_rows, disturbed }));
                passed = index + 1;
            }
        }
        let totals = Mutex::new(vec![CellCounts::default(); if is_counted { generations as usize } else { 0 }]);
        let step_batch = |tiles: &mut [AwakeTile]| {
            let batch = TileBatch {
                tiles,
                generations,
                is_odd,
                corner: origin.parity(),
                is_counted,
                current,
                around,
                obstacles,
            };
            match &self.kernel {
                RuleKernel::Sweeps(sweeper) => Blocks::with(|blocks| {
                    dispatch!(sweeper.level(), simd => batch.step_blocks(simd, sweeper, blocks));
                    if is_counted {
                        let mut totals = totals.lock().unwrap_or_else(PoisonError::into_inner);
                        for (total, part) in totals.iter_mut().zip(blocks.counts.drain(..)) {
                            (total.live, total.changed) = (total.live + part.live, total.changed + part.changed);
                        }
                    }
                }),
                RuleKernel::Subgrids(stepper) => batch.step_subgrids(stepper, *shape),
            }
        };
        if self.last_work < LEAST_TO_SHARE {
            step_batch(&mut tiles);
        } else {
            let batches = tiles.par_chunks_mut((BATCH / self.tile_cost as usize).next_power_of_two());
            let share = match &self.kernel {
                RuleKernel::Sweeps(_) => 1,
                RuleKernel::Subgrids(stepper) => stepper.least_share(batches.len(), [64 * shape.words; 2], *budget),
            };
            batches.with_min_len(share).for_each(step_batch);
        }
        totals.into_inner().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Engine for Tiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn status(&self) -> EngineStatus {
        EngineStatus {
            counts_generations: matches!(self.kernel, RuleKernel::Sweeps(_)),
            leaves_cores_idle: self.last_work < LEAST_TO_SHARE,
            ..EngineStatus::default()
        }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Sparse(self)
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        /// The work between checks of the deadline, where stepping one tile under Life counts as 1. Reading the clock
        /// costs about as much as stepping one tile.
        const TILES_BETWEEN_POLLS: u32 = 256;
        // Run inside rayon's pool, so that the thread that shares out a step works on it too, instead of sleeping.
        rayon::scope(|_| {
            loop {
                let mut work = 0;
                while work < TILES_BETWEEN_POLLS && !run.is_finished() {
                    work += 1 + self.step(run)?.saturating_mul(self.tile_cost).min(TILES_BETWEEN_POLLS);
                }
                if run.should_return() {
                    return Ok(Polled::Ready(()));
                }
            }
        })
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.equal_steps = (0, 0);
        self.matrix.toggle(patch)
    }

    fn free_spare_memory(&mut self) {}

    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    fn census(&self) -> Result<Census> {
        let (population, bounds) = self.matrix.measure();
        Ok(Census { population, bounds, obstacles: self.matrix.obstacle_tree.population() })
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.matrix.export(None)
    }
}

impl SparseEngine for Tiles {
    fn cells_near(&self, mask: &Arc<Quadtree>) -> Result<Planes<Plane>> {
        self.matrix.export(Some(mask))
    }

    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<bool> {
        // Free the old matrix first, so that two matrices never exist at once.
        self.matrix = Matrix::empty(&Planes::default(), self.matrix.shape, self.matrix.budget);
        (self.matrix, self.equal_steps) = (Matrix::of_trees(trees, self.matrix.shape, self.matrix.budget)?, (0, 0));
        Ok(true)
    }

    fn raise_budget(&mut self, budget: Budget) {
        self.matrix.budget = budget;
    }
}
