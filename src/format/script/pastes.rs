//! The commands of a LifeViewer script that change cells. A *plain* `PASTE`, which adds cells once at generation 0
//! without rotating or reflecting them, is carried out. Any other command that changes cells gets a warning.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::paste_operands::{PieceStepper, ScriptPiece};
use super::words::words;
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::format::rle::RleBody;
use crate::format::state_planes::StateReader;
use crate::format::world_builder::{ParsedCells, WorldBuilder};
use crate::memory::Budget;

/// The commands that would change or move cells, but are not carried out.
const NOT_FOLLOWED: [&str; 8] =
    ["RANDOMIZE", "KILLGLIDERS", "SUPPRESS", "MAXGRIDSIZE", "DELETERANGE", "XOFFSET", "YOFFSET", "STARTFROM"];
const OTHER_PASTE: &str =
    "PASTE (at a later generation, in another mode, turned, of an unknown piece, or past a limit)";
/// The most pastes that are carried out, because each takes time in proportion to the whole pattern.
const MOST_PASTES: usize = 1000;

/// Carries out the script's `PASTE` commands that simply add cells at generation 0, and warns of any other commands
/// that change cells. The pastes that were made are removed from the comments, so that a saved file does not paste
/// again.
pub(in crate::format) fn follow_pastes(cells: &mut ParsedCells, builder: &mut WorldBuilder) -> Result<()> {
    let comments = std::mem::take(&mut builder.metadata.comments);
    let (words, mut pieces, mut recipes, mut followed) = (words(&comments), HashMap::new(), HashSet::new(), Vec::new());
    let (mut is_at_start, mut is_added, mut pastes, mut ignored) = (true, true, 0, Vec::new());
    let (mut at, mut stepper) = (0, PieceStepper::default());
    while let Some(word) = words.get(at) {
        let text_at = |at: usize| words.get(at).map_or("", |word| word.text);
        let next = text_at(at + 1);
        match word.text {
            "RECIPE" => drop(recipes.insert(next)),
            "PASTET" => {
                let delay = text_at(at + 2);
                is_at_start = next == "0" && delay.parse::<u64>().is_err() && !recipes.contains(delay);
            }
            "PASTEMODE" => is_added = next == "OR",
            "RLE" if at + 2 < words.len() => {
                let piece = ScriptPiece::read(&words[at + 2..]);
                at += 1 + piece.length;
                // As in LifeViewer, a name that is defined twice keeps its first definition.
                pieces.entry(next).or_insert(piece);
            }
            "PASTE" if at + 1 < words.len() => {
                let paste = ScriptPiece::read(&words[at + 1..]);
                let named = pieces.get(paste.cells.as_str());
                let is_named_plain = named.is_none_or(|piece| piece.is_plain && piece.generations == 0);
                let is_plain = is_at_start && is_added && paste.is_plain && is_named_plain;
                let piece = match is_plain && pastes < MOST_PASTES {
                    true => placed(&paste, named, &mut stepper, builder)?,
                    false => None,
                };
                match piece {
                    Some(piece) => {
                        cells.trees = pasted(std::mem::take(&mut cells.trees), piece, builder.budget)?;
                        followed.extend(&words[at..=at + paste.length]);
                        pastes += 1;
                    }
                    None => ignored.push(OTHER_PASTE),
                }
                at += paste.length;
                // `XT` and `YT` repeat a paste at later generations. The pastes that follow them are then not at
                // generation 0 either.
                is_at_start &= !["XT", "YT"].contains(&text_at(at + 1));
            }
            command => ignored.extend(NOT_FOLLOWED.iter().find(|known| **known == command)),
        }
        at += 1;
    }
    ignored.sort_unstable();
    ignored.dedup();
    if !ignored.is_empty() {
        builder.warn(format!(
            "the LifeViewer script has commands that change cells and were not followed: {}",
            ignored.join(", ")
        ));
    }
    let mut removed: Vec<_> =
        followed.into_iter().map(|word| (word.comment, word.bytes.start, word.bytes.end)).collect();
    removed.sort_unstable();
    removed.dedup();
    builder.metadata.comments = comments;
    for (comment, start, end) in removed.into_iter().rev() {
        let line = &mut builder.metadata.comments[comment];
        line.replace_range(start..end + usize::from(line[end..].starts_with(' ')), "");
    }
    Ok(())
}

/// Returns the cells that a `PASTE` adds. If the command refers to a pattern that `RLE name` defined earlier, `named`
/// is that definition. Returns `None` if the paste cannot be carried out.
fn placed(
    paste: &ScriptPiece,
    named: Option<&ScriptPiece>,
    stepper: &mut PieceStepper,
    builder: &mut WorldBuilder,
) -> Result<Option<Planes<Arc<Quadtree>>>> {
    // A piece that must be stepped needs the rule, which is resolved first so that the piece's states are checked
    // against it.
    let Ok(rule) = (paste.generations > 0).then(|| builder.find_rule()).transpose() else { return Ok(None) };
    let Some(trees) = trees_of(&named.unwrap_or(paste).cells, &mut builder.states, builder.budget) else {
        return Ok(None);
    };
    let [x, y] = [0, 1].map(|axis| paste.offset[axis] + named.map_or(0, |piece| piece.offset[axis]));
    let piece = trees.map(|tree| Arc::new(tree.moved_by(&Point::new(x, y))));
    match rule {
        Some(rule) => stepper.advanced(piece, rule, paste.generations, builder.budget),
        None => Ok(Some(piece)),
    }
}

/// Parses the RLE of a piece. Returns `None` if it is not valid, or looks like the name of a piece that was never
/// defined.
fn trees_of(rle: &str, states: &mut StateReader, budget: Budget) -> Option<Planes<Quadtree>> {
    let is_word = rle.contains(|c: char| c.is_ascii_lowercase() && !"bo".contains(c)) && !rle.contains(['$', '!']);
    // The piece is read with a copy of `states`, so that a rejected piece does not raise the file's highest state.
    let (mut body, mut with_piece) = (RleBody::new(budget), *states);
    let trees = body.read(rle, &mut with_piece).ok().filter(|()| !is_word).and_then(|()| body.finish().ok())?;
    *states = with_piece;
    Some(trees)
}

/// Lays a piece over the pattern. Each cell of the piece that is not in state 0 replaces the state under it.
fn pasted(cells: Planes<Quadtree>, piece: Planes<Arc<Quadtree>>, budget: Budget) -> Result<Planes<Quadtree>> {
    let planes = cells.higher.len().max(piece.higher.len()) + 1;
    let piece = piece.resized(planes);
    let covered = piece.occupied(budget)?;
    cells.map(Arc::new).resized(planes).zip(piece).try_map(|(old, new)| {
        let joined = old.difference(&covered, budget)?.union(&new, budget)?;
        drop(old);
        Ok(Arc::unwrap_or_clone(joined))
    })
}
