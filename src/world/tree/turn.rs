//! Rotations and reflections of a tree.

use super::{Frame, Leaf, Quadtree};
use crate::world::geometry::{Point, Rect};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turn {
    Clockwise,
    Anticlockwise,
    LeftToRight,
    TopToBottom,
}

impl Turn {
    /// Whether x and y are exchanged, and whether each is then negated.
    fn steps(self) -> [bool; 3] {
        match self {
            Self::Clockwise => [true, true, false],
            Self::Anticlockwise => [true, false, true],
            Self::LeftToRight => [false, true, false],
            Self::TopToBottom => [false, false, true],
        }
    }

    /// Where an area goes when the plane turns about the cell (0, 0).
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
    /// Turned about the cell (0, 0).
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        Self {
            leaves: self.leaves.iter().map(|leaf| turn.of_leaf(leaf)).collect(),
            nodes: self.nodes.iter().map(|&quarters| turn.of_quarters(quarters)).collect(),
            root: self.root,
            frame: Frame { origin: turn.of(&self.frame.rect()).first(), level: self.frame.level },
            densities: Default::default(),
        }
    }
}
