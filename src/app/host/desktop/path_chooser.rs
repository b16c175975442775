//! The desktop's path chooser, which asks with the system's file dialog, or with our own if the system has none.

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::Ui;

use super::path_dialog::{PathDialog, PathRequest};
use crate::app::files::path_purpose::{ChosenPath, PathPurpose};
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::notices::Notices;
use crate::app::widgets::modal::{Reply, show_modal};
use crate::platform::Instant;

/// A system's dialog that is cancelled sooner than this was never shown. A system without file dialogs answers as if
/// the user had cancelled, but faster than any user could.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);

/// The outcome of the system's dialog.
struct SystemAnswer {
    request: PathRequest,
    /// The chosen path, or `None` if the dialog was cancelled or could not be shown.
    path: Option<PathBuf>,
    open_for: Duration,
}

#[derive(Default)]
pub(crate) struct PathChooser {
    /// The job that is waiting for the system's dialog.
    system_dialog: Option<Job<SystemAnswer>>,
    own_dialog: Option<PathDialog>,
}

impl PathChooser {
    /// Opens a dialog, whose answer comes from [`Self::show`]. Returns false if the system's dialog is already open.
    pub(crate) fn ask(&mut self, purpose: PathPurpose, name: String, environment: &Environment) -> bool {
        if self.system_dialog.is_some() {
            return false;
        }
        let last = environment.settings.recent.first().and_then(|path| path.parent()).filter(|folder| folder.is_dir());
        let folder = last.map_or_else(|| std::env::current_dir().unwrap_or_default(), Path::to_owned);
        let request = PathRequest { purpose, folder, name };
        if !environment.settings.native_dialogs {
            self.own_dialog = Some(PathDialog::new(request));
        } else {
            let dialog = environment.system_dialog.clone();
            self.system_dialog = Some(Job::start(&environment.waker, move |_| {
                let (started, path) = (Instant::now(), request.ask_the_system(dialog));
                Ok(SystemAnswer { request, path, open_for: started.elapsed() })
            }));
        }
        true
    }

    pub(crate) fn is_showing(&self) -> bool {
        self.own_dialog.is_some()
    }

    /// Shows our own dialog if it is open, and returns the answer from either dialog once there is one.
    pub(crate) fn show(&mut self, ui: &Ui, notices: &mut Notices) -> Option<ChosenPath> {
        if let Some(dialog) = &mut self.own_dialog {
            let reply = show_modal(ui, "path", false, |ui| dialog.show(ui))?;
            let dialog = self.own_dialog.take()?;
            return Some(ChosenPath { purpose: dialog.purpose, path: (reply == Reply::Yes).then(|| dialog.path()) });
        }
        match notices.checked(Job::finished(&mut self.system_dialog)?)? {
            SystemAnswer { request, path: None, open_for } if open_for < QUICKEST_CANCEL => {
                self.own_dialog = Some(PathDialog::new(request));
                ui.request_repaint();
                None
            }
            SystemAnswer { request, path, .. } => Some(ChosenPath { purpose: request.purpose, path }),
        }
    }
}
