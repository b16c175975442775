//! The gallery: famous patterns that are too large to build in, or are not ours to ship.
//!
//! The program holds only a description of each, with the address and the hash of its file. `entry` has the types, and
//! `entries` has the list.

mod entries;
mod entry;

pub(crate) use self::entries::{all, named};
pub(crate) use self::entry::{GalleryEntry, GalleryFile};
