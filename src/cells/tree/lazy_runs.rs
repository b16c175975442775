//! Iterates over the horizontal runs of cells in trees of any size, one run at a time.
//!
//! `eager_runs.rs` is faster, but it lists a whole area in one call and walks every leaf of a run. Two things keep this
//! iterator quick on a huge, repetitive pattern. The search for the next occupied row looks at each distinct square of
//! a horizontal strip only once. And if a square has the same state all along the current row, it is added to the run
//! without being opened.

use std::sync::Arc;

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::quadtree::Quadtree;
use super::shifted::within_leaf;
use super::square::{Id, LEAF_LEVEL, LEAF_SIDE};
use crate::cells::bits::members;
use crate::cells::geometry::{Point, power_of_two};
use crate::rule::MOST_STATE_PLANES;

/// The ids of one square in each state plane and in the obstacles.
type SquareIds = [Id; MOST_STATE_PLANES + 1];
const BLANK: SquareIds = [Id::EMPTY; MOST_STATE_PLANES + 1];

/// An iterator over the horizontal runs of cells in the trees of several bit planes, in reading order. It gives each
/// run's first cell, length and code. The code is the cells' state, encoded as one bit from each tree.
pub(crate) struct LazyRuns {
    trees: Vec<Arc<Quadtree>>,
    root: SquareIds,
    /// A stack of the horizontal strips that are still to be read. Each has its level, its top row and its distinct
    /// squares.
    strips: Vec<(u32, BigInt, Vec<SquareIds>)>,
    /// A stack of the occupied rows that remain in the current strip of leaves, counted from the trees' origin.
    rows: Vec<BigInt>,
    /// The row that is being read, counted from the trees' origin.
    row: BigInt,
    /// A stack of the squares that are still to be read in the current row. Each has its level, its left column and its
    /// ids.
    squares: Vec<(u32, BigInt, SquareIds)>,
    /// A cache of [`Self::common_code`] for the current row.
    codes: FxHashMap<SquareIds, Option<u16>>,
    /// A stack of stretches of the current row that are yet to be joined into runs. Each has its left column, its
    /// length and its code.
    parts: Vec<(BigInt, BigInt, u16)>,
}

impl LazyRuns {
    /// Starts to read `trees`, which must share one root square.
    pub(crate) fn new(trees: Vec<Arc<Quadtree>>) -> Self {
        let root = std::array::from_fn(|plane| trees.get(plane).map_or(Id::EMPTY, |tree| tree.root()));
        let strips = vec![(trees[0].root_square().level, BigInt::ZERO, vec![root])];
        let (rows, squares, codes, parts) = Default::default();
        Self { trees, root, strips, rows, row: BigInt::ZERO, squares, codes, parts }
    }

    /// Returns the west and east quarters of a square's upper or lower half.
    fn half(&self, square: SquareIds, is_lower: bool) -> [SquareIds; 2] {
        let mut half = [BLANK; 2];
        for (plane, tree) in self.trees.iter().enumerate() {
            let quarters = tree.quarters(square[plane]);
            [half[0][plane], half[1][plane]] = [0, 1].map(|across| quarters[2 * usize::from(is_lower) + across]);
        }
        half
    }

    fn half_on_row(&self, square: SquareIds, level: u32) -> [SquareIds; 2] {
        self.half(square, self.row.bit(u64::from(level - 1)))
    }

    fn leaf_rows(&self, leaves: SquareIds, y: usize) -> impl Iterator<Item = u32> {
        self.trees.iter().zip(leaves).map(move |(tree, id)| tree.leaf(id)[y])
    }

    /// Returns the code of each of the 32 cells that the current row has in one leaf of each plane.
    fn leaf_codes(&self, leaves: SquareIds) -> [u16; LEAF_SIDE] {
        let (mut codes, y) = ([0; LEAF_SIDE], within_leaf(&self.row));
        for (plane, cells) in self.leaf_rows(leaves, y).enumerate() {
            members(cells.into()).for_each(|x| codes[x] |= 1 << plane);
        }
        codes
    }

    fn next_row(&mut self) -> Option<BigInt> {
        while self.rows.is_empty() {
            let (level, top, squares) = self.strips.pop()?;
            if level == LEAF_LEVEL {
                let is_occupied =
                    |&y: &usize| squares.iter().any(|&leaves| self.leaf_rows(leaves, y).any(|row| row != 0));
                self.rows = (0..LEAF_SIDE).rev().filter(is_occupied).map(|y| &top + y).collect();
                continue;
            }
            for (is_lower, top) in [(true, &top + power_of_two(level - 1)), (false, top)] {
                let halves = squares.iter().flat_map(|&square| self.half(square, is_lower));
                let mut halves: Vec<_> = halves.filter(|&square| square != BLANK).collect();
                halves.sort_unstable();
                halves.dedup();
                if !halves.is_empty() {
                    self.strips.push((level - 1, top, halves));
                }
            }
        }
        self.rows.pop()
    }

    /// The code that all of a square's cells in the current row share, or `None` if they differ.
    fn common_code(&mut self, square: SquareIds, level: u32) -> Option<u16> {
        if square == BLANK {
            return Some(0);
        }
        if let Some(&known) = self.codes.get(&square) {
            return known;
        }
        let code = if level == LEAF_LEVEL {
            let codes = self.leaf_codes(square);
            codes.iter().all(|&code| code == codes[0]).then_some(codes[0])
        } else {
            let [west, east] = self.half_on_row(square, level);
            self.common_code(west, level - 1).filter(|&code| self.common_code(east, level - 1) == Some(code))
        };
        self.codes.insert(square, code);
        code
    }

    /// Whether any of the current row is left to read. If `parts` is empty, it is first refilled with the next
    /// stretches of the row. Empty stretches are included, with code 0.
    fn has_parts(&mut self) -> bool {
        while self.parts.is_empty() {
            let Some((level, left, square)) = self.squares.pop() else { return false };
            if let Some(code) = self.common_code(square, level) {
                self.parts.push((left, power_of_two(level), code));
            } else if level == LEAF_LEVEL {
                let mut end = LEAF_SIDE;
                for alike in self.leaf_codes(square).chunk_by(|a, b| a == b).rev() {
                    end -= alike.len();
                    self.parts.push((&left + end, alike.len().into(), alike[0]));
                }
            } else {
                let [west, east] = self.half_on_row(square, level);
                self.squares.extend([(level - 1, &left + power_of_two(level - 1), east), (level - 1, left, west)]);
            }
        }
        true
    }
}

impl Iterator for LazyRuns {
    type Item = (Point, BigInt, u16);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            while !self.has_parts() {
                self.row = self.next_row()?;
                self.codes.clear();
                self.squares.push((self.trees[0].root_square().level, BigInt::ZERO, self.root));
            }
            let (left, mut length, code) = self.parts.pop()?;
            if code != 0 {
                while self.has_parts()
                    && let Some((_, more, _)) = self.parts.pop_if(|part| part.2 == code)
                {
                    length += more;
                }
                return Some((
                    self.trees[0].root_square().origin.plus(&Point::new(left, self.row.clone())),
                    length,
                    code,
                ));
            }
        }
    }
}
