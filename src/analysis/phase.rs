//! One generation of a world, and the exact test of whether another is the same but for its place.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::cells::geometry::Point;
use crate::cells::tree::{LEAF_LEVEL, VisitArea};
use crate::cells::{Grid, Layer};
use crate::engine::Simulation;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Boundary, Census, Topology, World};

/// On a torus, a pattern with more cells than this is compared only in its own place.
const MOST_LISTED: u32 = 1 << 14;

pub(super) struct Phase {
    pub(super) world: World,
    pub(super) census: Census,
}

impl Phase {
    pub(super) fn of(simulation: &Simulation) -> Result<Self> {
        Ok(Self { world: simulation.world()?, census: simulation.census()? })
    }

    /// Whether the counts leave it possible that a later generation is a repeat, which most do not.
    pub(super) fn may_match(&self, later: &Census) -> bool {
        let size = |census: &Census| census.bounds.clone().map(|bounds| (bounds.width, bounds.height));
        self.census.population == later.population
            && (self.world.topology().boundary() == Boundary::Periodic || size(&self.census) == size(later))
    }

    /// How far these cells have to move to be those of a later generation, if they can be.
    pub(super) fn displacement_to(&self, later: &Self, budget: Budget) -> Result<Option<Point>> {
        let (ours, theirs) = (&self.world.cells().live, &later.world.cells().live);
        let (Some(from), Some(to), true) = (&self.census.bounds, &later.census.bounds, self.may_match(&later.census))
        else {
            return Ok(None);
        };
        if from == to && ours.is_same(theirs, budget)? {
            return Ok(Some(Point::default()));
        }
        match self.world.topology() {
            Topology::Unbounded if from != to => {
                let is_same = ours.to_tree(budget)?.is_same_shape(from, &*theirs.to_tree(budget)?, to, budget)?;
                Ok(is_same.then(|| to.first().minus(&from.first())))
            }
            // Only a bare torus is the same everywhere. A ship among walls will meet one.
            Topology::Torus(grid)
                if self.census.obstacles == BigUint::ZERO && self.census.population <= MOST_LISTED.into() =>
            {
                let reach = (later.world.generation() - self.world.generation()).to_i64().unwrap_or(i64::MAX);
                Ok(shift_on_torus(&listed(ours, grid), &listed(theirs, grid), grid, reach))
            }
            _ => Ok(None),
        }
    }
}

fn listed(layer: &Layer, grid: Grid) -> Vec<[i64; 2]> {
    let mut cells = Vec::new();
    if let Layer::Tree(tree) = layer {
        let corner = grid.corner().minus(&tree.root_square().origin);
        let area = VisitArea { corner, width: grid.width.into(), height: grid.height.into(), unit: 0 };
        tree.visit(&area, LEAF_LEVEL, &mut |left, top, id| {
            for (y, row) in (top..).zip(tree.leaf(id)) {
                cells.extend((0..32).filter(|bit| row >> bit & 1 == 1).map(|bit| [left + bit, y]));
            }
        });
        return cells;
    }
    let mut row = vec![0; grid.width.div_ceil(64) as usize];
    for y in 0..grid.height {
        let stride = row.len();
        row.fill(0);
        layer.fill_rows(grid, y, &mut row, stride);
        for (at, word) in (0..).zip(&row).filter(|&(_, &word)| word != 0) {
            cells.extend((0..64).filter(|bit| word >> bit & 1 == 1).map(|bit| [64 * at + bit, y.into()]));
        }
    }
    cells
}

/// The shortest move, of at most `reach` cells each way, that takes one set of cells onto another of the same size.
fn shift_on_torus(from: &[[i64; 2]], to: &[[i64; 2]], grid: Grid, reach: i64) -> Option<Point> {
    let sides = [grid.width, grid.height].map(i64::from);
    let (first, targets) = (from.first()?, FxHashSet::from_iter(to));
    let shortest = |axis: usize, distance: i64| (distance + sides[axis] / 2).rem_euclid(sides[axis]) - sides[axis] / 2;
    let fits = |shift: &[i64; 2]| {
        let moved = |cell: &[i64; 2]| [0, 1].map(|axis| (cell[axis] + shift[axis]).rem_euclid(sides[axis]));
        shift.iter().all(|distance| distance.abs() <= reach) && from.iter().all(|cell| targets.contains(&moved(cell)))
    };
    let shifts = to.iter().map(|target| [0, 1].map(|axis| shortest(axis, target[axis] - first[axis])));
    shifts.filter(fits).min_by_key(|[x, y]| x.abs() + y.abs()).map(|[x, y]| Point::new(x, y))
}
