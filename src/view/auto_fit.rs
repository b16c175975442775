//! How a camera keeps a changing pattern in view without shaking.

use super::camera::Camera;
use crate::cells::Rect;

/// The time constant of the glide: in this many seconds, the camera covers about two thirds of the way to its goal.
const GLIDE_SECONDS: f64 = 0.12;

/// The area for auto-fit to show, which is `subject` with a margin. To keep the camera steady, the `last` area is
/// reused for as long as it contains `subject` and is not much larger.
pub(crate) fn area_around(subject: &Rect, last: &mut Option<Rect>) -> Rect {
    let size = |area: &Rect| &area.width + &area.height;
    last.take_if(|area| !area.contains(subject) || size(area) > 2 * size(subject) + 16);
    last.get_or_insert_with(|| subject.widened(&(size(subject) / 40 + 2))).clone()
}

/// Moves the camera for `seconds` toward the `goal` of auto-fit, in a view that is `width` pixels wide.
pub(crate) fn approach(camera: &mut Camera, goal: Camera, width: f64, seconds: f64) {
    let (doublings, [x, y]) = ((goal.scale() - camera.scale()).abs(), camera.pixel_of_centre(&goal));
    let is_there = doublings < 0.002 && x.hypot(y) < 0.5;
    // At hyperspeed the pattern grows faster than the camera glides, so a camera that is far from its goal jumps there.
    let is_lost = doublings > 2.0 || x.hypot(y) > width;
    if is_there || is_lost {
        *camera = goal;
    } else {
        camera.approach(&goal, 1.0 - (-seconds / GLIDE_SECONDS).exp());
    }
}
