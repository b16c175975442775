//! A camera path: flights from one view to the next, with a rest at each.

use super::camera::{Camera, Pixels};
use super::flight::Flight;

const REST_SECONDS: f64 = 1.0;

#[derive(Clone)]
pub(crate) struct CameraPath {
    /// Each with its seconds. A rest is a flight that goes nowhere.
    legs: Vec<(Flight, f64)>,
    last: Camera,
}

impl CameraPath {
    /// Through some views at a pace for watching. Absent if there are none.
    pub(crate) fn through(stops: &[Camera], view: Pixels) -> Option<Self> {
        let rest = |stop: &Camera| (Flight::new(stop, stop.clone(), view), REST_SECONDS);
        let legs = stops.windows(2).flat_map(|pair| {
            let flight = Flight::new(&pair[0], pair[1].clone(), view);
            let seconds = (0.6 * flight.length()).clamp(1.5, 20.0);
            [(flight, seconds), rest(&pair[1])]
        });
        Some(Self { legs: [rest(stops.first()?)].into_iter().chain(legs).collect(), last: stops.last()?.clone() })
    }

    /// One flight, at a pace for someone who is waiting. A long way takes longer, but not in proportion.
    pub(crate) fn direct(from: &Camera, to: Camera, view: Pixels) -> Self {
        let flight = Flight::new(from, to.clone(), view);
        let seconds = (0.35 * flight.length().max(0.0).sqrt()).min(4.0);
        Self { legs: vec![(flight, seconds)], last: to }
    }

    /// The same, after a flight to its start.
    pub(crate) fn approached_from(mut self, camera: &Camera, view: Pixels) -> Self {
        self.legs.splice(0..0, Self::direct(camera, self.at(0.0), view).legs);
        self
    }

    pub(crate) fn goal(&self) -> &Camera {
        &self.last
    }

    pub(crate) fn seconds(&self) -> f64 {
        self.legs.iter().map(|(_, seconds)| seconds).sum()
    }

    pub(crate) fn at(&self, mut seconds: f64) -> Camera {
        for (flight, takes) in &self.legs {
            if seconds < *takes {
                return flight.at(seconds / takes);
            }
            seconds -= takes;
        }
        self.last.clone()
    }
}
