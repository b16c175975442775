//! A page's tabs as the browser stores them. Later releases read this, so keys are only ever added.
//!
//! `web/src/worker/records.ts` reads a few of the keys too.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::app::canvas::Tracking;
use crate::app::files::file_info::ShortForm;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::Workspace;
use crate::cells::geometry::Point;
use crate::document::{Command, SeekTarget, Speed};
use crate::format::Place;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct StoredSession {
    pub(super) tabs: Vec<StoredTab>,
    /// The rule files that the page has been given.
    pub(super) rules: Vec<PathBuf>,
    /// Whether the halves of a split view are linked.
    pub(super) is_linked: bool,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct StoredTab {
    pub(super) cells: StoredCells,
    pub(super) edits: Option<StoredEdits>,
    pub(super) role: Option<TabRole>,
    pub(super) name: Option<String>,
    /// Whether the world has no name but its tab's, which a recovery copy is given.
    #[serde(default)]
    is_nameless: bool,
    pub(super) engine: Option<String>,
    /// In decimal.
    generation: Option<String>,
    view: Option<StoredView>,
    /// Generations a second.
    speed: Option<f64>,
    #[serde(default)]
    is_hyper: bool,
    #[serde(default)]
    is_running: bool,
}

/// The world from which running leads to the tab's generation.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StoredCells {
    /// A recovery copy.
    File(PathBuf),
    /// A link's fragment.
    Link(String),
    Demonstration {
        seed: u64,
        width: u32,
    },
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StoredEdits {
    Unsaved,
    /// The user may have cancelled the download.
    Downloaded,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum TabRole {
    Current,
    /// The other half of a split view.
    Beside,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct StoredView {
    /// The cell in the middle, in decimal.
    cell: [String; 2],
    /// As a [`Place`] has it.
    scale: f64,
    /// Points from the middle of the canvas to that cell's corner.
    corner: Option<[f64; 2]>,
    keeps_fitted: bool,
}

impl StoredSession {
    /// Whether the two differ only in what a run or a moving camera changes with every frame.
    pub(super) fn is_later_frame_of(&self, earlier: &Self) -> bool {
        let steady = |tab: &StoredTab| StoredTab {
            generation: tab.generation.clone().filter(|_| !tab.is_running),
            speed: tab.speed.filter(|_| !tab.is_hyper),
            view: None,
            ..tab.clone()
        };
        (&self.rules, self.is_linked) == (&earlier.rules, earlier.is_linked)
            && self.tabs.iter().map(steady).eq(earlier.tabs.iter().map(steady))
    }
}

impl StoredTab {
    /// Absent until its cells have been copied, unless they need no copy.
    pub(super) fn of(workspace: &Workspace, tabs: &Tabs) -> Option<Self> {
        let Workspace { info, canvas, recovery, .. } = workspace;
        let status = workspace.playback.status();
        // Until a first edit has been copied, the world without it is the most that can come back.
        let cells = recovery.copy().map(StoredCells::File).or_else(|| {
            Some(match info.short_form.as_ref()?.0.clone() {
                ShortForm::Link(fields) => StoredCells::Link(fields),
                ShortForm::Demonstration { seed, width } => StoredCells::Demonstration { seed, width },
            })
        })?;
        let edits = match cells {
            StoredCells::File(_) if info.has_unsaved_edits(&status) => Some(StoredEdits::Unsaved),
            StoredCells::File(_) if info.has_unconfirmed_download => Some(StoredEdits::Downloaded),
            _ => None,
        };
        let role = match tabs.is_shown(workspace.id) {
            true if workspace.id == tabs.current().id => Some(TabRole::Current),
            is_shown => is_shown.then_some(TabRole::Beside),
        };
        let view = canvas.exact_place(status.frame.config.spec.topology).map(|(place, corner)| StoredView {
            cell: [place.cell.x.to_string(), place.cell.y.to_string()],
            scale: place.scale,
            corner,
            keeps_fitted: matches!(canvas.tracking, Tracking::Fit(_)),
        });
        let is_following_run = tabs.follower().is_some_and(|follower| follower.id == workspace.id)
            && tabs.current().playback.status().is_running;
        Some(Self {
            cells,
            edits,
            role,
            name: Some(info.name().into()),
            is_nameless: info.metadata.name.is_none(),
            engine: Some(status.frame.config.engine.to_string()),
            // A linked half is sent after the other anyway.
            generation: (!is_following_run).then(|| status.goal().to_string()),
            view,
            speed: Some(status.speed.rate().min(f64::MAX)),
            is_hyper: status.is_hyper,
            is_running: status.is_running || workspace.will_resume,
        })
    }

    /// Takes a world that has just been opened from the cells to where the tab was.
    pub(super) fn set_up(self, workspace: &mut Workspace) {
        let Workspace { info, canvas, playback, .. } = workspace;
        if let StoredCells::File(_) = self.cells {
            info.metadata.name.take_if(|_| self.is_nameless);
            info.saved_edition = (self.edits != Some(StoredEdits::Unsaved)).then(|| (0, info.metadata.clone()));
            info.has_unconfirmed_download = self.edits == Some(StoredEdits::Downloaded);
            workspace.recovery.note_copied(info);
        }
        if let StoredCells::Demonstration { seed, width } = self.cells {
            info.short_form = Some((ShortForm::Demonstration { seed, width }, info.metadata.clone()));
            workspace.is_demonstration = true;
        }
        if let Some(StoredView { cell: [x, y], scale, corner, keeps_fitted }) = self.view
            && let (Ok(x), Ok(y)) = (x.parse(), y.parse())
        {
            canvas.start_at_place(Place { cell: Point { x, y }, scale, name: String::new() }, corner);
            canvas.tracking = if keeps_fitted { Tracking::Fit(None) } else { Tracking::None };
        }
        let goal = self.generation.and_then(|generation| generation.parse().ok());
        let commands = [
            self.speed.map(|rate| Command::SetSpeed(Speed::nearest(rate))),
            self.is_hyper.then_some(Command::Hyperspeed(true)),
            goal.map(|goal| Command::Seek(SeekTarget::Scrub(goal))),
        ];
        commands.into_iter().flatten().for_each(|command| playback.send(command));
        workspace.will_resume = self.is_running;
    }
}
