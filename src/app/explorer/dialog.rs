//! The dialogs that are not about saving or paths: New, the command palette, the help and the prompts. At most one is
//! open at a time.

use egui::Ui;

use super::prompts::PromptAnswer;
use crate::app::actions::command_palette::CommandPalette;
use crate::app::actions::help::Help;
use crate::app::actions::table::Action;
use crate::app::files::new_dialog::NewWorld;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::modal::{Reply, show_modal};
use crate::app::widgets::prompt::Prompt;
use crate::engine::Setup;
use crate::error::Result;

pub(crate) enum Dialog {
    New(Box<NewWorld>),
    Prompt(Prompt<PromptAnswer>),
    Commands(CommandPalette),
    Help(Help),
}

/// The result of a dialog that the user has confirmed.
pub(crate) enum DialogAnswer {
    /// Opens a new world.
    Make(SoupRecipe),
    Prompted(PromptAnswer),
    Perform(Action),
}

impl Dialog {
    /// Shows the dialog in `place`, and clears `place` once the dialog is closed. Returns the answer if the user
    /// confirmed it.
    pub(crate) fn show(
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
