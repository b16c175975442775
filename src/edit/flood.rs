//! Flood fill: finds the cells that are connected to a starting cell and have the same state.
//!
//! The fill works on runs of cells in a window around the start, which doubles until the fill does not touch its sides.
//! So a small fill in a huge world is quick. Empty cells connect only along their sides, so that a thin diagonal line
//! contains a fill. All other cells connect at corners too, so that such a line is itself filled whole. A triangle
//! has three sides, and touches twelve cells in all.

use std::ops::Range;
use std::sync::Arc;

use num_traits::{Signed, ToPrimitive};

use super::clip::{Clip, all_of};
use crate::cells::geometry::Point;
use crate::cells::patch::CellReader;
use crate::cells::tree::{CellRun, Quadtree, RowBuilder, for_each_run};
use crate::cells::{Planes, Rect};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::{Spec, Topology, moved, placed};

/// The side of the first window that is searched, in cells.
const FIRST_SIDE: u32 = 128;
/// The side of the largest window. A fill that reaches further is refused.
const LONGEST_SIDE: u32 = 1 << 18;
const MOST_RUNS: usize = 1 << 23;
/// The most occupied leaves that a window may hold, which is as many as a full grid of 65,536 cells a side has.
const MOST_LEAVES: f64 = (1 << 22) as f64;

/// Returns the cells that a flood fill from `start` reaches. The fill stays inside `within`, if that is given and
/// contains `start`.
pub(super) fn flooded(
    start: &Point,
    within: Option<&Rect>,
    spec @ Spec { topology, .. }: Spec,
    budget: Budget,
    read: CellReader,
) -> Result<Arc<Quadtree>> {
    let cell = Rect::new(start.clone(), 1, 1);
    let within = within.map(|area| topology.copy_nearest(area, start)).filter(|area| area.contains(&cell));
    let wraps = topology.periods().map(|period| period.is_some() && within.is_none());
    let limit = within.unwrap_or_else(|| reachable_area(start, topology));
    let start_planes = read(&all_of(&cell, topology, budget)?)?.map(|plane| !plane.is_empty());
    let mut side = FIRST_SIDE;
    while side <= LONGEST_SIDE {
        let window = Rect::new(Point::default(), side, side).centred_on(start).intersection(&limit);
        let Some(window) = window.filter(|window| window.contains(&cell)) else { return Ok(Arc::default()) };
        let is_whole = [window.width == limit.width, window.height == limit.height];
        let cells = Clip::lifted(&window, spec, budget, read)?.trees;
        let runs =
            WindowRuns::of(&cells, &start_planes, &window, [0, 1].map(|axis| wraps[axis] && is_whole[axis]), budget)?;
        let first_points_up = spec.origin_points_up() ^ window.x.bit(0) ^ window.y.bit(0);
        let contact = Contact {
            at_corners: start_planes.iter().any(|&is_set| is_set),
            first_points_up: spec.rule.is_triangular().then_some(first_points_up),
        };
        let reached = runs.reached_from(&start.minus(&window.first()), contact, budget)?;
        let reached = moved(Arc::new(reached), &window.first());
        // The fill is unfinished along an axis if it reaches past a side of the window beyond which the world goes on.
        let is_open = |bounds: Rect, axis: usize| {
            let ends = |area: &Rect| [area.first(), area.last()].map(|corner| corner.along(axis).clone());
            let (reached, window, limit) = (ends(&bounds), ends(&window), ends(&limit));
            let is_near = |end: usize| (&reached[end] - &window[end]).abs() < [contact.reach_in_row(), 1][axis].into();
            !is_whole[axis] && (0..2).any(|end| is_near(end) && (wraps[axis] || window[end] != limit[end]))
        };
        if !reached.bounds().is_some_and(|bounds| is_open(bounds.clone(), 0) || is_open(bounds, 1)) {
            return placed(&reached, &window, topology, budget);
        }
        side *= 2;
    }
    Err(too_far())
}

fn too_far() -> Error {
    Error::too_large("that area is not enclosed, or is too large to fill; select a part of it first")
}

/// The rectangle that a fill from `start` could reach at most. Along an axis that wraps, it is centred on `start`.
fn reachable_area(start: &Point, topology: Topology) -> Rect {
    let open = Rect::new(Point::default(), 4 * LONGEST_SIDE, 4 * LONGEST_SIDE).centred_on(start);
    let whole = topology.spanned(open);
    let [x, y] = [0, 1].map(|axis| if topology.periods()[axis].is_some() { start.clone() } else { whole.middle() });
    whole.centred_on(&Point::new(x.x, y.y))
}

/// A run of cells as its row and its range of columns, counted from the corner of the window.
type RowRun = (i32, Range<i32>);

/// Which cells of a window count as touching.
#[derive(Clone, Copy)]
struct Contact {
    /// Whether cells touch at their corners, as well as along their sides.
    at_corners: bool,
    /// Whether the window's top-left cell points up, or `None` unless the cells are triangles.
    first_points_up: Option<bool>,
}

impl Contact {
    /// The number of columns to each side that a cell touches in its own row.
    fn reach_in_row(self) -> i32 {
        1 + i32::from(self.at_corners && self.first_points_up.is_some())
    }

    /// Whether the cell is a triangle whose base lies along `row`, which is the row above or below it.
    fn has_base_along(self, [x, y]: [i32; 2], row: i32) -> bool {
        self.first_points_up.is_some_and(|is_up| (is_up ^ ((x + y) % 2 != 0)) == (row > y))
    }

    /// The columns of `row` that a run may touch. That row is the run's own, or the one above or below it.
    fn near_columns(self, (y, run): &RowRun, row: i32) -> Range<i32> {
        let reach = |x: i32| match self.at_corners {
            _ if row == *y => self.reach_in_row(),
            true => 1 + i32::from(self.has_base_along([x, *y], row)),
            false => 0,
        };
        run.start - reach(run.start)..run.end + reach(run.end - 1)
    }

    /// Whether a run touches some columns of `row` that overlap its [near ones](Self::near_columns). Two triangles, one
    /// above the other, may meet only at their tips.
    fn joins(self, (y, run): &RowRun, row: i32, columns: &Range<i32>) -> bool {
        let mut shared = run.start.max(columns.start)..run.end.min(columns.end);
        let needs_base = self.first_points_up.is_some() && !self.at_corners && row != *y;
        !needs_base || shared.any(|x| self.has_base_along([x, *y], row))
    }
}

/// Returns the runs that cover all the cells of the window that `runs`, in reading order, do not.
fn gaps_between(runs: Vec<RowRun>, [width, height]: [i32; 2]) -> Vec<RowRun> {
    let (mut runs, mut gaps) = (runs.into_iter().peekable(), Vec::new());
    for y in 0..height {
        let mut start = 0;
        for run in std::iter::from_fn(|| runs.next_if(|&(row, _)| row == y).map(|(_, run)| run))
            .chain(std::iter::once(width..width))
        {
            gaps.extend((start < run.start).then_some((y, start..run.start)));
            start = run.end;
        }
    }
    gaps
}

/// The runs of cells in a window that have the same state as the fill's start, indexed by row.
struct WindowRuns {
    /// The runs, in reading order.
    runs: Vec<RowRun>,
    /// For each row, the index in `runs` of its first run. A last entry marks the end of the last row.
    rows: Vec<usize>,
    size: [i32; 2],
    /// For each axis, whether the window's two sides join because it spans a whole torus or tube.
    wraps: [bool; 2],
}

impl WindowRuns {
    /// Lists the runs of the cells in `window` that have the same state as the fill's start. `start_planes` gives that
    /// state, as whether the start is set in each bit plane. `wraps` says for each axis whether the window's two sides
    /// join.
    fn of(
        cells: &Planes<Arc<Quadtree>>,
        start_planes: &Planes<bool>,
        window: &Rect,
        wraps: [bool; 2],
        budget: Budget,
    ) -> Result<Self> {
        let is_empty = !start_planes.iter().any(|&is_set| is_set);
        // Listing runs takes time for each leaf that they cover. So to fill empty space, which may be vast, the
        // occupied cells are listed instead, and the empty runs are found as the gaps between them.
        let mut listed = cells.occupied(budget)?.union(&cells.obstacles, budget)?;
        for (plane, &is_set) in cells.iter().zip(start_planes.iter()).filter(|_| !is_empty) {
            listed = if is_set { listed.intersection(plane, budget)? } else { listed.difference(plane, budget)? };
        }
        if listed.occupied_leaves() > MOST_LEAVES {
            return Err(too_far());
        }
        let (mut runs, mut lease) = (Vec::new(), budget.lease());
        for_each_run(
            Planes::new(&listed, &Quadtree::default()),
            window,
            budget,
            |CellRun { x, y, length, .. }| {
                runs.push((y as i32, x as i32..(x + length) as i32));
                if runs.len() > MOST_RUNS {
                    Err(too_far())
                } else {
                    lease.grow_to(3 * size_of_val(runs.as_slice()) as u64)
                }
            },
        )?;
        let size = [&window.width, &window.height].map(|side| side.to_i32().unwrap_or(0));
        let runs = if is_empty { gaps_between(runs, size) } else { runs };
        let rows = (0..=size[1]).map(|y| runs.partition_point(|(row, _)| *row < y)).collect();
        Ok(Self { runs, rows, size, wraps })
    }

    /// The indices of the runs that overlap some columns of a row.
    fn touching(&self, y: i32, columns: Range<i32>) -> impl Iterator<Item = usize> {
        let [width, height] = self.size;
        let y = usize::try_from(if self.wraps[1] { y.rem_euclid(height) } else { y }).unwrap_or(usize::MAX);
        let row = if y < height as usize { self.rows[y]..self.rows[y + 1] } else { 0..0 };
        [0, -width, width].into_iter().take(if self.wraps[0] { 3 } else { 1 }).flat_map(move |lap| {
            let runs = &self.runs[row.clone()];
            let first = runs.partition_point(|(_, run)| run.end <= columns.start + lap);
            row.start + first..row.start + runs.partition_point(|(_, run)| run.start < columns.end + lap)
        })
    }

    /// Returns the cells of all the runs that are connected to `start`. `start` and the result both count from the
    /// corner of the window.
    fn reached_from(&self, start: &Point, contact: Contact, budget: Budget) -> Result<Quadtree> {
        let [x, y] = [&start.x, &start.y].map(|place| place.to_i32().unwrap_or(0));
        let (mut is_reached, mut waiting) = (vec![false; self.runs.len()], Vec::from_iter(self.touching(y, x..x + 1)));
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                let run @ (y, _) = &self.runs[at];
                for row in y - 1..=y + 1 {
                    let near = self.touching(row, contact.near_columns(run, row));
                    waiting.extend(near.filter(|&at| !is_reached[at] && contact.joins(run, row, &self.runs[at].1)));
                }
            }
        }
        let mut rows = RowBuilder::new(budget);
        for ((y, run), _) in self.runs.iter().zip(is_reached).filter(|&(_, is_reached)| is_reached) {
            rows.add(run.start.into(), (*y).into(), run.len() as i64)?;
        }
        rows.finish()
    }
}
