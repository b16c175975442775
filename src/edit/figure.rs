//! The cells of a line, a rectangle or an ellipse that is dragged out from one cell to another.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::clip::all_of;
use super::stroke::{LONGEST, Stroke};
use crate::cells::Rect;
use crate::cells::tree::{Quadtree, RowBuilder};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::{Topology, moved, placed};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FigureKind {
    Line,
    Rectangle,
    Ellipse,
}

/// A line, rectangle or ellipse that the user has dragged out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Figure {
    pub(crate) kind: FigureKind,
    /// The drag: the line itself, or the diagonal of the figure's bounding box. An outline is as thick as the brush,
    /// and lies inside that box.
    pub(crate) stroke: Stroke,
    pub(crate) is_filled: bool,
}

impl Figure {
    /// Returns the cells that the figure covers in a world. A `watertight` outline has no cells that meet only at
    /// corners, so that it can serve as a wall.
    pub(crate) fn cells(&self, topology: Topology, watertight: bool, budget: Budget) -> Result<Arc<Quadtree>> {
        let (area, thickness) = (Rect::between(&self.stroke.from, &self.stroke.to), self.stroke.size);
        let plane = Topology::Unbounded;
        let cells = match self.kind {
            FigureKind::Line => return self.stroke.cells(topology, watertight, budget),
            FigureKind::Rectangle if self.is_filled || *(&area.width).min(&area.height) <= (2 * thickness).into() => {
                all_of(&area, plane, budget)?
            }
            FigureKind::Rectangle => {
                let inside = area.widened(&-BigInt::from(thickness));
                all_of(&area, plane, budget)?.difference(&all_of(&inside, plane, budget)?, budget)?
            }
            FigureKind::Ellipse => {
                let thickness = if self.is_filled { LONGEST } else { thickness.into() };
                moved(Arc::new(ellipse(&area, thickness, watertight, budget)?), &area.first())
            }
        };
        placed(&cells, &area, topology, budget)
    }
}

/// Returns the outline of the ellipse that fits a box the size of `area`, with the box's top-left cell at (0, 0). A
/// `thickness` that reaches the middle gives a filled ellipse. A `watertight` outline has no cells that meet only at
/// corners.
fn ellipse(area: &Rect, thickness: i64, watertight: bool, budget: Budget) -> Result<Quadtree> {
    let [Some(width), Some(height)] =
        [&area.width, &area.height].map(|side| side.to_i64().filter(|&side| side <= LONGEST))
    else {
        return Err(Error::too_large("that ellipse is over a million cells wide; zoom in to draw"));
    };
    // The number of cells in row `y` between the side of the box and the ellipse. The middle rows and columns always
    // reach the box.
    let inset = |y: i64| {
        let from_middle = (2 * y + 1 - height).abs();
        let reach = (1.0 - (from_middle as f64 / height as f64).powi(2)).sqrt();
        match from_middle {
            _ if from_middle > height => width,
            ..=1 => 0,
            _ => ((width as f64 * (1.0 - reach) / 2.0).round() as i64).min((width - 1) / 2),
        }
    };
    let mut rows = RowBuilder::new(budget);
    for y in 0..height {
        let (outer, beyond) = (inset(y), inset(y - thickness).max(inset(y + thickness)));
        let inner = if watertight || thickness > 1 { beyond.max(outer) + thickness } else { beyond.max(outer + 1) };
        if 2 * inner >= width {
            rows.add(outer, y, width - 2 * outer)?;
        } else {
            rows.add(outer, y, inner - outer)?;
            rows.add(width - inner, y, inner - outer)?;
        }
    }
    rows.finish()
}
