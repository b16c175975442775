//! Recognises a file that may be a saved world, whose cells its script must not replace or move.
//!
//! Saving keeps the commands that were never followed: those that were typed into the comments, and those that an
//! earlier release did not know. A saved file bears no mark, so it can be told from a post only by its layout. Its
//! comments are all above the cells, whereas a post usually has its script below them.

use super::skipped::SkipReason;
use crate::cells::Rect;
use crate::format::place_comments::is_place_comment;
use crate::format::world_builder::{Anchor, ParsedCells, WorldBuilder};

pub(super) const SAVED_WITHOUT: SkipReason =
    SkipReason::Because("the cells seem to have been saved without it; to follow it, put the script below RLE's cells");

/// What a file holds that may have been saved. Each case includes the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SavedCells {
    /// The file is a post, or has only a placeholder for a pattern, such as `o!`.
    None,
    /// The cells are RLE with no position. A world is saved like this if its corner is at the origin of the plane.
    Unplaced,
    /// The file gives a position, has bookmarks or labels that depend on one, or is not RLE, as a post would be.
    Placed,
    /// The file is past generation 0.
    Stepped,
}

impl SavedCells {
    pub(super) fn of(cells: &ParsedCells, comments: &[String], builder: &WorldBuilder) -> Self {
        let is_placed =
            !matches!(cells.anchor, Anchor::Header { .. }) || comments.iter().any(|comment| is_place_comment(comment));
        match Rect::around(cells.trees.iter().map(|tree| tree.bounds())) {
            _ if builder.has_foreign_layout => Self::None,
            _ if builder.has_generation() => Self::Stepped,
            Some(_) if is_placed => Self::Placed,
            Some(area) if area.first() != area.last() => Self::Unplaced,
            _ => Self::None,
        }
    }
}
