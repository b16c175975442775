//! How a flight through bookmarks moves through time. The window and `render` follow the same timetable.

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::flight::FlightStage;
use crate::format::Bookmark;

/// What the world is to do at one moment of a flight.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum TimeCue {
    /// The world goes to this generation, and stands still there.
    Generation(BigUint),
    /// The world runs at this many generations a second.
    Rate(f64),
    /// No bookmark has set a speed yet, so the world runs or stands still as it did before the flight.
    Unchanged,
}

/// The generations and speeds of a flight's stops, and how far the flight has come through them.
pub(crate) struct Timetable {
    stops: Vec<Bookmark>,
    /// The stop that the camera is flying to, and the generation in which it set off.
    departure: Option<(usize, BigUint)>,
    /// The last stop whose generation has been reached.
    reached: Option<usize>,
}

impl Timetable {
    /// Makes the timetable of a run that begins at generation `start`, which stands in for any earlier generation.
    pub(crate) fn new(mut stops: Vec<Bookmark>, start: &BigUint) -> Self {
        for generation in stops.iter_mut().filter_map(|stop| stop.generation.as_mut()) {
            *generation = start.max(generation).clone();
        }
        Self { stops, departure: None, reached: None }
    }

    /// Returns what a world that is at generation `present` is to do at this stage of the flight.
    pub(crate) fn cue(&mut self, stage: FlightStage, present: &BigUint) -> TimeCue {
        let stop = &self.stops[stage.stop];
        if let Some(goal) = &stop.generation {
            if !stage.has_arrived() {
                self.departure.take_if(|(bound_for, _)| *bound_for != stage.stop);
                let (_, from) = self.departure.get_or_insert_with(|| (stage.stop, present.clone()));
                return TimeCue::Generation(on_the_way(from, goal, stage));
            }
            if present == goal {
                self.reached = Some(stage.stop);
            }
            if self.reached != Some(stage.stop) || stop.speed.is_none() {
                return TimeCue::Generation(goal.clone());
            }
        }
        match (self.stops[..stage.stop].iter().rev().find_map(|earlier| earlier.speed), stop.speed) {
            (Some(from), Some(to)) if !stage.has_arrived() => TimeCue::Rate(from * (to / from).powf(stage.share)),
            (_, Some(rate)) if stage.has_arrived() => TimeCue::Rate(rate),
            (earlier, _) => earlier.map_or(TimeCue::Unchanged, TimeCue::Rate),
        }
    }
}

/// The generation to show on the way from `from` to `goal`. A world cannot run backward, so it cuts to an earlier goal.
///
/// Time passes in proportion to the width of the view. A glider then crosses the screen at an even rate, and nearly all
/// the generations go by while the camera is far away.
fn on_the_way(from: &BigUint, goal: &BigUint, stage: FlightStage) -> BigUint {
    const FRACTION_BITS: i32 = 64;
    /// Hashlife is quickest over steps that are sums of a few powers of two, so the distance keeps only this many bits.
    const SIGNIFICANT_BITS: u64 = 8;
    if goal <= from {
        return goal.clone();
    }
    let growth = stage.doublings.clamp(-48.0, 48.0) * std::f64::consts::LN_2;
    let share = if growth.abs() < 0.01 { stage.share } else { (growth * stage.share).exp_m1() / growth.exp_m1() };
    let parts = BigUint::from_f64(share.min(1.0) * 2f64.powi(FRACTION_BITS)).unwrap_or_default();
    let distance = ((goal - from) * parts) >> FRACTION_BITS;
    let dropped = distance.bits().saturating_sub(SIGNIFICANT_BITS);
    from + (distance >> dropped << dropped)
}

#[test]
fn a_flight_meets_each_generation_and_changes_speed_gradually() {
    use crate::cells::Rect;
    let stop = |generation: Option<u32>, speed| Bookmark {
        generation: generation.map(Into::into),
        speed,
        ..Bookmark::new("", Rect::new(Default::default(), 1, 1))
    };
    let stops = vec![
        stop(None, None),
        stop(Some(210), Some(4.0)),
        stop(None, Some(400.0)),
        stop(Some(0), None),
        stop(None, None),
        stop(Some(1033), None),
    ];
    let mut timetable = Timetable::new(stops, &10u32.into());
    let at = |generation: u32| TimeCue::Generation(generation.into());
    // Each row has the stop, the share of the way to it, the zoom on that way, the present generation and the cue.
    for (stop, share, doublings, present, cue) in [
        (0, 1.0, 0.0, 10u32, TimeCue::Unchanged),
        (1, 0.0, 0.0, 10, at(10)),
        (1, 0.5, 0.0, 30, at(110)),
        (1, 1.0, 0.0, 200, at(210)),
        (1, 1.0, 0.0, 210, TimeCue::Rate(4.0)),
        (1, 1.0, 0.0, 212, TimeCue::Rate(4.0)),
        (2, 0.5, 0.0, 220, TimeCue::Rate(40.0)),
        (3, 0.1, 0.0, 900, at(10)),
        (3, 1.0, 0.0, 10, at(10)),
        (4, 0.5, 0.0, 10, TimeCue::Rate(400.0)),
        (5, 0.51, 10.0, 10, at(43)),
    ] {
        assert_eq!(timetable.cue(FlightStage { stop, share, doublings }, &present.into()), cue, "{stop} {share}");
    }
}
