//! The words of the comment that says what a script counts from, and the reading of it. `anchor.rs` writes it.

use crate::cells::geometry::Point;
use crate::numbers::{parse_count, parse_integer};
use crate::world::ScriptAnchor;

pub(super) const START: &str = "Script counts from generation ";
pub(super) const CELL: &str = " and cell ";

/// Reads a comment that says what a script counts from. Returns `None` for any other.
pub(in crate::format) fn anchor_in(comment: &str) -> Option<ScriptAnchor> {
    let text = comment.strip_prefix(START)?;
    let (generation, middle) = match text.split_once(CELL) {
        Some((generation, cell)) => {
            let (x, y) = cell.split_once(',')?;
            (generation, Some(Point::new(parse_integer(x).ok()?, parse_integer(y).ok()?)))
        }
        None => (text, None),
    };
    Some(ScriptAnchor { generation: parse_count(generation).ok()?, middle })
}
