//! Reads a tree as if it had another root square, without copying it.
//!
//! The result is called the *shifted* tree. Each of its squares overlaps up to 2 by 2 squares of the same level in the
//! original tree. Its offset within them is the same for every square of that level, so their four ids identify it.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, Id, LEAF_SIDE, Leaf, RootSquare, quad_at, sixteenths};
use crate::cells::geometry::Point;

/// A square of a shifted tree, identified by the four squares of the original tree that it overlaps. It may be empty
/// even if they are not.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Quad([Id; 4]);

impl Quad {
    #[inline]
    pub(crate) fn is_blank(self) -> bool {
        self == Self::default()
    }
}

/// A view of a tree whose root covers a different square of the plane. The cells stay where they are, but the
/// boundaries between squares are shifted.
pub(crate) struct ShiftedTree<'a> {
    tree: &'a Quadtree,
    root: Quad,
    /// For each axis and level, whether a shifted square of that level starts in the second half of an original square.
    halves: [Vec<bool>; 2],
    /// For each axis, the highest level at which the original and the shifted squares line up.
    aligned_levels: [u64; 2],
    /// The column and row within an original leaf at which a shifted leaf starts.
    leaf_offset: [usize; 2],
}

impl<'a> ShiftedTree<'a> {
    pub(crate) fn new(tree: &'a Quadtree, root_square: &RootSquare) -> Self {
        let (Point { x, y }, level) = (root_square.origin.minus(&tree.root_square.origin), root_square.level);
        let (column, row) = (&x >> level, &y >> level);
        let mut shifted = Self {
            tree,
            root: Quad::default(),
            halves: [&x, &y].map(|offset| (0..level).map(|bit| offset.bit(bit.into())).collect()),
            aligned_levels: [&x, &y].map(|offset| offset.trailing_zeros().unwrap_or(u64::MAX)),
            leaf_offset: [&x, &y].map(within_leaf),
        };
        let under = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| tree.square_at(level, &(&column + x), &(&row + y)));
        shifted.root = shifted.overlapped(under, level);
        shifted
    }

    pub(crate) fn root(&self) -> Quad {
        self.root
    }

    /// Returns the quarters of a square of `level`, which must be above the level of a leaf.
    #[inline]
    pub(crate) fn quarters(&self, quad: Quad, level: u32) -> [Quad; 4] {
        if quad.is_blank() {
            return [quad; 4];
        }
        // The four calls are written out, because `map` on an array is not inlined here.
        let ([nw, ne, sw, se], of) = (quad.0, |id| self.tree.quarters_at(id, level));
        let table = sixteenths([of(nw), of(ne), of(sw), of(se)]);
        let (column, row) = (self.halves[0][level as usize - 1], self.halves[1][level as usize - 1]);
        let quarter = |x: usize, y: usize| {
            self.overlapped(quad_at(&table, usize::from(row) + y, usize::from(column) + x), level - 1)
        };
        [quarter(0, 0), quarter(1, 0), quarter(0, 1), quarter(1, 1)]
    }

    /// Makes the [`Quad`] for a shifted square from the 2 by 2 original squares at its position. If the two trees'
    /// squares line up along an axis at this level, the shifted square does not reach the eastern or the southern pair.
    /// Those are replaced by the empty id, so that equal squares do not get different quads merely because their
    /// neighbours differ.
    #[inline]
    fn overlapped(&self, [nw, ne, sw, se]: [Id; 4], level: u32) -> Quad {
        let (reaches_east, reaches_south) =
            (u64::from(level) > self.aligned_levels[0], u64::from(level) > self.aligned_levels[1]);
        let kept = |id: Id, is_reached: bool| if is_reached { id } else { Id::EMPTY };
        Quad([nw, kept(ne, reaches_east), kept(sw, reaches_south), kept(se, reaches_east && reaches_south)])
    }

    pub(crate) fn leaf(&self, quad @ Quad(under): Quad) -> Leaf {
        if quad.is_blank() {
            return BLANK_LEAF;
        }
        let ([nw, ne, sw, se], [x, y]) = (under.map(|id| self.tree.leaf(id)), self.leaf_offset);
        let mut leaf = BLANK_LEAF;
        let (upper, lower) = leaf.split_at_mut(LEAF_SIDE - y);
        for (rows, west, east) in [(upper, &nw[y..], &ne[y..]), (lower, &sw[..y], &se[..y])] {
            for ((row, west), east) in rows.iter_mut().zip(west).zip(east) {
                *row = west >> x | east.unbounded_shl((LEAF_SIDE - x) as u32);
            }
        }
        leaf
    }

    /// Returns the 64 by 64 cells of the four original leaves that a shifted leaf overlaps.
    pub(crate) fn block_under(&self, Quad(under): Quad) -> [u64; 2 * LEAF_SIDE] {
        let leaves = under.map(|id| self.tree.leaf(id));
        std::array::from_fn(|y| {
            let [west, east] = [0, 1].map(|column| u64::from(leaves[y / LEAF_SIDE * 2 + column][y % LEAF_SIDE]));
            west | east << LEAF_SIDE
        })
    }

    /// Returns one row of a shifted leaf.
    #[inline]
    pub(super) fn row(&self, Quad(under): Quad, row: usize) -> u32 {
        let [x, y] = [self.leaf_offset[0], self.leaf_offset[1] + row];
        let of = |column: usize| self.tree.leaf(under[y / LEAF_SIDE * 2 + column])[y % LEAF_SIDE];
        let (west, east) = (of(0), of(1));
        west >> x | east.unbounded_shl((LEAF_SIDE - x) as u32)
    }
}

/// The remainder of a coordinate, which may be negative, modulo the side of a leaf.
pub(super) fn within_leaf(place: &BigInt) -> usize {
    (place & BigInt::from(LEAF_SIDE - 1)).to_usize().unwrap_or(0)
}
