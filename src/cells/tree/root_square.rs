//! Where a tree lies on the plane.

use super::square::LEAF_LEVEL;
use crate::cells::geometry::{Point, Rect, power_of_two};
use crate::error::{Error, Result};
use crate::limits::TREE_LEVEL;

/// The square of the plane that a tree's root covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct RootSquare {
    pub(crate) origin: Point,
    pub(crate) level: u32,
}

impl RootSquare {
    pub(crate) fn rect(&self) -> Rect {
        Rect::new(self.origin.clone(), power_of_two(self.level), power_of_two(self.level))
    }

    /// The smallest one that starts at the corner of `area` and holds it.
    pub(crate) fn around(area: &Rect) -> RootSquare {
        let longest: num_bigint::BigInt = (&area.width).max(&area.height) - 1;
        RootSquare { origin: area.first(), level: (longest.bits() as u32).max(LEAF_LEVEL) }
    }

    /// Doubled toward `area` until it holds it. Its squares keep their places, so a tree moves into it cheaply.
    pub(crate) fn grown_over(&self, area: &Rect) -> Result<RootSquare> {
        let mut root_square = self.clone();
        while !root_square.rect().contains(area) {
            for (start, wanted) in [(&mut root_square.origin.x, &area.x), (&mut root_square.origin.y, &area.y)] {
                if wanted < start {
                    *start -= power_of_two(root_square.level);
                }
            }
            root_square.level += 1;
            check_level(root_square.level)?;
        }
        Ok(root_square)
    }
}

pub(crate) fn check_level(level: u32) -> Result<()> {
    if level > TREE_LEVEL {
        return Err(Error::too_large(format!("the tree is too deep: a world is at most 2^{TREE_LEVEL} cells wide")));
    }
    Ok(())
}
