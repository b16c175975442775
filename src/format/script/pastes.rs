//! The commands of a script that change cells. A plain `PASTE` is followed, and the others get a warning.

use std::collections::HashMap;
use std::sync::Arc;

use super::words::{ScriptWord, words};
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::format::builder::{ParsedCells, WorldBuilder};
use crate::format::rle::Body;
use crate::format::state_planes::StateReader;
use crate::memory::Budget;

const NOT_FOLLOWED: [&str; 8] =
    ["RANDOMIZE", "KILLGLIDERS", "SUPPRESS", "MAXGRIDSIZE", "DELETERANGE", "XOFFSET", "YOFFSET", "STARTFROM"];
const TRANSFORMS: [&str; 8] = ["FLIP", "FLIPX", "FLIPY", "SWAPXY", "SWAPXYFLIP", "RCW", "RCCW", "SWAP_XY"];
/// Each paste takes time in proportion to the whole pattern.
const MOST_PASTES: usize = 1000;

/// A piece as a command gives it: its RLE or its name, where it goes, and whether it is turned.
struct ScriptPiece {
    rle: String,
    offset: [i64; 2],
    is_transformed: bool,
    /// The words that it took.
    length: usize,
}

impl ScriptPiece {
    fn read(words: &[ScriptWord], may_be_name: bool) -> Self {
        let is_cells = |word: &&ScriptWord| word.text.contains(|c: char| c.is_ascii_lowercase() || ".$!".contains(c));
        // RLE may be broken into words, up to its end mark.
        let end = words.iter().take_while(is_cells).position(|word| word.text.ends_with('!'));
        let pieces =
            end.filter(|_| !may_be_name || words[0].text.contains('$')).map_or(1, |end| end + 1).min(words.len());
        let number = |at: usize| words.get(at)?.text.parse::<i32>().ok().map(i64::from);
        let offset = number(pieces).zip(number(pieces + 1));
        let length = pieces + 2 * usize::from(offset.is_some());
        Self {
            rle: words[..pieces].iter().map(|word| word.text).collect(),
            offset: offset.unwrap_or_default().into(),
            is_transformed: words.get(length).is_some_and(|word| TRANSFORMS.contains(&word.text)),
            length,
        }
    }
}

/// Adds the pasted cells, and takes those commands out of the comments, so that a saved file does not paste them again.
pub(in crate::format) fn follow_pastes(cells: &mut ParsedCells, builder: &mut WorldBuilder) -> Result<()> {
    let comments = std::mem::take(&mut builder.metadata.comments);
    let (words, mut pieces, mut followed) = (words(&comments), HashMap::new(), Vec::new());
    let (mut is_at_start, mut is_added, mut pastes, mut ignored) = (true, true, 0, Vec::new());
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or("", |word| word.text);
        match word.text {
            "PASTET" => {
                is_at_start = next == "0" && words.get(at + 2).is_none_or(|word| word.text.parse::<u64>().is_err())
            }
            "PASTEMODE" => is_added = next == "OR",
            "RLE" if at + 2 < words.len() => drop(pieces.insert(next, ScriptPiece::read(&words[at + 2..], false))),
            "PASTE" if at + 1 < words.len() => {
                let paste = ScriptPiece::read(&words[at + 1..], true);
                let named = pieces.get(paste.rle.as_str());
                let is_plain = is_at_start
                    && is_added
                    && !paste.is_transformed
                    && !named.is_some_and(|piece| piece.is_transformed);
                let offset = [0, 1].map(|axis| paste.offset[axis] + named.map_or(0, |piece| piece.offset[axis]));
                let piece = (is_plain && pastes < MOST_PASTES)
                    .then(|| trees_of(&named.unwrap_or(&paste).rle, &mut builder.states, builder.budget));
                match piece.flatten() {
                    Some(piece) => {
                        cells.trees = pasted(std::mem::take(&mut cells.trees), piece, offset, builder.budget)?;
                        followed.extend(&words[at..=at + paste.length]);
                        pastes += 1;
                    }
                    None => {
                        ignored.push("PASTE (at a later generation, in another mode, turned, or of an unknown piece)")
                    }
                }
            }
            command => ignored.extend(NOT_FOLLOWED.iter().find(|known| **known == command)),
        }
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

/// Absent unless the text is RLE, and not the name of a piece that was never defined.
fn trees_of(rle: &str, states: &mut StateReader, budget: Budget) -> Option<Planes<Quadtree>> {
    let is_word = rle.contains(|c: char| c.is_ascii_lowercase() && !"bo".contains(c)) && !rle.contains(['$', '!']);
    // Read with a copy, so that a rejected piece does not raise the file's highest state.
    let (mut body, mut with_piece) = (Body::new(budget), *states);
    let trees = body.read(rle, &mut with_piece).ok().filter(|()| !is_word).and_then(|()| body.finish().ok())?;
    *states = with_piece;
    Some(trees)
}

fn pasted(
    cells: Planes<Quadtree>,
    piece: Planes<Quadtree>,
    [x, y]: [i64; 2],
    budget: Budget,
) -> Result<Planes<Quadtree>> {
    let planes = cells.higher.len().max(piece.higher.len()) + 1;
    let piece = piece.map(|tree| Arc::new(tree.moved_by(&Point::new(x, y)))).resized(planes);
    let covered = piece.occupied(budget)?;
    cells.map(Arc::new).resized(planes).zip(piece).try_map(|(old, new)| {
        let joined = old.difference(&covered, budget)?.union(&new, budget)?;
        drop(old);
        Ok(Arc::unwrap_or_clone(joined))
    })
}
