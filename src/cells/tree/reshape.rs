//! Fills, realigns, clips and repeats trees square by square, without listing their cells.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::builder::TreeBuilder;
use super::quadtree::Quadtree;
use super::shifted::within_leaf;
use super::square::{Id, LEAF_LEVEL, LEAF_SIDE, RootSquare};
use crate::cells::bits::bit_range;
use crate::cells::geometry::{Point, Rect};
use crate::error::Result;
use crate::memory::{Budget, table_bytes};

impl Quadtree {
    /// Makes a tree in which every cell of `area` is set. `root_square` must contain the area.
    pub(crate) fn filled(area: &Rect, root_square: &RootSquare, budget: Budget) -> Result<Arc<Self>> {
        let mut builder = TreeBuilder::new(budget);
        let leaf = builder.leaf(&[u32::MAX; LEAF_SIDE])?;
        let root = (LEAF_LEVEL..root_square.level).try_fold(leaf, |id, _| builder.node([id; 4]))?;
        Arc::new(builder.finish(root, root_square.clone())).clipped(area, budget)
    }

    /// Returns the cells that lie in `root_square`, as a tree with that root square.
    pub(crate) fn aligned_to(self: &Arc<Self>, root_square: &RootSquare, budget: Budget) -> Result<Arc<Self>> {
        if self.root_square == *root_square {
            Ok(self.clone())
        } else {
            self.rebuilt_in(root_square, budget).map(Arc::new)
        }
    }

    /// Whether this tree's cells within `area` are a translated copy of those of `other` within `other_area`. The areas
    /// must have the same size, and each must contain the whole of its tree.
    pub(crate) fn is_same_shape(&self, area: &Rect, other: &Self, other_area: &Rect, budget: Budget) -> Result<bool> {
        // Rebuilding numbers the squares in the order in which it meets them. So two equal shapes give identical lists
        // of squares, which can be compared directly.
        let ours = self.rebuilt_in(&RootSquare::around(area), budget)?;
        let theirs = other.rebuilt_in(&RootSquare::around(other_area), budget)?;
        Ok(ours.leaves == theirs.leaves && ours.nodes == theirs.nodes)
    }

    /// Returns a copy with another root square, in which equal squares are stored once and unused ones are dropped.
    pub(super) fn rebuilt_in(&self, root_square: &RootSquare, budget: Budget) -> Result<Self> {
        self.combined(&Self::default(), root_square, |ours, _| ours, budget)
    }

    /// Returns the cells that lie in `area`.
    pub(crate) fn clipped(self: &Arc<Self>, area: &Rect, budget: Budget) -> Result<Arc<Self>> {
        if self.bounds().is_none_or(|bounds| area.contains(&bounds)) {
            return Ok(self.clone());
        }
        let Some(area) = area.intersection(&self.root_square.rect()) else {
            return Ok(Arc::default());
        };
        let (first, last) = (area.first().minus(&self.root_square.origin), area.last().minus(&self.root_square.origin));
        let limits = [[first.x, last.x], [first.y, last.y]];
        let mut clip = Clipper { tree: self, limits, builder: TreeBuilder::new(budget), memo: FxHashMap::default() };
        let root = clip.square(self.root, self.root_square.level, [[true; 2]; 2])?;
        Ok(Arc::new(clip.builder.finish(root, self.root_square.clone())))
    }

    /// Makes a rectangular ring just outside `area`. Its root square is `near`, doubled until the ring fits. A ring of
    /// obstacles that is as thick as a rule reaches makes the unbounded plane act as a bounded grid, because nothing
    /// outside it can be born.
    pub(crate) fn ring_around(area: &Rect, thickness: u32, near: &RootSquare, budget: Budget) -> Result<Arc<Self>> {
        let outer = area.widened(&thickness.into());
        let root_square = near.grown_over(&outer)?;
        Self::filled(&outer, &root_square, budget)?.difference(&Self::filled(area, &root_square, budget)?, budget)
    }

    /// Tiles `wanted` with copies of the cells in `period`, so that a torus can be stepped on the plane. `wanted` must
    /// reach equally far beyond opposite sides of `period`.
    pub(crate) fn repeated(self: &Arc<Self>, period: &Rect, wanted: &Rect, budget: Budget) -> Result<Arc<Self>> {
        let (mut tree, mut covered) = (self.clipped(period, budget)?, period.clone());
        // Each round triples the area covered along one axis, so even a narrow grid needs few rounds.
        while covered != *wanted {
            let shift = if covered.width < wanted.width {
                Point::new(covered.width.clone(), 0)
            } else {
                Point::new(0, covered.height.clone())
            };
            let (original, area, back) = (tree.clone(), covered.clone(), Point::default().minus(&shift));
            for (there, back) in [(&shift, &back), (&back, &shift)] {
                let Some(copy) = area.moved_by(there).intersection(wanted) else { continue };
                let part = Arc::unwrap_or_clone(original.clipped(&copy.moved_by(back), budget)?);
                tree = tree.union(&Arc::new(part.moved_by(there)), budget)?;
                covered = Rect::union(&covered, &copy);
            }
        }
        Ok(tree)
    }
}

/// Which edges of the clipping rectangle pass through a square, as `[[left, right], [top, bottom]]`. An edge here is
/// the outermost column or row that is kept.
type Crossings = [[bool; 2]; 2];

/// The state of one call to [`Quadtree::clipped`].
struct Clipper<'a> {
    tree: &'a Quadtree,
    /// For each axis, the first and the last row or column that is kept, counted from the tree's origin.
    limits: [[BigInt; 2]; 2],
    builder: TreeBuilder,
    memo: FxHashMap<(Id, Crossings), Id>,
}

impl Clipper<'_> {
    fn square(&mut self, id: Id, level: u32, crossings: Crossings) -> Result<Id> {
        if id.is_empty() {
            return Ok(id);
        }
        if let Some(&known) = self.memo.get(&(id, crossings)) {
            return Ok(known);
        }
        let clipped = if level == LEAF_LEVEL {
            let [columns, rows] = [0, 1].map(|axis| self.kept_in_leaf(axis, crossings[axis]));
            let leaf = self.tree.leaf(id);
            self.builder.leaf(&std::array::from_fn(|y| if rows >> y & 1 == 1 { leaf[y] & columns } else { 0 }))?
        } else {
            let mut quarters = self.tree.quarters(id);
            for (at, quarter) in quarters.iter_mut().enumerate() {
                let halves = [(0, at % 2 == 1), (1, at / 2 == 1)];
                *quarter = match halves.map(|(axis, half)| self.in_half(axis, crossings[axis], level, half)) {
                    [Some(across), Some(down)] => self.square(*quarter, level - 1, [across, down])?,
                    _ => Id::EMPTY,
                };
            }
            self.builder.node(quarters)?
        };
        self.builder.check_memory(table_bytes::<(Id, Crossings, Id)>(self.memo.capacity()))?;
        self.memo.insert((id, crossings), clipped);
        Ok(clipped)
    }

    /// A mask of the columns (axis 0) or rows (axis 1) of a leaf that lie within the clipping rectangle. `starts` and
    /// `ends` say whether the rectangle starts and ends within this leaf, along that axis.
    fn kept_in_leaf(&self, axis: usize, [starts, ends]: [bool; 2]) -> u32 {
        let [first, last] = self.limits[axis].each_ref().map(|limit| within_leaf(limit) as i64);
        bit_range(if starts { first } else { 0 }..if ends { last + 1 } else { 64 }) as u32
    }

    /// Given whether the clipping rectangle `starts` and `ends` within a square along one axis, returns the same two
    /// facts for one half of the square. `is_second` selects the right or lower half. Returns `None` if that half lies
    /// wholly outside the rectangle.
    fn in_half(&self, axis: usize, [starts, ends]: [bool; 2], level: u32, is_second: bool) -> Option<[bool; 2]> {
        let [first, last] = self.limits[axis].each_ref().map(|limit| limit.bit(u64::from(level - 1)));
        let outside = (starts && first && !is_second) || (ends && !last && is_second);
        (!outside).then_some([starts && first == is_second, ends && last == is_second])
    }
}
