//! Numbers as people type and read them.

mod display;
#[cfg(any(feature = "window", feature = "cli"))]
mod parse;

pub(crate) use self::display::{abridged, grouped};
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::{display::rounded, parse::parse_count};
mod size;
pub(crate) use self::size::log2;
