//! The shape in which cells are drawn: squares or hexagons.
//!
//! Hexagons are stored as squares, and each row is drawn half a cell to the left of the one above. So a view of
//! hexagons is a sheared view of squares, and rasters need not know about hexagons.

use crate::rule::Rule;

/// The vertical distance between two rows of hexagons, in cell widths, which is √3 / 2.
pub(crate) const ROW_SPACING: f64 = 0.866_025_403_784_438_6;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tiling {
    #[default]
    Squares,
    Hexagons,
}

impl Tiling {
    pub(crate) fn of(rule: Rule) -> Self {
        if rule.is_hexagonal() { Self::Hexagons } else { Self::Squares }
    }

    /// Converts an offset on the screen to the offset on the square grid in which the cells are stored.
    pub(crate) fn unsheared(self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self == Self::Squares { [x, y] } else { [x + y / ROW_SPACING / 2.0, y / ROW_SPACING] }
    }

    /// Converts an offset on the square grid to an offset on the screen. This is the inverse of [`Self::unsheared`].
    pub(crate) fn sheared(self, [x, y]: [f64; 2]) -> [f64; 2] {
        if self == Self::Squares { [x, y] } else { [x - y / 2.0, y * ROW_SPACING] }
    }

    /// Returns the size in pixels that an unsheared view, with its cells drawn as squares, needs in order to hold
    /// everything in a view of size `view`. That includes the whole of each hexagon at the view's edge.
    pub(crate) fn square_view(self, view: [f64; 2]) -> [f64; 2] {
        const LARGEST_CELL: f64 = 128.0;
        if self == Self::Squares { view } else { self.unsheared(view).map(|side| side.ceil() + 2.0 * LARGEST_CELL) }
    }
}

/// Takes a position on the square grid, in cells, and returns the hexagonal cell that contains it and its distance from
/// that hexagon's outline. `shaders/world.wgsl` has the same function.
pub(crate) fn hexagon_at(place: [f32; 2]) -> ([f32; 2], f32) {
    let first = place.map(|along| (along - 0.5).floor());
    let mut nearest = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0], [1.0, 1.0]].map(|[x, y]| {
        let cell = [first[0] + x, first[1] + y];
        let [x, y] = [0, 1].map(|axis| place[axis] - 0.5 - cell[axis]);
        (cell, x * x + y * y - x * y)
    });
    nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
    (nearest[0].0, (nearest[1].1 - nearest[0].1) / 2.0)
}
