//! The settings, notices and services that every part of the explorer may need, whichever world is open.

use std::path::PathBuf;

use egui::Ui;

use super::job::Waker;
use super::notices::Notices;
use super::settings::Settings;
use crate::app::actions::keymap::Keymap;
use crate::engine::Setup;
use crate::gallery::Fetcher;
use crate::platform::folders::UserFolders;

/// The state that all tabs share.
pub(crate) struct Environment {
    /// The memory budget, the graphics device and the engine that was named at the start.
    pub(crate) setup: Setup,
    pub(crate) waker: Waker,
    pub(crate) folders: UserFolders,
    /// Folders to search for rule files, besides the usual places.
    pub(crate) rule_folders: Vec<PathBuf>,
    pub(crate) fetcher: Fetcher,
    /// The template for the system's file dialogs, with our window set as their parent.
    #[cfg(not(browser))]
    pub(crate) system_dialog: rfd::FileDialog,
    /// The page's address without its fragment, which copied links start with. It is `None` on a desktop.
    pub(crate) address: Option<String>,
    pub(crate) notices: Notices,
    pub(crate) settings: Settings,
    /// The settings as they were when last loaded or saved, so that changes can be detected.
    saved_settings: Settings,
}

impl Environment {
    pub(crate) fn new(setup: Setup, folders: UserFolders, rule_folders: Vec<PathBuf>, waker: Waker) -> Self {
        let mut notices = Notices::default();
        let settings = notices.checked(Settings::load(&folders.settings)).unwrap_or_default();
        Keymap::read(&settings.keys).warning().into_iter().for_each(|warning| notices.warn_across_worlds(warning));
        Self {
            setup,
            waker,
            folders,
            rule_folders,
            fetcher: Fetcher::for_user(),
            #[cfg(not(browser))]
            system_dialog: rfd::FileDialog::new(),
            address: None,
            notices,
            saved_settings: settings.clone(),
            settings,
        }
    }

    /// Saves the settings if they have changed. Saving waits for the end of a drag, because a slider changes them in
    /// every frame.
    pub(crate) fn save_changed_settings(&mut self, ui: &Ui) {
        if self.settings != self.saved_settings && !ui.input(|input| input.pointer.any_down()) {
            let before = std::mem::replace(&mut self.saved_settings, self.settings.clone());
            if let Err(error) = self.settings.save_changes(&before, &self.folders.settings) {
                self.notices.tell(format_args!("The settings will not be remembered: {error}"));
            }
        }
    }
}
