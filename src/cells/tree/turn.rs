//! Rotations and reflections of a tree.

use super::quadtree::Quadtree;
use super::square::{Leaf, RootSquare};
use crate::cells::geometry::{Point, Rect};

/// A quarter turn or a reflection, as it looks with y growing downward.
///
/// ```
/// use lifescope::{Turn, World};
///
/// let east = World::default().with_cells([(5, 0)])?;
/// assert_eq!(east.turned(Turn::Clockwise)?.state(0, 5)?, 1);
/// assert_eq!(east.turned(Turn::LeftToRight)?.state(-5, 0)?, 1);
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Turn {
    /// A quarter turn clockwise, which takes the top to the right.
    Clockwise,
    /// A quarter turn anticlockwise, which takes the top to the left.
    Anticlockwise,
    /// A reflection that exchanges left and right.
    LeftToRight,
    /// A reflection that exchanges top and bottom.
    TopToBottom,
}

impl Turn {
    /// The turn as three steps: whether x and y are exchanged, whether x is then negated, and whether y is.
    fn steps(self) -> [bool; 3] {
        match self {
            Self::Clockwise => [true, true, false],
            Self::Anticlockwise => [true, false, true],
            Self::LeftToRight => [false, true, false],
            Self::TopToBottom => [false, false, true],
        }
    }

    /// Returns the rectangle that `area` becomes when the plane is turned about the cell (0, 0).
    pub(crate) fn of(self, area: &Rect) -> Rect {
        let [exchanges, mirrors_x, mirrors_y] = self.steps();
        let Rect { x, y, width, height } = area.clone();
        let (x, y, width, height) = if exchanges { (y, x, height, width) } else { (x, y, width, height) };
        let corner =
            Point::new(if mirrors_x { 1 - x - &width } else { x }, if mirrors_y { 1 - y - &height } else { y });
        Rect::new(corner, width, height)
    }

    fn of_leaf(self, leaf: &Leaf) -> Leaf {
        let [exchanges, mirrors_x, mirrors_y] = self.steps();
        let column = |x: usize| leaf.iter().rev().fold(0, |all, row| all << 1 | row >> x & 1);
        let mut rows = if exchanges { std::array::from_fn(column) } else { *leaf };
        if mirrors_y {
            rows.reverse();
        }
        if mirrors_x { rows.map(u32::reverse_bits) } else { rows }
    }

    fn of_quarters<T>(self, [nw, ne, sw, se]: [T; 4]) -> [T; 4] {
        match self {
            Self::Clockwise => [sw, nw, se, ne],
            Self::Anticlockwise => [ne, se, nw, sw],
            Self::LeftToRight => [ne, nw, se, sw],
            Self::TopToBottom => [sw, se, nw, ne],
        }
    }
}

impl Quadtree {
    /// Returns the tree rotated or reflected about the cell (0, 0).
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        Self::new(
            self.leaves.iter().map(|leaf| turn.of_leaf(leaf)).collect(),
            self.nodes.iter().map(|&quarters| turn.of_quarters(quarters)).collect(),
            self.root,
            RootSquare { origin: turn.of(&self.root_square.rect()).first(), level: self.root_square.level },
            self.lease.budget().lease(),
        )
    }
}
