//! Numbers as people type and read them.

mod display;
mod logarithm;
#[cfg(any(feature = "window", feature = "cli"))]
mod parse;
#[cfg(any(feature = "window", feature = "cli"))]
mod scale;

pub(crate) use self::display::{abridged, grouped};
pub(crate) use self::logarithm::log2;
#[cfg(feature = "window")]
pub(crate) use self::{display::briefly, scale::scale_text};
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::{
    display::{counted, percentage, rounded},
    parse::{parse_count, parse_integer},
    scale::parse_scale,
};
