//! The small patterns, called *pieces*, that a LifeViewer script pastes. This module parses one from the words after
//! `PASTE` or `RLE name`, and steps one by some generations, as `PASTE glider[2]` asks.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::words::ScriptWord;
use crate::cells::Planes;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::format::rle::is_spelt_as_cells;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Steppable, Topology, World};

const TURNS: [&str; 7] = ["FLIP", "FLIPX", "FLIPY", "SWAPXY", "SWAPXYFLIP", "RCW", "RCCW"];

/// A small pattern as a script's `PASTE` or `RLE` command gives it, such as `bo$2bo$3o![2] 10 -5`: its cells, the
/// generations to step it by, and its position.
pub(super) struct ScriptPiece {
    /// The piece's cells as RLE, or the name of a piece that was defined earlier.
    pub(super) cells: String,
    /// The number of generations by which the piece is stepped before it is pasted.
    pub(super) generations: u32,
    pub(super) offset: [i64; 2],
    /// Whether the piece uses only the features that we support. That is false if the script rotates or reflects it,
    /// repeats it at later generations or asks for random cells, or if its position or generation count is not a whole
    /// number in range.
    pub(super) is_plain: bool,
    /// The number of the script's words that make up the piece.
    pub(super) length: usize,
}

impl ScriptPiece {
    /// Parses the piece at the start of `words`, which must not be empty.
    pub(super) fn read(words: &[ScriptWord]) -> Self {
        let mut length = words_of_cells(words);
        let text: String = words[..length].iter().map(|word| word.text).collect();
        let (cells, generations) = match text.split_once('[') {
            Some((cells, rest)) => (cells, rest.strip_suffix(']').and_then(|digits| digits.parse().ok())),
            None => (text.as_str(), Some(0)),
        };
        let (mut offset, mut is_plain) = ([0; 2], generations.is_some() && !cells.starts_with("RANDCELLS"));
        for (place, word) in offset.iter_mut().zip(words[length..].iter().take_while(|word| is_number(word.text))) {
            let whole = word.text.parse::<i32>().ok();
            (*place, is_plain, length) = (whole.unwrap_or(0).into(), is_plain && whole.is_some(), length + 1);
        }
        length += usize::from(words.get(length).is_some_and(|word| word.text == "IDENTITY"));
        let is_changed = |word: &ScriptWord| {
            TURNS.contains(&word.text) || ["XT", "YT"].contains(&word.text) || word.text.starts_with('[')
        };
        is_plain &= !words.get(length).is_some_and(is_changed);
        Self { cells: cells.into(), generations: generations.unwrap_or(0), offset, is_plain, length }
    }
}

/// Counts the words that hold a piece's cells. RLE may be wrapped anywhere, so it runs on until its `!`, a number or a
/// command.
fn words_of_cells(words: &[ScriptWord]) -> usize {
    let has_ended = |word: &ScriptWord| word.text.contains(['!', '[']);
    let may_be_cells = |word: &&ScriptWord| {
        let cells = word.text.split('[').next().unwrap_or(word.text);
        is_spelt_as_cells(cells) && !is_number(word.text) && !["PASTE", "RLE"].contains(&word.text)
    };
    let run = || words[..1].iter().chain(words[1..].iter().take_while(may_be_cells));
    // A word in capitals could be multi-state cells, but if no `!` follows, it is more likely a command.
    let is_command =
        |word: &ScriptWord| word.text.len() < 20 && word.text.bytes().all(|byte| byte.is_ascii_uppercase());
    run().position(has_ended).unwrap_or_else(|| run().skip(1).take_while(|word| !is_command(word)).count()) + 1
}

/// Whether a word is a whole number, a decimal or a fraction.
fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
        && word.chars().all(|c| c.is_ascii_digit() || "+-./".contains(c))
        && !word.ends_with('.')
        && word.matches('.').count() < 2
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
    /// Steps a piece alone on the plane by `generations`. Returns `None` if the work would pass the limit, or if the
    /// rule fills empty space and so needs a finite grid.
    pub(super) fn advanced(
        &mut self,
        piece: Planes<Arc<Quadtree>>,
        rule: Rule,
        mut generations: u32,
        budget: Budget,
    ) -> Result<Option<Planes<Arc<Quadtree>>>> {
        if rule.fills_empty_space() {
            return Ok(None);
        }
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
