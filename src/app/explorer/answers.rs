//! Carries out what the user asks for in a dialog or a panel, where that is not an action.

use egui::Ui;

use super::Explorer;
use super::dialog::{Dialog, DialogAnswer};
use super::prompts::PromptAnswer;
use crate::app::actions::table::Action;
use crate::app::canvas::Tracking;
use crate::app::widgets::controls::Controls;
use crate::document::Command;
use crate::format::PlaceKind;

impl Explorer {
    /// Shows the open dialog, and acts on its answer once it has one.
    pub(super) fn show_dialog(&mut self, ui: &Ui, controls: &mut Controls) {
        let answer = Dialog::show(&mut self.dialog, ui, controls, &self.environment.setup);
        match answer.and_then(|answer| self.environment.notices.checked(answer)) {
            Some(DialogAnswer::Make(recipe)) => self.make(recipe),
            Some(DialogAnswer::Perform(action)) => controls.chosen.push(action),
            Some(DialogAnswer::Prompted(answer)) => self.apply_answer(answer),
            None => {}
        }
    }

    fn apply_answer(&mut self, answer: PromptAnswer) {
        let (generation, workspace) = (self.status().frame.generation.clone(), self.tabs.current_mut());
        match answer {
            PromptAnswer::Seek(target) => workspace.playback.send(Command::Seek(target)),
            PromptAnswer::FlyTo(place) => workspace.fly_to_place(&place),
            PromptAnswer::Follow(velocity) => workspace.canvas.tracking = Tracking::Typed(velocity, generation),
            PromptAnswer::Keep(kind, place, comment) => {
                let (written, notices) = (
                    workspace.places.write(kind, &place, comment, &mut workspace.info.metadata),
                    &mut self.environment.notices,
                );
                if notices.checked(written).is_some() && kind == PlaceKind::Bookmark && comment.is_none() {
                    let [next, play] =
                        [Action::NextBookmark, Action::PlayFlight].map(|own| own.description().plain_key());
                    notices
                        .tell(format_args!("Bookmarked. {next} goes to the next, and {play} flies through them all"));
                }
                self.environment.settings.labels |= kind == PlaceKind::Label;
            }
        }
    }
}
