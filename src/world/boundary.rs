//! What lies beyond the edge of a grid.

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
