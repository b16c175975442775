//! The dialogs that are not about files. At most one is open.

use egui::Ui;

use super::action::Action;
use super::controls::Controls;
use super::dialogs::{CommandPalette, NewWorld, Prompt, Reply, show_modal};
use super::help::Help;
use super::prompts::PromptAnswer;
use super::soup_recipe::SoupRecipe;
use crate::engine::Setup;
use crate::error::Result;

pub(super) enum Dialog {
    New(Box<NewWorld>),
    Prompt(Prompt<PromptAnswer>),
    Commands(CommandPalette),
    Help(Help),
}

/// What the user has asked for with a dialog.
pub(super) enum DialogAnswer {
    Make(SoupRecipe),
    Prompted(PromptAnswer),
    Perform(Action),
}

impl Dialog {
    /// Shows the dialog that is in `place`, and takes it out once it has been closed.
    pub(super) fn show(
        place: &mut Option<Self>,
        ui: &Ui,
        controls: &Controls,
        setup: &Setup,
    ) -> Option<Result<DialogAnswer>> {
        let reply = match place.as_mut()? {
            Self::New(form) => show_modal(ui, "new", false, |ui| form.show(ui, setup)),
            Self::Prompt(prompt) => show_modal(ui, "prompt", false, |ui| prompt.show(ui)),
            Self::Commands(palette) => show_modal(ui, "commands", true, |ui| palette.show(ui, controls)),
            Self::Help(help) => show_modal(ui, "help", true, |ui| help.show(ui).then_some(Reply::Cancel)),
        }?;
        match place.take().filter(|_| reply == Reply::Yes)? {
            Self::New(form) => Some(form.recipe().map(DialogAnswer::Make)),
            Self::Prompt(prompt) => Some(prompt.answer().map(|(answer, _)| DialogAnswer::Prompted(answer))),
            Self::Commands(palette) => palette.chosen.map(|action| Ok(DialogAnswer::Perform(action))),
            Self::Help(_) => None,
        }
    }
}
