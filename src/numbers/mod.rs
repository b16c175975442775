//! Parses numbers that people type, and formats numbers for people to read.

mod display;
mod parse;
mod rate;
mod scale;

use num_bigint::BigUint;

pub(crate) use self::display::{abridged, briefly, counted, grouped, percentage, rounded};
pub(crate) use self::parse::{parse_count, parse_integer};
pub(crate) use self::rate::parse_rate;
pub(crate) use self::scale::{log2, parse_scale, scale_text};

/// The difference between two counts, whichever is larger.
pub(crate) fn distance(one: &BigUint, other: &BigUint) -> BigUint {
    one.max(other) - one.min(other)
}
