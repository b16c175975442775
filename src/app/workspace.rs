//! One open world, with all that the window knows about it.

use std::path::Path;

use egui::{CentralPanel, Ui};

use super::canvas::Canvas;
use super::editor::{EditContext, Editor};
use super::environment::Environment;
use super::file_info::FileInfo;
use super::identify::IdentifyState;
use super::job::Waker;
use super::minimap::Minimap;
use super::notices::Notices;
use super::overlay::Overlay;
use super::panels::{ComparePanel, WorldPanel};
use super::recovery::Recovery;
use super::settings::Settings;
use super::status_bar::NO_ACTIVITY;
use super::{joins, labels, state_list};
use crate::analysis::DEFAULT_GENERATIONS;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, Frame, PlaybackEvent, Speed, Status};
use crate::engine::Setup;
use crate::error::Result;
use crate::format::{ReadOptions, ViewerScript};
use crate::numbers::{abridged, rounded};
use crate::playback::Playback;
use crate::view::Camera;
use crate::world::{Topology, World};

pub(super) struct Workspace {
    pub(super) playback: Playback,
    pub(super) info: FileInfo,
    pub(super) recovery: Recovery,
    pub(super) canvas: Canvas,
    pub(super) editor: Editor,
    overlay: Overlay,
    pub(super) minimap: Minimap,
    pub(super) world_panel: WorldPanel,
    pub(super) identify: IdentifyState,
    pub(super) compare_panel: ComparePanel,
    /// What there is besides the live cells, and the versions of the planes that this was found for.
    fixed_area: (Option<Rect>, Option<[(u64, usize); 2]>),
    /// What the comments tell a viewer, and the cell from which its places count.
    script: (ViewerScript, Point),
    /// What the document has been told.
    stops_when_settled: bool,
    /// Whether the user has been told why `auto` did without the graphics card.
    has_told_refusal: bool,
}

impl Workspace {
    /// Takes as long as loading the world into its engine does.
    pub(super) fn new(world: World, name: &str, setup: Setup, waker: Waker) -> Result<Self> {
        let (metadata, playback) = (world.metadata().clone(), Playback::new(world, setup, move || waker())?);
        let mut workspace = Self {
            playback,
            script: (ViewerScript::of(&metadata), Point::default()),
            info: FileInfo::new(name, metadata),
            recovery: Recovery::default(),
            overlay: Overlay::default(),
            canvas: Canvas::default(),
            editor: Editor::default(),
            minimap: Minimap::default(),
            world_panel: WorldPanel::default(),
            identify: IdentifyState::default(),
            compare_panel: ComparePanel::default(),
            fixed_area: (None, None),
            stops_when_settled: false,
            has_told_refusal: false,
        };

        workspace.update_fixed_area(&workspace.playback.status().frame);
        Ok(workspace)
    }

    /// Sets the first view and speed. A rule that is typed will be looked for beside the pattern's `file` too.
    pub(super) fn start_showing(&mut self, file: Option<&Path>, environment: &Environment) {
        let options = ReadOptions { rule_folders: environment.rule_folders.clone(), ..ReadOptions::default() };
        self.world_panel.rule_folders = file.map_or_else(|| options.clone(), |file| options.beside(file)).rule_folders;
        let frame = self.playback.status().frame;
        self.fit(&frame);
        let is_plane = frame.config.spec.topology == Topology::Unbounded;
        let Some(pattern) = (if is_plane { self.whole_area(&frame) } else { frame.census.bounds.clone() }) else {
            return;
        };
        let (script, origin) = &mut self.script;
        // On a grid the pattern has been centred.
        *origin = if is_plane { Point::default() } else { pattern.first() };
        if script.zoom.is_some() || script.offset != [None; 2] {
            self.canvas.start_at(pattern, script);
        }
        script.rate().into_iter().for_each(|rate| self.playback.send(Command::SetSpeed(Speed::nearest(rate))));
    }

    /// The selection, or else the world.
    pub(super) fn identify(&mut self, generations: u64, setup: &Setup, waker: &Waker) {
        self.identify.search(&self.playback, self.editor.selection.clone(), generations, setup, waker);
    }

    /// Identifies it first if that has not been done.
    pub(super) fn follow(&mut self, status: &Status, setup: &Setup, waker: &Waker) {
        let is_known = self
            .identify
            .found
            .as_ref()
            .is_some_and(|found| self.editor.selection.is_none() || found.selection == self.editor.selection);
        if !(is_known && self.identify.follow(&mut self.canvas, status)) {
            self.identify(DEFAULT_GENERATIONS, setup, waker);
            self.identify.will_follow = true;
        }
    }

    pub(super) fn fly_to_activity(&mut self, status: &Status, setup: &Setup, notices: &mut Notices) {
        let topology = status.frame.config.spec.topology;
        let Some(activity) = &status.activity else { return notices.tell(NO_ACTIVITY) };
        match notices.checked(activity.next_place(&self.canvas.surroundings(topology), topology, setup.budget)) {
            Some(Some(place)) => self.canvas.fly_to(&place),
            Some(None) => notices.tell("Nothing is active: all has settled"),
            None => {}
        }
    }

    /// Deals with what has happened on other threads since the last frame.
    pub(super) fn poll(&mut self, ui: &Ui, status: &Status, environment: &mut Environment) {
        self.update_fixed_area(&status.frame);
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
        self.identify.poll(&mut self.canvas, status, notices);
        self.compare_panel.poll(notices);
        match self.recovery.poll(&self.playback, &self.info, status, environment) {
            Ok(wait) => wait.into_iter().for_each(|wait| ui.request_repaint_after(wait)),
            Err(error) => environment.notices.fail(&error.at("The edits could not be kept for recovery")),
        }
    }

    /// `takes_clicks` and `takes_keys` are false while a menu, a dialog or a field has them.
    pub(super) fn show_canvas(
        &mut self,
        ui: &mut Ui,
        status: &Status,
        settings: &Settings,
        takes_clicks: bool,
        takes_keys: bool,
    ) {
        let (frame, config, brush) = (&status.frame, status.frame.config, settings.brush);
        let (subject, whole) = (self.area_to_fit(frame), self.whole_area(frame));
        let Self { canvas, editor, playback, overlay, minimap, script: (script, origin), .. } = self;
        CentralPanel::no_frame().show(ui, |ui| {
            canvas.show(ui, frame, &subject, takes_keys);
            editor.follow_pointer(ui, &mut EditContext { canvas, playback, config, brush }, takes_clicks);
            if let Topology::Glued(glued) = config.spec.topology {
                joins::show(ui, canvas, glued);
            }
            labels::show(ui, canvas, &script.labels, origin);
            state_list::show(ui, canvas.area, editor, config.spec.rule, settings.palette());
            overlay.show(ui, canvas, editor, (config.spec.topology, brush, settings.palette()));
            minimap.show(ui, canvas, whole.filter(|_| settings.minimap && canvas.has_camera()), status);
        });
    }

    fn update_fixed_area(&mut self, frame: &Frame) {
        let [obstacles, states] =
            [&frame.versions.obstacles, &frame.versions.live].map(|version| (version.epoch, version.touched.len()));
        let version = Some([obstacles, if frame.config.spec.rule.states() > 2 { states } else { obstacles }]);
        if let Some(cells) = frame.cells.as_ref().filter(|_| version != self.fixed_area.1) {
            self.fixed_area = (cells.planes.fixed_area(frame.config.spec.topology), version);
        }
    }

    /// The grid, or all that there is on the plane.
    pub(super) fn whole_area(&self, frame: &Frame) -> Option<Rect> {
        Rect::around([frame.census.bounds.clone(), self.fixed_area.0.clone()])
    }

    pub(super) fn area_to_fit(&self, frame: &Frame) -> Rect {
        Camera::subject(frame.census.bounds.clone(), self.fixed_area.0.clone())
    }

    pub(super) fn fit(&mut self, frame: &Frame) {
        self.canvas.fit(self.area_to_fit(frame));
    }
}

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
