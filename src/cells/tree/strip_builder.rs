//! Builds a tree from leaves in reading order. A leaf that is repeated along a row costs no more than a single one.

use std::ops::Range;

use num_bigint::BigInt;

use super::builder::TreeBuilder;
use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, Leaf, RootSquare};
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::memory::Budget;

/// One entry of a run-length encoded row of squares: from `column` up to the next transition, every square is `id`.
#[derive(Clone, Copy)]
struct Transition {
    column: i64,
    id: Id,
}

/// A row of squares, run-length encoded. The row is empty before its first transition and after its last.
struct Strip {
    row: i64,
    transitions: Vec<Transition>,
}

/// Builds a [`Quadtree`] from leaves that are added in reading order.
pub(crate) struct StripBuilder {
    tree: TreeBuilder,
    strips: Vec<Strip>,
    strip_bytes: usize,
}

impl StripBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { tree: TreeBuilder::new(budget), strips: Vec::new(), strip_bytes: 0 }
    }

    /// Puts a copy of `leaf` at each of `columns` in `row`. Rows and columns are counted in leaves, not cells.
    pub(crate) fn push(&mut self, row: i64, columns: Range<i64>, leaf: &Leaf) -> Result<()> {
        if columns.is_empty() || *leaf == BLANK_LEAF {
            return Ok(());
        }
        if self.strips.last().is_none_or(|strip| strip.row != row) {
            self.strips.push(Strip { row, transitions: Vec::new() });
            self.strip_bytes += 4 * size_of::<Strip>();
        }
        let id = self.tree.leaf(leaf)?;
        let last = self.strips.len() - 1;
        let transitions = &mut self.strips[last].transitions;
        self.strip_bytes -= size_of_val(transitions.as_slice());
        transitions.pop_if(|transition| transition.column == columns.start);
        transition_to(transitions, columns.start, id);
        transition_to(transitions, columns.end, Id::EMPTY);
        self.strip_bytes += size_of_val(transitions.as_slice());
        self.check_memory(0)
    }

    pub(super) fn check_memory(&mut self, beside: usize) -> Result<()> {
        self.tree.check_memory(self.strip_bytes + beside)
    }

    /// Finishes the tree, with the top-left cell of the leaf in row 0 and column 0 placed at `origin`.
    pub(crate) fn finish(self, origin: Point) -> Result<Quadtree> {
        let Self { mut tree, mut strips, .. } = self;
        let least = strips.iter().map(|strip| strip.row.min(strip.transitions[0].column)).min().unwrap_or(0);
        // Positions must not be negative, so all are moved by `shift`. It is a power of two so that the trees of
        // successive generations are divided into squares along the same lines.
        let shift = if least < 0 { least.unsigned_abs().next_power_of_two() as i64 } else { 0 };
        for strip in &mut strips {
            strip.row += shift;
            strip.transitions.iter_mut().for_each(|transition| transition.column += shift);
        }
        let origin = origin.diagonal(&(BigInt::from(-shift) << LEAF_LEVEL));
        let mut level = LEAF_LEVEL;
        while strips
            .iter()
            .any(|strip| strip.row > 0 || strip.transitions.iter().any(|transition| transition.column > 1))
        {
            let pairs = strips.chunk_by(|a, b| a.row / 2 == b.row / 2);
            strips = pairs.map(|pair| parent_strip(&mut tree, pair)).collect::<Result<_>>()?;
            level += 1;
        }
        let root = strips.first().map_or(Id::EMPTY, |strip| strip.transitions[0].id);
        Ok(tree.finish(root, RootSquare { origin, level }))
    }
}

fn transition_to(transitions: &mut Vec<Transition>, column: i64, id: Id) {
    if transitions.last().map_or(Id::EMPTY, |transition| transition.id) != id {
        transitions.push(Transition { column, id });
    }
}

/// Reads a strip from left to right.
#[derive(Default)]
struct StripCursor<'a> {
    ahead: &'a [Transition],
    current: Id,
}

impl StripCursor<'_> {
    fn at(&mut self, column: i64) -> Id {
        while let [next, rest @ ..] = self.ahead
            && next.column <= column
        {
            (self.current, self.ahead) = (next.id, rest);
        }
        self.current
    }
}

/// Joins one or two vertically adjacent strips into a strip of the next level up.
fn parent_strip(tree: &mut TreeBuilder, pair: &[Strip]) -> Result<Strip> {
    let mut halves = [StripCursor::default(), StripCursor::default()];
    pair.iter().for_each(|strip| halves[strip.row as usize % 2].ahead = &strip.transitions);
    let [mut top, mut bottom] = halves;
    let mut transitions = Vec::new();
    let mut next = Some(0);
    while let Some(column) = next {
        let (west, east) = (2 * column, 2 * column + 1);
        let quarters = [top.at(west), top.at(east), bottom.at(west), bottom.at(east)];
        transition_to(&mut transitions, column, tree.node(quarters)?);
        let repeats = quarters[0] == quarters[1] && quarters[2] == quarters[3];
        let next_transition =
            top.ahead.first().into_iter().chain(bottom.ahead.first()).map(|transition| transition.column / 2).min();
        next = if repeats { next_transition } else { Some(column + 1) };
    }
    Ok(Strip { row: pair[0].row / 2, transitions })
}
