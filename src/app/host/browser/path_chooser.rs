//! The browser's path chooser. It asks for the name of a download, or has the page show the browser's file picker.
//! Picked files arrive later, in the same way as dropped files.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::{PageMessage, PickPurpose};
use crate::app::files::path_purpose::{ChosenPath, PathPurpose};
use crate::app::session::environment::Environment;
use crate::app::session::notices::Notices;
use crate::app::widgets::modal::{Reply, show_modal};
use crate::app::widgets::prompt::{Prompt, PromptWording};
use crate::error::Error;
use crate::format::Format;

#[derive(Default)]
pub(crate) struct PathChooser {
    naming: Option<Prompt<PathBuf>>,
}

impl PathChooser {
    /// Asks the user. Returns whether the answer will come from [`Self::show`], which is so only for a save.
    pub(crate) fn ask(&mut self, purpose: PathPurpose, name: String, _: &Environment) -> bool {
        let purpose = match purpose {
            PathPurpose::Save => {
                self.naming = Some(download_prompt(name));
                return true;
            }
            PathPurpose::Open | PathPurpose::Folder => PickPurpose::Open,
            PathPurpose::OpenInTab => PickPurpose::OpenInTab,
            PathPurpose::Picture => PickPurpose::Picture,
        };
        PageMessage::Pick { purpose }.post();
        false
    }

    pub(crate) fn is_showing(&self) -> bool {
        self.naming.is_some()
    }

    pub(crate) fn show(&mut self, ui: &Ui, notices: &mut Notices) -> Option<ChosenPath> {
        let prompt = self.naming.as_mut()?;
        let reply = show_modal(ui, "path", false, |ui| prompt.show(ui))?;
        let answer =
            self.naming.take().filter(|_| reply == Reply::Yes).and_then(|prompt| notices.checked(prompt.answer()));
        Some(ChosenPath { purpose: PathPurpose::Save, path: answer.map(|(path, _)| path) })
    }
}

fn download_prompt(name: String) -> Prompt<PathBuf> {
    let wording = PromptWording { title: "Save this generation", verb: "Download", hint: PathPurpose::SAVE_HINT };
    Prompt::new(wording, [("Name", name)], |[name]| {
        if name.contains(['/', '\\']) {
            return Err(Error::invalid("the browser chooses the folder, so give only a name"));
        }
        Format::named_by(Path::new(name)).map(|_| (name.into(), String::new()))
    })
}
