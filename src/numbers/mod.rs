//! Parses numbers that people type, and formats numbers for people to read.

mod display;
mod parse;
mod rate;
mod scale;

pub(crate) use self::display::{abridged, briefly, counted, grouped, percentage, rounded};
pub(crate) use self::parse::{parse_count, parse_integer};
pub(crate) use self::rate::parse_rate;
pub(crate) use self::scale::{log2, parse_scale, scale_text};
