//! Cuts a path down to the surroundings of a picture, so that far points neither cost time nor lose precision.

use crate::view::Pixels;

/// Clips a path to the rectangle from `least` to `most`, by the method of Sutherland and Hodgman. Where the path leaves
/// the rectangle and comes back, it runs along the rectangle's edge instead. The result is empty if nothing is left.
pub(super) fn clipped(mut path: Vec<Pixels>, is_closed: bool, least: Pixels, most: Pixels) -> Vec<Pixels> {
    for (axis, edge, inward) in [(0, least[0], 1.0), (0, most[0], -1.0), (1, least[1], 1.0), (1, most[1], -1.0)] {
        let is_inside = |point: &Pixels| (point[axis] - edge) * inward >= 0.0;
        if path.iter().all(is_inside) {
            continue;
        }
        let (mut before, mut kept) = (path.last().copied().filter(|_| is_closed), Vec::new());
        for point in path {
            if let Some(before) = before.filter(|before| is_inside(before) != is_inside(&point)) {
                let share = (edge - before[axis]) / (point[axis] - before[axis]);
                let mut crossing = [edge; 2];
                crossing[1 - axis] = before[1 - axis] + (point[1 - axis] - before[1 - axis]) * share;
                kept.push(crossing);
            }
            kept.extend(is_inside(&point).then_some(point));
            before = Some(point);
        }
        path = kept;
    }
    path
}
