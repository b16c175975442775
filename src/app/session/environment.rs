//! What every part of the window may need, whichever world is open.

use std::path::PathBuf;

use egui::Ui;

use super::job::Waker;
use super::notices::Notices;
use super::settings::Settings;
use crate::engine::Setup;
use crate::platform::folders::UserFolders;

pub(crate) struct Environment {
    pub(crate) setup: Setup,
    pub(crate) waker: Waker,
    pub(crate) folders: UserFolders,
    /// Where to look for rule files, besides the usual places.
    pub(crate) rule_folders: Vec<PathBuf>,
    /// What each of the system's file dialogs starts from. It knows the window that it belongs to.
    #[cfg(not(browser))]
    pub(crate) system_dialog: rfd::FileDialog,
    /// That of the page in a browser, without its fragment. Links lead there.
    pub(crate) address: Option<String>,
    pub(crate) notices: Notices,
    pub(crate) settings: Settings,
    /// As they were when they were last read or saved.
    saved_settings: Settings,
}

impl Environment {
    pub(crate) fn new(setup: Setup, folders: UserFolders, rule_folders: Vec<PathBuf>, waker: Waker) -> Self {
        let mut notices = Notices::default();
        let settings = notices.checked(Settings::load(&folders.settings)).unwrap_or_default();
        Self {
            setup,
            waker,
            folders,
            rule_folders,
            #[cfg(not(browser))]
            system_dialog: rfd::FileDialog::new(),
            address: None,
            notices,
            saved_settings: settings.clone(),
            settings,
        }
    }

    /// Not in the middle of a drag, which changes them with every frame.
    pub(crate) fn save_changed_settings(&mut self, ui: &Ui) {
        if self.settings != self.saved_settings && !ui.input(|input| input.pointer.any_down()) {
            let before = std::mem::replace(&mut self.saved_settings, self.settings.clone());
            if let Err(error) = self.settings.save_changes(&before, &self.folders.settings) {
                self.notices.tell(format_args!("The settings will not be remembered: {error}"));
            }
        }
    }
}
