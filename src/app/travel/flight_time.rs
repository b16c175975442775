//! Steers a world's playback while the camera flies through bookmarks that keep generations or speeds.

use crate::app::canvas::{Canvas, Tracking};
use crate::document::{Command, SeekTarget, Speed};
use crate::format::Bookmark;
use crate::playback::Playback;
use crate::view::{TimeCue, Timetable};

pub(crate) struct FlightTime {
    timetable: Timetable,
    /// Whether the world was running before the flight.
    was_running: bool,
    /// The last cue that was sent to the playback.
    sent: TimeCue,
    /// The playback's count of changes after that cue. A higher count means that the user has stepped or edited.
    changes_sent: u64,
}

impl FlightTime {
    /// Returns `None` if no stop keeps a generation or a speed.
    pub(crate) fn of(stops: Vec<Bookmark>, playback: &Playback) -> Option<Self> {
        let status = playback.status();
        stops.iter().any(Bookmark::is_timed).then(|| Self {
            timetable: Timetable::new(stops, &status.span.start),
            was_running: status.is_running,
            sent: TimeCue::Unchanged,
            changes_sent: playback.changes_sent(),
        })
    }

    /// Sends the playback what this moment of the flight calls for. At a stop, the camera is held until the world has
    /// reached the stop's generation. Returns `false` once the flight is over, or the user has taken charge of time.
    pub(crate) fn steer(&mut self, canvas: &mut Canvas, playback: &Playback) -> bool {
        let Tracking::Tour { path, flown } = &mut canvas.tracking else { return false };
        let (is_up_to_date, status) = (playback.has_received_all(), playback.status());
        let (stage, present) = (path.stage_at(*flown), &status.frame.generation);
        let is_seeking = !is_up_to_date || (status.seek.is_some() && !status.is_running);
        let was_stopped = match &self.sent {
            TimeCue::Generation(goal) => !is_seeking && goal != present,
            TimeCue::Rate(_) => !status.is_running,
            TimeCue::Unchanged => false,
        };
        if was_stopped || playback.changes_sent() != self.changes_sent {
            return false;
        }
        let cue = self.timetable.cue(stage, present);
        if stage.has_arrived() && matches!(&cue, TimeCue::Generation(goal) if goal != present) {
            *flown = path.arrival_at(stage.stop);
        }
        // A world that cannot keep up skips cues, because a new seek would throw away the work of the one under way.
        // A new speed does the same to a tick, so between stops the speed changes only in sizeable steps.
        let is_premature = match (&self.sent, &cue) {
            (TimeCue::Generation(_), _) => is_seeking,
            (TimeCue::Rate(sent), TimeCue::Rate(rate)) => !stage.has_arrived() && (rate / sent).log2().abs() < 0.5,
            _ => false,
        };
        if !is_premature {
            self.send(cue, playback);
        }
        true
    }

    fn send(&mut self, cue: TimeCue, playback: &Playback) {
        match (&self.sent, &cue) {
            (sent, _) if *sent == cue => {}
            (_, TimeCue::Rate(rate)) => {
                playback.send(Command::SetSpeed(Speed::new(*rate)));
                playback.send(Command::Run);
            }
            (_, TimeCue::Generation(goal)) => playback.send(Command::Seek(SeekTarget::Scrub(goal.clone()))),
            (_, TimeCue::Unchanged) => playback.send(if self.was_running { Command::Run } else { Command::Stop }),
        }
        (self.sent, self.changes_sent) = (cue, playback.changes_sent());
    }
}
