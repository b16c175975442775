//! Two-state rules on the 3x3 neighbourhood.

mod hensel;
mod parse;
mod spell;
#[cfg(test)]
mod tests;

mod table;

pub(crate) use self::table::NeighbourCounts;
pub use self::table::Rule;
