//! The way from one view to another, which zooms out as it sets off and in as it arrives.
//!
//! It is van Wijk and Nuij's "smooth and efficient zooming and panning": a half circle in the plane of position and
//! view width, on which the picture flows at an even rate. With `t` running along it and 0 at its top, the width is
//! `1 / cosh t` and the position `tanh t`. Lengths are kept as logarithms, and each half of the way is measured from its
//! own end, so that floats are enough for a way of 2^1000 cells.

use std::f64::consts::LN_2;

use super::camera::{Camera, Pixels};

/// The width on that circle is this share of the view's shorter side, so both ends are in view from its top.
const WIDTH_SHARE: f64 = 0.5;

#[derive(Clone)]
pub(super) struct Flight {
    /// The start and the goal, each with its `t`.
    ends: [(Camera, f64); 2],
    /// One width, toward the goal.
    stride: Pixels,
}

impl Flight {
    pub(super) fn new(from: &Camera, to: Camera, view: Pixels) -> Self {
        /// Two places that are closer than this many halvings of the width count as one.
        const NEGLIGIBLE: f64 = 30.0;
        let width = WIDTH_SHARE * view[0].min(view[1]).max(1.0);
        let [start, end] = [from, &to].map(|camera| camera.scale() + width.log2());
        let (way, direction) = from.way_to(&to);
        let way = way.max(start.min(end) - NEGLIGIBLE);
        let longest = way.max(start).max(end);
        let square = |length: f64| (2.0 * (length - longest)).exp2();
        // Its sinh is (start² - end² ± way²) / (2 · width · way).
        let place = |sign: f64, own: f64| {
            let sum = square(start) - square(end) + sign * square(way);
            sum.signum() * asinh_of_power(sum.abs().log2() + 2.0 * longest - 1.0 - own - way)
        };
        let ends = [(from.clone(), place(-1.0, start)), (to, place(1.0, end))];
        Self { ends, stride: direction.map(|share| share * width) }
    }

    /// Zooming by a factor of e adds 1 to it.
    pub(super) fn length(&self) -> f64 {
        self.ends[1].1 - self.ends[0].1
    }

    /// The camera after a share of the time, from 0 to 1. It starts and lands gently.
    pub(super) fn at(&self, share: f64) -> Camera {
        let [start, end] = &self.ends;
        if share >= 1.0 {
            return end.0.clone();
        }
        let now = start.1 + share * share * (3.0 - 2.0 * share) * self.length();
        let (mut camera, base) = if now < 0.0 { start.clone() } else { end.clone() };
        let widths = ((now - base - ln_cosh(base)).exp() - (base - now - ln_cosh(base)).exp()) / 2.0;
        camera.zoom(camera.scale() + (ln_cosh(base) - ln_cosh(now)) / LN_2, [0.0; 2]);
        camera.pan(self.stride.map(|pixels| pixels * widths));
        camera
    }
}

fn ln_cosh(value: f64) -> f64 {
    value.abs() + (-2.0 * value.abs()).exp().ln_1p() - LN_2
}

/// Of 2 to a power, which may be too large for a float.
fn asinh_of_power(exponent: f64) -> f64 {
    if exponent > 64.0 { (exponent + 1.0) * LN_2 } else { exponent.exp2().asinh() }
}

#[test]
fn a_flight_has_no_jump_however_far_it_goes() {
    use super::Tiling;
    use crate::cells::geometry::{Point, power_of_two};
    let places = [(0, -3.0), (0, 40.0), (4, -3.0), (9, 2.0), (200, -4.0), (200, 199.0), (1000, 0.0)];
    for tiling in [Tiling::Squares, Tiling::Hexagons] {
        let cameras = places.map(|(far, scale)| Camera::at(&Point::new(power_of_two(far), -7), scale, tiling));
        for (from, to) in cameras.iter().flat_map(|from| cameras.iter().map(move |to| (from, to))) {
            let (flight, mut last) = (Flight::new(from, to.clone(), [800.0, 600.0]), from.clone());
            let steps = 20 + (4.0 * flight.length()) as u32;
            for step in 0..=steps {
                let camera = flight.at(f64::from(step) / f64::from(steps));
                let [x, y] = last.pixel_of_centre(&camera);
                assert!(x.hypot(y) < 150.0 && (camera.scale() - last.scale()).abs() < 0.6, "{from:?} to {to:?}");
                last = camera;
            }
            assert_eq!(last, *to);
        }
    }
}
