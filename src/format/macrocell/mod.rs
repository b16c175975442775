//! Golly's macrocell format: a quadtree, one square a line.

mod layout;
mod line_cache;
mod plane_reader;
mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
