//! Builds a tree from cells that come in any order.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE, Leaf};
use super::strip_builder::StripBuilder;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::memory::{Budget, Lease};

/// Builds a [`Quadtree`] from cells that are added in any order, by collecting them in a map of leaves.
pub(crate) struct ScatterBuilder {
    /// The leaves that may still gain cells, keyed by their row and column.
    leaves: IndexMap<(i64, i64), Leaf, FxBuildHasher>,
    lease: Lease,
    /// The builder of the tree itself, to which each row of leaves is passed once it is complete.
    strips: StripBuilder,
    /// The rows of leaves before this one have been moved to `strips`.
    sealed_rows: i64,
}

impl ScatterBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            leaves: IndexMap::default(),
            lease: budget.lease(),
            strips: StripBuilder::new(budget),
            sealed_rows: i64::MIN,
        }
    }

    /// Sets up to 64 cells of a row. The lowest bit of `bits` is the cell at (`x`, `y`).
    pub(crate) fn add(&mut self, x: i64, y: i64, bits: u64) -> Result<()> {
        self.add_rows(x, y, &[bits])
    }

    /// Like [`Self::add`], for one word in each of several consecutive rows, starting at row `y`.
    pub(crate) fn add_rows(&mut self, x: i64, mut y: i64, mut rows: &[u64]) -> Result<()> {
        let shift = x.rem_euclid(LEAF_SIDE as i64);
        while !rows.is_empty() {
            let top = y.rem_euclid(LEAF_SIDE as i64) as usize;
            let (in_strip, rest) = rows.split_at(rows.len().min(LEAF_SIDE - top));
            let occupied = in_strip.iter().fold(0, |all, row| all | row);
            for column in 0..3 {
                let part = |row: u64| (u128::from(row) << shift >> (column * LEAF_SIDE as i64)) as u32;
                if part(occupied) != 0 {
                    let leaf = self.leaves.entry((y >> LEAF_LEVEL, (x >> LEAF_LEVEL) + column)).or_insert(BLANK_LEAF);
                    leaf[top..].iter_mut().zip(in_strip).for_each(|(cells, &row)| *cells |= part(row));
                }
            }
            (y, rows) = (y.saturating_add(in_strip.len() as i64), rest);
        }
        // Each entry takes a leaf, its position and hash, and a share of the map's index table.
        self.lease.grow_to((self.leaves.len() * size_of::<(Leaf, [u64; 6])>()) as u64)
    }

    /// Promises that no more cells will be added above row `y`. The finished leaves move into the tree at once, so that
    /// they are not held twice at the end.
    pub(crate) fn seal_above(&mut self, y: i64) -> Result<()> {
        let end = y >> LEAF_LEVEL;
        if end > self.sealed_rows {
            self.copy_to_strips(end)?;
            self.leaves.retain(|&(row, _), _| row >= end);
            self.sealed_rows = end;
        }
        Ok(())
    }

    /// Copies the rows of leaves before row `end` to `strips`, in reading order.
    fn copy_to_strips(&mut self, end: i64) -> Result<()> {
        let mut places: Vec<_> = self.leaves.iter().filter(|((row, _), _)| *row < end).collect();
        places.sort_unstable_by_key(|&(&place, _)| place);
        places.into_iter().try_for_each(|(&(row, column), leaf)| self.strips.push(row, column..column + 1, leaf))
    }

    /// Finishes the tree, with the builder's (0, 0) placed at `origin`.
    pub(crate) fn finish(mut self, origin: &Point) -> Result<Quadtree> {
        self.copy_to_strips(i64::MAX)?;
        drop((self.leaves, self.lease));
        self.strips.finish(origin.clone())
    }
}
