//! Plays a world as the LifeViewer script in its comments asks: its speeds, pauses, stop and loop, and its camera.
//!
//! The document keeps the script's times, and the camera follows from the generation that it shows. So stepping and
//! scrubbing move the camera just as running does.

use egui::Ui;
use num_bigint::BigUint;

use super::Workspace;
use super::script_run::ScriptRun;
use crate::app::canvas::Tracking;
use crate::app::session::notices::Notices;
use crate::document::{Command, SeekTarget, Status};
use crate::format::ScriptSpeed;
use crate::numbers::abridged;
use crate::platform::Instant;
use crate::view::ScriptCamera;

/// A loop gives the camera back to the script only if it lasts this many seconds. A shorter one would leave the user no
/// time to look round.
const SHORTEST_GUIDED_LOOP: f64 = 5.0;

impl Workspace {
    /// Sets the script's times and camera going, and goes to the generation that it starts from.
    pub(super) fn start_script(&mut self) {
        let script = &self.script_run.script;
        let first = script.playback.start_from.map(|first| script.generation(first));
        if self.script_run.sets_speed() || self.script_run.is_stale {
            self.playback.send(Command::Schedule(self.script_run.schedule()));
            self.playback.send(Command::LoopAt(self.script_loop()));
        }
        first.into_iter().for_each(|first| self.playback.send(Command::Seek(SeekTarget::Scrub(first))));
        self.script_run.is_stale = false;
        self.give_camera_to_script();
    }

    /// Keeps a world that was open before where it is, whatever its script says about starting.
    pub(crate) fn skip_script_start(&mut self) {
        if self.script_run.script.playback.start_from.is_some() {
            self.playback.send(Command::Seek(SeekTarget::Scrub(self.playback.status().span.start)));
        }
        self.will_resume = false;
    }

    /// Goes back to the start of the run. A script takes charge again of what it changes on the way.
    pub(crate) fn reset(&mut self) {
        self.playback.send(Command::Seek(SeekTarget::Reset));
        let ScriptRun { script, is_stale, .. } = &self.script_run;
        match self.playback.status().frame.run {
            // The generations have been renumbered, so the script's no longer apply.
            1.. => {}
            _ if *is_stale => self.start_script(),
            _ => {
                if script.camera.waypoints.all().len() > 1 {
                    self.playback.send(Command::Schedule(self.script_run.schedule()));
                }
                if script.camera.moves() {
                    self.give_camera_to_script();
                }
            }
        }
    }

    /// The generation at which the script loops.
    pub(crate) fn script_loop(&self) -> Option<BigUint> {
        let script = &self.script_run.script;
        script.loop_length(self.spec().rule).map(|length| script.generation(length))
    }

    /// Turns the loop off, or on at the script's generation or else at the present one.
    pub(crate) fn toggle_loop(&self, status: &Status, notices: &mut Notices) {
        let end = self.script_loop().filter(|_| status.frame.run == 0).unwrap_or(status.frame.generation.clone());
        if status.loop_at.is_some() {
            self.playback.send(Command::LoopAt(None));
        } else if end <= status.span.start {
            notices.tell("First go to the generation at which the loop is to end");
        } else {
            notices.tell(format_args!("A run now goes back to the start at generation {}", abridged(end.clone())));
            self.playback.send(Command::LoopAt(Some(end)));
        }
    }

    /// Whether the world is running at the speed that the script gives for this generation.
    pub(crate) fn has_script_speed(&self, status: &Status) -> bool {
        self.script_run.has_speed(status.speed, &status.frame.generation)
    }

    fn give_camera_to_script(&mut self) {
        let ScriptRun { script, opening: Some((origin, area)), .. } = &self.script_run else { return };
        if script.camera.sets_view() {
            let camera = ScriptCamera::new(script.camera.clone(), origin.clone(), area.clone());
            self.canvas.follow_script(camera);
        }
    }

    /// Works out the script time of the frame that is about to be shown, and tells the canvas.
    pub(super) fn keep_script_time(&mut self, ui: &Ui, status: &Status) {
        let ScriptRun { script, seconds, laps, .. } = &mut self.script_run;
        let (waypoints, elapsed) = (&script.camera.waypoints, script.elapsed(&status.frame.generation));
        let speed =
            ScriptSpeed { steps_a_second: status.speed.rate() / status.speed.step(), step: status.speed.step() };
        *seconds = waypoints.seconds_after(elapsed, status.dwell.at(Instant::now()).as_secs_f64(), speed);
        self.canvas.script_seconds = *seconds;
        let is_scripted = matches!(self.canvas.tracking, Tracking::Script { .. });
        if status.frame.run != 0 {
            *seconds = f64::MAX;
            if is_scripted {
                self.canvas.tracking = Tracking::None;
            }
            return;
        }
        // No new generation comes during a pause to ask for a frame.
        if status.is_running && (is_scripted || waypoints.pause_at(elapsed) > 0.0) {
            ui.request_repaint();
        }
        let lap = status.loop_at.as_ref().map_or(0.0, |end| waypoints.seconds_at(script.elapsed(end)));
        let is_guided = script.camera.moves() && script.camera.track.is_none() && lap >= SHORTEST_GUIDED_LOOP;
        if std::mem::replace(laps, status.laps) != status.laps && is_guided && !is_scripted {
            self.give_camera_to_script();
        }
    }

    /// Tells the user which of the script's commands are not followed, if any matter.
    pub(crate) fn tell_skipped_commands(&self, notices: &mut Notices) {
        if let Some(keywords) = self.script_run.script.skipped.summary() {
            notices.tell(format_args!("Not followed in the script: {keywords}. The comments say why"));
        }
    }
}
