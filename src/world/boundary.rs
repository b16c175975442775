//! Where a cell just beyond the edge of a grid comes from: [`Boundary`] for plain edges, and [`GluedGrid`] for edges
//! that are joined with a shift or a twist, or to an adjacent edge.

use crate::cells::Grid;

/// The two plain kinds of edge, which differ in where a cell beyond the edge comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// Cells beyond the edge are dead.
    Dead,
    /// Cells beyond the edge are those at the opposite edge, as on a torus.
    Periodic,
}

impl Boundary {
    /// Maps a row or column `place`, which may lie outside `0..side`, to the one within that range that supplies its
    /// cells. Returns `None` if the cells there are dead.
    #[inline(always)]
    pub(crate) fn source(self, place: i64, side: i64) -> Option<i64> {
        match self {
            Self::Dead => (0..side).contains(&place).then_some(place),
            Self::Periodic => Some(place.rem_euclid(side)),
        }
    }
}

/// A shifted torus, a Klein bottle, a cross-surface or a sphere. To get one, parse a [`Topology`](crate::Topology).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GluedGrid {
    pub(crate) grid: Grid,
    pub(crate) gluing: Gluing,
}

/// How the edges of a [`GluedGrid`] are joined. With `axis` 0, the shift or reversal acts on x, where the top joins the
/// bottom. With `axis` 1 it acts on y, where the left joins the right.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gluing {
    ShiftedTorus {
        axis: usize,
        shift: i32,
    },
    /// One pair of edges is joined in reverse, with a `shift` of 0 or 1.
    KleinBottle {
        axis: usize,
        shift: i32,
    },
    /// Both pairs of opposite edges are joined in reverse.
    CrossSurface,
    /// The top edge joins the left edge, and the right edge joins the bottom edge.
    Sphere,
}

impl GluedGrid {
    /// Maps a `place` in the grid, or just beyond its edge, to the cell of the grid that is seen there. Both are (x, y)
    /// from the top-left cell. `shaders/cells.wgsl` has the same mapping.
    pub(crate) fn source(self, place: [i64; 2]) -> [i64; 2] {
        let sides = [self.grid.width, self.grid.height].map(i64::from);
        let laps = [0, 1].map(|axis| place[axis].div_euclid(sides[axis]));
        let mut cell = place;
        match (self.gluing, laps) {
            (_, [0, 0]) => {}
            (Gluing::ShiftedTorus { axis, shift }, _) => cell[axis] += i64::from(shift) * laps[1 - axis],
            (Gluing::KleinBottle { axis, shift }, _) if laps[1 - axis] != 0 => {
                cell[axis] = -1 - cell[axis] - i64::from(shift)
            }
            (Gluing::KleinBottle { .. }, _) => {}
            (Gluing::CrossSurface, [_, 0]) => cell[1] = -1 - cell[1],
            (Gluing::CrossSurface, [0, _]) => cell[0] = -1 - cell[0],
            (Gluing::Sphere, [0, _] | [_, 0]) => cell = [1, 0].map(|axis| place[axis].clamp(0, sides[axis] - 1)),
            (Gluing::CrossSurface | Gluing::Sphere, _) => {
                cell = [0, 1].map(|axis| place[axis].clamp(0, sides[axis] - 1))
            }
        }
        [0, 1].map(|axis| cell[axis].rem_euclid(sides[axis]))
    }
}
