//! Builds a tree from horizontal runs in reading order, in time that does not depend on their lengths. Even a
//! run of 2^59 cells becomes only a few dozen nodes.

use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, LEAF_LEVEL, LEAF_SIDE};
use super::strip_builder::StripBuilder;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::memory::Budget;

/// The places at which runs start or end within one row of one leaf. `column` is the leaf's position, counted in
/// leaves, and `row` is the row within it. `bits` marks each run's first cell, and the cell after its last.
#[derive(Clone, Copy)]
struct RunEnds {
    column: i64,
    row: u32,
    bits: u32,
}

/// Builds a [`Quadtree`] from horizontal runs that are added in reading order.
pub(crate) struct RowBuilder {
    strips: StripBuilder,
    /// The index of the row of leaves whose runs are being collected in `ends`.
    strip: i64,
    ends: Vec<RunEnds>,
}

impl RowBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { strips: StripBuilder::new(budget), strip: 0, ends: Vec::new() }
    }

    /// Sets a run of `length` cells that starts at (`x`, `y`). The coordinates must not be negative, and the run must
    /// not start before the end of the previous one.
    #[inline]
    pub(crate) fn add(&mut self, x: i64, y: i64, length: i64) -> Result<()> {
        if y >> LEAF_LEVEL != self.strip {
            self.flush()?;
            self.strip = y >> LEAF_LEVEL;
        }
        let row = y as u32 % LEAF_SIDE as u32;
        for edge in [x, x + length] {
            let (column, bits) = (edge >> LEAF_LEVEL, 1 << (edge as usize % LEAF_SIDE));
            match self.ends.last_mut() {
                Some(last) if last.column == column && last.row == row => last.bits ^= bits,
                _ => {
                    // The run ends are counted twice against the budget, because sorting them needs room too.
                    self.strips.check_memory(2 * size_of_val(self.ends.as_slice()))?;
                    self.ends.push(RunEnds { column, row, bits });
                }
            }
        }
        Ok(())
    }

    /// Turns the collected run ends into one row of leaves.
    fn flush(&mut self) -> Result<()> {
        self.ends.sort_by_key(|ends| ends.column);
        // The leaves in which no run starts or ends are all alike up to the next leaf in which one does. `between` is
        // that repeated leaf: its rows are full where a run passes through, and otherwise empty.
        let mut between = BLANK_LEAF;
        let mut next_column = 0;
        for in_leaf in self.ends.chunk_by(|a, b| a.column == b.column) {
            let column = in_leaf[0].column;
            self.strips.push(self.strip, next_column..column, &between)?;
            let mut leaf = between;
            for ends in in_leaf {
                // This is a prefix XOR: each run end flips every cell from its own column on.
                leaf[ends.row as usize] ^= [1, 2, 4, 8, 16].iter().fold(ends.bits, |bits, shift| bits ^ bits << shift);
            }
            self.strips.push(self.strip, column..column + 1, &leaf)?;
            between = leaf.map(|row| (row >> 31).wrapping_neg());
            next_column = column + 1;
        }
        self.ends.clear();
        Ok(())
    }

    pub(crate) fn finish(mut self) -> Result<Quadtree> {
        self.flush()?;
        self.strips.finish(Point::default())
    }
}
