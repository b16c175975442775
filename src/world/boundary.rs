//! What lies beyond the edge of a grid.

use crate::cells::Grid;

/// Where a cell beyond the edge comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Boundary {
    /// Nowhere: it is dead.
    Dead,
    /// From the opposite edge.
    Periodic,
}

impl Boundary {
    /// The row or column, of `side` from 0, that stands at `place`. Absent where the cells are dead.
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

/// Along axis 0, a shift or a reversal acts on x where the top joins the bottom. Along axis 1 it acts on y.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gluing {
    ShiftedTorus {
        axis: usize,
        shift: i32,
    },
    /// The shift is 0 or 1.
    KleinBottle {
        axis: usize,
        shift: i32,
    },
    CrossSurface,
    /// The top joins the left, and the right the bottom.
    Sphere,
}

impl GluedGrid {
    /// The cell that stands at a place in the grid or just beyond its edge. Both count from the top-left cell.
    /// `shaders/cells.wgsl` does the same.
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
