//! A set of cells as a quadtree in which equal squares are stored once.
//!
//! A square of level k is 2^k cells wide. A leaf is 32 by 32, and every larger square names its quarters in the
//! order NW, NE, SW, SE. One id stands for emptiness at every level, so blank space costs nothing.

mod builder;
mod combine;
mod measure;
mod reshape;
mod rows;
mod runs;
mod scatter;
mod strips;
#[cfg(test)]
mod tests;
mod toggle;
mod turn;
mod visit;

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

pub(crate) use self::builder::TreeBuilder;
pub(crate) use self::rows::RowBuilder;
pub(crate) use self::runs::{Run, for_each_run};
pub(crate) use self::scatter::ScatterBuilder;
pub(crate) use self::strips::StripBuilder;
pub(crate) use self::turn::Turn;
pub(crate) use self::visit::Window;
use super::geometry::{Point, Rect, power_of_two};
use crate::error::{Error, Result};
use crate::limits::TREE_LEVEL;

pub(crate) const LEAF_LEVEL: u32 = 5;
pub(crate) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;

/// Rows from the top; the lowest bit is the leftmost cell.
pub(crate) type Leaf = [u32; LEAF_SIDE];
pub(crate) const BLANK_LEAF: Leaf = [0; LEAF_SIDE];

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

/// The square of the plane that a tree's root covers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Frame {
    pub(crate) origin: Point,
    pub(crate) level: u32,
}

impl Frame {
    pub(crate) fn rect(&self) -> Rect {
        Rect::new(self.origin.clone(), power_of_two(self.level), power_of_two(self.level))
    }

    /// The smallest one that starts at the corner of `area` and holds it.
    pub(crate) fn around(area: &Rect) -> Frame {
        let longest: num_bigint::BigInt = (&area.width).max(&area.height) - 1;
        Frame { origin: area.first(), level: (longest.bits() as u32).max(LEAF_LEVEL) }
    }

    /// Doubled toward `area` until it holds it. Its squares keep their places, so a tree moves into it cheaply.
    pub(crate) fn grown_over(&self, area: &Rect) -> Result<Frame> {
        let mut frame = self.clone();
        while !frame.rect().contains(area) {
            for (start, wanted) in [(&mut frame.origin.x, &area.x), (&mut frame.origin.y, &area.y)] {
                if wanted < start {
                    *start -= power_of_two(frame.level);
                }
            }
            frame.level += 1;
            check_level(frame.level)?;
        }
        Ok(frame)
    }

    /// A frame that holds both trees.
    pub(crate) fn shared_by(first: &Quadtree, second: &Quadtree) -> Result<Frame> {
        match second.bounds() {
            Some(_) if first.is_empty() => Ok(second.frame.clone()),
            Some(bounds) => first.frame.grown_over(&bounds),
            None => Ok(first.frame.clone()),
        }
    }
}

pub(crate) fn check_level(level: u32) -> Result<()> {
    if level > TREE_LEVEL {
        return Err(Error::too_large(format!("the tree is too deep: a world is at most 2^{TREE_LEVEL} cells wide")));
    }
    Ok(())
}

/// A value for every square of a tree.
#[derive(Clone)]
pub(crate) struct PerSquare<T> {
    leaves: Vec<T>,
    nodes: Vec<T>,
}

impl<T> std::ops::Index<Id> for PerSquare<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: Id) -> &T {
        &(if id.is_leaf() { &self.leaves } else { &self.nodes })[id.index()]
    }
}

#[derive(Clone)]
pub(crate) struct Quadtree {
    /// Both lists start with the empty square, and a node comes after its quarters.
    leaves: Vec<Leaf>,
    nodes: Vec<[Id; 4]>,
    root: Id,
    frame: Frame,
    densities: OnceLock<PerSquare<f32>>,
}

impl Default for Quadtree {
    fn default() -> Self {
        Self::empty(Frame { origin: Point::default(), level: LEAF_LEVEL })
    }
}

impl Quadtree {
    pub(crate) fn empty(frame: Frame) -> Self {
        Self {
            leaves: vec![BLANK_LEAF],
            nodes: vec![[Id::EMPTY; 4]],
            root: Id::EMPTY,
            frame,
            densities: OnceLock::new(),
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    pub(crate) fn root(&self) -> Id {
        self.root
    }

    pub(crate) fn frame(&self) -> &Frame {
        &self.frame
    }

    #[inline(always)]
    pub(crate) fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves[id.index()]
    }

    #[inline(always)]
    pub(crate) fn quarters(&self, id: Id) -> [Id; 4] {
        self.nodes[id.index()]
    }

    /// The number of different leaves.
    pub(crate) fn stored_leaves(&self) -> usize {
        self.leaves.len() - 1
    }

    pub(crate) fn bytes(&self) -> u64 {
        (size_of_val(self.leaves.as_slice()) + size_of_val(self.nodes.as_slice())) as u64
    }

    pub(crate) fn moved_by(mut self, offset: &Point) -> Self {
        self.frame.origin = self.frame.origin.plus(offset);
        self
    }

    /// Computes a value for each square from those of its quarters.
    pub(crate) fn fold<T: Default>(
        &self,
        of_leaf: impl Fn(&Leaf) -> T,
        of_node: impl Fn([&T; 4]) -> T,
    ) -> PerSquare<T> {
        let mut values = PerSquare { leaves: Vec::new(), nodes: vec![T::default()] };
        self.fold_new(&mut values, of_leaf, of_node);
        values
    }

    /// Carries a fold on over the squares that have been added since.
    fn fold_new<T>(&self, values: &mut PerSquare<T>, of_leaf: impl Fn(&Leaf) -> T, of_node: impl Fn([&T; 4]) -> T) {
        values.leaves.extend(self.leaves[values.leaves.len()..].iter().map(of_leaf));
        values.nodes.reserve(self.nodes.len() - values.nodes.len());
        for quarters in &self.nodes[values.nodes.len()..] {
            let value = of_node(quarters.map(|id| &values[id]));
            values.nodes.push(value);
        }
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
