//! The squares that a tree is made of: leaves, the ids of squares, and the root square that places a tree on the plane.

use bytemuck::{Pod, Zeroable};

use crate::cells::geometry::{Point, Rect, power_of_two};
use crate::error::{Error, Result};
use crate::limits::TREE_LEVEL;

pub(crate) const LEAF_LEVEL: u32 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// A square of 32 by 32 cells, as rows from the top. The lowest bit of a row is its leftmost cell.
pub(crate) type Leaf = [u32; LEAF_SIDE];
pub(crate) const BLANK_LEAF: Leaf = [0; LEAF_SIDE];

pub(crate) fn leaf_population(leaf: &Leaf) -> u32 {
    leaf.iter().map(|row| row.count_ones()).sum()
}

/// Identifies a square of a tree, as an index into its leaves or into its nodes. The top bit says which.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(u32);

impl Id {
    pub(crate) const EMPTY: Self = Self(0);
    const LEAF_FLAG: u32 = 1 << 31;
    pub(crate) const INDEX_LIMIT: usize = Self::LEAF_FLAG as usize;

    #[inline(always)]
    pub(crate) fn leaf(index: usize) -> Self {
        if index == 0 { Self::EMPTY } else { Self(index as u32 | Self::LEAF_FLAG) }
    }

    #[inline(always)]
    pub(crate) fn node(index: usize) -> Self {
        Self(index as u32)
    }

    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        (self.0 & !Self::LEAF_FLAG) as usize
    }

    #[inline(always)]
    pub(crate) fn is_leaf(self) -> bool {
        self.0 & Self::LEAF_FLAG != 0
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

/// Arranges the quarters of four squares (NW, NE, SW, SE) as a 4 by 4 table, indexed by row and then column.
#[inline(always)]
pub(crate) fn sixteenths([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 4] {
    [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ]
}

/// Returns the 2 by 2 ids of a table whose top-left one is at `row` and `column`, in the order NW, NE, SW, SE.
#[inline(always)]
pub(crate) fn quad_at<const N: usize>(table: &[[Id; N]; N], row: usize, column: usize) -> [Id; 4] {
    [table[row][column], table[row][column + 1], table[row + 1][column], table[row + 1][column + 1]]
}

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

    /// Returns the smallest root square that starts at the top-left corner of `area` and contains it.
    pub(crate) fn around(area: &Rect) -> RootSquare {
        let longest: num_bigint::BigInt = (&area.width).max(&area.height) - 1;
        RootSquare { origin: area.first(), level: (longest.bits() as u32).max(LEAF_LEVEL) }
    }

    /// Returns this root square, doubled toward `area` until it contains it. The existing squares stay aligned, so a
    /// tree can be moved into the result cheaply.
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

/// Returns an error if a tree of this level would be deeper than the limit.
pub(crate) fn check_level(level: u32) -> Result<()> {
    if level > TREE_LEVEL {
        return Err(Error::too_large(format!("the tree is too deep: a world is at most 2^{TREE_LEVEL} cells wide")));
    }
    Ok(())
}
