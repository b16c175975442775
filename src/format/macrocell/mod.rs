//! Golly's macrocell format: a quadtree, one square a line.

mod read;
mod write;

pub(super) use self::read::read;
pub(super) use self::write::write;
use crate::world::geometry::{Point, power_of_two};
use crate::world::tree::Frame;

/// The level of the 8 by 8 pictures in a two-state file.
const PICTURE_LEVEL: u32 = 3;

/// Where a root lies: the first cell of its south-east quarter is (0, 1).
fn root_frame(level: u32) -> Frame {
    let half = power_of_two(level - 1);
    Frame { origin: Point::new(-&half, 1 - &half), level }
}
