//! A rectangle of a grid's cells, by which the parts of the `cpu` engine say which cells to copy, step or wake.

use std::ops::Range;

/// A rectangle of cells, counted from the corner of the grid. It may reach beyond the edges.
#[derive(Clone)]
pub(super) struct GridArea {
    pub(super) columns: Range<i64>,
    pub(super) rows: Range<i64>,
}

impl GridArea {
    pub(super) fn widened(&self, margin: i64) -> Self {
        Self {
            columns: self.columns.start - margin..self.columns.end + margin,
            rows: self.rows.start - margin..self.rows.end + margin,
        }
    }

    /// Returns the range of columns for axis 0, and the range of rows for axis 1.
    pub(super) fn along(&self, axis: usize) -> Range<i64> {
        [&self.columns, &self.rows][axis].clone()
    }

    pub(super) fn width(&self) -> usize {
        (self.columns.end - self.columns.start) as usize
    }
}
