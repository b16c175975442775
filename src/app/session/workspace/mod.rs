//! One open world, with everything that the explorer keeps for it: its playback, camera, editor, bookmarks and file.

mod drawing;
mod first_view;
mod look;
mod navigation;
mod polling;
mod script;
mod script_run;

use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use egui::Shape;

pub(crate) use self::drawing::CanvasRole;
use self::script_run::ScriptRun;
use super::job::Waker;
use crate::app::canvas::pointed_object::PointedObject;
use crate::app::canvas::{Canvas, Tracking};
use crate::app::editing::{Editor, Overlay, Pointer};
use crate::app::files::file_info::{CommandOrigin, FileInfo};
#[cfg(browser)]
use crate::app::files::link::WorldAddress;
use crate::app::files::link::{LinkMaker, LinkRecipe, Presentation};
use crate::app::files::recovery_copy::RecoveryCopy;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::travel::Places;
use crate::app::travel::flight_time::FlightTime;
use crate::app::travel::identification::IdentifyState;
use crate::app::travel::minimap::Minimap;
use crate::cells::Rect;
use crate::document::{Command, Frame, SeekTarget, SnapshotScope, Status, WorldConfig};
use crate::engine::{Setup, plan};
use crate::error::Result;
use crate::format::{CommentBlock, ViewerScript, readable_comments};
use crate::playback::Playback;
use crate::rule::Rule;
use crate::view::Camera;
use crate::world::{Spec, World};

/// Identifies a tab. The tab keeps its id when another world is opened in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TabId(u64);

/// Identifies one opening of a world. Unlike a [`TabId`], it changes when another world is opened in the tab.
#[derive(Debug, Clone, Copy, PartialEq, Hash)]
pub(crate) struct WorldId(u64);

/// The contents of one tab.
pub(crate) struct Workspace {
    pub(crate) id: TabId,
    pub(crate) world_id: WorldId,
    /// The thread that steps and edits the world.
    pub(crate) playback: Playback,
    pub(crate) info: FileInfo,
    pub(crate) recovery: RecoveryCopy,
    #[cfg(browser)]
    pub(crate) address: WorldAddress,
    /// The recipe that the world was made from, or `None` unless it began as a soup or an empty world.
    pub(crate) recipe: Option<SoupRecipe>,
    /// The way in which a link can give the world as it was opened, without its cells.
    pub(crate) link_recipe: Option<LinkRecipe>,
    pub(crate) canvas: Canvas,
    pub(crate) editor: Editor,
    pub(crate) pointer: Pointer,
    overlay: Overlay,
    pub(crate) minimap: Minimap,
    pub(crate) places: Places,
    pub(crate) script_run: ScriptRun,
    /// The comments as they are shown to a reader.
    pub(crate) comments: Vec<CommentBlock>,
    /// Steers the playback during a flight through bookmarks that keep generations or speeds.
    flight_time: Option<FlightTime>,
    /// The shapes of the labels, arrows and polygons as they were last drawn, which screenshots and recordings include.
    pub(crate) labels: Vec<Shape>,
    /// Whether the world is drawn with the colours and grid lines of its script, if that gives any.
    pub(crate) follows_script_look: bool,
    /// The value of a `Command::KeepCellAges` that has been sent and is not yet in force.
    cell_ages_request: Option<bool>,
    /// The folders that are searched for the file of a typed rule, besides the usual ones.
    pub(crate) rule_folders: Vec<PathBuf>,
    pub(crate) identify: IdentifyState,
    pub(crate) pointed: PointedObject,
    /// The run that the canvas last showed, as in `Frame::run`.
    shown_run: u64,
    /// Whether to start running when the tab is next shown, as when it was hidden during a run.
    pub(crate) will_resume: bool,
    pub(crate) is_demonstration: bool,
    /// Whether the Compare panel is to start timing the engines as soon as it shows this world.
    pub(crate) wants_comparison: bool,
    /// The world's extent apart from its live cells: the whole grid if there is one, and otherwise the bounding box of
    /// the obstacles and of the cells that are neither dead nor live.
    fixed_area: Option<Rect>,
    /// The versions of the obstacles and of the cell states that `fixed_area` was computed from, so that it is computed
    /// again only when they change. Each is a `Version`'s epoch and its number of edited rectangles.
    fixed_area_version: Option<[(u64, usize); 2]>,
    /// The value of the setting "Stop when settled" that was last sent to the playback thread.
    stops_when_settled: bool,
    /// Whether the user has been told why the `auto` engine could not use the GPU.
    has_told_refusal: bool,
}

impl Workspace {
    /// Loads a world into its engine, which can take long, and starts its playback thread.
    pub(crate) fn new(world: World, name: &str, setup: Setup, waker: Waker) -> Result<Self> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let (metadata, playback) = (world.metadata().clone(), Playback::new(world, setup, move || waker())?);
        let serial = MADE.fetch_add(1, Ordering::Relaxed);
        let mut workspace = Self {
            id: TabId(serial),
            world_id: WorldId(serial),
            playback,
            info: FileInfo::new(name, metadata),
            recovery: RecoveryCopy::default(),
            #[cfg(browser)]
            address: WorldAddress::default(),
            recipe: None,
            link_recipe: None,
            canvas: Canvas::default(),
            editor: Editor::default(),
            pointer: Pointer::default(),
            overlay: Overlay::default(),
            minimap: Minimap::default(),
            places: Places::default(),
            script_run: ScriptRun::default(),
            comments: Vec::new(),
            flight_time: None,
            labels: Vec::new(),
            follows_script_look: true,
            cell_ages_request: None,
            rule_folders: Vec::new(),
            identify: IdentifyState::default(),
            pointed: PointedObject::default(),
            shown_run: 0,
            will_resume: false,
            is_demonstration: false,
            wants_comparison: false,
            fixed_area: None,
            fixed_area_version: None,
            stops_when_settled: false,
            has_told_refusal: false,
        };
        workspace.update_fixed_area(&workspace.playback.status().frame);
        Ok(workspace)
    }

    /// Requests the snapshots that a link to this generation and view is made from.
    pub(crate) fn link_maker(&self) -> LinkMaker {
        LinkMaker {
            present: self.playback.read(SnapshotScope::Whole),
            start: self.playback.read(SnapshotScope::RunStart),
            recipe: self.link_recipe.clone(),
            metadata: self.info.metadata.clone(),
            name: self.info.name().into(),
            presentation: self.presentation(),
        }
    }

    /// The view, the speed and the state of play, as a link keeps them.
    pub(crate) fn presentation(&self) -> Presentation {
        let status = self.playback.status();
        // A camera that a script is moving goes on following the script, which a fixed view would end.
        let is_guided = self.canvas.is_scripted() && self.script_run.script.camera.moves();
        Presentation {
            view: self.canvas.kept_view(status.frame.config.spec.topology).filter(|_| !is_guided),
            // Hyperspeed's rate of the moment would carry whoever follows the link far away at once.
            // A script's own speed is left to the script, whose later waypoints may change it.
            speed: (!status.is_hyper && !self.has_script_speed(&status)).then_some(status.speed),
            plays: Some(status.is_running || self.will_resume),
            auto_fits: matches!(self.canvas.tracking, Tracking::Fit(_)),
        }
    }

    /// The world's name, with a star in front if it has unsaved edits.
    pub(crate) fn title(&self) -> String {
        format!("{}{}", if self.has_unsaved_edits() { "*" } else { "" }, self.info.name())
    }

    pub(crate) fn has_unsaved_edits(&self) -> bool {
        self.info.has_unsaved_edits(&self.playback.status())
    }

    /// Whether the world is an empty plane under Life that has never been edited or run.
    #[cfg(browser)]
    pub(crate) fn is_blank(&self) -> bool {
        let status = self.playback.status();
        let is_empty = self.whole_area(&status.frame).is_none() && status.frame.config.spec == Spec::default();
        is_empty && !status.can_undo && status.span.end == status.span.start && !self.has_unsaved_edits()
    }

    pub(crate) fn spec(&self) -> Spec {
        self.playback.status().frame.config.spec
    }

    /// Changes the world's rule. If `restarts` is true, the world first goes back to its start, and any run continues
    /// from there.
    pub(crate) fn change_rule(&self, rule: Rule, restarts: bool) -> Result<()> {
        let status = self.playback.status();
        let spec = Spec { rule, ..status.frame.config.spec };
        plan::check(spec)?;
        let config = WorldConfig { spec, engine: plan::chosen_or_auto(status.frame.config.engine, spec) };
        let commands = [
            restarts.then_some(Command::Seek(SeekTarget::Reset)),
            Some(Command::Reconfigure(config)),
            (restarts && status.is_running).then_some(Command::Run),
        ];
        commands.into_iter().flatten().for_each(|command| self.playback.send(command));
        Ok(())
    }

    /// Whether the world is a running soup that the user has neither built on nor saved, so that another can take its
    /// place.
    pub(crate) fn is_running_soup(&self, status: &Status) -> bool {
        let is_soup = self.is_demonstration
            || self.recipe.is_some_and(|recipe| recipe.density.is_some())
            || self.info.origin.as_ref().is_some_and(CommandOrigin::is_only_soup);
        let is_untouched = !status.has_edited_cells && self.info.path.is_none();
        is_soup && is_untouched && status.is_running && self.info.is_replaceable_by_soup(status)
    }

    /// Updates the state that is derived from the world: `fixed_area` from the cells, and the bookmarks and labels from
    /// the comments.
    pub(crate) fn follow_world(&mut self, frame: &Frame) {
        self.update_fixed_area(frame);
        let (metadata, rule) = (&self.info.metadata, frame.config.spec.rule);
        if !self.places.is_read_from(&metadata.comments, rule) {
            self.script_run.replace(ViewerScript::of(metadata, rule));
            self.places.read(&metadata.comments, rule, &self.script_run.script);
            self.comments = readable_comments(&metadata.comments);
        }
    }

    fn update_fixed_area(&mut self, frame: &Frame) {
        let [obstacles, states] =
            [&frame.versions.obstacles, &frame.versions.live].map(|version| (version.epoch, version.touched.len()));
        let version = Some([obstacles, if frame.config.spec.rule.states() > 2 { states } else { obstacles }]);
        if let Some(cells) = frame.cells.as_ref().filter(|_| version != self.fixed_area_version) {
            self.fixed_area = cells.planes.fixed_area(frame.config.spec.topology);
            self.fixed_area_version = version;
        }
    }

    /// The whole grid, or on the plane the bounding box of all cells and obstacles. Returns `None` for an empty plane.
    pub(crate) fn whole_area(&self, frame: &Frame) -> Option<Rect> {
        Rect::around([frame.census.bounds.clone(), self.fixed_area.clone()])
    }

    fn area_to_fit(&self, frame: &Frame) -> Rect {
        Camera::subject(frame.census.bounds.clone(), self.fixed_area.clone())
    }

    pub(crate) fn fit(&mut self, frame: &Frame) {
        self.canvas.fit(self.area_to_fit(frame));
    }
}
