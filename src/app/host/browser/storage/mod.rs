//! Keeps a page's tabs in the browser's IndexedDB, and brings them back after a reload.
//!
//! A tab is stored as the cells at its last edit, a generation to run to from there, and a view.
//!
//! Several pages may be open at once. Each writes only its own record of tabs, and its entry in the browser's history
//! says which record that is. Stored cells are never changed, and are deleted once no record refers to them. So loading
//! needs no lock, and if a page mistakes another page for a closed one, it only gets a copy of that page's edits and
//! removes nothing. `web/src/worker/records.ts` keeps the records, and decides which stored tabs a page starts with.

mod restoring;
mod stored;

use std::time::Duration;

use wasm_bindgen::prelude::*;

use self::restoring::Restoration;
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

/// The least time between two writes to the store that differ only in the camera.
const MOVING_INTERVAL: Duration = Duration::from_millis(100);
/// The least time between two writes to the store while a world is running, if they differ only in the camera, the
/// generation or the speed.
const RUNNING_INTERVAL: Duration = Duration::from_millis(500);

/// Stores this page's tabs as they change, and restores them when the page loads.
pub(super) struct TabStorage {
    restoring: Option<Restoration>,
    /// Stored tabs with edits that could not be opened. They stay in the store until the user opens or discards them.
    refused: Vec<StoredTab>,
    /// The record as it was last read or written.
    stored: StoredSession,
    stored_at: Option<Instant>,
}

impl TabStorage {
    /// Reads this page's stored tabs, without opening any of them yet.
    pub(super) fn read() -> Self {
        let stored = serde_json::from_str(&restored_session()).unwrap_or_default();
        Self { restoring: None, refused: Vec::new(), stored, stored_at: None }
    }

    pub(super) fn has_tabs(&self) -> bool {
        !self.stored.tabs.is_empty()
    }

    /// Whether one of the stored tabs was the current tab of this page.
    pub(super) fn has_current_tab(&self) -> bool {
        self.stored.tabs.iter().any(|tab| tab.role == Some(TabRole::Current))
    }

    /// Starts to open the stored tabs. They replace the `placeholder` tab, or open behind the current tab if it is
    /// `None`.
    pub(super) fn restore(&mut self, placeholder: Option<TabId>, files: &mut Files, environment: &Environment) {
        self.restoring = Some(Restoration::start(self.stored.clone(), placeholder, files, environment));
    }

    /// Whether the stored tabs are still being opened. Nothing is stored meanwhile, so that another reload finds
    /// everything that this one found.
    pub(super) fn is_restoring(&self) -> bool {
        self.restoring.is_some()
    }

    /// Shows the restored tabs once all have opened. This may switch tabs, so do not call it while a dialog is open.
    pub(super) fn finish_restoring(&mut self, files: &mut Files, tabs: &mut Tabs) {
        if let Some(restoring) = self.restoring.take_if(|restoring| restoring.is_done(files, tabs)) {
            self.refused = restoring.finish(tabs);
            self.refused.retain(|tab| tab.edits.is_some());
            self.refused.iter_mut().for_each(|tab| tab.role = None);
            files.offer_copies(self.refused.iter().filter_map(copy_of).collect());
        }
    }

    /// Stores the tabs if they have changed. Returns how soon to call this again even if nothing happens.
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
        // A hidden page may never be polled again, so it writes without waiting.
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
