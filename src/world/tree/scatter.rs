//! Makes a tree from cells in any order.

use indexmap::IndexMap;
use num_bigint::BigInt;
use rustc_hash::FxBuildHasher;

use super::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, StripBuilder};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::geometry::Point;

pub(crate) struct ScatterBuilder {
    /// By row and column.
    leaves: IndexMap<(i64, i64), Leaf, FxBuildHasher>,
    budget: Budget,
}

impl ScatterBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { leaves: IndexMap::default(), budget }
    }

    /// Sets the cells of `bits`, whose lowest is at (`x`, `y`).
    pub(crate) fn add(&mut self, x: i64, y: i64, bits: u64) -> Result<()> {
        self.add_rows(x, y, &[bits])
    }

    /// Sets the cells of consecutive rows.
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
        // The finished tree will hold each leaf again.
        self.budget.check(self.leaves.len() * 2 * size_of::<(Leaf, [u64; 5])>())
    }

    /// The tree, with coordinates counted from `origin`.
    pub(crate) fn finish(self, origin: &Point) -> Result<Quadtree> {
        let mut places: Vec<_> = self.leaves.iter().collect();
        places.sort_unstable_by_key(|&(&place, _)| place);
        let (rows, columns) = (places.iter().map(|(place, _)| place.0), places.iter().map(|(place, _)| place.1));
        // Starting at a round number keeps the squares of successive generations in the same places.
        let reach = rows.chain(columns).min().unwrap_or(0).min(0).unsigned_abs();
        let shift = if reach == 0 { 0 } else { reach.next_power_of_two() as i64 };
        let mut strips = StripBuilder::new(self.budget);
        for (&(row, column), leaf) in places {
            strips.push(row + shift, column + shift..column + shift + 1, leaf)?;
        }
        strips.finish(origin.diagonal(&(BigInt::from(-shift) << LEAF_LEVEL)))
    }
}
