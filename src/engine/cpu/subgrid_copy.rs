//! Copies a rectangle of a grid's bitmaps into a subgrid, which is a small buffer in which it is stepped, and copies
//! the stepped cells back. It also records in [`Stamps`] where cells have changed.

use std::ops::Range;

use super::area::GridArea;
use super::pass::Pass;
use super::stamps::Stamps;
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::{bit_range, bits_at, copy_bits, occupied_span};
use crate::circuit::subgrid::{Subgrid, SubgridStepper};
use crate::world::Boundary;

impl GridArea {
    /// Fills a subgrid with this area of the pass's source planes and obstacles. Cells beyond the edge of a bounded
    /// grid are marked as blocked.
    pub(super) fn load(&self, pass: &Pass, stepper: &SubgridStepper, subgrid: &mut Subgrid) {
        stepper.reshape(subgrid, self.width().div_ceil(64), self.rows.clone().count());
        subgrid.corner = pass.corner.moved_by(self.columns.start, self.rows.start);
        let (stride, grid) = (subgrid.stride(), pass.source.grid());
        for (plane, source) in pass.sources.iter().enumerate() {
            self.read(source, pass.boundary, subgrid.plane_mut(plane), stride);
        }
        if let Some(obstacles) = pass.obstacles {
            self.read(obstacles, pass.boundary, subgrid.blocked_mut(), stride);
        }
        let (width, height) = (i64::from(grid.width), i64::from(grid.height));
        let is_inside =
            self.columns.start >= 0 && self.rows.start >= 0 && self.columns.end <= width && self.rows.end <= height;
        if pass.boundary == Boundary::Dead && !is_inside {
            for (row, y) in subgrid.blocked_mut().chunks_mut(stride).zip(self.rows.clone()) {
                let width = if (0..height).contains(&y) { width } else { 0 };
                row.iter_mut()
                    .zip(self.columns.clone().step_by(64))
                    .for_each(|(word, x)| *word |= !bit_range(-x..width - x));
            }
        }
    }

    fn read(&self, bitmap: &Bitmap, boundary: Boundary, rows: &mut [u64], stride: usize) {
        let (width, height) = (i64::from(bitmap.grid().width), i64::from(bitmap.grid().height));
        rows.fill(0);
        for (row, y) in rows.chunks_mut(stride).zip(self.rows.clone()) {
            let Some(source) = boundary.source(y, height).map(|y| bitmap.row(y as usize)) else { continue };
            let mut x = if boundary == Boundary::Dead { self.columns.start.max(0) } else { self.columns.start };
            while let Some(from) = boundary.source(x, width).filter(|_| x < self.columns.end) {
                let length = (width - from).min(self.columns.end - x);
                copy_bits(row, (x - self.columns.start) as usize, source, from as usize, length as usize);
                x += length;
            }
        }
    }

    /// Copies one plane of this area from a subgrid, which holds the area `loaded`, to rows of a target bitmap. `rows`
    /// starts at row `top` of the grid, and has `stride` words to a row.
    pub(super) fn store(
        &self,
        subgrid: &Subgrid,
        loaded: &Self,
        plane: usize,
        rows: &mut [u64],
        top: i64,
        stride: usize,
    ) {
        let from = (self.columns.start - loaded.columns.start) as usize;
        for y in self.rows.clone() {
            let source = &subgrid.plane(plane)[(y - loaded.rows.start) as usize * subgrid.stride()..];
            copy_bits(
                &mut rows[(y - top) as usize * stride..],
                self.columns.start as usize,
                source,
                from,
                self.width(),
            );
        }
    }

    /// Wakes the blocks near any cell of this area that the pass has changed, by writing `stamp` on them. `subgrid`
    /// holds the stepped cells of the area `loaded`. Returns the number of blocks that did not have the stamp yet.
    pub(super) fn stamp_changes(
        &self,
        subgrid: &Subgrid,
        loaded: &Self,
        pass: &Pass,
        stamps: &Stamps,
        stamp: u32,
    ) -> usize {
        /// The changes in each chunk of this many rows are stamped as one rectangle.
        const CHUNK: usize = 8;
        let (mut changes, mut count) = (vec![0; self.width().div_ceil(64)], 0);
        for top in self.rows.clone().step_by(CHUNK) {
            let rows = top..self.rows.end.min(top + CHUNK as i64);
            changes.fill(0);
            for (plane, source) in pass.sources.iter().enumerate() {
                for y in rows.clone() {
                    let (before, after) = (
                        source.row(y as usize),
                        &subgrid.plane(plane)[(y - loaded.rows.start) as usize * subgrid.stride()..],
                    );
                    for (word, x) in changes.iter_mut().zip(self.columns.clone().step_by(64)) {
                        *word |= (bits_at(before, x) ^ bits_at(after, x - loaded.columns.start))
                            & bit_range(0..self.columns.end - x);
                    }
                }
            }
            if let bits @ Range { end: 1.., .. } = occupied_span(&changes) {
                count += stamps.disturb(self.columns.start + bits.start..self.columns.start + bits.end, rows, stamp);
            }
        }
        count
    }
}
