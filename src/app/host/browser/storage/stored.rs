//! The record of a page's tabs, as the browser stores it. Later releases read these records, so keys are only ever
//! added.
//!
//! `web/src/worker/records.ts` reads a few of the keys too.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::app::canvas::Tracking;
use crate::app::files::file_info::{Edition, ShortForm};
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
    /// Whether the world's metadata has no name. The recovery copy of such a world is written with the tab's name in
    /// its metadata, so that name must be removed when the tab is restored.
    #[serde(default)]
    is_nameless: bool,
    pub(super) engine: Option<String>,
    /// The generation to run to, in decimal.
    generation: Option<String>,
    view: Option<StoredView>,
    /// The speed in generations a second.
    speed: Option<f64>,
    /// The generations of one tick at that speed.
    step: Option<f64>,
    #[serde(default)]
    is_hyper: bool,
    #[serde(default)]
    is_running: bool,
}

/// The cells of a stored tab. Running them leads to the tab's generation.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StoredCells {
    /// The path of a recovery copy.
    File(PathBuf),
    /// The fragment of a link that opens the world.
    Link(String),
    Demonstration {
        seed: u64,
        width: u32,
    },
}

/// The way in which a stored tab's edits are unsaved, so that the browser's store may have the only copy of them.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum StoredEdits {
    Unsaved,
    /// The edits were saved by a download, which the user may have cancelled.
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
    /// The coordinates of the cell in the middle of the view, in decimal.
    cell: [String; 2],
    /// The zoom, as in a [`Place`]: one point is 2 to this power of cells wide.
    scale: f64,
    /// The offset in points from the middle of the canvas to the middle cell's corner, or `None` to centre that cell.
    corner: Option<[f64; 2]>,
    /// Whether auto-fit is on.
    keeps_fitted: bool,
}

impl StoredSession {
    /// Whether the two records differ only in what changes in every frame: the views, a running generation and the
    /// speed at hyperspeed.
    pub(super) fn is_later_frame_of(&self, earlier: &Self) -> bool {
        let steady = |tab: &StoredTab| StoredTab {
            generation: tab.generation.clone().filter(|_| !tab.is_running),
            speed: tab.speed.filter(|_| !tab.is_hyper),
            step: tab.step.filter(|_| !tab.is_hyper),
            view: None,
            ..tab.clone()
        };
        (&self.rules, self.is_linked) == (&earlier.rules, earlier.is_linked)
            && self.tabs.iter().map(steady).eq(earlier.tabs.iter().map(steady))
    }
}

impl StoredTab {
    /// The record for an open tab. Returns `None` for a scratch world, and for a tab that has no recovery copy yet and
    /// cannot be made again from a link or from the demonstration's seed.
    pub(super) fn of(workspace: &Workspace, tabs: &Tabs) -> Option<Self> {
        let Workspace { info, canvas, recovery, .. } = workspace;
        let status = workspace.playback.status();
        if info.is_scratch {
            return None;
        }
        // Until the first edit has been copied, the unedited world is the best that a reload can restore.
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
        let place = canvas.exact_place(status.frame.config.spec.topology).filter(|_| !canvas.is_scripted());
        let view = place.map(|(place, corner)| StoredView {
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
            // A linked half follows the other half's generation anyway, so its own is not stored during a run.
            generation: (!is_following_run).then(|| status.goal().to_string()),
            view,
            // A speed that is restored would replace those of a script's later waypoints.
            speed: (!workspace.has_script_speed(&status)).then(|| status.speed.rate()),
            step: Some(status.speed.step()),
            is_hyper: status.is_hyper,
            is_running: status.is_running || workspace.will_resume,
        })
    }

    /// Restores the tab's view, speed, generation and saved state in a workspace that has just been opened from its
    /// cells.
    pub(super) fn set_up(self, workspace: &mut Workspace) {
        let Workspace { info, canvas, playback, .. } = workspace;
        if let StoredCells::File(_) = self.cells {
            info.metadata.name.take_if(|_| self.is_nameless);
            info.saved_edition =
                (self.edits != Some(StoredEdits::Unsaved)).then(|| Edition::unedited(info.metadata.clone()));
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
        let step = self.step.unwrap_or(1.0);
        let commands = [
            self.speed.map(|rate| Command::SetSpeed(Speed::in_steps(rate / step, step))),
            self.is_hyper.then_some(Command::Hyperspeed(true)),
            goal.map(|goal| Command::Seek(SeekTarget::Scrub(goal))),
        ];
        commands.into_iter().flatten().for_each(|command| playback.send(command));
        workspace.will_resume = self.is_running;
    }
}
