//! Camera flights from one view to another, which zoom out as they set off and in as they arrive, and paths made of
//! several flights.
//!
//! A flight is van Wijk and Nuij's "smooth and efficient zooming and panning": a half circle in the plane of position
//! and view width, along which the picture flows at an even rate. With `t` running along the circle and 0 at its top,
//! the width is `1 / cosh t` and the position is `tanh t`. Lengths are kept as logarithms, and each half of the flight
//! is measured from its own end, so that floats are enough for a distance of 2^1000 cells.

use std::f64::consts::LN_2;

use super::camera::{Camera, Pixels};

const REST_SECONDS: f64 = 1.0;

/// The camera's movement over time: flights from one view to the next, with any rests between them.
#[derive(Clone)]
pub(crate) struct CameraPath {
    legs: Vec<FlightLeg>,
    last: Camera,
}

/// One flight of a path. A rest is a flight that goes nowhere.
#[derive(Clone)]
struct FlightLeg {
    flight: Flight,
    seconds: f64,
    /// The index of the stop that the leg leads to or rests at.
    stop: usize,
    is_rest: bool,
}

/// How far a camera has come along a path.
#[derive(Clone, Copy)]
pub(crate) struct FlightStage {
    /// The index of the stop that the camera is flying to or resting at.
    pub(crate) stop: usize,
    /// The share of the way to that stop that lies behind, from 0 to 1.
    pub(crate) share: f64,
    /// How far the whole way to that stop zooms out, in doublings of the scale.
    pub(crate) doublings: f64,
}

impl FlightStage {
    pub(crate) fn has_arrived(self) -> bool {
        self.share >= 1.0
    }
}

impl CameraPath {
    /// Makes a tour that rests at each of `stops`, at a pace that suits watching. Returns `None` if there are no stops.
    pub(crate) fn through(stops: &[Camera], view: Pixels) -> Option<Self> {
        let mut legs = Vec::new();
        for (stop, camera) in stops.iter().enumerate() {
            if let Some(previous) = stops[..stop].last() {
                let flight = Flight::new(previous, camera.clone(), view);
                let seconds = (0.6 * flight.length()).clamp(1.5, 20.0);
                legs.push(FlightLeg { flight, seconds, stop, is_rest: false });
            }
            let flight = Flight::new(camera, camera.clone(), view);
            legs.push(FlightLeg { flight, seconds: REST_SECONDS, stop, is_rest: true });
        }
        Some(Self { legs, last: stops.last()?.clone() })
    }

    /// Makes a single quick flight, for a user who is waiting to arrive. A long flight takes longer, but at most four
    /// seconds.
    pub(crate) fn direct(from: &Camera, to: Camera, view: Pixels) -> Self {
        let flight = Flight::new(from, to.clone(), view);
        let seconds = (0.35 * flight.length().max(0.0).sqrt()).min(4.0);
        Self { legs: vec![FlightLeg { flight, seconds, stop: 0, is_rest: false }], last: to }
    }

    /// Makes a single flight that takes this many `seconds`, however far it goes.
    pub(crate) fn lasting(seconds: f64, from: &Camera, to: Camera, view: Pixels) -> Self {
        let mut path = Self::direct(from, to, view);
        path.legs[0].seconds = seconds;
        path
    }

    /// Adds a quick flight from `camera` to the start of this path.
    pub(crate) fn approached_from(mut self, camera: &Camera, view: Pixels) -> Self {
        self.legs.splice(0..0, Self::direct(camera, self.at(0.0), view).legs);
        self
    }

    pub(crate) fn goal(&self) -> &Camera {
        &self.last
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.legs.iter().map(|leg| leg.seconds).sum()
    }

    /// The time in seconds at which the rest at a stop begins.
    pub(crate) fn arrival_at(&self, stop: usize) -> f64 {
        self.legs.iter().take_while(|leg| !(leg.stop == stop && leg.is_rest)).map(|leg| leg.seconds).sum()
    }

    /// The camera at `seconds` after the start. After the end it stays at the goal.
    pub(crate) fn at(&self, seconds: f64) -> Camera {
        let (leg, share) = self.leg_at(seconds);
        leg.flight.at(share)
    }

    pub(crate) fn stage_at(&self, seconds: f64) -> FlightStage {
        let (leg, share) = self.leg_at(seconds);
        let [(from, _), (to, _)] = &leg.flight.ends;
        let share = if leg.is_rest { 1.0 } else { eased(share) };
        FlightStage { stop: leg.stop, share, doublings: to.scale() - from.scale() }
    }

    /// Returns the leg that is being flown at `seconds` after the start, and the share of its time that has passed.
    fn leg_at(&self, seconds: f64) -> (&FlightLeg, f64) {
        let mut start = 0.0;
        for leg in &self.legs {
            if seconds < start + leg.seconds {
                return (leg, (seconds - start) / leg.seconds);
            }
            start += leg.seconds;
        }
        (&self.legs[self.legs.len() - 1], 1.0)
    }
}

/// The length on the screen that a flight's formulas take as the view's width, as a fraction of the view's shorter
/// side. With one half, both ends of a flight are in view when it is zoomed furthest out.
const WIDTH_SHARE: f64 = 0.5;

/// One smooth zoom and pan between two cameras.
#[derive(Clone)]
struct Flight {
    /// The cameras at the start and at the goal, each with its value of the path's parameter `t`. That grows along the
    /// flight, and is 0 where the path is zoomed furthest out.
    ends: [(Camera, f64); 2],
    /// An offset in pixels that points toward the goal, and whose length is the view's width as [`WIDTH_SHARE`] defines
    /// it.
    stride: Pixels,
}

impl Flight {
    fn new(from: &Camera, to: Camera, view: Pixels) -> Self {
        /// A pure zoom covers no distance, and the logarithm of 0 is not finite. So the distance is taken to be at
        /// least 2^-`NEGLIGIBLE` times the narrower view's width.
        const NEGLIGIBLE: f64 = 30.0;
        let width = WIDTH_SHARE * view[0].min(view[1]).max(1.0);
        let [start, end] = [from, &to].map(|camera| camera.scale() + width.log2());
        let (way, direction) = from.distance_to(&to);
        let way = way.max(start.min(end) - NEGLIGIBLE);
        let longest = way.max(start).max(end);
        let square = |length: f64| (2.0 * (length - longest)).exp2();
        // `place` gives the path's parameter `t` at one end, from sinh t = (start² - end² ± way²) / (2 · own · way).
        // `start` and `end` are the view's widths at the two ends, `own` is the width at the end in question, and `way`
        // is the distance between the ends. The variables hold the base-2 logarithms of those lengths.
        let place = |sign: f64, own: f64| {
            let sum = square(start) - square(end) + sign * square(way);
            sum.signum() * asinh_of_power(sum.abs().log2() + 2.0 * longest - 1.0 - own - way)
        };
        let ends = [(from.clone(), place(-1.0, start)), (to, place(1.0, end))];
        Self { ends, stride: direction.map(|share| share * width) }
    }

    /// The length of the flight in the parameter `t`. A pure zoom by a factor of e has length 1.
    fn length(&self) -> f64 {
        self.ends[1].1 - self.ends[0].1
    }

    /// The camera after the fraction `share` of the flight's time, from 0 to 1. The flight eases in and out.
    fn at(&self, share: f64) -> Camera {
        let [start, end] = &self.ends;
        if share >= 1.0 {
            return end.0.clone();
        }
        let now = start.1 + eased(share) * self.length();
        let (mut camera, base) = if now < 0.0 { start.clone() } else { end.clone() };
        let widths = ((now - base - ln_cosh(base)).exp() - (base - now - ln_cosh(base)).exp()) / 2.0;
        camera.zoom(camera.scale() + (ln_cosh(base) - ln_cosh(now)) / LN_2, [0.0; 2]);
        camera.pan(self.stride.map(|pixels| pixels * widths));
        camera
    }
}

/// Converts a share of a flight's time to a share of its length, so that it starts and ends gently.
fn eased(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

fn ln_cosh(value: f64) -> f64 {
    value.abs() + (-2.0 * value.abs()).exp().ln_1p() - LN_2
}

/// Computes asinh(2^`exponent`), even where the power is too large for a float.
fn asinh_of_power(exponent: f64) -> f64 {
    if exponent > 64.0 { (exponent + 1.0) * LN_2 } else { exponent.exp2().asinh() }
}

#[test]
fn a_flight_has_no_jump_however_far_it_goes() {
    use super::Tiling;
    use crate::cells::geometry::{Point, power_of_two};
    let places = [(0, -3.0), (0, 40.0), (4, -3.0), (9, 2.0), (200, -4.0), (200, 199.0), (1000, 0.0)];
    for tiling in [Tiling::Squares, Tiling::Hexagons, Tiling::Triangles { origin_points_up: false }] {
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
