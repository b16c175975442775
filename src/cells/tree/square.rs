//! The squares that a tree is made of, and their names.

use bytemuck::{Pod, Zeroable};

pub(crate) const LEAF_LEVEL: u32 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// Rows from the top; the lowest bit is the leftmost cell.
pub(crate) type Leaf = [u32; LEAF_SIDE];
pub(crate) const BLANK_LEAF: Leaf = [0; LEAF_SIDE];

pub(crate) fn leaf_population(leaf: &Leaf) -> u32 {
    leaf.iter().map(|row| row.count_ones()).sum()
}

/// Names a square: an index among the leaves or among the nodes.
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

/// The 4 by 4 quarters of four squares, by row and column.
#[inline(always)]
pub(crate) fn sixteenths([nw, ne, sw, se]: [[Id; 4]; 4]) -> [[Id; 4]; 4] {
    [
        [nw[0], nw[1], ne[0], ne[1]],
        [nw[2], nw[3], ne[2], ne[3]],
        [sw[0], sw[1], se[0], se[1]],
        [sw[2], sw[3], se[2], se[3]],
    ]
}

/// The 2 by 2 squares of a table whose top-left one is at `row` and `column`.
#[inline(always)]
pub(crate) fn quad_at<const N: usize>(table: &[[Id; N]; N], row: usize, column: usize) -> [Id; 4] {
    [table[row][column], table[row][column + 1], table[row + 1][column], table[row + 1][column + 1]]
}
