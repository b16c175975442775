//! The cells that a square brush covers on its way from one cell to another.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::cells::bits::bit_range;
use crate::cells::geometry::Point;
use crate::cells::tree::{Quadtree, ScatterBuilder};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::Topology;

/// The limit, in cells along each axis, on the length of a stroke and the size of an ellipse.
pub(super) const LONGEST: i64 = 1 << 20;

/// A straight movement of a square brush from one cell to another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Stroke {
    pub(crate) from: Point,
    pub(crate) to: Point,
    /// The side of the square brush, in cells. The brush's middle follows the line.
    pub(crate) size: u32,
}

impl Stroke {
    /// Returns the cells that the stroke covers in a world. A `watertight` line has no cells that meet only at corners.
    /// Walls need that, because Life can cross such a gap.
    pub(crate) fn cells(&self, topology: Topology, watertight: bool, budget: Budget) -> Result<Arc<Quadtree>> {
        let (top, bottom) = if self.from.y <= self.to.y { (&self.from, &self.to) } else { (&self.to, &self.from) };
        let Point { x, y } = bottom.minus(top);
        let [Some(across), Some(down)] =
            [x, y].map(|length| length.to_i64().filter(|length| (-LONGEST..LONGEST).contains(length)))
        else {
            return Err(Error::too_large("that stroke is over a million cells long; zoom in to draw"));
        };
        let size = i64::from(self.size);
        let corner = topology.original(&top.diagonal(&(-(size / 2)).into()));
        let periods = topology.periods();
        // Along an axis that wraps, positions count from the grid's edge, so that a plain remainder wraps them.
        let [x, y] = [0, 1]
            .map(|axis| periods[axis].map_or_else(|| corner.along(axis).clone(), |side| (-i64::from(side / 2)).into()));
        let origin = Point { x, y };
        let inset = corner.minus(&origin);
        let [left, top] = [inset.x, inset.y].map(|place| place.to_i64().unwrap_or(0));
        let [width, height] = periods.map(|period| period.map_or(i64::MAX, i64::from));

        let mut builder = ScatterBuilder::new(budget);
        let mut add = |start: i64, end: i64, y: i64| {
            (start..end).step_by(64).try_for_each(|x| builder.add(x, y, bit_range(0..end - x)))
        };
        for y in 0..down + size {
            let near = run_in_row((y + 1 - size).max(0), across.abs(), down, watertight).0;
            let far = run_in_row(y.min(down), across.abs(), down, watertight).1;
            let (start, length) = (left + if across < 0 { -far } else { near }, (far - near + size).min(width));
            let start = if periods[0].is_some() { start.rem_euclid(width) } else { start };
            add(start, (start + length).min(width), (top + y) % height)?;
            add(0, (start + length).saturating_sub(width), (top + y) % height)?;
        }
        let cells = Arc::new(builder.finish(&origin)?);
        topology.extent().map_or(Ok(cells.clone()), |extent| cells.clipped(&extent, budget))
    }
}

/// The first and last column in one row of the line from (0, 0) to (`across`, `down`). If `watertight` is true, the
/// runs of adjacent rows overlap, instead of meeting only at a corner.
fn run_in_row(row: i64, across: i64, down: i64, watertight: bool) -> (i64, i64) {
    let is_shallow = across > down;
    let first_in = |row: i64| match row {
        0 => 0,
        _ if row > down => across + i64::from(is_shallow),
        _ if is_shallow => ((2 * row - 1) * across + 2 * down - 1) / (2 * down),
        _ => (2 * row * across + down) / (2 * down),
    };
    let last = match (watertight, is_shallow) {
        (true, _) => first_in(row + 1).min(across),
        (false, true) => first_in(row + 1) - 1,
        (false, false) => first_in(row),
    };
    (first_in(row), last)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::cells::Grid;
    use crate::testing::{CellSet, cells_of, seeded};

    fn drawn(from: (i64, i64), to: (i64, i64), size: u32, topology: Topology, watertight: bool) -> CellSet {
        let stroke = Stroke { from: Point::new(from.0, from.1), to: Point::new(to.0, to.1), size };
        cells_of(&stroke.cells(topology, watertight, Budget::default()).unwrap())
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn a_stroke_is_a_thin_line_without_gaps_swept_by_the_brush(
            from in (-90..90i64, -90..90i64), to in (-90..90i64, -90..90i64), size in 1..6i64, watertight: bool,
        ) {
            let line = drawn(from, to, 1, Topology::Unbounded, watertight);
            let (across, down) = (from.0.abs_diff(to.0), from.1.abs_diff(to.1));
            prop_assert_eq!(line.len() as u64, 1 + if watertight { across + down } else { across.max(down) });
            let mut reached = CellSet::from([from]);
            for _ in 0..line.len() {
                let touches = |a: &(i64, i64), b: &(i64, i64)| {
                    let (x, y) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
                    1 == if watertight { x + y } else { x.max(y) }
                };
                let around = |&(x, y): &(i64, i64)| (0..9).map(move |at| (x + at % 3 - 1, y + at / 3 - 1));
                let next = line.difference(&reached).find(|cell| around(cell).any(|other| reached.contains(&other) && touches(cell, &other)));
                reached.extend(next.copied());
            }
            prop_assert!(reached == line && line.contains(&to));

            let brush = |&(x, y): &(i64, i64)| (0..size * size).map(move |at| (x + at % size - size / 2, y + at / size - size / 2));
            let swept: CellSet = line.iter().flat_map(brush).collect();
            prop_assert_eq!(&drawn(from, to, size as u32, Topology::Unbounded, watertight), &swept);
            let wrapped: CellSet = swept.iter().map(|(x, y)| ((x + 35).rem_euclid(71) - 35, (y + 2).rem_euclid(4) - 2)).collect();
            prop_assert_eq!(drawn(from, to, size as u32, Topology::Torus(Grid::new(71, 4).unwrap()), watertight), wrapped);
        }
    }
}
