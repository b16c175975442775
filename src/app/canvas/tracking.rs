//! What moves the camera by itself: auto-fit, a velocity or a flight.

use num_bigint::BigUint;

use super::easing::share_in;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::view::{Camera, CameraPath};

/// So many cells in each `period` generations.
#[derive(Clone)]
pub(crate) struct Velocity {
    pub(crate) displacement: Point,
    pub(crate) period: u64,
}

#[derive(Default)]
pub(crate) enum Tracking {
    #[default]
    None,
    /// The area that is being fitted. It has a margin, so that it need not change with every generation.
    Fit(Option<Rect>),
    /// A spaceship, and the generation that the camera has kept up to.
    Ship(Velocity, BigUint),
    /// The same for a velocity that was typed, which no edit makes untrue.
    Typed(Velocity, BigUint),
    /// A flight to one place, and its seconds so far.
    Flight(CameraPath, f64),
    /// The same through the bookmarks.
    Tour(CameraPath, f64),
}

/// The area for auto-fit to show: the last one, for as long as that holds `subject` and is not much larger.
pub(super) fn area_around(subject: &Rect, last: &mut Option<Rect>) -> Rect {
    let size = |area: &Rect| &area.width + &area.height;
    last.take_if(|area| !area.contains(subject) || size(area) > 2 * size(subject) + 16);
    last.get_or_insert_with(|| subject.widened(&(size(subject) / 40 + 2))).clone()
}

/// Moves the camera for so many seconds toward the view that auto-fit wants, on a canvas of `width` pixels.
pub(super) fn approach(camera: &mut Camera, goal: Camera, width: f64, seconds: f64) {
    let (doublings, [x, y]) = ((goal.scale() - camera.scale()).abs(), camera.pixel_of_centre(&goal));
    let is_there = doublings < 0.002 && x.hypot(y) < 0.5;
    // At hyperspeed the pattern grows faster than the camera glides, so far from the goal it jumps.
    let is_lost = doublings > 2.0 || x.hypot(y) > width;
    if is_there || is_lost {
        *camera = goal;
    } else {
        camera.approach(&goal, share_in(seconds / 2.0));
    }
}
