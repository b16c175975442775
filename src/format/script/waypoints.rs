//! A script's waypoints, and the clock that they keep.
//!
//! The first waypoint is the opening view. Each `T` adds one that is reached at a generation, and each `PAUSE` adds one
//! that is reached after some seconds in which the world stands still. The commands after a `T` or `PAUSE` describe the
//! way *to* that waypoint: the view at its end, and the speed and caption along it.
//!
//! *Script time* is the number of seconds since the opening view, at the script's own speeds. The generation, the
//! camera and the caption are all functions of it.

/// The last caption stays for this many seconds of script time after its waypoint has been reached.
const LAST_CAPTION_SECONDS: f64 = 15.0;

/// A speed as `GPS` and `STEP` give it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct ScriptSpeed {
    pub(crate) steps_a_second: f64,
    /// The generations of one step.
    pub(crate) step: f64,
}

impl Default for ScriptSpeed {
    fn default() -> Self {
        Self { steps_a_second: 60.0, step: 1.0 }
    }
}

impl ScriptSpeed {
    /// The speed in generations a second.
    pub(crate) fn rate(self) -> f64 {
        self.steps_a_second * self.step
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Waypoint {
    pub(crate) generation: u32,
    /// The script time at which the waypoint is reached.
    pub(crate) seconds: f64,
    pub(crate) speed: ScriptSpeed,
    /// The `X`, the `Y` and the base-2 logarithm of the `ZOOM`. Each is `None` until the script has given it.
    pub(crate) view: [Option<f64>; 3],
    /// Whether each part of `view` is approached at a steady rate, instead of easing in and out.
    pub(crate) is_linear: [bool; 3],
    /// Whether the waypoint's view is the one that fits the pattern.
    pub(crate) fits: bool,
    pub(crate) caption: String,
}

/// A script's waypoints in order. There is always at least the opening one.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Waypoints(pub(super) Vec<Waypoint>);

impl Default for Waypoints {
    fn default() -> Self {
        Self(vec![Waypoint::default()])
    }
}

impl Waypoints {
    pub(crate) fn all(&self) -> &[Waypoint] {
        &self.0
    }

    pub(crate) fn last(&self) -> &Waypoint {
        &self.0[self.0.len() - 1]
    }

    /// The number of the waypoint that is being approached at a script time, or else of the last one.
    pub(crate) fn index_at(&self, seconds: f64) -> usize {
        self.0.partition_point(|own| own.seconds < seconds - 1e-9).min(self.0.len() - 1)
    }

    /// The first waypoint after `generation`, or else the last one. Its speed is the one that leaves `generation`.
    pub(crate) fn after(&self, generation: f64) -> &Waypoint {
        self.0.get(self.0.partition_point(|own| f64::from(own.generation) <= generation)).unwrap_or(self.last())
    }

    /// The script time at which a generation is reached, before any pause there.
    pub(crate) fn seconds_at(&self, generation: f64) -> f64 {
        let next = self.0.get(self.0.partition_point(|own| f64::from(own.generation) < generation));
        let known = next.unwrap_or(self.last());
        known.seconds + (generation - f64::from(known.generation)) / known.speed.rate()
    }

    /// The seconds for which the world stands still at a generation.
    pub(crate) fn pause_at(&self, generation: f64) -> f64 {
        let last = self.0[..self.0.partition_point(|own| f64::from(own.generation) <= generation)].last();
        last.map_or(0.0, |last| (last.seconds - self.seconds_at(generation)).max(0.0))
    }

    /// The generation at a script time. It has a fraction between two generations.
    pub(crate) fn generation_at(&self, seconds: f64) -> f64 {
        let at = self.index_at(seconds);
        let (before, next) = (&self.0[at.saturating_sub(1)], &self.0[at]);
        (f64::from(next.generation) + (seconds - next.seconds) * next.speed.rate()).max(before.generation.into())
    }

    /// The generation that is shown at a script time, which is a whole number of steps after the last waypoint.
    pub(crate) fn shown_at(&self, seconds: f64) -> f64 {
        let generation = self.generation_at(seconds) + 1e-6;
        let passed = self.0[..self.0.partition_point(|own| f64::from(own.generation) <= generation)].last();
        let (from, step) = (passed.map_or(0.0, |own| own.generation.into()), self.after(generation).speed.step);
        from + ((generation - from) / step).floor() * step
    }

    /// The script time when a run at `speed` has stayed at a generation for `dwell` seconds.
    ///
    /// After any pause, time moves on toward the next step, so that the camera glides between slow steps. Between steps
    /// that come with nearly every frame it does not, because the camera would then shake against the cells.
    pub(crate) fn seconds_after(&self, generation: f64, dwell: f64, speed: ScriptSpeed) -> f64 {
        const FASTEST_GLIDED: f64 = 40.0;
        let (pause, next) = (self.pause_at(generation), f64::from(self.after(generation).generation));
        if dwell <= pause || speed.steps_a_second > FASTEST_GLIDED {
            return self.seconds_at(generation) + dwell.min(pause);
        }
        let ahead = generation + ((dwell - pause) * speed.rate()).min(speed.step);
        self.seconds_at(if next > generation { ahead.min(next) } else { ahead })
    }

    pub(crate) fn has_captions(&self) -> bool {
        self.0.iter().any(|own| !own.caption.is_empty())
    }

    pub(crate) fn caption_at(&self, seconds: f64) -> Option<&str> {
        let waypoint = &self.0[self.index_at(seconds)];
        let is_shown = !waypoint.caption.is_empty() && seconds < waypoint.seconds + LAST_CAPTION_SECONDS;
        is_shown.then_some(&waypoint.caption)
    }
}
