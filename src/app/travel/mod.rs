//! Finding one's way in a world: bookmarks, labels and the minimap.

pub(super) mod identify;
pub(super) mod labels;
pub(super) mod minimap;
mod places;

pub(super) use self::places::Places;
