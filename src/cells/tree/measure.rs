//! Measures a tree's population, bounds and density, in time that depends on the number of stored squares and not of
//! cells.

use std::hash::BuildHasher;

use num_bigint::{BigInt, BigUint};
use rustc_hash::FxBuildHasher;

use super::quadtree::{PerSquare, Quadtree};
use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, leaf_population};
use crate::cells::geometry::{Point, Rect, power_of_two};
use crate::cells::grid::Grid;

fn leaf_density(leaf: &Leaf) -> f32 {
    leaf_population(leaf) as f32 / (LEAF_SIDE * LEAF_SIDE) as f32
}

fn mean_density(quarters: [&f32; 4]) -> f32 {
    // Tiny densities are flushed to zero, because deep trees would otherwise produce subnormal floats, which are slow.
    Some(quarters.into_iter().sum::<f32>() / 4.0).filter(|&density| density > 1e-30).unwrap_or(0.0)
}

impl Quadtree {
    pub(crate) fn population(&self) -> BigUint {
        let counts = self.fold(
            |leaf| BigCount::Small(leaf_population(leaf).into()),
            |quarters| quarters.into_iter().fold(BigCount::default(), BigCount::plus),
        );
        counts[self.root].clone().into_big()
    }

    /// Sums `weight` over the leaves of the tree, counting a leaf once for each place in which it occurs.
    pub(crate) fn sum_over_leaves(&self, weight: impl Fn(&Leaf) -> f64) -> f64 {
        self.fold(weight, |quarters| quarters.into_iter().sum())[self.root]
    }

    /// Whether the tree is small compared with a bitmap of the grid. It is if it stores fewer than 64 leaves, or fewer
    /// than a 64th of the number that would cover the grid.
    pub(crate) fn is_sparse_on(&self, grid: Grid) -> bool {
        const PART: u64 = 64;
        PART * (self.stored_leaves() as u64) < grid.in_blocks(LEAF_LEVEL).cells().max(PART * PART)
    }

    /// A hash of the cells and of their positions within the root square.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.fold(|leaf| FxBuildHasher.hash_one(leaf), |quarters| FxBuildHasher.hash_one(quarters.map(|hash| *hash)))
            [self.root]
    }

    /// The number of leaves that are not empty, counting a leaf once for each place in which it occurs.
    pub(crate) fn occupied_leaves(&self) -> f64 {
        self.sum_over_leaves(|leaf| f64::from(*leaf != BLANK_LEAF))
    }

    /// The fraction of each square's cells that are set, computed on first use. It can round to zero in a square that
    /// is not empty.
    pub(crate) fn densities(&self) -> &PerSquare<f32> {
        self.densities.get_or_init(|| self.fold(leaf_density, mean_density))
    }

    /// Extends the cached densities, if there are any, to the squares that an edit has appended.
    pub(super) fn extend_densities(&mut self) {
        if let Some(mut densities) = self.densities.take() {
            self.fold_new(&mut densities, leaf_density, mean_density);
            self.densities = densities.into();
        }
    }

    /// Finds a cell in a crowded part of the tree, by descending into the most populous quarter at each level. Returns
    /// `None` for an empty tree.
    pub(crate) fn crowded_cell(&self) -> Option<Point> {
        let counts = self.fold(|leaf| BigUint::from(leaf_population(leaf)), |quarters| quarters.into_iter().sum());
        let (mut id, mut corner) = (self.root(), self.root_square().origin.clone());
        for level in (LEAF_LEVEL..self.root_square().level).rev() {
            let (at, fullest) =
                self.quarters_at(id, level + 1).into_iter().enumerate().max_by_key(|&(_, id)| &counts[id])?;
            (id, corner) =
                (fullest, corner.plus(&Point::new(BigInt::from(at % 2) << level, BigInt::from(at / 2) << level)));
        }
        let side = LEAF_SIDE as i32;
        let cells = (0..side * side).map(|at| (at % side, at / side));
        let cells = cells.filter(|&(x, y)| !id.is_empty() && self.leaf(id)[y as usize] >> x & 1 == 1);
        cells
            .min_by_key(|(x, y)| (x - side / 2).pow(2) + (y - side / 2).pow(2))
            .map(|(x, y)| corner.plus(&Point::new(x, y)))
    }

    pub(crate) fn bounds(&self) -> Option<Rect> {
        if self.is_empty() {
            return None;
        }
        let columns = |leaf: &Leaf| leaf.iter().fold(0, |all, row| all | row);
        let rows = |leaf: &Leaf| leaf.iter().rev().fold(0, |all, &row| all << 1 | u32::from(row != 0));
        let left = self.margin([0, 2], [1, 3], |leaf| columns(leaf).trailing_zeros());
        let right = self.margin([1, 3], [0, 2], |leaf| columns(leaf).leading_zeros());
        let top = self.margin([0, 1], [2, 3], |leaf| rows(leaf).trailing_zeros());
        let bottom = self.margin([2, 3], [0, 1], |leaf| rows(leaf).leading_zeros());
        let whole = self.root_square.rect();
        Some(Rect::spanning(
            whole.first().plus(&Point::new(left, top)),
            &whole.last().minus(&Point::new(right, bottom)),
        ))
    }

    /// The number of empty rows or columns between one side of the root square and the nearest cell. `near` has the
    /// indices of the two quarters of a node that touch that side, and `far` those of the other two. `in_leaf` measures
    /// the distance from the same side of a leaf to its nearest cell.
    fn margin(&self, near: [usize; 2], far: [usize; 2], in_leaf: impl Fn(&Leaf) -> u32) -> BigInt {
        let occupied = |front: &[Id], half: [usize; 2]| -> Vec<Id> {
            front.iter().flat_map(|&id| half.map(|at| self.quarters(id)[at])).filter(|id| !id.is_empty()).collect()
        };
        let mut front = vec![self.root];
        let mut distance = BigInt::ZERO;
        for level in (LEAF_LEVEL..self.root_square.level).rev() {
            let mut next = occupied(&front, near);
            if next.is_empty() {
                distance += power_of_two(level);
                next = occupied(&front, far);
            }
            next.sort_unstable();
            next.dedup();
            front = next;
        }
        distance + front.iter().map(|&id| in_leaf(self.leaf(id))).min().unwrap_or(0)
    }
}

/// A count of any size, which allocates only once it outgrows 64 bits.
#[derive(Clone)]
pub(super) enum BigCount {
    Small(u64),
    Large(Box<BigUint>),
}

impl Default for BigCount {
    fn default() -> Self {
        Self::Small(0)
    }
}

impl BigCount {
    pub(super) fn plus(self, other: &BigCount) -> BigCount {
        match (&self, other) {
            (Self::Small(a), Self::Small(b)) if a.checked_add(*b).is_some() => Self::Small(a + b),
            (_, Self::Small(b)) => Self::Large(Box::new(self.into_big() + *b)),
            (_, Self::Large(b)) => Self::Large(Box::new(self.into_big() + &**b)),
        }
    }

    pub(super) fn into_big(self) -> BigUint {
        match self {
            Self::Small(count) => count.into(),
            Self::Large(count) => *count,
        }
    }
}
