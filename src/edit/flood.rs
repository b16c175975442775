//! The cells that a flood fill reaches from one cell: those of its own state that are joined to it.
//!
//! It works on runs of cells in a window around that cell, which grows until the flood no longer touches its sides. So
//! a small fill in a huge world is quick. Empty cells join only along their sides, so that a thin diagonal line holds
//! a flood; all others join at corners too, so that such a line is filled whole.

use std::ops::Range;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::clip::{CellReader, Clip, all_of, moved, placed};
use crate::cells::geometry::Point;
use crate::cells::tree::{CellRun, Quadtree, RowBuilder, for_each_run};
use crate::cells::{Planes, Rect};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::{Spec, Topology};

const FIRST_SIDE: u32 = 128;
const LONGEST_SIDE: u32 = 1 << 18;
const MOST_RUNS: usize = 1 << 23;
/// As many as a full grid of 65,536 cells a side has.
const MOST_LEAVES: f64 = (1 << 22) as f64;

/// It stays `within` an area, if one is given that has the `start` in it.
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
    let limit = within.unwrap_or_else(|| whole_around(start, topology));
    let own = read(&all_of(&cell, topology, budget)?)?.map(|plane| !plane.is_empty());
    let mut side = FIRST_SIDE;
    while side <= LONGEST_SIDE {
        let window = Rect::new(Point::default(), side, side).centred_on(start).intersection(&limit);
        let Some(window) = window.filter(|window| window.contains(&cell)) else { return Ok(Arc::default()) };
        let is_whole = [window.width == limit.width, window.height == limit.height];
        let cells = Clip::lifted(&window, spec, budget, read)?.trees;
        let runs = WindowRuns::of(&cells, &own, &window, [0, 1].map(|axis| wraps[axis] && is_whole[axis]), budget)?;
        let reached = runs.reached_from(&start.minus(&window.first()), own.iter().any(|&is_set| is_set), budget)?;
        let reached = moved(Arc::new(reached), &window.first());
        // The flood could go on from a side of the window that is no end of the world.
        let is_open = |bounds: Rect, axis: usize| {
            let ends = |area: &Rect| [area.first(), area.last()].map(|corner| corner.along(axis).clone());
            let (reached, window, limit) = (ends(&bounds), ends(&window), ends(&limit));
            !is_whole[axis]
                && (0..2).any(|end| reached[end] == window[end] && (wraps[axis] || window[end] != limit[end]))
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

/// All the cells that a flood could reach, with the start in the middle along any axis that repeats.
fn whole_around(start: &Point, topology: Topology) -> Rect {
    let open = Rect::new(Point::default(), 4 * LONGEST_SIDE, 4 * LONGEST_SIDE).centred_on(start);
    let whole = topology.spanned(open);
    let [x, y] = [0, 1].map(|axis| if topology.periods()[axis].is_some() { start.clone() } else { whole.middle() });
    whole.centred_on(&Point::new(x.x, y.y))
}

/// A row and some columns, counted from the corner of the window.
type RowRun = (i32, Range<i32>);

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

struct WindowRuns {
    /// In reading order.
    runs: Vec<RowRun>,
    /// Where each row's runs start, and where the last row's end.
    rows: Vec<usize>,
    size: [i32; 2],
    /// Along each axis, whether the two sides of the window join.
    wraps: [bool; 2],
}

impl WindowRuns {
    /// The runs of the cells that are set in the same planes as `own`.
    fn of(
        cells: &Planes<Arc<Quadtree>>,
        own: &Planes<bool>,
        window: &Rect,
        wraps: [bool; 2],
        budget: Budget,
    ) -> Result<Self> {
        let is_empty = !own.iter().any(|&is_set| is_set);
        // Listing takes time for each leaf, so empty space is found as the gaps between all else.
        let mut listed = cells.occupied(budget)?.union(&cells.obstacles, budget)?;
        for (plane, &is_set) in cells.iter().zip(own.iter()).filter(|_| !is_empty) {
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

    fn reached_from(&self, start: &Point, joins_at_corners: bool, budget: Budget) -> Result<Quadtree> {
        let ([x, y], corner) =
            ([&start.x, &start.y].map(|place| place.to_i32().unwrap_or(0)), i32::from(joins_at_corners));
        let (mut is_reached, mut waiting) = (vec![false; self.runs.len()], Vec::from_iter(self.touching(y, x..x + 1)));
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut is_reached[at], true) {
                let (y, run) = &self.runs[at];
                for (row, reach) in [(y - 1, corner), (*y, 1), (y + 1, corner)] {
                    waiting
                        .extend(self.touching(row, run.start - reach..run.end + reach).filter(|&at| !is_reached[at]));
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
