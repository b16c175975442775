//! Finding one's way around a world: bookmarks, labels, the minimap, and identifying and following a spaceship.

pub(super) mod identify;
pub(super) mod labels;
pub(super) mod minimap;
mod places;

pub(super) use self::places::Places;
