//! Opens the stored tabs that a page starts with.

use std::cell::Cell;
use std::rc::Rc;

use super::stored::{StoredCells, StoredSession, StoredTab, TabRole};
use crate::app::files::Files;
use crate::app::files::link::Link;
use crate::app::files::opening::{OpenRequest, TabChoice};
use crate::app::files::source::WorldSource;
use crate::app::host::RecoveryDir;
use crate::app::session::environment::Environment;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::{TabId, Workspace};
use crate::engine_kind::EngineKind;

pub(super) struct Restoration {
    /// Each stored tab, with the id of the tab that it was opened as, once it has been.
    tabs: Vec<(StoredTab, Rc<Cell<Option<TabId>>>)>,
    is_linked: bool,
    /// The empty tab that is shown during restoring, or `None` if a link is being opened in that tab.
    placeholder: Option<TabId>,
}

impl Restoration {
    pub(super) fn start(
        session: StoredSession,
        placeholder: Option<TabId>,
        files: &mut Files,
        environment: &Environment,
    ) -> Self {
        let open = |stored: StoredTab| {
            let opened = Rc::<Cell<Option<TabId>>>::default();
            let (tab, id) = (stored.clone(), opened.clone());
            let set_up = move |workspace: &mut Workspace| {
                id.set(Some(workspace.id));
                tab.set_up(workspace);
            };
            files.opener.open(request_for(&stored, environment).then(set_up), environment);
            (stored, opened)
        };
        Self { tabs: session.tabs.into_iter().map(open).collect(), is_linked: session.is_linked, placeholder }
    }

    /// Whether every world has been opened or refused, and each one's status reflects the commands that restored it.
    pub(super) fn is_done(&self, files: &Files, tabs: &Tabs) -> bool {
        let mut opened = self.tabs.iter().filter_map(|(_, id)| tabs.get(id.get()?));
        files.opener.is_idle() && opened.all(|workspace| workspace.playback.has_received_all())
    }

    /// Brings the stored current tab and split view to the front. Returns the stored tabs that could not be opened.
    pub(super) fn finish(self, tabs: &mut Tabs) -> Vec<StoredTab> {
        let (opened, refused): (Vec<_>, Vec<_>) = self.tabs.into_iter().partition(|(_, id)| id.get().is_some());
        let with_role = |role| opened.iter().find(|(tab, _)| tab.role == Some(role)).and_then(|(_, id)| id.get());
        let current = with_role(TabRole::Current).or(opened.last().and_then(|(_, id)| id.get()));
        // The stored tabs are brought to the front only if the user has not begun to work, either in the empty tab that
        // is shown meanwhile or in another tab.
        let is_untouched = self.placeholder == Some(tabs.current().id) && tabs.current().is_blank();
        if let Some(current) = current.filter(|_| is_untouched) {
            tabs.close_current();
            tabs.select(current);
            tabs.split_with(with_role(TabRole::Beside).filter(|&id| id != current && tabs.get(id).is_some()));
            tabs.is_linked = self.is_linked;
            // A tab with the same name as the placeholder was given a number when it was added, so the stored names are
            // put back.
            for (stored, id) in &opened {
                if let (Some(name), Some(workspace)) = (&stored.name, id.get().and_then(|id| tabs.get_mut(id))) {
                    workspace.info.rename(name);
                }
            }
        }
        refused.into_iter().map(|(tab, _)| tab).collect()
    }
}

fn request_for(stored: &StoredTab, environment: &Environment) -> OpenRequest {
    let cells = stored.cells.clone();
    let source = move || {
        Ok(match cells {
            StoredCells::File(path) => WorldSource::Recovered(RecoveryDir::at(path)),
            StoredCells::Link(fragment) => WorldSource::Link(Box::new(Link::of_stored(&fragment)?)),
            StoredCells::Demonstration { seed, width } => {
                WorldSource::Link(Box::new(Link::of_stored(&format!("demo={width}&seed={seed}"))?))
            }
        })
    };
    let engine = stored.engine.as_ref().and_then(|name| name.parse().ok());
    let engine = engine.filter(|&engine| engine != EngineKind::Gpu || environment.setup.gpu.absence.is_none());
    OpenRequest::waiting(source, TabChoice::Behind).on_engine(engine).for_recovery()
}
