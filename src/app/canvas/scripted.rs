//! Moves the camera as a LifeViewer script asks, until the user takes it.

use super::tracking::Tracking;
use super::{Canvas, PendingMove};
use crate::cells::Rect;
use crate::document::Frame;
use crate::view::{ScriptCamera, ScriptShot};

impl Canvas {
    pub(crate) fn follow_script(&mut self, script: ScriptCamera) {
        self.tracking = Tracking::Script { script: Box::new(script), last: None, is_adjusted: false };
        self.pending_move = Some(PendingMove::Scripted);
        self.easing.stop();
    }

    /// Whether the view is just the one that a script gives, so that the script alone would bring it back.
    pub(crate) fn is_scripted(&self) -> bool {
        matches!(self.tracking, Tracking::Script { is_adjusted: false, .. })
    }

    /// Whether the camera keeps the pattern in view, for the user or for a script.
    pub(crate) fn keeps_fitted(&self) -> bool {
        match &self.tracking {
            Tracking::Script { script, .. } => script.is_fitting_at(self.script_seconds),
            other => matches!(other, Tracking::Fit(_)),
        }
    }

    /// Moves the camera for a frame that comes `elapsed` seconds after the last. A view that the user has adjusted
    /// moves only by as much as the script's does.
    pub(super) fn track_script(&mut self, frame: &Frame, subject: &Rect, elapsed: f64) {
        let (size, pixel_ratio, seconds) = (self.size(), self.pixel_ratio, self.script_seconds);
        let Tracking::Script { script, last, is_adjusted } = &mut self.tracking else { return };
        let (spec, live) = (frame.config.spec, frame.census.bounds.as_ref());
        let wanted = script.camera_for(&ScriptShot { spec, size, pixel_ratio, seconds, elapsed, subject, live });
        match last.replace(wanted.clone()) {
            Some(last) if *is_adjusted => self.camera.move_as(&last, &wanted),
            _ => self.camera = wanted,
        }
        if !script.moves() {
            self.tracking = Tracking::None;
        }
    }
}
