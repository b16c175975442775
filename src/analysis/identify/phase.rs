//! One generation of a world, and the exact test of whether another is the same but for its place.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::cells::geometry::Point;
use crate::cells::tree::{LEAF_LEVEL, VisitArea};
use crate::cells::{Grid, Layer};
use crate::engine::Simulation;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::rule::{Family, StateCode};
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

    /// The planes that decide the future. The marks of History and Super only record the past.
    fn planes(&self) -> impl Iterator<Item = &Layer> {
        self.world.cells().states().take(if self.world.rule().state_code() == StateCode::Odd { 1 } else { usize::MAX })
    }

    /// How far these cells have to move to be those of a later generation, if they can be.
    pub(super) fn displacement_to(&self, later: &Self, budget: Budget) -> Result<Option<Point>> {
        let (rule, topology) = (self.world.rule(), self.world.topology());
        let generations = later.world.generation() - self.world.generation();
        if !self.may_match(&later.census) || (rule.alternates() && generations.bit(0)) {
            return Ok(None);
        }
        let all_pairs = |test: &dyn Fn(&Layer, &Layer) -> Result<bool>| {
            self.planes()
                .zip(later.planes())
                .try_fold(true, |all, (ours, theirs)| Ok::<_, Error>(all && test(ours, theirs)?))
        };
        if self.census.bounds == later.census.bounds && all_pairs(&|ours, theirs| ours.is_same(theirs, budget))? {
            return Ok(Some(Point::default()));
        }
        let (Some(from), Some(to)) = (&self.census.bounds, &later.census.bounds) else { return Ok(None) };
        let shift = match topology {
            // Only a bare torus is the same everywhere. A ship among walls will meet one.
            Topology::Torus(grid)
                if self.census.obstacles == BigUint::ZERO && self.census.population <= MOST_LISTED.into() =>
            {
                let cells = |phase: &Self| phase.planes().map(|layer| listed(layer, grid)).collect::<Vec<_>>();
                shift_on_torus(
                    &cells(self),
                    &cells(later),
                    grid,
                    (generations * rule.reach()).to_i64().unwrap_or(i64::MAX),
                )
            }
            _ => {
                let shift = to.first().minus(&from.first());
                let is_free =
                    from != to && (0..2).all(|axis| topology.sides()[axis].is_none() || shift.along(axis).bits() == 0);
                let is_moved = |ours: &Layer, theirs: &Layer| {
                    let (ours, theirs) = (ours.to_tree(budget)?, theirs.to_tree(budget)?);
                    match (ours.bounds(), theirs.bounds()) {
                        (Some(from), Some(to)) if from.moved_by(&shift) == to => {
                            ours.is_same_shape(&from, &theirs, &to, budget)
                        }
                        (from, to) => Ok(from.is_none() && to.is_none()),
                    }
                };
                (is_free && all_pairs(&is_moved)?).then_some(shift)
            }
        };
        // An odd move turns every triangle over.
        let has_triangles = matches!(rule.family(), Family::Range(range) if range.is_triangular());
        Ok(shift.filter(|shift| !has_triangles || shift.x.bit(0) == shift.y.bit(0)))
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

/// The shortest move, of at most `reach` cells each way, that takes the cells of each plane onto those of another.
fn shift_on_torus(from: &[Vec<[i64; 2]>], to: &[Vec<[i64; 2]>], grid: Grid, reach: i64) -> Option<Point> {
    let sides = [grid.width, grid.height].map(i64::from);
    let (first, targets): (_, Vec<_>) = (from[0].first()?, to.iter().map(FxHashSet::from_iter).collect());
    let shortest = |axis: usize, distance: i64| (distance + sides[axis] / 2).rem_euclid(sides[axis]) - sides[axis] / 2;
    let fits = |shift: &[i64; 2]| {
        let moved = |cell: &[i64; 2]| [0, 1].map(|axis| (cell[axis] + shift[axis]).rem_euclid(sides[axis]));
        shift.iter().all(|distance| distance.abs() <= reach)
            && from.iter().zip(&targets).all(|(cells, targets)| {
                cells.len() == targets.len() && cells.iter().all(|cell| targets.contains(&moved(cell)))
            })
    };
    let shifts = to[0].iter().map(|target| [0, 1].map(|axis| shortest(axis, target[axis] - first[axis])));
    shifts.filter(fits).min_by_key(|[x, y]| x.abs() + y.abs()).map(|[x, y]| Point::new(x, y))
}
