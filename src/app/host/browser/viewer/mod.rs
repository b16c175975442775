//! A `<lifescope-viewer>`: one world that can be played, panned and zoomed, but not edited. The page draws its bar of
//! controls.

mod attributes;
mod loading;
mod shown_world;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use egui::{CentralPanel, Context, CursorIcon, Ui};
use serde_json::Value;

use self::attributes::ViewerAttributes;
use self::loading::{ViewerStart, advanced, take_file};
use self::shown_world::ShownWorld;
use super::protocol::{FrameOutput, PageMessage, ViewerCall, ViewerControl};
use super::screen::ScreenContents;
use crate::analysis::Report;
use crate::app::canvas::compositor::{Compositor, ShownHalves};
use crate::app::capture::pictures::{Pictures, ShownFrame};
use crate::app::files::clipboard;
use crate::app::files::link::Link;
use crate::app::session::environment::Environment;
use crate::app::session::job::{Job, Waker};
use crate::app::session::settings::Settings;
use crate::app::session::wording;
use crate::app::session::workspace::{CanvasRole, Workspace};
use crate::app::widgets::{progress, theme};
use crate::document::{Command, PlaybackEvent, SnapshotScope};
use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::format::{Format, Loaded, ReadOptions};
use crate::gallery::FetchControl;
use crate::numbers::parse_count;
use crate::platform::files;
use crate::platform::folders::UserFolders;
use crate::world::World;

/// The result of a call's background job, which the drawing thread then applies.
enum CallOutcome {
    Loaded {
        workspace: Box<Workspace>,
        start: Arc<ViewerStart>,
        warning: Option<String>,
    },
    /// The world has been stepped to a later generation, and `report` goes to the page.
    Advanced {
        world: Box<World>,
        report: Value,
    },
    Reset(Box<Workspace>),
    Answered(Value),
}

pub(super) struct Viewer {
    environment: Environment,
    /// The viewer's world, or `None` until one has been loaded.
    shown: Option<ShownWorld>,
    pictures: Pictures,
    /// The number of the latest call. The page makes one call at a time.
    call: u32,
    working: Option<Job<CallOutcome>>,
    /// Whether the answer to a load or a reset is held back until the world has reached the generation that its script
    /// starts from, so that the page's next call finds it there.
    is_opening: bool,
    /// A flag that a pause sets. It stops the stepping of the call in progress, and keeps a load from starting a run.
    stop: Arc<AtomicBool>,
    notice: Option<String>,
}

impl Viewer {
    pub(super) fn new(setup: Setup, waker: Waker) -> Self {
        let mut environment = Environment::new(setup, UserFolders::find(), Vec::new(), waker);
        environment.settings = Settings::default();
        Self {
            environment,
            shown: None,
            pictures: Pictures::default(),
            call: 0,
            working: None,
            is_opening: false,
            stop: Arc::default(),
            notice: None,
        }
    }

    pub(super) fn call(&mut self, number: u32, call: ViewerCall) {
        self.give_up();
        (self.call, self.stop) = (number, Arc::default());
        match self.start(call) {
            Ok(job) => self.working = Some(job),
            Err(error) => self.answer(Err(error)),
        }
    }

    pub(super) fn control(&mut self, control: ViewerControl) {
        match control {
            ViewerControl::Pause => self.stop.store(true, Ordering::Relaxed),
            ViewerControl::Play => self.notice = None,
            _ => {}
        }
        self.shown.iter_mut().for_each(|shown| shown.control(control));
    }

    /// Cancels the call in progress, if there is one, and answers it with an error.
    pub(super) fn give_up(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        if self.working.take().is_some() | std::mem::take(&mut self.is_opening) {
            self.answer(Err(stopped()));
        }
    }

    fn answer(&self, outcome: Result<Value>) {
        let call = self.call;
        match outcome {
            Ok(value) => PageMessage::Answer { call, value },
            Err(error) => PageMessage::Refusal { call, message: wording::of_error(&error) },
        }
        .post();
    }

    fn start(&mut self, call: ViewerCall) -> Result<Job<CallOutcome>> {
        if let ViewerCall::Load { fields, file, may_download } = call {
            return self
                .start_loading(fields, file.clone(), may_download)
                .inspect_err(|_| file.iter().for_each(|path| files::remove(path)));
        }
        let ShownWorld { tabs, start, .. } =
            self.shown.as_mut().ok_or_else(|| Error::invalid("there is no pattern"))?;
        let (workspace, waker) = (tabs.current_mut(), &self.environment.waker);
        let setup = Setup { engine: workspace.playback.status().frame.config.engine, ..self.environment.setup.clone() };
        let stop = self.stop.clone();
        let is_playing = workspace.playback.status().is_running || workspace.will_resume;
        if is_playing && matches!(call, ViewerCall::Advance(_) | ViewerCall::Reset) {
            workspace.will_resume = false;
            workspace.playback.send(Command::Stop);
        }
        Ok(match call {
            ViewerCall::Advance(generations) => {
                let (generations, pending) =
                    (parse_count(&generations)?, workspace.playback.read(SnapshotScope::Whole));
                Job::start(waker, move |_| {
                    let (mut simulation, time) = advanced(pending.wait()?.world, generations, &setup, &stop)?;
                    Error::if_cancelled(&stop).map_err(|_| stopped())?;
                    let report = Report::new(&mut simulation, time)?.json();
                    Ok(CallOutcome::Advanced { world: Box::new(simulation.into_world()?), report })
                })
            }
            ViewerCall::Reset => {
                let (start, on_change) = (start.clone(), waker.clone());
                Job::start(waker, move |_| Ok(CallOutcome::Reset(Box::new(start.workspace(on_change)?))))
            }
            ViewerCall::Text(ending) => {
                let (format, _) = Format::named_by(Path::new(&format!("pattern.{ending}")))?;
                let (pending, metadata) =
                    (workspace.playback.read(SnapshotScope::Whole), workspace.info.metadata.clone());
                Job::start(waker, move |_| {
                    let text = clipboard::as_text(&pending.wait()?.world.with_metadata(metadata), format, setup.budget);
                    let (text, _) =
                        text.ok_or_else(|| Error::too_large(format!("the world cannot be a text in {format}")))?;
                    Ok(CallOutcome::Answered(text.into()))
                })
            }
            ViewerCall::Load { .. } => unreachable!("it was started above"),
            ViewerCall::Fragment => {
                let maker = workspace.link_maker();
                Job::start(waker, move |_| Ok(CallOutcome::Answered(maker.fragment(setup.budget)?.into())))
            }
        })
    }

    fn start_loading(
        &mut self,
        fields: Vec<(String, String)>,
        file: Option<PathBuf>,
        may_download: bool,
    ) -> Result<Job<CallOutcome>> {
        (self.shown, self.notice) = (None, None);
        let (attributes, fetcher) = (ViewerAttributes::parse(&fields)?, self.environment.fetcher.clone());
        attributes.apply_to(&mut self.environment.settings);
        let (setup, waker, stop) = (self.environment.setup.clone(), self.environment.waker.clone(), self.stop.clone());
        Ok(Job::start(&self.environment.waker, move |control| {
            let mut link = Link::of_fields(&fields, file.map(|path| take_file(&path, &setup)).transpose()?)?;
            link.may_download = may_download;
            if let Some(question) = link.question(&fetcher) {
                return Ok(CallOutcome::Answered(question.into()));
            }
            let fetching = FetchControl { cancel: &control.cancel, report: &|progress| control.set_download(progress) };
            let read = || link.read(&fetcher, &fetcher.supplying(ReadOptions::default()), setup.budget, fetching);
            let loaded = read();
            let Loaded { world, warnings } = match loaded.as_ref().err().and_then(|it| fetcher.rule_wanted_by(it)) {
                Some(rule) if may_download => rule.fetch(&fetcher, setup.budget, fetching).and_then(|_| read())?,
                Some(rule) => return Ok(CallOutcome::Answered(rule.question().into())),
                None => loaded?,
            };
            let start = ViewerStart::new(world, link, attributes, setup, &stop)?;
            let (workspace, warning) = (Box::new(start.workspace(waker)?), warnings.into_iter().next());
            Ok(CallOutcome::Loaded { workspace, start, warning })
        }))
    }

    fn finish(&mut self, outcome: CallOutcome) -> Value {
        match (outcome, &mut self.shown) {
            (CallOutcome::Loaded { workspace, start, warning }, place) => {
                let shown = place.insert(ShownWorld::new(*workspace, start, &self.environment));
                shown.tabs.current_mut().will_resume &= !self.stop.load(Ordering::Relaxed);
                self.notice = warning;
            }
            (CallOutcome::Advanced { world, report }, Some(shown)) => {
                shown.tabs.current().playback.send(Command::SkipTo(world));
                return report;
            }
            (CallOutcome::Reset(workspace), Some(shown)) => shown.reset(*workspace, &self.environment),
            (CallOutcome::Answered(value), _) => return value,
            (_, None) => {}
        }
        Value::Null
    }
}

fn stopped() -> Error {
    Error::invalid("it was stopped before it had finished")
}

impl ScreenContents for Viewer {
    fn poll(&mut self, is_hidden: bool) {
        if let Some(outcome) = Job::finished(&mut self.working) {
            self.is_opening = matches!(outcome, Ok(CallOutcome::Loaded { .. } | CallOutcome::Reset(_)));
            let outcome = outcome.map(|outcome| self.finish(outcome));
            if !self.is_opening {
                self.answer(outcome);
            }
        }
        if self.is_opening && self.shown.as_ref().is_none_or(ShownWorld::has_arrived) {
            self.is_opening = false;
            self.answer(Ok(Value::Null));
        }
        let Some(shown) = &mut self.shown else { return };
        if !is_hidden {
            shown.find_loop(&self.environment.waker);
        }
        let tabs = &mut shown.tabs;
        // A world that plays by itself waits for the opening as it would for coming into view.
        tabs.is_hidden = is_hidden || self.is_opening;
        tabs.keep_in_step();
        for event in tabs.current().playback.take_events() {
            match event {
                PlaybackEvent::Stopped(error) | PlaybackEvent::Refused(error) => {
                    self.notice = Some(wording::of_error(&error));
                }
                PlaybackEvent::Resumed(news) => self.notice = Some(wording::capitalised(&news)),
                _ => {}
            }
        }
    }

    fn show(&mut self, ui: &mut Ui) {
        let settings = &self.environment.settings;
        theme::follow_palette(ui, settings.palette());
        let Some(ShownWorld { tabs, .. }) = &mut self.shown else { return };
        let workspace = tabs.current_mut();
        let status = workspace.playback.status();
        workspace.follow_world(&status.frame);
        let drag = ui.input(|input| {
            (input.pointer.primary_down() && input.multi_touch().is_none()).then(|| input.pointer.delta())
        });
        drag.into_iter().filter(|drag| *drag != egui::Vec2::ZERO).for_each(|drag| workspace.canvas.pan(-drag));
        let role = CanvasRole {
            is_current: false,
            takes_clicks: false,
            takes_keys: false,
            shows_interface: false,
            caption_height: 0.0,
        };
        CentralPanel::no_frame().show(ui, |ui| workspace.show_canvas(ui, &status, settings, role));
        // A new canvas only measures itself in its first pass, which would show as a black frame after every reset.
        if !workspace.canvas.has_camera() {
            ui.request_discard("the camera has not been placed");
        }
        ui.set_cursor_icon(if drag.is_some() { CursorIcon::Grabbing } else { CursorIcon::Grab });
        let frame = ShownFrame {
            tab: workspace.id,
            frame: status.frame,
            activity: status.activity,
            is_running: status.is_running,
        };
        self.pictures.frames = vec![frame];
    }

    fn prepare(&mut self, context: &Context, compositor: &mut Compositor) -> Result<ShownHalves> {
        let Some(ShownWorld { tabs, .. }) = &self.shown else { return Ok([false; 2]) };
        self.pictures.prepare(context, compositor, tabs, &self.environment)
    }

    fn follow_new_device(&mut self) {
        self.shown.iter_mut().for_each(|shown| shown.tabs.current().playback.send(Command::CheckDevice));
    }

    fn release_cells(&mut self) {
        self.pictures.frames.clear();
    }

    fn describe(&self, output: &mut FrameOutput) {
        /// The milliseconds between looks at a job's progress, while there is no world to show.
        const PROGRESS_INTERVAL: f64 = 200.0;
        if let Some(job) = self.working.as_ref().filter(|_| self.shown.is_none()) {
            let share = job.progress().map(|share| format!(": {:.0}%", share * 100.0)).unwrap_or_default();
            output.download = job.download().map(|download| progress::download_caption(download) + &share);
            output.delay = Some(PROGRESS_INTERVAL);
        }
        let Some(shown) = &self.shown else { return };
        output.title = shown.tabs.current().info.name().into();
        output.player = Some(shown.state(self.notice.clone()));
    }
}
