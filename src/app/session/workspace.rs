//! One open world, with everything that the explorer keeps for it: its playback, camera, editor, bookmarks and file.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use egui::{Shape, Ui};

use super::environment::Environment;
use super::job::Waker;
use super::notices::Notices;
use super::settings::Settings;
use super::wording::{NO_ACTIVITY, capitalised};
use crate::analysis::IDENTIFY_GENERATIONS;
use crate::app::canvas::pointed_object::{PointedObject, PointingContext};
use crate::app::canvas::{Canvas, Tracking, edge_arrows};
use crate::app::editing::{EditContext, Editor, Overlay, Pointer, state_list};
use crate::app::files::file_info::{CommandOrigin, Edition, FileInfo};
#[cfg(browser)]
use crate::app::files::link::WorldAddress;
use crate::app::files::link::{Link, LinkMaker};
use crate::app::files::recovery_copy::RecoveryCopy;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::travel::flight_time::FlightTime;
use crate::app::travel::identification::IdentifyState;
use crate::app::travel::minimap::Minimap;
use crate::app::travel::{Places, labels};
use crate::app::widgets::legend::Legend;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, Frame, PlaybackEvent, SeekTarget, SnapshotScope, Speed, Status, WorldConfig};
use crate::engine::{Setup, plan};
use crate::error::Result;
use crate::format::{Bookmark, CommentBlock, ReadOptions, ViewerScript, readable_comments};
use crate::gallery::{GalleryEntry, RemotePattern};
use crate::numbers::{abridged, rounded};
use crate::playback::Playback;
use crate::rule::Rule;
use crate::view::Camera;
use crate::world::{Spec, Topology, World};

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
    pub(crate) canvas: Canvas,
    pub(crate) editor: Editor,
    pub(crate) pointer: Pointer,
    overlay: Overlay,
    pub(crate) minimap: Minimap,
    pub(crate) places: Places,
    /// The comments as they are shown to a reader.
    pub(crate) comments: Vec<CommentBlock>,
    /// Steers the playback during a flight through bookmarks that keep generations or speeds.
    flight_time: Option<FlightTime>,
    /// The shapes of the labels as they were last drawn, which screenshots and recordings include.
    pub(crate) labels: Vec<Shape>,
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

/// How a canvas behaves during one frame: which input it takes, and what is drawn over it.
#[derive(Clone, Copy)]
pub(crate) struct CanvasRole {
    /// Whether this is the current tab's canvas. The other half of a split view only shows its world.
    pub(crate) is_current: bool,
    /// Whether clicks reach the canvas. They do not while a menu or a dialog is open.
    pub(crate) takes_clicks: bool,
    /// Whether keys reach the canvas. They do not while a menu, a dialog or a text field has them.
    pub(crate) takes_keys: bool,
    pub(crate) shows_interface: bool,
    /// The height in points that a caption covers at the top of the canvas.
    pub(crate) caption_height: f32,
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
            canvas: Canvas::default(),
            editor: Editor::default(),
            pointer: Pointer::default(),
            overlay: Overlay::default(),
            minimap: Minimap::default(),
            places: Places::default(),
            comments: Vec::new(),
            flight_time: None,
            labels: Vec::new(),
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

    /// Sets the first view and speed, following the LifeViewer script in the pattern's comments if it has one.
    ///
    /// `file` is the pattern's file, whose folder is also searched for rule files. `arguments` give the same world on
    /// the command line.
    pub(crate) fn start_showing(
        &mut self,
        file: Option<&Path>,
        arguments: Option<Vec<String>>,
        environment: &Environment,
    ) {
        let options = ReadOptions { rule_folders: environment.rule_folders.clone(), ..ReadOptions::default() };
        self.rule_folders = file.map_or_else(|| options.clone(), |file| options.beside(file)).rule_folders;
        let (frame, metadata) = (self.playback.status().frame, self.info.metadata.clone());
        let script = ViewerScript::of(&metadata);
        self.info.origin = arguments.map(|arguments| CommandOrigin {
            arguments,
            generation: frame.generation.clone(),
            edition: Edition::unedited(metadata),
        });
        self.fit(&frame);
        let is_plane = frame.config.spec.topology == Topology::Unbounded;
        let Some(pattern) = (if is_plane { self.whole_area(&frame) } else { frame.census.bounds.clone() }) else {
            return;
        };
        // A script's coordinates count from the pattern's corner. On the unbounded plane that corner is the origin, but
        // on a grid the pattern has been centred.
        self.places = Places::new(if is_plane { Point::default() } else { pattern.first() }, pattern.middle());
        if script.zoom.is_some() || script.offset != [None; 2] {
            self.canvas.start_at(pattern, &script);
        }
        script.rate().into_iter().for_each(|rate| self.playback.send(Command::SetSpeed(Speed::nearest(rate))));
    }

    /// Goes to the view and the speed that the gallery gives for this world, and shows the bar of its bookmarks.
    fn show_entry(&mut self, entry: &GalleryEntry) {
        // A link may already have taken the world to a later generation.
        entry
            .first_bookmark()
            .into_iter()
            .for_each(|first| self.go_to_bookmark(&Bookmark { generation: None, ..first }));
        (self.places.visited, self.places.shows_bar) = (Some(0), true);
    }

    /// Shows an entry that the user has chosen from the gallery, and runs it.
    pub(crate) fn play_entry(&mut self, entry: &GalleryEntry) {
        self.show_entry(entry);
        if entry.auto_fits {
            self.canvas.tracking = Tracking::Fit(None);
        }
        self.will_resume = true;
    }

    /// Goes to the view and the generation given by the link that this world was opened from.
    pub(crate) fn follow_link(&mut self, link: &Link) {
        self.recipe = link.recipe(self.playback.status().frame.config);
        link.remote().and_then(RemotePattern::entry).into_iter().for_each(|entry| self.show_entry(entry));
        link.view.clone().into_iter().for_each(|place| self.canvas.start_at_place(place, None));
        let generation = self.playback.status().frame.generation.clone();
        if let Some(goal) = link.generation.clone().filter(|goal| *goal != generation) {
            self.playback.send(Command::Seek(SeekTarget::Generation(goal)));
            if link.view.is_none() {
                self.canvas.tracking = Tracking::Fit(None);
            }
        }
    }

    /// Requests the snapshots that a link to this generation and view is made from.
    pub(crate) fn link_maker(&self) -> LinkMaker {
        let status = self.playback.status();
        LinkMaker {
            present: self.playback.read(SnapshotScope::Whole),
            start: self.playback.read(SnapshotScope::RunStart),
            recipe: self
                .recipe
                .filter(|recipe| recipe.has_short_form() && status.edition == 0 && status.pending_edits == 0),
            metadata: self.info.metadata.clone(),
            name: self.info.name().into(),
            view: self.canvas.place(status.frame.config.spec.topology),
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

    /// Whether the world is a running soup that can make way for another without the loss of any work.
    pub(crate) fn is_running_soup(&self, status: &Status) -> bool {
        let is_from_flags =
            self.info.origin.iter().flat_map(|origin| &origin.arguments).any(|flag| flag.starts_with("--soup"));
        let is_soup =
            self.is_demonstration || is_from_flags || self.recipe.is_some_and(|recipe| recipe.density.is_some());
        is_soup && status.is_running && self.info.is_replaceable_by_soup(status)
    }

    /// Flies to a bookmark, and goes to its generation and speed if it keeps them. A running world runs on from there,
    /// and edits stay on the timeline. If the canvas has not been shown yet, the bookmark becomes its first view.
    pub(crate) fn go_to_bookmark(&mut self, bookmark: &Bookmark) {
        if self.canvas.has_camera() {
            self.canvas.fly(self.canvas.camera_for(&bookmark.view, self.spec()));
        } else {
            self.canvas.start_at_bookmark(bookmark.view.clone());
        }
        let was_running = self.playback.status().is_running;
        let commands = [
            bookmark.speed.map(|rate| Command::SetSpeed(Speed::nearest(rate))),
            bookmark.generation.clone().map(|goal| Command::Seek(SeekTarget::Scrub(goal))),
            (was_running && bookmark.generation.is_some()).then_some(Command::Run),
        ];
        commands.into_iter().flatten().for_each(|command| self.playback.send(command));
    }

    /// Flies through the bookmarks. If `cuts` is true, the camera jumps to the first one instead of flying to it.
    pub(crate) fn play_flight(&mut self, cuts: bool) {
        self.fly_through(self.places.stops().into_iter().cloned().collect(), cuts);
    }

    /// Flies through `stops`, and through their generations and speeds. `cuts` is as for [`Self::play_flight`].
    pub(crate) fn fly_through(&mut self, stops: Vec<Bookmark>, cuts: bool) {
        let cameras: Vec<_> = stops.iter().map(|stop| self.canvas.camera_for(&stop.view, self.spec())).collect();
        self.canvas.tour(&cameras, cuts);
        self.flight_time = FlightTime::of(stops, &self.playback);
    }

    /// Starts to identify the selection, or the whole world if nothing is selected, searching at most `generations`.
    pub(crate) fn identify(&mut self, generations: u64, setup: &Setup, waker: &Waker) {
        self.identify.search(&self.playback, self.editor.selected(&self.playback), generations, setup, waker);
    }

    /// Makes the camera follow the spaceship, identifying the pattern first if that has not been done.
    pub(crate) fn follow_ship(&mut self, status: &Status, setup: &Setup, waker: &Waker) {
        let is_known = self
            .identify
            .found
            .as_ref()
            .is_some_and(|found| self.editor.selection.is_none() || found.selection == self.editor.selection);
        if !(is_known && self.identify.follow(&mut self.canvas, status)) {
            self.identify(IDENTIFY_GENERATIONS, setup, waker);
            self.identify.will_follow = true;
        }
    }

    /// Flies to the next place where cells are changing.
    pub(crate) fn fly_to_activity(&mut self, status: &Status, setup: &Setup, notices: &mut Notices) {
        let topology = status.frame.config.spec.topology;
        let Some(activity) = &status.activity else { return notices.tell(NO_ACTIVITY) };
        match notices.checked(activity.next_place(&self.canvas.surroundings(topology), topology, setup.budget)) {
            Some(Some(place)) => self.canvas.fly_to(&place),
            Some(None) => notices.tell("Nothing is active: all has settled"),
            None => {}
        }
    }

    /// Handles the results and events that other threads have produced since the last frame.
    pub(crate) fn poll(&mut self, ui: &Ui, status: &Status, environment: &mut Environment) {
        self.follow_world(&status.frame);
        let (notices, stops) = (&mut environment.notices, environment.settings.stop_when_settled);
        if std::mem::replace(&mut self.stops_when_settled, stops) != stops {
            self.playback.send(Command::StopWhenSettled(stops));
        }
        let refusal = status.frame.gpu_refusal.as_ref();
        if let Some(refusal) = refusal.filter(|_| !self.has_told_refusal) {
            notices.tell(format_args!("Auto could not use the GPU: {}", refusal.cause()));
        }
        self.has_told_refusal = refusal.is_some();
        self.playback.take_events().into_iter().for_each(|event| announce(event, notices));
        self.flight_time.take_if(|time| !time.steer(&mut self.canvas, &self.playback));
        self.identify.poll(ui, &mut self.canvas, status, notices);
        self.editor.poll(ui, &self.playback, status, environment);
    }

    /// Shows the canvas in all the space that `ui` has left, with its labels, selection, list of states and minimap.
    pub(crate) fn show_canvas(&mut self, ui: &mut Ui, status: &Status, settings: &Settings, role: CanvasRole) {
        let (frame, Spec { rule, topology }) = (&status.frame, status.frame.config.spec);
        let (subject, whole) = (self.area_to_fit(frame), self.whole_area(frame));
        if std::mem::replace(&mut self.shown_run, frame.run) != frame.run
            && let Tracking::Ship { generation, .. } | Tracking::Typed { generation, .. } = &mut self.canvas.tracking
        {
            // The generation has been set, so its change is not time in which the camera should have travelled.
            generation.clone_from(&frame.generation);
        }
        let Self { canvas, editor, pointer, playback, overlay, minimap, .. } = self;
        canvas.show(ui, frame, &subject, role.takes_keys && role.is_current);
        let mut context = EditContext { editor, canvas, playback, topology, brush: settings.brush };
        if role.is_current {
            pointer.follow(ui, &mut context, role.takes_clicks);
        }
        if let Topology::Glued(glued) = topology {
            edge_arrows::show(ui, context.canvas, glued);
        }
        self.labels.clear();
        if settings.labels {
            self.labels = labels::shapes(ui, context.canvas, &self.places, &frame.generation, topology);
            ui.painter_at(context.canvas.area).extend(self.labels.clone());
        }
        overlay.show(ui, &context, pointer, settings.palette(), rule);
        let has_extras = role.is_current && role.shows_interface;
        if has_extras {
            state_list::show(
                ui,
                canvas.area.with_min_y(canvas.area.top() + role.caption_height),
                editor,
                rule,
                settings,
            );
        }
        if has_extras && settings.legend {
            let legend = Legend::of(status, settings, canvas);
            legend.show_over(ui, canvas.area.with_min_y(canvas.area.top() + role.caption_height));
        }
        minimap.show(ui, canvas, whole.filter(|_| has_extras && settings.minimap && canvas.has_camera()), status);
    }

    /// Shows the name of the object that the pointer rests on.
    pub(crate) fn name_pointed_object(
        &mut self,
        ui: &Ui,
        status: &Status,
        environment: &Environment,
        role: CanvasRole,
    ) {
        let Self { canvas, editor, playback, pointed, pointer, .. } = self;
        let (settings, is_shown) = (&environment.settings, role.is_current && role.shows_interface);
        let is_idle = role.takes_clicks && !editor.is_placing() && !ui.input(|input| input.pointer.any_down());
        let (names_objects, is_covered) = (is_shown && is_idle && settings.object_names, !role.takes_clicks);
        let menu = pointer.menu.map(|menu| menu.position);
        pointed.show(ui, &PointingContext { canvas, playback, status, environment, names_objects, is_covered, menu });
    }

    /// Updates the state that is derived from the world: `fixed_area` from the cells, and the bookmarks and labels from
    /// the comments.
    pub(crate) fn follow_world(&mut self, frame: &Frame) {
        self.update_fixed_area(frame);
        if self.places.refresh(&self.info.metadata) {
            self.comments = readable_comments(&self.info.metadata.comments);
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

/// Tells the user about an event from the playback thread.
fn announce(event: PlaybackEvent, notices: &mut Notices) {
    match event {
        PlaybackEvent::Stopped(error) => notices.fail(&error.at("Stopped")),
        PlaybackEvent::Refused(error) => notices.fail(&error),
        PlaybackEvent::Arrived(generation, took) => {
            let took = if took.as_secs() == 0 {
                format!("{} ms", took.as_millis())
            } else {
                rounded(took.as_secs_f64()) + " s"
            };
            notices.tell(format_args!("Reached generation {} in {took}", abridged(generation)));
        }
        PlaybackEvent::Resumed(news) => notices.warn(capitalised(&news)),
        PlaybackEvent::StatesLost(loss) => notices.tell(format_args!("{loss}. Undo brings them back")),
        PlaybackEvent::Settled(generation) => {
            let generation = abridged(generation);
            notices.tell(format_args!("Stopped at generation {generation}: the world only repeats itself now"));
        }
        PlaybackEvent::EngineReplaced(engine) => {
            notices.tell(format_args!(
                "The {engine} engine cannot run the world as it was then, so the engine is now auto"
            ));
        }
        PlaybackEvent::HistoryShortened(start) => notices.tell(format_args!(
            "To keep within the memory limit, the oldest edits can no longer be undone. The run now starts at generation {}",
            abridged(start)
        )),
    }
}
