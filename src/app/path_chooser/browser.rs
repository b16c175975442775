//! Asks for the name of a download, or has the page show the browser's picker. What is picked arrives as if dropped.

use std::path::{Path, PathBuf};

use egui::Ui;

use crate::app::browser::{PageMessage, PickPurpose};
use crate::app::dialogs::{ChosenPath, PathPurpose, Prompt, Reply, show_modal};
use crate::app::environment::Environment;
use crate::app::notices::Notices;
use crate::error::Error;
use crate::format::Format;

#[derive(Default)]
pub(in crate::app) struct PathChooser {
    naming: Option<Prompt<PathBuf>>,
}

impl PathChooser {
    /// Returns whether [`Self::show`] will give the answer.
    pub(in crate::app) fn ask(&mut self, purpose: PathPurpose, name: String, _: &Environment) -> bool {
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

    pub(in crate::app) fn is_showing(&self) -> bool {
        self.naming.is_some()
    }

    pub(in crate::app) fn show(&mut self, ui: &Ui, notices: &mut Notices) -> Option<ChosenPath> {
        let prompt = self.naming.as_mut()?;
        let reply = show_modal(ui, "path", false, |ui| prompt.show(ui))?;
        let answer =
            self.naming.take().filter(|_| reply == Reply::Yes).and_then(|prompt| notices.checked(prompt.answer()));
        Some((PathPurpose::Save, answer.map(|(path, _)| path)))
    }
}

fn download_prompt(name: String) -> Prompt<PathBuf> {
    Prompt::new(["Save this generation", "Download", PathPurpose::SAVE_HINT], [("Name", name)], |[name]| {
        if name.contains(['/', '\\']) {
            return Err(Error::invalid("the browser chooses the folder, so give only a name"));
        }
        Format::named_by(Path::new(name)).map(|_| (name.into(), String::new()))
    })
}
