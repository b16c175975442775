//! New trees from old: shifted and clipped square by square, without listing cells.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::{BLANK_LEAF, Frame, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, TreeBuilder, quad_at, sixteenths};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::bitmap::bit_range;
use crate::world::geometry::{Point, Rect};

impl Quadtree {
    /// Every cell of `area`, in a frame that holds it.
    pub(crate) fn filled(area: &Rect, frame: &Frame, budget: Budget) -> Result<Arc<Self>> {
        let mut builder = TreeBuilder::new(budget);
        let leaf = builder.leaf(&[u32::MAX; LEAF_SIDE])?;
        let root = (LEAF_LEVEL..frame.level).try_fold(leaf, |id, _| builder.node([id; 4]))?;
        Arc::new(builder.finish(root, frame.clone())).clipped(area, budget)
    }

    /// The cells that lie in `frame`, as a tree with that frame.
    pub(crate) fn reframed(self: &Arc<Self>, frame: &Frame, budget: Budget) -> Result<Arc<Self>> {
        if self.frame == *frame { Ok(self.clone()) } else { self.shifted(frame, budget).map(Arc::new) }
    }

    /// Whether the cells within `area` are those of `other` within `other_area`, which has the same size.
    /// Each area holds the whole of its tree.
    pub(crate) fn is_same_shape(&self, area: &Rect, other: &Self, other_area: &Rect, budget: Budget) -> Result<bool> {
        // The same cells are met in the same order, so they are given the same ids.
        let ours = self.shifted(&Frame::around(area), budget)?;
        let theirs = other.shifted(&Frame::around(other_area), budget)?;
        Ok(ours.leaves == theirs.leaves && ours.nodes == theirs.nodes)
    }

    fn shifted(&self, frame: &Frame, budget: Budget) -> Result<Self> {
        let offset = frame.origin.minus(&self.frame.origin);
        let (column, row) = (&offset.x >> frame.level, &offset.y >> frame.level);
        let quad =
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.square_at(frame.level, &(&column + x), &(&row + y)));
        let mut shift = Shift { tree: self, offset, builder: TreeBuilder::new(budget), memo: FxHashMap::default() };
        let root = shift.square(quad, frame.level)?;
        Ok(shift.builder.finish(root, frame.clone()))
    }

    /// The cells that lie in `area`.
    pub(crate) fn clipped(self: &Arc<Self>, area: &Rect, budget: Budget) -> Result<Arc<Self>> {
        if self.bounds().is_none_or(|bounds| area.contains(&bounds)) {
            return Ok(self.clone());
        }
        let Some(area) = area.intersection(&self.frame.rect()) else {
            return Ok(Arc::default());
        };
        let (first, last) = (area.first().minus(&self.frame.origin), area.last().minus(&self.frame.origin));
        let limits = [[first.x, last.x], [first.y, last.y]];
        let mut clip = Clip { tree: self, limits, builder: TreeBuilder::new(budget), memo: FxHashMap::default() };
        let root = clip.square(self.root, self.frame.level, [[true; 2]; 2])?;
        Ok(Arc::new(clip.builder.finish(root, self.frame.clone())))
    }
}

fn within_leaf(place: &BigInt) -> usize {
    (place & BigInt::from(LEAF_SIDE - 1)).to_usize().unwrap_or(0)
}

/// The leaf whose top-left cell is at (`x`, `y`) in the 64 by 64 square of four leaves.
fn leaf_within([nw, ne, sw, se]: [&Leaf; 4], x: usize, y: usize) -> Leaf {
    let mut leaf = BLANK_LEAF;
    let (upper, lower) = leaf.split_at_mut(LEAF_SIDE - y);
    for (rows, west, east) in [(upper, &nw[y..], &ne[y..]), (lower, &sw[..y], &se[..y])] {
        for ((row, west), east) in rows.iter_mut().zip(west).zip(east) {
            *row = west >> x | east.unbounded_shl((LEAF_SIDE - x) as u32);
        }
    }
    leaf
}

/// Every new square of one level lies at the same offset in the 2 by 2 old squares under it, so those name it.
struct Shift<'a> {
    tree: &'a Quadtree,
    offset: Point,
    builder: TreeBuilder,
    memo: FxHashMap<([Id; 4], u32), Id>,
}

impl Shift<'_> {
    fn square(&mut self, quad: [Id; 4], level: u32) -> Result<Id> {
        if quad == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        if let Some(&known) = self.memo.get(&(quad, level)) {
            return Ok(known);
        }
        let id = if level == LEAF_LEVEL {
            let (x, y) = (within_leaf(&self.offset.x), within_leaf(&self.offset.y));
            self.builder.leaf(&leaf_within(quad.map(|id| self.tree.leaf(id)), x, y))?
        } else {
            let table = sixteenths(quad.map(|id| self.tree.quarters_at(id, level)));
            let [column, row] =
                [&self.offset.x, &self.offset.y].map(|place| usize::from(place.bit(u64::from(level - 1))));
            let mut quarters = [Id::EMPTY; 4];
            for (at, quarter) in quarters.iter_mut().enumerate() {
                *quarter = self.square(quad_at(&table, row + at / 2, column + at % 2), level - 1)?;
            }
            self.builder.node(quarters)?
        };
        self.builder.check_memory(self.memo.len() * 32)?;
        self.memo.insert((quad, level), id);
        Ok(id)
    }
}

/// For each axis, whether the first and the last line that are kept pass through a square.
type Crossings = [[bool; 2]; 2];

struct Clip<'a> {
    tree: &'a Quadtree,
    limits: [[BigInt; 2]; 2],
    builder: TreeBuilder,
    memo: FxHashMap<(Id, Crossings), Id>,
}

impl Clip<'_> {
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
        self.memo.insert((id, crossings), clipped);
        Ok(clipped)
    }

    fn kept_in_leaf(&self, axis: usize, [starts, ends]: [bool; 2]) -> u32 {
        let [first, last] = self.limits[axis].each_ref().map(|limit| within_leaf(limit) as i64);
        bit_range(if starts { first } else { 0 }..if ends { last + 1 } else { 64 }) as u32
    }

    /// The crossings of the lower or upper half along an axis, or `None` if it is cut away.
    fn in_half(&self, axis: usize, [starts, ends]: [bool; 2], level: u32, upper: bool) -> Option<[bool; 2]> {
        let [first, last] = self.limits[axis].each_ref().map(|limit| limit.bit(u64::from(level - 1)));
        let outside = (starts && first && !upper) || (ends && !last && upper);
        (!outside).then_some([starts && first == upper, ends && last == upper])
    }
}
