//! Divides the part of a dense grid that a set of cells touches into small rectangles, so that an edit or a read of a
//! huge grid copies only those.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::geometry::Point;
use super::grid::Grid;
use super::tree::{Quadtree, ScatterBuilder, VisitArea};
use crate::error::Result;
use crate::memory::Budget;

const LEAST_PIECE_WIDTH: u32 = 3584;
const PIECE_LEVEL: u32 = 8;
const PIECE_HEIGHT: u32 = 1 << PIECE_LEVEL;

/// A rectangle of a dense grid that is small enough to copy out. Its rows and columns count from the grid's corner.
pub(crate) struct Piece {
    /// The position of the piece's top-left cell in the world.
    corner: Point,
    /// The piece's columns. The range starts at a multiple of the `alignment` that was given to [`Self::covering`], and
    /// ends at another multiple or at the grid's edge.
    pub(crate) columns: Range<u32>,
    pub(crate) rows: Range<u32>,
}

impl Piece {
    /// Returns pieces, in reading order, that do not overlap and that cover all of `cells` within the grid. Each starts
    /// at a multiple of `alignment` columns, which must itself be a multiple of 64.
    pub(crate) fn covering(cells: &Quadtree, grid: Grid, alignment: u32) -> Vec<Self> {
        let piece_width = LEAST_PIECE_WIDTH.next_multiple_of(alignment);
        let Some(bounds) = cells.bounds().and_then(|bounds| bounds.intersection(&grid.rect())) else {
            return Vec::new();
        };
        let [[left, top], [right, bottom]] = [bounds.first(), bounds.last()]
            .map(|cell| cell.minus(&grid.corner()))
            .map(|Point { x, y }| [x, y].map(|place| place.to_u32().unwrap_or(0)));
        let corner = grid.corner().minus(&cells.root_square().origin);
        let area = VisitArea { corner, width: grid.width.into(), height: grid.height.into(), unit: 0 };
        let mut places = BTreeSet::new();
        cells.visit(&area, PIECE_LEVEL, &mut |x, y, _| {
            let ends = |start: i64, first: u32, last: u32| {
                [start, start + i64::from(PIECE_HEIGHT) - 1].map(|place| place.clamp(first.into(), last.into()) as u32)
            };
            for row in ends(y, top, bottom) {
                places.extend(ends(x, left, right).map(|column| (row / PIECE_HEIGHT, column / piece_width)));
            }
        });
        let (first, end) = (left - left % alignment, (right + 1).next_multiple_of(alignment).min(grid.width));
        let piece = |(row, column): (u32, u32)| {
            let columns = first.max(column * piece_width)..end.min((column + 1) * piece_width);
            let rows = top.max(row * PIECE_HEIGHT)..(bottom + 1).min((row + 1) * PIECE_HEIGHT);
            Self { corner: grid.corner().plus(&Point::new(columns.start, rows.start)), columns, rows }
        };
        places.into_iter().map(piece).collect()
    }

    /// The number of 64-bit words in each row of the piece.
    pub(crate) fn stride(&self) -> usize {
        self.columns.len().div_ceil(64)
    }

    /// Returns the cells of a tree that lie in this piece, as rows of words laid end to end.
    pub(crate) fn read(&self, cells: &Quadtree) -> Vec<u64> {
        self.read_from(|corner, rows, stride| cells.read_rows(corner, rows, stride))
    }

    /// Like [`Self::read`], but takes the cells from any function that works like [`Quadtree::read_rows`].
    pub(super) fn read_from(&self, read_rows: impl FnOnce(&Point, &mut [u64], usize)) -> Vec<u64> {
        let mut words = vec![0; self.rows.len() * self.stride()];
        read_rows(&self.corner, &mut words, self.stride());
        words
    }
}

/// Returns the cells of a dense grid that are in `mask`, as a tree. `read` supplies the grid's rows for each piece.
pub(crate) fn gather(
    mask: &Quadtree,
    grid: Grid,
    alignment: u32,
    budget: Budget,
    read: impl Fn(&Piece) -> Result<Vec<u64>>,
) -> Result<Arc<Quadtree>> {
    let mut builder = ScatterBuilder::new(budget);
    for piece in Piece::covering(mask, grid, alignment) {
        builder.seal_above(i64::from(piece.rows.start - piece.rows.start % PIECE_HEIGHT))?;
        let (cells, mask, stride) = (read(&piece)?, piece.read(mask), piece.stride());
        for word in 0..stride {
            let column: Vec<u64> = (word..cells.len()).step_by(stride).map(|at| cells[at] & mask[at]).collect();
            builder.add_rows(i64::from(piece.columns.start) + 64 * word as i64, piece.rows.start.into(), &column)?;
        }
    }
    builder.finish(&grid.corner()).map(Arc::new)
}
