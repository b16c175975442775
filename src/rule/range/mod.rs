//! Larger than Life and HROT: a cell's fate depends on a weighted count over a large neighbourhood.

mod definition;
mod neighbourhood;
mod range_notation;

pub(crate) use self::definition::RangeRule;
