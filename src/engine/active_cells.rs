//! The cells that are active: those that will be different in six generations.
//!
//! Still lifes, blinkers and pulsars are not active. Because the test looks ahead and not back, the result depends only
//! on the present cells, so it is the same on every engine, and after an edit or a step back.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::dispatch;
use rustc_hash::FxHashMap;

use super::drawable::Drawable;
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::power_of_two;
use crate::cells::tree::{Id, LEAF_LEVEL, LEAF_SIDE, Quad, Quadtree, RootSquare, ShiftedTree, TreeBuilder};
use crate::cells::{CoarsePlane, Grid, Plane, Planes};
use crate::circuit::sweep::{BlockStep, Blocks, Sweeper};
use crate::error::Result;
use crate::memory::{Budget, table_bytes};
use crate::world::Topology;

/// A cell is active if it differs from itself this many generations later. Periods 1, 2, 3 and 6 divide it.
pub(crate) const LOOK_AHEAD: u32 = 6;

pub(crate) struct ActiveCells {
    /// The plane in which the active cells are set.
    pub(crate) cells: Drawable,
    /// A copy of that plane in main memory. On a large grid each of its bits stands for a block of cells.
    pub(crate) summary: CoarsePlane,
}

impl ActiveCells {
    /// Chooses the size of the blocks in a dense grid's `summary`, as a [`CoarsePlane`] level, so that the summary fits
    /// in a small part of the budget.
    pub(super) fn summary_level(grid: Grid, budget: Budget) -> u32 {
        const MOST_BYTES: u64 = 9 << 19;
        CoarsePlane::level_within(grid, MOST_BYTES.min(budget.limit() / 256))
    }

    pub(super) fn of_bitmap(cells: Arc<Bitmap>, budget: Budget) -> Result<Self> {
        let summary = CoarsePlane::of_bitmap(&cells, Self::summary_level(cells.grid(), budget), budget)?;
        Ok(Self { cells: Drawable::Host(Plane::Bitmap(cells)), summary })
    }

    pub(super) fn of_tree(cells: Arc<Quadtree>) -> Self {
        let summary = CoarsePlane { blocks: Plane::Tree(cells.clone()), level: 0 };
        Self { cells: Drawable::Host(Plane::Tree(cells)), summary }
    }

    /// Finds the active cells by comparing a world's planes with those that it will have [`LOOK_AHEAD`] generations
    /// later.
    pub(super) fn between(now: &Planes<Plane>, later: &Planes<Plane>, budget: Budget) -> Result<Self> {
        let add = |all: Arc<Quadtree>, (now, later): (&Plane, &Plane)| {
            now.to_tree(budget)?.xor(&later.to_tree(budget)?, budget)?.union(&all, budget)
        };
        now.states().zip(later.states()).try_fold(Arc::default(), add).map(Self::of_tree)
    }

    /// Finds the active cells by stepping each leaf of the trees, under a plain two-state rule on the unbounded plane,
    /// a torus or a bounded grid. Returns `None` if `cancel` is set meanwhile.
    pub(super) fn of_trees(
        mut trees: Planes<Arc<Quadtree>>,
        topology: Topology,
        sweeper: &Sweeper,
        budget: Budget,
        cancel: &AtomicBool,
    ) -> Result<Option<Self>> {
        match (topology, topology.grid().map(Grid::rect)) {
            (Topology::Torus(_), Some(area)) => {
                trees = trees.try_map(|tree| tree.repeated(&area, &area.widened(&LOOK_AHEAD.into()), budget))?;
            }
            (_, Some(area)) => {
                trees.obstacles = Quadtree::ring_around(&area, 1, trees.live.root_square(), budget)?
                    .union(&trees.obstacles, budget)?;
            }
            (_, None) => {}
        }
        let RootSquare { origin, level } = trees.live.root_square();
        let around = RootSquare { origin: origin.diagonal(&-power_of_two(*level)), level: level + 2 };
        let obstacles = trees.obstacles.aligned_to(&around, budget)?;
        // The result is shifted by half a leaf, so that each new leaf is the middle of four old ones, which decide its
        // future.
        let root_square = RootSquare { origin: origin.diagonal(&-power_of_two(LEAF_LEVEL - 1)), level: level + 1 };
        let mut finder = ActiveCellFinder {
            live: ShiftedTree::new(&trees.live, &root_square),
            obstacles: ShiftedTree::new(&obstacles, &root_square),
            sweeper,
            builder: TreeBuilder::new(budget),
            memo: FxHashMap::default(),
            cancel,
        };
        let root = finder.square(finder.live.root(), finder.obstacles.root(), root_square.level)?;
        let mut cells = Arc::new(finder.builder.finish(root, root_square));
        if let Topology::Torus(grid) = topology {
            cells = cells.clipped(&grid.rect(), budget)?;
        }
        Ok((!cancel.load(Ordering::Relaxed)).then(|| Self::of_tree(cells)))
    }
}

/// Builds the tree of active cells, and remembers each square's result so that equal squares are stepped once.
struct ActiveCellFinder<'a> {
    live: ShiftedTree<'a>,
    obstacles: ShiftedTree<'a>,
    sweeper: &'a Sweeper,
    builder: TreeBuilder,
    memo: FxHashMap<(Quad, Quad, u32), Id>,
    cancel: &'a AtomicBool,
}

impl ActiveCellFinder<'_> {
    fn square(&mut self, live: Quad, obstacles: Quad, level: u32) -> Result<Id> {
        if live.is_blank() || self.cancel.load(Ordering::Relaxed) {
            return Ok(Id::EMPTY);
        }
        if level == LEAF_LEVEL {
            return self.leaf(live, obstacles);
        }
        if let Some(&known) = self.memo.get(&(live, obstacles, level)) {
            return Ok(known);
        }
        let (live_quarters, obstacle_quarters) =
            (self.live.quarters(live, level), self.obstacles.quarters(obstacles, level));
        let mut quarters = [Id::EMPTY; 4];
        for (at, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.square(live_quarters[at], obstacle_quarters[at], level - 1)?;
        }
        let id = self.builder.node(quarters)?;
        self.builder.check_memory(table_bytes::<(Quad, Quad, u32, Id)>(self.memo.capacity()))?;
        self.memo.insert((live, obstacles, level), id);
        Ok(id)
    }

    /// Steps one leaf and returns the cells that differ. It is not inlined, to keep the stack frames of the recursion
    /// small.
    #[inline(never)]
    fn leaf(&mut self, live: Quad, obstacles: Quad) -> Result<Id> {
        const INSET: usize = LEAF_SIDE / 2;
        let now = self.live.block_under(live);
        let later = Blocks::with(|blocks| {
            let (sweeper, step) =
                (self.sweeper, BlockStep::of_centres(1, !obstacles.is_blank(), LOOK_AHEAD as usize, false));
            blocks.plane(sweeper, 0)[0] = now;
            if !obstacles.is_blank() {
                blocks.plane(sweeper, 1)[0] = self.obstacles.block_under(obstacles);
            }
            dispatch!(sweeper.level(), simd => blocks.step(simd, sweeper, &step));
            blocks.plane(sweeper, 0)[0]
        });
        self.builder.leaf(&std::array::from_fn(|y| ((now[INSET + y] ^ later[INSET + y]) >> INSET) as u32))
    }
}
