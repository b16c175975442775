//! Keeps a page's tabs in the browser's store, and brings them back after a reload.
//!
//! A tab is stored as the cells of its last edit, a generation to run to from there, and a view. The worker decides which
//! stored tabs a page starts with (`web/src/worker/records.ts`).

mod restoring;
mod stored;

use std::time::Duration;

use wasm_bindgen::prelude::*;

use self::restoring::Restoring;
use self::stored::{StoredCells, StoredSession, StoredTab, TabRole};
use super::rule_files;
use crate::app::files::Files;
use crate::app::host::RecoveryDir;
use crate::app::session::environment::Environment;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::{TabId, Workspace};
use crate::platform::{Instant, files};

#[wasm_bindgen(raw_module = "../src/worker/session.ts")]
extern "C" {
    #[wasm_bindgen(js_name = restoredSession)]
    fn restored_session() -> String;
}

#[wasm_bindgen(raw_module = "../src/worker/files.ts")]
extern "C" {
    #[wasm_bindgen(js_name = keepSession)]
    fn keep_session(json: &str);
}

/// The least time between two writes that only follow the camera, and between two that follow a run.
const MOVING_INTERVAL: Duration = Duration::from_millis(100);
const RUNNING_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Session {
    restoring: Option<Restoring>,
    /// Tabs with edits that could not be opened. They stay in the store until the user opens or discards them.
    refused: Vec<StoredTab>,
    stored: StoredSession,
    stored_at: Option<Instant>,
}

impl Session {
    /// Reads the store's tabs for this page, and opens none of them yet.
    pub(super) fn read() -> Self {
        let stored = serde_json::from_str(&restored_session()).unwrap_or_default();
        Self { restoring: None, refused: Vec::new(), stored, stored_at: None }
    }

    pub(super) fn has_tabs(&self) -> bool {
        !self.stored.tabs.is_empty()
    }

    /// Whether the page was showing one of the tabs.
    pub(super) fn has_current_tab(&self) -> bool {
        self.stored.tabs.iter().any(|tab| tab.role == Some(TabRole::Current))
    }

    /// The tabs take the place of the `placeholder`, or else open behind the current one.
    pub(super) fn restore(&mut self, placeholder: Option<TabId>, files: &mut Files, environment: &Environment) {
        self.restoring = Some(Restoring::start(self.stored.clone(), placeholder, files, environment));
    }

    /// Meanwhile nothing is stored, so that another reload finds all that this one did.
    pub(super) fn is_restoring(&self) -> bool {
        self.restoring.is_some()
    }

    /// May show another tab, so it must not be called while a dialog is open.
    pub(super) fn finish_restoring(&mut self, files: &mut Files, tabs: &mut Tabs) {
        if let Some(restoring) = self.restoring.take_if(|restoring| restoring.is_done(files, tabs)) {
            self.refused = restoring.finish(tabs);
            self.refused.retain(|tab| tab.edits.is_some());
            self.refused.iter_mut().for_each(|tab| tab.role = None);
            files.offer_copies(self.refused.iter().filter_map(copy_of).collect());
        }
    }

    /// Stores what has changed. Returns how soon it should be called again, even if nothing happens.
    pub(super) fn keep(&mut self, tabs: &Tabs) -> Option<Duration> {
        if self.is_restoring() {
            return None;
        }
        let open: Vec<_> = tabs.all().iter().filter_map(|workspace| StoredTab::of(workspace, tabs)).collect();
        self.refused.retain(|tab| {
            copy_of(tab).is_some_and(|copy| files::is_file(&copy.file()))
                && open.iter().all(|other| other.cells != tab.cells)
        });
        let session = StoredSession {
            tabs: [open, self.refused.clone()].concat(),
            rules: rule_files::given(),
            is_linked: tabs.is_linked,
        };
        if session == self.stored {
            return None;
        }
        let is_running = |workspace: &Workspace| workspace.playback.status().is_running;
        let interval = if tabs.all().iter().any(is_running) { RUNNING_INTERVAL } else { MOVING_INTERVAL };
        let wait = self.stored_at.and_then(|time| interval.checked_sub(time.elapsed()));
        // A hidden page may never be called again.
        if wait.is_some() && !tabs.is_hidden && session.is_later_frame_of(&self.stored) {
            return wait;
        }
        keep_session(&serde_json::to_string(&session).expect("every key is a string"));
        (self.stored, self.stored_at) = (session, Some(Instant::now()));
        None
    }
}

fn copy_of(tab: &StoredTab) -> Option<RecoveryDir> {
    if let StoredCells::File(path) = &tab.cells { Some(RecoveryDir::at(path.clone())) } else { None }
}
