//! The small patterns, called *pieces*, that a LifeViewer script pastes. This module reads the words that give one,
//! turns it, and steps it by some generations, as `PASTE glider[2]` asks.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::commands::cells_length;
use super::keywords::TURNS;
use super::random_cells::RANDOM_SIDES;
use super::skipped::SkipReason;
use super::words::{ScriptWord, is_number, number_at};
use crate::cells::geometry::Point;
use crate::cells::tree::{Quadtree, Turn};
use crate::cells::{Planes, Rect};
use crate::error::Error;
use crate::limits::FLAT_COORDINATE;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Steppable, Topology, World};

/// Reads word `at` as a position or a number of generations.
pub(super) fn whole_number(words: &[ScriptWord], at: usize) -> Result<i64, SkipReason> {
    let word = words.get(at).filter(|word| is_number(word.text)).ok_or(SkipReason::BadArguments)?;
    let number = match (word.text.parse::<i64>(), number_at(words, at)) {
        (Ok(number), _) => number,
        (_, Some(number)) if number.fract() == 0.0 => number as i64,
        (_, Some(_)) => return Err(SkipReason::Because("a number is not whole")),
        (_, None) => return Err(SkipReason::OutOfRange),
    };
    if number.unsigned_abs() < FLAT_COORDINATE.unsigned_abs() { Ok(number) } else { Err(SkipReason::OutOfRange) }
}

/// Where a piece's cells come from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum PieceSource {
    /// RLE, or the name of a piece that `RLE` has defined.
    Text(String),
    /// A rectangle of random cells, with its width and height.
    Random([u32; 2]),
}

/// All that decides a piece's cells, apart from its position.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PieceRecipe {
    pub(super) source: PieceSource,
    /// The word for the piece's turn, as an index into [`TURNS`].
    pub(super) turn: usize,
    /// The number of generations by which the piece is stepped once it has been turned.
    pub(super) generations: u32,
}

/// A piece as `PASTE` or `RLE name` gives it, such as `bo$2bo$3o![2] 10 -5 FLIPX`.
pub(super) struct PieceOperands<'a> {
    pub(super) recipe: PieceRecipe,
    pub(super) offset: Point,
    /// The words that follow, which are `XT` or `YT` with its numbers if there are any.
    pub(super) rest: &'a [ScriptWord<'a>],
}

impl<'a> PieceOperands<'a> {
    pub(super) fn read(words: &'a [ScriptWord<'a>]) -> Result<Self, SkipReason> {
        let (cells, mut rest) = words.split_at(cells_length(words));
        let (source, generations) = match cells.first().ok_or(SkipReason::BadArguments)?.text {
            "RANDCELLS" => {
                let side = |at| {
                    Some(whole_number(cells, at)?)
                        .filter(|&side| RANDOM_SIDES.contains(&(side as f64)))
                        .ok_or(SkipReason::OutOfRange)
                };
                (PieceSource::Random([side(1)? as u32, side(2)? as u32]), 0)
            }
            _ => {
                let text: String = cells.iter().map(|word| word.text).collect();
                let (text, count) = text.split_once('[').unwrap_or((&text, "0]"));
                let generations = count.strip_suffix(']').and_then(|digits| digits.parse().ok());
                (PieceSource::Text(text.into()), generations.ok_or(SkipReason::BadArguments)?)
            }
        };
        let mut offset = [0; 2];
        for place in &mut offset {
            if rest.first().is_some_and(|word| is_number(word.text)) {
                (*place, rest) = (whole_number(rest, 0)?, &rest[1..]);
            }
        }
        let turn = rest.first().and_then(|word| TURNS.iter().position(|turn| *turn == word.text));
        let recipe = PieceRecipe { source, turn: turn.unwrap_or(0), generations };
        Ok(Self { recipe, offset: Point::new(offset[0], offset[1]), rest: &rest[usize::from(turn.is_some())..] })
    }
}

/// A piece's cells, within a rectangle that may have dead cells along its edges.
#[derive(Clone)]
pub(super) struct ScriptPiece {
    pub(super) trees: Planes<Arc<Quadtree>>,
    pub(super) area: Rect,
}

impl ScriptPiece {
    /// Makes a piece whose rectangle is the smallest around the cells. Returns `None` if there are no cells.
    pub(super) fn around(trees: Planes<Arc<Quadtree>>) -> Option<Self> {
        Some(Self { area: Rect::around(trees.iter().map(|tree| tree.bounds()))?, trees })
    }

    pub(super) fn moved_by(self, offset: &Point) -> Self {
        let trees = self.trees.map(|tree| Arc::new(Arc::unwrap_or_clone(tree).moved_by(offset)));
        Self { trees, area: self.area.moved_by(offset) }
    }

    /// Rotates or reflects the piece about the cell (0, 0). `turn` is an index into [`TURNS`].
    pub(super) fn turned(self, turn: usize) -> Self {
        let steps: &[Turn] = match TURNS[turn] {
            "FLIP" => &[Turn::LeftToRight, Turn::TopToBottom],
            "FLIPX" => &[Turn::LeftToRight],
            "FLIPY" => &[Turn::TopToBottom],
            "SWAPXY" => &[Turn::Clockwise, Turn::LeftToRight],
            "SWAPXYFLIP" => &[Turn::Clockwise, Turn::TopToBottom],
            "RCW" => &[Turn::Clockwise],
            "RCCW" => &[Turn::Anticlockwise],
            _ => &[],
        };
        steps.iter().fold(self, |Self { trees, area }, &step| Self {
            trees: trees.map(|tree| Arc::new(tree.turned(step))),
            area: step.of(&area),
        })
    }
}

/// The limit on the work of stepping a script's pieces, so that no file takes long to open. The work is the area of the
/// rectangle around each piece, summed over all its generations.
const MOST_CELL_UPDATES: f64 = (1u64 << 32) as f64;
/// Toward the limit on work, a piece counts as at least this many cells wide and high.
const LEAST_SIDE: f64 = 128.0;
/// The number of generations that a piece is stepped between two measurements of its size.
const STRIDE: u32 = 64;

/// Steps the small patterns that one script pastes, and keeps count of the work, which [`MOST_CELL_UPDATES`] limits.
#[derive(Default)]
pub(super) struct PieceStepper {
    cell_updates: f64,
}

impl PieceStepper {
    /// Steps a piece alone on the plane by `generations`. Returns `None` if the work would pass the limit.
    pub(super) fn advanced(
        &mut self,
        piece: Planes<Arc<Quadtree>>,
        rule: Rule,
        mut generations: u32,
        budget: Budget,
    ) -> Result<Option<Planes<Arc<Quadtree>>>, Error> {
        let mut world = World::from_cells(Spec { rule, topology: Topology::Unbounded }, &piece.into_planes(), budget)?;
        while let (Some(area), stride @ 1..) = (world.area()?, generations.min(STRIDE)) {
            let growth = f64::from(2 * stride * rule.reach());
            let [width, height] =
                [area.width, area.height].map(|side| (side.to_f64().unwrap_or(f64::MAX) + growth).max(LEAST_SIDE));
            self.cell_updates += width * height * f64::from(stride);
            if self.cell_updates > MOST_CELL_UPDATES {
                return Ok(None);
            }
            (world, generations) = (world.stepped(stride, budget)?, generations - stride);
        }
        world.cells().to_disjoint_trees(budget).map(Some)
    }
}
