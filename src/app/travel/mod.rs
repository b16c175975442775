//! Finding one's way around a world: bookmarks, labels, the minimap, and identifying and following a spaceship.

mod bookmarks;
pub(super) mod identification;
pub(super) mod labels;
pub(super) mod minimap;

pub(super) use self::bookmarks::Places;
