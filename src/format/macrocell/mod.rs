//! Golly's macrocell format, which stores a quadtree with one square on each line. Lines are numbered from 1, and a
//! square refers to its quarters by their numbers.

mod line_cache;
mod plane_reader;
mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::RootSquare;

/// The level of the squares of 8 by 8 cells that a two-state file draws with `.`, `*` and `$`.
const PICTURE_LEVEL: u32 = 3;
/// The prefix of each line of an embedded rule file.
const RULE_FILE_MARK: &str = "#TABLE ";

/// The square of the plane that Golly takes a file's root of this level to cover. It is placed so that the top-left
/// cell of its south-east quarter is at x = 0, y = 1.
fn centred_root(level: u32) -> RootSquare {
    let half = power_of_two(level - 1);
    RootSquare { origin: Point::new(-&half, 1 - &half), level }
}
