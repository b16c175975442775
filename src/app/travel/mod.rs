//! Finding one's way around a world: bookmarks, labels, the minimap, and identifying and following a spaceship.

pub(super) mod bookmark_form;
mod bookmarks;
pub(super) mod flight_time;
pub(super) mod identification;
pub(super) mod labels;
pub(super) mod minimap;

pub(super) use self::bookmarks::Places;
