//! Numbers as people type and read them.

mod display;
mod logarithm;
mod parse;
mod scale;

pub(crate) use self::display::{abridged, briefly, counted, grouped, percentage, rounded};
pub(crate) use self::logarithm::log2;
pub(crate) use self::parse::{parse_count, parse_integer};
pub(crate) use self::scale::{parse_scale, scale_text};
