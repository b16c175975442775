//! The ways in which the camera moves by itself: auto-fit, following a velocity, and flights.

use num_bigint::BigUint;

use super::easing::share_in;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::view::{Camera, CameraPath};

/// A velocity of `displacement` cells in every `period` generations.
#[derive(Clone)]
pub(crate) struct Velocity {
    pub(crate) displacement: Point,
    pub(crate) period: u64,
}

/// The way in which the camera is moving by itself, if it is.
#[derive(Default)]
pub(crate) enum Tracking {
    #[default]
    None,
    /// Auto-fit, which keeps the pattern in view. It holds the area being shown, or `None` until that is chosen. The
    /// area has a margin around the pattern, so that it need not change in every generation.
    Fit(Option<Rect>),
    /// Follows an identified spaceship until the world is edited. `generation` is the generation that the camera was
    /// last moved for.
    Ship { velocity: Velocity, generation: BigUint },
    /// Follows a velocity that the user typed. Unlike `Ship`, this continues after an edit.
    Typed { velocity: Velocity, generation: BigUint },
    /// Flies to one place. The flight has lasted `flown` seconds so far.
    Flight { path: CameraPath, flown: f64 },
    /// Flies through the bookmarks. The flight has lasted `flown` seconds so far.
    Tour { path: CameraPath, flown: f64 },
}

/// The area for auto-fit to show, which is `subject` with a margin. To keep the camera steady, the `last` area is
/// reused for as long as it contains `subject` and is not much larger.
pub(super) fn area_around(subject: &Rect, last: &mut Option<Rect>) -> Rect {
    let size = |area: &Rect| &area.width + &area.height;
    last.take_if(|area| !area.contains(subject) || size(area) > 2 * size(subject) + 16);
    last.get_or_insert_with(|| subject.widened(&(size(subject) / 40 + 2))).clone()
}

/// Moves the camera for `seconds` toward the `goal` of auto-fit, on a canvas that is `width` pixels wide.
pub(super) fn approach(camera: &mut Camera, goal: Camera, width: f64, seconds: f64) {
    let (doublings, [x, y]) = ((goal.scale() - camera.scale()).abs(), camera.pixel_of_centre(&goal));
    let is_there = doublings < 0.002 && x.hypot(y) < 0.5;
    // At hyperspeed the pattern grows faster than the camera glides, so a camera that is far from its goal jumps there.
    let is_lost = doublings > 2.0 || x.hypot(y) > width;
    if is_there || is_lost {
        *camera = goal;
    } else {
        camera.approach(&goal, share_in(seconds / 2.0));
    }
}
