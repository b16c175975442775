//! A `<lifescope-viewer>`: one world that can be played, panned and zoomed, but not edited. The page draws its bar of
//! controls.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui::{CentralPanel, Context, CursorIcon, Ui};
use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};
use serde_json::Value;

use super::protocol::{FrameOutput, PageMessage, PlayerState, ViewerCall, ViewerControl};
use super::screen::ScreenContents;
use crate::analysis::Report;
use crate::app::canvas::Tracking;
use crate::app::canvas::compositor::{Compositor, ShownHalves};
use crate::app::capture::pictures::{Pictures, ShownFrame};
use crate::app::files::clipboard;
use crate::app::files::link::Link;
use crate::app::session::environment::Environment;
use crate::app::session::job::{Job, Waker};
use crate::app::session::settings::Settings;
use crate::app::session::tabs::Tabs;
use crate::app::session::wording;
use crate::app::session::workspace::{CanvasRole, Workspace};
use crate::app::widgets::{progress, theme};
use crate::document::{Command, PlaybackEvent, SeekTarget, SnapshotScope, Speed};
use crate::engine::{Purpose, Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result, quoted};
use crate::format::{Format, Loaded, ReadOptions};
use crate::gallery::FetchControl;
use crate::numbers::{abridged, briefly, grouped, parse_count, parse_rate};
use crate::platform::Instant;
use crate::platform::files::{self, File};
use crate::platform::folders::UserFolders;
use crate::playback::Playback;
use crate::render::{Palette, ViewMode};
use crate::world::World;

/// The result of a call's background job, which the drawing thread then applies.
enum CallOutcome {
    Loaded(Box<ViewerWorld>),
    /// The world has moved to another generation. `playback` replaces the old one, and `answer` goes to the page.
    Moved {
        playback: Playback,
        answer: Value,
    },
    Answered(Value),
}

/// A world that has been loaded, with the view and speed that the element's attributes ask for.
struct ViewerWorld {
    workspace: Workspace,
    /// The world as it was loaded, which Reset goes back to.
    first: World,
    link: Link,
    speed: Option<Speed>,
    keeps_fitted: bool,
    warning: Option<String>,
}

struct ShownWorld {
    /// A single tab, so that the explorer's code can pause and draw the world.
    tabs: Tabs,
    /// The world as it was loaded, which Reset goes back to.
    first: World,
}

pub(super) struct Viewer {
    environment: Environment,
    /// The viewer's world, or `None` until one has been loaded.
    shown: Option<ShownWorld>,
    pictures: Pictures,
    /// The number of the latest call. The page makes one call at a time.
    call: u32,
    working: Option<Job<CallOutcome>>,
    /// A flag that stops the stepping of the call in progress.
    stop: Arc<AtomicBool>,
    notice: Option<String>,
    /// Whether the element has a `palette` attribute, which overrules the colours of a script.
    has_own_palette: bool,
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
            stop: Arc::default(),
            notice: None,
            has_own_palette: false,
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
        if matches!(control, ViewerControl::Pause) {
            self.stop.store(true, Ordering::Relaxed);
        }
        let Some(ShownWorld { tabs, .. }) = &mut self.shown else { return };
        let workspace = tabs.current_mut();
        let command = match control {
            ViewerControl::Play => Command::Run,
            ViewerControl::Pause => Command::Stop,
            ViewerControl::Step => Command::Seek(SeekTarget::Step),
            ViewerControl::Slower => Command::Slower,
            ViewerControl::Faster => Command::Faster,
            ViewerControl::Fit => return workspace.canvas.tracking = Tracking::Fit(None),
        };
        workspace.will_resume &= matches!(control, ViewerControl::Slower | ViewerControl::Faster);
        workspace.playback.send(command);
    }

    /// Cancels the call in progress, if there is one, and answers it with an error.
    pub(super) fn give_up(&mut self) {
        self.stop.store(true, Ordering::Relaxed);
        if self.working.take().is_some() {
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
        let ShownWorld { tabs, first } = self.shown.as_mut().ok_or_else(|| Error::invalid("there is no pattern"))?;
        let (workspace, waker) = (tabs.current_mut(), &self.environment.waker);
        let setup = Setup { engine: workspace.playback.status().frame.config.engine, ..self.environment.setup.clone() };
        let (on_change, stop) = (waker.clone(), self.stop.clone());
        if matches!(call, ViewerCall::Advance(_) | ViewerCall::Reset) {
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
                    let (report, world) = (Report::new(&mut simulation, time)?, simulation.into_world()?);
                    Ok(CallOutcome::Moved {
                        playback: Playback::new(world, setup, move || on_change())?,
                        answer: report.json(),
                    })
                })
            }
            ViewerCall::Reset => {
                let first = first.clone();
                Job::start(waker, move |_| {
                    Ok(CallOutcome::Moved {
                        playback: Playback::new(first, setup, move || on_change())?,
                        answer: Value::Null,
                    })
                })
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
        let field = |name: &str| fields.iter().find(|(known, _)| known == name).map(|(_, value)| value.trim());
        let unknown =
            |name: &str| Error::invalid(format!("{name}: {} is not known", quoted(field(name).unwrap_or_default())));
        self.has_own_palette = field("palette").is_some();
        let settings = &mut self.environment.settings;
        settings.palette = field("palette")
            .map_or(Some(&Palette::DARK), Palette::named)
            .ok_or_else(|| unknown("palette"))?
            .name
            .into();
        settings.view = field("view")
            .map_or(Some(ViewMode::default()), ViewMode::named)
            .ok_or_else(|| unknown("view"))?
            .name()
            .into();
        let speed = field("speed").map(parse_rate).transpose().map_err(|error| error.at("speed"))?.map(Speed::new);
        let (keeps_fitted, fetcher) = (field("autofit").is_some(), self.environment.fetcher.clone());
        let (setup, waker, stop) = (self.environment.setup.clone(), self.environment.waker.clone(), self.stop.clone());
        Ok(Job::start(&self.environment.waker, move |control| {
            let mut link = Link::of_fields(&fields, file.map(|path| take_file(&path, &setup)).transpose()?)?;
            link.may_download = may_download;
            if let Some(question) = link.question(&fetcher) {
                return Ok(CallOutcome::Answered(question.into()));
            }
            let fetching = FetchControl { cancel: &control.cancel, report: &|progress| control.set_download(progress) };
            let Loaded { mut world, warnings } =
                link.read(&fetcher, &ReadOptions::default(), setup.budget, fetching)?;
            let name = world.metadata().name.clone().unwrap_or_else(|| link.name());
            let setup = Setup { engine: link.engine.unwrap_or(EngineKind::Auto), ..setup };
            // The world is stepped here instead of on its playback thread, because the page's later calls must find it
            // already at the requested generation.
            if let Some(goal) = link.generation.take() {
                let ahead = goal.checked_sub(world.generation()).ok_or_else(|| {
                    let start = abridged(world.generation().clone());
                    Error::invalid(format!("generation: the pattern starts at generation {start}"))
                })?;
                let metadata = world.metadata().clone();
                world = advanced(world, ahead, &setup, &stop)?.0.into_world()?.with_metadata(metadata);
            }
            let workspace = Workspace::new(world.clone(), &name, setup, waker)?;
            let warning = warnings.into_iter().next();
            Ok(CallOutcome::Loaded(Box::new(ViewerWorld {
                workspace,
                first: world,
                link,
                speed,
                keeps_fitted,
                warning,
            })))
        }))
    }

    fn finish(&mut self, outcome: CallOutcome) -> Value {
        match outcome {
            CallOutcome::Loaded(loaded) => {
                let ViewerWorld { mut workspace, first, link, speed, keeps_fitted, warning } = *loaded;
                workspace.follows_script_look = !self.has_own_palette;
                workspace.start_showing(None, None, &self.environment);
                workspace.follow_link(&link);
                speed.into_iter().for_each(|speed| workspace.playback.send(Command::SetSpeed(speed)));
                if keeps_fitted {
                    workspace.canvas.tracking = Tracking::Fit(None);
                }
                (self.shown, self.notice) = (Some(ShownWorld { tabs: Tabs::new(workspace), first }), warning);
                Value::Null
            }
            CallOutcome::Moved { playback, answer } => {
                if let Some(ShownWorld { tabs, .. }) = &mut self.shown {
                    let workspace = tabs.current_mut();
                    playback.send(Command::SetSpeed(workspace.playback.status().speed));
                    let old = std::mem::replace(&mut workspace.playback, playback);
                    workspace.recipe = None;
                    drop(crate::platform::threads::spawn("close", move || drop(old)));
                }
                answer
            }
            CallOutcome::Answered(value) => value,
        }
    }
}

/// Steps a world as `lifescope run` does, and returns the time that took. Stepping on the playback thread would also
/// draw frames and keep checkpoints on the way.
fn advanced(world: World, generations: BigUint, setup: &Setup, stop: &AtomicBool) -> Result<(Simulation, Duration)> {
    let setup = Setup { purpose: Purpose::Run, expected_generations: generations.to_f64(), ..setup.clone() };
    let mut simulation = Simulation::with_setup(&world, &setup)?;
    drop(world);
    let started = Instant::now();
    simulation.advance_with(generations, stop, |_| {})?;
    Ok((simulation, started.elapsed()))
}

/// Formats a number for the viewer's bar, which has room for nine digits.
fn figure(number: &BigUint) -> String {
    if *number < 1_000_000_000u32.into() { grouped(number.clone()) } else { briefly(number.clone()) }
}

fn stopped() -> Error {
    Error::invalid("it was stopped before it had finished")
}

/// Reads a fetched file, and removes it from the worker's file system.
fn take_file(path: &Path, setup: &Setup) -> Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    files::remove(path);
    setup.budget.with_limit(setup.budget.limit() / 4).require(files::length_of(&file), "the file")?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

impl ScreenContents for Viewer {
    fn poll(&mut self, is_hidden: bool) {
        if let Some(outcome) = Job::finished(&mut self.working) {
            let outcome = outcome.map(|outcome| self.finish(outcome));
            self.answer(outcome);
        }
        let Some(ShownWorld { tabs, .. }) = &mut self.shown else { return };
        tabs.is_hidden = is_hidden;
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
        let Some(ShownWorld { tabs, .. }) = &self.shown else { return };
        let (workspace, status) = (tabs.current(), tabs.current().playback.status());
        output.title = workspace.info.name().into();
        output.player = Some(PlayerState {
            is_playing: status.is_running || workspace.will_resume,
            generation: figure(&status.frame.generation),
            population: figure(&status.frame.census.population),
            speed: status.speed.to_string(),
            notice: self.notice.clone(),
        });
    }
}
