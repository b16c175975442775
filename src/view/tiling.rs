//! The shape in which cells are drawn: squares, hexagons or triangles.
//!
//! All three are stored as squares, and rasters know of nothing else. The *view of squares* is turned into the picture
//! by a linear map, and then each pixel takes the colour of the middle of its hexagon or triangle.
//!
//! - Each row of hexagons is drawn half a cell to the left of the one above, which is a shear.
//! - Triangles are equilateral. Their middles are one cell apart, so each is two cells wide, and the rows are
//!   stretched. A cell whose x + y is even points down. Larger than Life counts x and y from the top left of a grid.
//!
//! ```text
//!   _______________
//!   \  0  /\  2  /\
//!    \   /  \   /  \
//!     \ / 1  \ / 3  \
//! ```

use crate::cells::geometry::Point;
use crate::world::Spec;

/// The height of an equilateral triangle whose side is 1, which is √3 / 2. It is also the vertical distance between two
/// rows of hexagons, in cell widths.
pub(crate) const ROW_SPACING: f64 = 0.866_025_403_784_438_6;
/// The vertical distance between two rows of triangles, in cells.
pub(crate) const TRIANGLE_HEIGHT: f64 = 2.0 * ROW_SPACING;
/// The fewest pixels to a cell at which hexagons and triangles are drawn. Smaller ones are drawn as sheared or
/// stretched squares, which blend as they shrink.
pub(crate) const SMALLEST_POLYGON: f32 = 3.0;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tiling {
    #[default]
    Squares,
    Hexagons,
    Triangles {
        origin_points_up: bool,
    },
}

impl Tiling {
    pub(crate) fn of(spec: Spec) -> Self {
        match () {
            () if spec.rule.is_hexagonal() => Self::Hexagons,
            () if spec.rule.is_triangular() => Self::Triangles { origin_points_up: spec.origin_points_up() },
            () => Self::Squares,
        }
    }

    pub(crate) fn is_triangles(self) -> bool {
        matches!(self, Self::Triangles { .. })
    }

    /// Whether a cell is a triangle that points up.
    pub(crate) fn points_up(self, cell: &Point) -> bool {
        matches!(self, Self::Triangles { origin_points_up } if origin_points_up ^ cell.x.bit(0) ^ cell.y.bit(0))
    }

    /// Converts an offset on the screen to the offset on the square grid in which the cells are stored.
    pub(crate) fn unsheared(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Squares => [x, y],
            Self::Hexagons => [x + y / ROW_SPACING / 2.0, y / ROW_SPACING],
            Self::Triangles { .. } => [x, y / TRIANGLE_HEIGHT],
        }
    }

    /// Converts an offset on the square grid to an offset on the screen. This is the inverse of [`Self::unsheared`].
    pub(crate) fn sheared(self, [x, y]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Squares => [x, y],
            Self::Hexagons => [x - y / 2.0, y * ROW_SPACING],
            Self::Triangles { .. } => [x, y * TRIANGLE_HEIGHT],
        }
    }

    /// Returns the size in pixels that an unsheared view, with its cells drawn as squares, needs in order to hold
    /// everything in a view of size `view`. That includes the middle of each hexagon or triangle at the view's edge.
    pub(crate) fn square_view(self, view: [f64; 2]) -> [f64; 2] {
        const LARGEST_CELL: f64 = 128.0;
        if self == Self::Squares { view } else { self.unsheared(view).map(|side| side.ceil() + 2.0 * LARGEST_CELL) }
    }
}

/// Takes a position on the square grid, in cells, and returns the hexagonal cell that contains it and its distance from
/// that hexagon's outline. `shaders/tiling.wgsl` has the same function.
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

/// Where a position lies among triangular cells.
pub(crate) struct TrianglePlace {
    pub(crate) cell: [f32; 2],
    /// The nearer of the cell's slanted edges: -1 for the left one, and 1 for the right one.
    pub(crate) side: f32,
    /// The distance to that edge along the row.
    pub(crate) inset: f32,
}

/// Finds the triangle at a position on the square grid, in cells. `origin_points_up` is for the cell from which the
/// position is measured. `shaders/tiling.wgsl` has the same function.
pub(crate) fn triangle_at(place: [f32; 2], origin_points_up: bool) -> TrianglePlace {
    let [x, y] = place.map(f32::floor);
    let (across, down) = (place[0] - x - 0.5, place[1] - y);
    let points_up = ((x + y).rem_euclid(2.0) == 1.0) != origin_points_up;
    let (side, inset) =
        (if across < 0.0 { -1.0 } else { 1.0 }, if points_up { down } else { 1.0 - down } - across.abs());
    match inset < 0.0 {
        true => TrianglePlace { cell: [x + side, y], side: -side, inset: -inset },
        false => TrianglePlace { cell: [x, y], side, inset },
    }
}
