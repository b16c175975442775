//! Lists all the horizontal runs of cells in an area of some trees, in reading order, for writers such as RLE's and for
//! flood fills.

use num_traits::ToPrimitive;

use super::quadtree::Quadtree;
use super::shifted::{Quad, ShiftedTree};
use super::square::{LEAF_LEVEL, LEAF_SIDE, RootSquare};
use crate::cells::geometry::Rect;
use crate::cells::planes::Planes;
use crate::error::{Error, Result};
use crate::limits::FLAT_COORDINATE;
use crate::memory::Budget;

/// A horizontal run of cells in one state, or of obstacles. Its position counts from the corner of the area that is
/// listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) length: i64,
    /// The state of the run's cells, encoded as one bit from each state plane. It is 0 for a run of obstacles.
    pub(crate) code: u16,
}

impl CellRun {
    pub(crate) fn is_obstacle(&self) -> bool {
        self.code == 0
    }
}

/// Turns words of cells, given in reading order, into runs that are as long as they can be, and passes each to `emit`.
pub(crate) struct RunJoiner<F> {
    /// The last run, which the next bits may continue.
    pending: Option<CellRun>,
    emit: F,
}

impl<F: FnMut(CellRun) -> Result<()>> RunJoiner<F> {
    pub(crate) fn new(emit: F) -> Self {
        Self { pending: None, emit }
    }

    /// Adds up to 64 cells of a row, as one word from each plane. The lowest bit is the cell at (`x`, `y`).
    #[inline]
    pub(crate) fn add(&mut self, x: i64, y: i64, live: u64, higher: &[u64], obstacles: u64) -> Result<()> {
        let states = higher.iter().fold(live, |all, plane| all | plane) & !obstacles;
        let mut unread = states | obstacles;
        while unread != 0 {
            let start = unread.trailing_zeros();
            let (code, alike) = match obstacles >> start & 1 {
                1 => (0, obstacles),
                _ => higher.iter().rev().chain([&live]).fold((0, states), |(code, alike), plane| {
                    let bit = plane >> start & 1;
                    (2 * code + bit as u16, alike & (plane ^ bit.wrapping_sub(1)))
                }),
            };
            let length = (alike >> start).trailing_ones();
            unread &= u64::MAX.unbounded_shl(start + length);
            let run = CellRun { x: x + i64::from(start), y, length: length.into(), code };
            match &mut self.pending {
                Some(last) if (last.x + last.length, last.y, last.code) == (run.x, y, code) => {
                    last.length += run.length;
                }
                pending => pending.replace(run).map_or(Ok(()), &mut self.emit)?,
            }
        }
        Ok(())
    }

    pub(crate) fn finish(self) -> Result<()> {
        self.pending.map_or(Ok(()), self.emit)
    }
}

/// A square that occurs `count` times side by side, starting at column `x`.
struct RepeatedSquare {
    x: i64,
    count: i64,
    square: Planes<Quad>,
}

/// Calls `emit` with each run of states or of obstacles, in reading order. All the cells must lie within `area`.
pub(crate) fn for_each_run(
    trees: Planes<&Quadtree>,
    area: &Rect,
    budget: Budget,
    emit: impl FnMut(CellRun) -> Result<()>,
) -> Result<()> {
    if [&area.width, &area.height].iter().any(|side| side.to_i64().is_none_or(|side| side >= FLAT_COORDINATE)) {
        return Err(Error::too_large("the pattern is too large to list cell by cell"));
    }
    let root_square = RootSquare::around(area);
    let trees = trees.map(|tree| ShiftedTree::new(tree, &root_square));
    let root = RepeatedSquare { x: 0, count: 1, square: trees.as_ref().map(ShiftedTree::root) };
    let mut walker = RowWalker { trees, budget, runs: RunJoiner::new(emit), higher_rows: Vec::new() };
    walker.strip(&[root], 0, root_square.level)?;
    walker.runs.finish()
}

struct RowWalker<'a, F> {
    trees: Planes<ShiftedTree<'a>>,
    budget: Budget,
    runs: RunJoiner<F>,
    higher_rows: Vec<u64>,
}

impl<F: FnMut(CellRun) -> Result<()>> RowWalker<'_, F> {
    /// Lists the runs in a horizontal strip of squares of `level`, whose top row is `y`.
    fn strip(&mut self, strip: &[RepeatedSquare], y: i64, level: u32) -> Result<()> {
        if level == LEAF_LEVEL {
            return (0..LEAF_SIDE)
                .try_for_each(|row| strip.iter().try_for_each(|leaves| self.leaf_row(leaves, y, row)));
        }
        let (half, mut lease) = (1 << (level - 1), self.budget.lease());
        for down in 0..2 {
            let mut halves = Vec::new();
            for RepeatedSquare { x, count, square } in strip {
                let quarters = self.trees.as_ref().zip(square.as_ref()).map(|(tree, &quad)| tree.quarters(quad, level));
                let half_of = |across: usize| quarters.as_ref().map(|quarters| quarters[2 * down + across]);
                let (west, east) = (half_of(0), half_of(1));
                let (places, count) = if west == east { (1, 2 * count) } else { (2 * count, 1) };
                for (place, square) in (0..places).zip([&west, &east].into_iter().cycle()) {
                    if !square.iter().all(|quad| quad.is_blank()) {
                        halves.push(RepeatedSquare { x: x + place * half, count, square: square.clone() });
                        lease.grow_to(size_of_val(halves.as_slice()) as u64)?;
                    }
                }
            }
            if !halves.is_empty() {
                self.strip(&halves, y + down as i64 * half, level - 1)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn leaf_row(&mut self, RepeatedSquare { x, count, square }: &RepeatedSquare, top: i64, row: usize) -> Result<()> {
        let live = self.trees.live.row(square.live, row);
        let obstacles = if square.obstacles.is_blank() { 0 } else { self.trees.obstacles.row(square.obstacles, row) };
        let higher = self.trees.higher.iter().zip(&square.higher);
        self.higher_rows.clear();
        self.higher_rows.extend(higher.map(|(tree, &quad)| u64::from(tree.row(quad, row))));
        if live | obstacles == 0 && self.higher_rows.iter().all(|&cells| cells == 0) {
            return Ok(());
        }
        let mut lefts = (0..*count).map(|nth| x + nth * LEAF_SIDE as i64);
        lefts.try_for_each(|left| {
            self.runs.add(left, top + row as i64, live.into(), &self.higher_rows, obstacles.into())
        })
    }
}
