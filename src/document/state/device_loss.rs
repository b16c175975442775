//! How a document goes on after its graphics device is lost.

use super::Document;
use crate::document::seek::SeekKind;
use crate::document::status::PlaybackEvent;
use crate::error::{Error, Result};

impl Document {
    pub(super) fn check_device(&self) -> Result<()> {
        self.timeline.simulation().check_device()
    }

    /// Replays from the last checkpoint to where the world was when its graphics device was lost. A run or a seek then
    /// goes on, and commands wait for the replay as they do for any rewind.
    pub(super) fn resume_after(&mut self, loss: &Error) {
        let (lost, interrupted) = (self.timeline.generation().clone(), self.seek.take());
        self.activity.forget_latest();
        if let Err(error) = self.timeline.resume_after_loss() {
            return self.stop_on_error(|_| Err(error));
        }
        match interrupted.filter(|seek| seek.kind != SeekKind::Tick) {
            Some(rewind) if rewind.kind == SeekKind::Rewind => self.seek = Some(rewind),
            onward => {
                let replay = self.begin_seek(lost, SeekKind::Rewind);
                (replay.is_recovery, replay.onward) = (true, onward.map(Box::new));
            }
        }
        self.events.push(PlaybackEvent::Resumed(loss.resumption(self.timeline.simulation().engine())));
    }

    /// While a lost generation is being restored, a first `Stop` ends only the run or seek that was to follow, so the
    /// world stops where it was last seen. Returns whether there was one.
    pub(super) fn stop_after_recovery(&mut self) -> bool {
        let recovery = self.seek.as_mut().filter(|seek| seek.is_recovery);
        recovery.is_some_and(|seek| std::mem::take(&mut self.is_running) | seek.onward.take().is_some())
    }
}
