//! The dialogs that are not about files. At most one is open.

use egui::Ui;

use super::action::Action;
use super::dialogs::{CountDialog, NewWorld, Reply, show_modal};
use super::help;
use super::source::WorldSource;
use crate::document::SeekTarget;
use crate::engine::Setup;
use crate::error::Result;

pub(super) enum Dialog {
    New(Box<NewWorld>),
    Count(CountDialog),
    Help,
}

/// What the user has asked for with a dialog.
pub(super) enum DialogAnswer {
    Open(WorldSource),
    Seek(SeekTarget),
}

impl Dialog {
    /// Shows the dialog that is in `place`, and takes it out once it has been closed.
    pub(super) fn show(place: &mut Option<Self>, ui: &Ui, setup: &Setup) -> Option<Result<DialogAnswer>> {
        let reply = match place.as_mut()? {
            Self::New(form) => show_modal(ui, "new", false, |ui| form.show(ui, setup)),
            Self::Count(form) => show_modal(ui, "count", false, |ui| form.show(ui)),
            Self::Help => show_modal(ui, "help", true, |ui| {
                ui.heading("Keys and mouse");
                help::show(ui);
                let is_toggled = ui.input(Action::typed).contains(&Action::Help);
                (ui.button("Close").clicked() || is_toggled).then_some(Reply::Cancel)
            }),
        }?;
        match place.take().filter(|_| reply == Reply::Yes)? {
            Self::New(form) => Some(form.source().map(DialogAnswer::Open)),
            Self::Count(form) => Some(form.target().map(DialogAnswer::Seek)),
            Self::Help => None,
        }
    }
}
