//! What the reader and the writer agree on.

use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::RootSquare;

/// The level of the 8 by 8 pictures in a two-state file.
pub(super) const PICTURE_LEVEL: u32 = 3;
/// Starts each line of an embedded rule file.
pub(super) const RULE_FILE_MARK: &str = "#TABLE ";

/// Where a root lies: the first cell of its south-east quarter is (0, 1).
pub(super) fn centred_root(level: u32) -> RootSquare {
    let half = power_of_two(level - 1);
    RootSquare { origin: Point::new(-&half, 1 - &half), level }
}
