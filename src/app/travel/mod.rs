//! Finding one's way around a world: its comments, bookmarks, labels and minimap, and identifying and following a
//! spaceship.

pub(super) mod bookmark_form;
mod bookmarks;
pub(super) mod comments_window;
pub(super) mod flight_time;
pub(super) mod identification;
pub(super) mod minimap;

pub(super) use self::bookmarks::Places;
