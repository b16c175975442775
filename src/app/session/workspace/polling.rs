//! Collects what a world's playback and its jobs have produced, and tells the user of it.

use egui::Ui;

use super::Workspace;
use crate::app::session::environment::Environment;
use crate::app::session::notices::Notices;
use crate::app::session::wording::capitalised;
use crate::document::{Command, PlaybackEvent, Status};
use crate::numbers::{abridged, rounded};

impl Workspace {
    /// Handles the results and events that other threads have produced since the last frame.
    pub(crate) fn poll(&mut self, ui: &Ui, status: &Status, environment: &mut Environment) {
        self.follow_world(&status.frame);
        let (notices, stops) = (&mut environment.notices, environment.settings.stop_when_settled);
        if std::mem::replace(&mut self.stops_when_settled, stops) != stops {
            self.playback.send(Command::StopWhenSettled(stops));
        }
        let refusal = status.frame.gpu_refusal.as_ref();
        if let Some(refusal) = refusal.filter(|_| !self.has_told_refusal) {
            notices.tell(format_args!("Auto could not use the GPU: {}", refusal.cause()));
        }
        self.has_told_refusal = refusal.is_some();
        self.playback.take_events().into_iter().for_each(|event| announce(event, notices));
        self.flight_time.take_if(|time| !time.steer(&mut self.canvas, &self.playback));
        self.identify.poll(ui, &mut self.canvas, status, notices);
        self.editor.poll(ui, &self.playback, status, environment);
    }
}

/// Tells the user about an event from the playback thread.
fn announce(event: PlaybackEvent, notices: &mut Notices) {
    match event {
        PlaybackEvent::Stopped(error) => notices.fail(&error.at("Stopped")),
        PlaybackEvent::Refused(error) => notices.fail(&error),
        PlaybackEvent::Arrived(generation, took) => {
            let took = if took.as_secs() == 0 {
                format!("{} ms", took.as_millis())
            } else {
                rounded(took.as_secs_f64()) + " s"
            };
            notices.tell(format_args!("Reached generation {} in {took}", abridged(generation)));
        }
        PlaybackEvent::Resumed(news) => notices.warn(capitalised(&news)),
        PlaybackEvent::StatesLost(loss) => notices.tell(format_args!("{loss}. Undo brings them back")),
        PlaybackEvent::Settled(generation) => {
            let generation = abridged(generation);
            notices.tell(format_args!("Stopped at generation {generation}: the world only repeats itself now"));
        }
        PlaybackEvent::ReachedStop(generation) => {
            notices.tell(format_args!("The script stops at generation {}. Run to go on", abridged(generation)));
        }
        PlaybackEvent::Renumbered(generation) => {
            notices.tell(format_args!("To go further back, generation 0 is now numbered {}", abridged(generation)));
        }
        PlaybackEvent::EngineReplaced(engine) => {
            notices.tell(format_args!(
                "The {engine} engine cannot run the world as it was then, so the engine is now auto"
            ));
        }
        PlaybackEvent::HistoryShortened(start) => notices.tell(format_args!(
            "To keep within the memory limit, the oldest edits can no longer be undone. The run now starts at generation {}",
            abridged(start)
        )),
    }
}
