//! The state of a tab's LifeViewer script, and the schedule that it gives the playback.

use std::time::Duration;

use num_bigint::BigUint;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{RunCue, RunSchedule, Speed};
use crate::format::{ScriptSpeed, ViewerScript, Waypoint};

/// A world's script, and how far it has been played.
#[derive(Default)]
pub(crate) struct ScriptRun {
    pub(crate) script: ViewerScript,
    /// The cell at whose corner `X` and `Y` are 0, and the area that fitted the world as it opened.
    pub(super) opening: Option<(Point, Rect)>,
    /// The script time that the canvas shows.
    pub(super) seconds: f64,
    /// Whether the comments have changed the playback or the camera since those were last set going.
    pub(super) is_stale: bool,
    /// The count of the playback's laps when the canvas was last shown.
    pub(super) laps: u64,
}

impl ScriptRun {
    /// Takes the script of comments that have been edited. Its times and its camera take effect at the next reset.
    pub(super) fn replace(&mut self, script: ViewerScript) {
        self.is_stale |= (&script.playback, &script.camera) != (&self.script.playback, &self.script.camera);
        self.script = script;
    }

    /// Whether the script has any say in the speed.
    pub(super) fn sets_speed(&self) -> bool {
        self.script.keeps_time() || self.script.playback.starts
    }

    /// Whether `speed` is the one that the script gives for `generation`.
    pub(super) fn has_speed(&self, speed: Speed, generation: &BigUint) -> bool {
        self.sets_speed()
            && speed == speed_of(self.script.camera.waypoints.after(self.script.elapsed(generation)).speed)
    }

    pub(super) fn schedule(&self) -> RunSchedule {
        let (script, waypoints) = (&self.script, &self.script.camera.waypoints);
        let cue = |group: &[Waypoint]| RunCue {
            generation: script.generation(group[0].generation),
            pause: Duration::from_secs_f64(waypoints.pause_at(group[0].generation.into())),
            speed: Some(speed_of(waypoints.after(group[0].generation.into()).speed)),
        };
        let groups = waypoints.all().chunk_by(|one, next| one.generation == next.generation);
        RunSchedule {
            stop: script.playback.stop.map(|stop| script.generation(stop)),
            cues: groups.filter(|_| self.sets_speed()).map(cue).collect(),
        }
    }
}

fn speed_of(speed: ScriptSpeed) -> Speed {
    Speed::in_steps(speed.steps_a_second, speed.step)
}
