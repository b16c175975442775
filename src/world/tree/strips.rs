//! Makes a tree from leaves in reading order. A leaf repeated along a row costs no more than a single one.

use std::ops::Range;

use super::{BLANK_LEAF, Frame, Id, LEAF_LEVEL, Leaf, Quadtree, TreeBuilder};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::geometry::Point;

/// From `column` on, up to the next change, every square of a strip is `id`.
#[derive(Clone, Copy)]
struct Change {
    column: i64,
    id: Id,
}

/// A row of squares. It starts empty and its last change is back to empty.
struct Strip {
    row: i64,
    changes: Vec<Change>,
}

pub(crate) struct StripBuilder {
    tree: TreeBuilder,
    strips: Vec<Strip>,
    strip_bytes: usize,
}

impl StripBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { tree: TreeBuilder::new(budget), strips: Vec::new(), strip_bytes: 0 }
    }

    /// Puts a leaf at each of `columns`. Rows and columns count leaves, from 0.
    pub(crate) fn push(&mut self, row: i64, columns: Range<i64>, leaf: &Leaf) -> Result<()> {
        if columns.is_empty() || *leaf == BLANK_LEAF {
            return Ok(());
        }
        if self.strips.last().is_none_or(|strip| strip.row != row) {
            self.strips.push(Strip { row, changes: Vec::new() });
            self.strip_bytes += 4 * size_of::<Strip>();
        }
        let id = self.tree.leaf(leaf)?;
        let last = self.strips.len() - 1;
        let changes = &mut self.strips[last].changes;
        self.strip_bytes -= size_of_val(changes.as_slice());
        changes.pop_if(|change| change.column == columns.start);
        change_to(changes, columns.start, id);
        change_to(changes, columns.end, Id::EMPTY);
        self.strip_bytes += size_of_val(changes.as_slice());
        self.check_memory(0)
    }

    pub(super) fn check_memory(&self, beside: usize) -> Result<()> {
        self.tree.check_memory(self.strip_bytes + beside)
    }

    /// The tree whose leaf in row and column 0 starts at `origin`.
    pub(crate) fn finish(self, origin: Point) -> Result<Quadtree> {
        let Self { mut tree, mut strips, .. } = self;
        let mut level = LEAF_LEVEL;
        while strips.iter().any(|strip| strip.row > 0 || strip.changes.iter().any(|change| change.column > 1)) {
            let pairs = strips.chunk_by(|a, b| a.row / 2 == b.row / 2);
            strips = pairs.map(|pair| parent_strip(&mut tree, pair)).collect::<Result<_>>()?;
            level += 1;
        }
        let root = strips.first().map_or(Id::EMPTY, |strip| strip.changes[0].id);
        Ok(tree.finish(root, Frame { origin, level }))
    }
}

fn change_to(changes: &mut Vec<Change>, column: i64, id: Id) {
    if changes.last().map_or(Id::EMPTY, |change| change.id) != id {
        changes.push(Change { column, id });
    }
}

/// Reads a strip from left to right.
#[derive(Default)]
struct Cursor<'a> {
    ahead: &'a [Change],
    current: Id,
}

impl Cursor<'_> {
    fn at(&mut self, column: i64) -> Id {
        while let [next, rest @ ..] = self.ahead
            && next.column <= column
        {
            (self.current, self.ahead) = (next.id, rest);
        }
        self.current
    }
}

/// Joins the one or two strips of a row of the next level.
fn parent_strip(tree: &mut TreeBuilder, pair: &[Strip]) -> Result<Strip> {
    let mut halves = [Cursor::default(), Cursor::default()];
    pair.iter().for_each(|strip| halves[strip.row as usize % 2].ahead = &strip.changes);
    let [mut top, mut bottom] = halves;
    let mut changes = Vec::new();
    let mut next = Some(0);
    while let Some(column) = next {
        let (west, east) = (2 * column, 2 * column + 1);
        let quarters = [top.at(west), top.at(east), bottom.at(west), bottom.at(east)];
        change_to(&mut changes, column, tree.node(quarters)?);
        let repeats = quarters[0] == quarters[1] && quarters[2] == quarters[3];
        let next_change =
            top.ahead.first().into_iter().chain(bottom.ahead.first()).map(|change| change.column / 2).min();
        next = if repeats { next_change } else { Some(column + 1) };
    }
    Ok(Strip { row: pair[0].row / 2, changes })
}
