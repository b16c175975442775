//! The unbounded plane as a matrix of small tiles that grows with the pattern. It suits chaos, where Hashlife has
//! nothing to remember.
//!
//! A tile is 48 cells wide. With 8 more from each neighbour it fills a 64 by 64 block, which is stepped up to 8
//! generations in registers. Each tile keeps its last two states. If its whole block is as it was two steps ago, its
//! next state is the one that it already holds, so it sleeps: still lifes, blinkers and every period that divides
//! 16 cost nothing. A tile that changes wakes the neighbours that can see the change, making them if need be, and a
//! tile that falls asleep empty is freed.

mod exchange;
mod matrix;
mod tile;

use std::sync::Arc;

use rayon::prelude::*;

use self::matrix::Matrix;
use self::tile::{HALO, NeighbourSet, TileBatch, TileCells};
use super::interface::Engine;
use super::options::Setup;
use super::run::RunControl;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Layer, Planes};
use crate::circuit::simd::CompiledRule;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::Census;

/// Tiles in a word of the set of those awake.
const BATCH: usize = 64;
/// With fewer tiles awake, handing work to another thread costs more than it saves.
const LEAST_TO_SHARE: u32 = 192;

pub(super) struct Tiles {
    matrix: Matrix,
    awake: Vec<u64>,
    /// Those that were awake in the last step.
    stepped: Vec<u64>,
    disturbed: Vec<NeighbourSet>,
    compiled_rule: CompiledRule,
    /// The generations in the last step, and how many steps in a row have had that many.
    stride: (u32, u32),
}

impl Tiles {
    pub(super) fn new(rule: &Rule, trees: &Planes<Arc<Quadtree>>, setup: &Setup) -> Result<Self> {
        Ok(Self {
            matrix: Matrix::new(trees, setup.budget)?,
            awake: Vec::new(),
            stepped: Vec::new(),
            disturbed: Vec::new(),
            compiled_rule: CompiledRule::new(rule, setup.simd),
            stride: (0, 0),
        })
    }

    /// Makes one step, and returns how many tiles were awake for it.
    fn step(&mut self, run: &mut RunControl) -> Result<u32> {
        let generations = run.remaining_up_to(HALO as u32);
        // Taken, so that an error below leaves everything to be woken afresh.
        let (last, repeats) = std::mem::take(&mut self.stride);
        let repeats = if last == generations { repeats } else { 0 };
        std::mem::swap(&mut self.awake, &mut self.stepped);
        self.awake.fill(0);
        // The comparison with two steps ago means something only after two equal steps.
        if repeats < 2 {
            self.wake_all()?
        } else {
            self.wake_disturbed()?
        }
        let count = self.awake.iter().map(|word| word.count_ones()).sum();
        if count == 0 {
            let period = 2 * generations;
            run.completed(run.remaining() - run.remaining() % period);
        }
        if run.remaining_up_to(generations) == generations {
            self.step_awake(generations, count);
            self.matrix.cells.swap(0, 1);
            run.completed(generations);
        }
        self.stride = (generations, (repeats + 1).min(2));
        Ok(count)
    }

    fn wake_all(&mut self) -> Result<()> {
        const ITSELF: NeighbourSet = 1 << 4;
        let in_use: Vec<usize> =
            (0..self.matrix.around.len()).filter(|&tile| self.matrix.around[tile][4] != 0).collect();
        in_use.into_iter().try_for_each(|tile| self.wake(tile, self.matrix.cells[0][tile].reach() | ITSELF))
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
    fn wake(&mut self, tile: usize, places: NeighbourSet) -> Result<()> {
        for at in members(places.into()) {
            let other = self.matrix.neighbour(tile, at)?;
            if other / BATCH >= self.awake.len() {
                self.awake.resize(other / BATCH + 1, 0);
            }
            self.awake[other / BATCH] |= 1 << (other % BATCH);
        }
        Ok(())
    }

    fn step_awake(&mut self, generations: u32, count: u32) {
        let Matrix { cells: [current, next], around, obstacles, .. } = &mut self.matrix;
        self.disturbed.resize(next.len(), 0);
        let step_batch = |(word, (next, disturbed)): (usize, (&mut [TileCells], &mut [NeighbourSet]))| {
            if let Some(&awake @ 1..) = self.awake.get(word) {
                let (around, obstacles) = (&around[word * BATCH..], &obstacles[word * BATCH..]);
                self.compiled_rule.run(TileBatch { awake, generations, current, around, obstacles, next, disturbed });
            }
        };
        if count < LEAST_TO_SHARE {
            next.chunks_mut(BATCH).zip(self.disturbed.chunks_mut(BATCH)).enumerate().for_each(step_batch);
        } else {
            next.par_chunks_mut(BATCH).zip(self.disturbed.par_chunks_mut(BATCH)).enumerate().for_each(step_batch);
        }
    }
}

/// The positions of the set bits.
fn members(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        at
    })
}

impl Engine for Tiles {
    fn kind(&self) -> EngineKind {
        EngineKind::Tiles
    }

    fn raise_budget(&mut self, budget: Budget) {
        self.matrix.budget = budget;
    }

    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<bool> {
        // Freed first, so that two matrices never exist at once.
        self.matrix = Matrix::new(&Planes::default(), self.matrix.budget)?;
        (self.matrix, self.stride) = (Matrix::new(trees, self.matrix.budget)?, (0, 0));
        Ok(true)
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        /// Reading the clock costs about as much as stepping a tile.
        const TILES_BETWEEN_POLLS: u32 = 256;
        // From inside the pool, sharing out a step does not put this thread to sleep.
        rayon::scope(|_| {
            loop {
                let mut work = 0;
                while work < TILES_BETWEEN_POLLS && !run.is_finished() {
                    work += 1 + self.step(run)?;
                }
                if run.should_return() {
                    return Ok(());
                }
            }
        })
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.stride = (0, 0);
        self.matrix.toggle(patch)
    }

    fn census(&self) -> Result<Census> {
        let (population, bounds) = self.matrix.measure();
        Ok(Census { population, bounds, obstacles: self.matrix.obstacle_tree.population() })
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        Ok(Planes::new(self.matrix.export()?.into(), Layer::Tree(self.matrix.obstacle_tree.clone())))
    }
}
