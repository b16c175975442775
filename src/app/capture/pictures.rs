//! Hands each frame's worlds to the renderers, and takes screenshots and recordings of them.

use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::epaint::ClippedShape;
use egui::{Context, Ui};

use super::recorder::{Recorder, RecordingKind};
use crate::analysis::Activity;
use crate::app::canvas::Tracking;
use crate::app::canvas::compositor::{Composition, Compositor, PixelArea, ShownHalves};
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::{TabId, Workspace};
use crate::app::widgets::{progress, theme};
use crate::document::{Frame, LentCells};
use crate::error::Result;
use crate::format::OutputFile;
use crate::numbers::abridged;
use crate::render::{Image, RenderRequest, Renderer};

/// Calm mode blends successive frames so that oscillators do not strobe. In this many seconds, about two thirds of an
/// old picture fades from the blend.
const CALM_MEMORY: f32 = 0.25;
/// The highest speed, in generations a second, at which cells fade and activity has a halo. In a faster run, the cells
/// have moved on by the time that their activity is known.
const FASTEST_WITH_AFTERGLOW: f64 = 500.0;

/// One tab's world as it was when this frame's controls were laid out. The cells are drawn from this too, so that they
/// agree with the controls even if the world has moved on.
pub(crate) struct ShownFrame {
    pub(crate) tab: TabId,
    pub(crate) frame: Arc<Frame>,
    pub(crate) activity: Option<Arc<Activity>>,
    /// Whether the world is running, or is keeping up with a running world in the other half of a linked split view.
    pub(crate) is_running: bool,
}

/// The worlds to draw in this frame, and any screenshot or recording in progress.
#[derive(Default)]
pub(crate) struct Pictures {
    /// The worlds to draw, from left to right. They hold the engines' cells, so they are dropped as soon as they have
    /// been drawn.
    pub(crate) frames: Vec<ShownFrame>,
    pub(crate) wants_screenshot: bool,
    screenshot: Option<Job<PathBuf>>,
    recorder: Option<Recorder>,
    /// Whether the recording stops when the flight through the bookmarks ends.
    pub(crate) records_flight: bool,
    /// Whether the recording was started in this frame. That frame is left out, because it was laid out before the
    /// frame's other keys took effect.
    has_just_started: bool,
    /// A recording that has been stopped, and is still being written.
    finishing: Option<Job<PathBuf>>,
}

impl Pictures {
    pub(crate) fn poll(&mut self, tabs: &Tabs, environment: &mut Environment) {
        let has_landed = self.records_flight && !matches!(tabs.current().canvas.tracking, Tracking::Tour { .. });
        let failure = self.recorder.as_mut().and_then(|recorder| Job::finished(&mut recorder.writing));
        if has_landed || failure.is_some() {
            self.stop_recording();
        }
        let outcomes = [
            ("picture", Job::finished(&mut self.screenshot)),
            ("recording", failure.or_else(|| Job::finished(&mut self.finishing))),
        ];
        for (what, outcome) in outcomes {
            match outcome {
                Some(Ok(path)) => environment.notices.tell(format_args!("Saved the {what} to {}", path.display())),
                Some(Err(error)) => environment.notices.fail(&error.at(format_args!("cannot save the {what}"))),
                None => {}
            }
        }
    }

    pub(crate) fn show_progress(&mut self, ui: &mut Ui) {
        progress::show_card(&mut self.finishing, ui, "Saving the recording", false);
    }

    /// The length of the recording in progress, or `None` if nothing is being recorded.
    pub(crate) fn recorded_time(&self) -> Option<Duration> {
        self.recorder.as_ref().map(Recorder::elapsed)
    }

    /// Whether a recording or a screenshot is still to be saved.
    #[cfg(browser)]
    pub(crate) fn is_busy(&self) -> bool {
        self.recorder.is_some() || self.finishing.is_some() || self.screenshot.is_some()
    }

    /// Starts to record a GIF or a video. Returns false if an earlier recording is still running or being saved.
    pub(crate) fn start_recording(
        &mut self,
        is_gif: bool,
        workspace: &Workspace,
        environment: &mut Environment,
    ) -> bool {
        if self.finishing.is_some() || self.recorder.is_some() {
            environment.notices.tell("The last recording has not been saved yet");
            return false;
        }
        let palette = workspace.palette(&environment.settings);
        let kind = if is_gif {
            RecordingKind::Gif(workspace.gif_colours(&environment.settings))
        } else {
            RecordingKind::Video
        };
        let (path, [red, green, blue, _]) = (
            new_path(workspace, if is_gif { "gif" } else { "mp4" }, environment),
            theme::colour(palette.background).to_array(),
        );
        self.recorder = Some(Recorder::start(path, kind, [red, green, blue], &environment.waker));
        self.has_just_started = true;
        true
    }

    /// Stops the recording, which goes on being written in the background. Returns whether there was one.
    pub(crate) fn stop_recording(&mut self) -> bool {
        self.records_flight = false;
        self.recorder.take().map(|recorder| self.finishing = recorder.stop()).is_some()
    }

    /// Blocks until any recording and screenshot have been written, because the window is about to close.
    #[cfg(not(browser))]
    pub(crate) fn finish(&mut self) -> Result<()> {
        self.stop_recording();
        let [recording, screenshot] = [self.finishing.take(), self.screenshot.take()].map(|job| job.map(Job::wait));
        recording.transpose().and(screenshot.transpose()).map(drop)
    }

    /// Passes each shown world's cells to the renderers of its canvas and minimap, drops this frame's references to the
    /// cells, and takes any screenshot or recorded frame that is due. If an edit in progress has a world's cells, its
    /// renderers keep their last pictures.
    pub(crate) fn prepare(
        &mut self,
        context: &Context,
        compositor: &mut Compositor,
        tabs: &Tabs,
        environment: &Environment,
    ) -> Result<ShownHalves> {
        let (mut shown, mut whole, mut labels) = ([false; 2], egui::Rect::NOTHING, Vec::new());
        let Compositor { halves, minimap, .. } = compositor;
        for (half, (frame, renderer)) in std::mem::take(&mut self.frames).into_iter().zip(halves).enumerate() {
            let Some(workspace) = tabs.get(frame.tab).filter(|own| own.canvas.has_camera()) else { continue };
            shown[half] = prepare_tab(context, renderer, minimap, workspace, &frame, environment)?;
            whole = whole.union(workspace.canvas.area);
            labels.extend(workspace.labels.iter().map(|shape| ClippedShape::new(workspace.canvas.area, shape.clone())));
        }
        let wait = self
            .recorder
            .as_ref()
            .filter(|_| !std::mem::take(&mut self.has_just_started))
            .map(Recorder::time_until_ready);
        // If the recorder is busy, another frame is requested, because this frame may show the last change and nothing
        // else would record it.
        wait.flatten().into_iter().for_each(|wait| context.request_repaint_after(wait));
        if let Some(area) = in_pixels(context, whole).filter(|_| self.wants_screenshot || wait == Some(None)) {
            let pixel_ratio = context.pixels_per_point();
            let composition =
                Composition { halves: shown, controls: context.tessellate(labels, pixel_ratio), pixel_ratio };
            let image = compositor.image(&composition, area)?;
            match &mut self.recorder {
                Some(recorder) if !self.wants_screenshot => recorder.add(image),
                _ => self.save_screenshot(image, tabs.current(), environment),
            }
        }
        Ok(shown)
    }

    fn save_screenshot(&mut self, image: Image, workspace: &Workspace, environment: &Environment) {
        let path = new_path(workspace, "png", environment);
        self.wants_screenshot = false;
        self.screenshot = Some(Job::start(&environment.waker, move |_| {
            OutputFile::new(&path)?.replace(|file, _| {
                let mut out = BufWriter::new(file);
                image.write_png(&mut out).and_then(|()| Ok(out.flush()?))
            })?;
            Ok(std::path::absolute(&path).unwrap_or(path))
        }));
    }
}

/// An unused path in the folder for pictures, named after the world and its generation.
fn new_path(workspace: &Workspace, extension: &str, environment: &Environment) -> PathBuf {
    let generation = abridged(workspace.playback.status().frame.generation.clone()).replace(',', "");
    let stem = format!("{}-{generation}", workspace.info.file_stem());
    let named = |nth: u32| if nth == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{nth}.{extension}") };
    (1..).map(|nth| environment.folders.pictures.join(named(nth))).find(|path| !path.exists()).unwrap_or_default()
}

/// Converts the visible part of an area from points to device pixels. Returns `None` if none of it is in the window.
fn in_pixels(context: &Context, area: egui::Rect) -> Option<PixelArea> {
    let area = area.intersect(context.content_rect()) * context.pixels_per_point();
    let [corner, end] = [area.min, area.max].map(|point| [point.x, point.y].map(|place| place.round() as u32));
    let size = [0, 1].map(|axis| end[axis].saturating_sub(corner[axis]));
    (!size.contains(&0)).then_some(PixelArea { corner, size })
}

/// Prepares the renderers of one tab's world and minimap. Returns false if none of the tab's canvas is in the window.
fn prepare_tab(
    context: &Context,
    world: &mut Renderer,
    map: &mut Renderer,
    workspace: &Workspace,
    ShownFrame { frame, activity, is_running, .. }: &ShownFrame,
    environment: &Environment,
) -> Result<bool> {
    let (canvas, minimap, settings) = (&workspace.canvas, &workspace.minimap, &environment.settings);
    let Some(PixelArea { corner, size }) = in_pixels(context, canvas.area) else { return Ok(false) };
    let map_view = minimap.view.as_ref().and_then(|(area, camera)| Some((in_pixels(context, *area)?, camera)));
    if let Some(LentCells { planes: cells, .. }) = &frame.cells {
        let request = RenderRequest {
            cells,
            versions: &frame.versions,
            census: &frame.census,
            rule: frame.config.spec.rule,
            topology: frame.config.spec.topology,
            camera: &canvas.camera.drawable_on(frame.config.spec.topology),
            corner,
            size,
            pixel_ratio: context.pixels_per_point(),
            palette: &workspace.palette(settings).in_generation(&frame.generation, frame.config.spec.rule),
            view_mode: settings.view_mode(),
            has_trails: settings.trails,
            has_icons: settings.icons,
            has_afterglow: !*is_running || workspace.playback.status().speed.rate() <= FASTEST_WITH_AFTERGLOW,
            paused_at: (!*is_running).then_some(&frame.generation),
            activity: activity.as_deref(),
            activity_version: None,
        };
        let seconds = if settings.calm && *is_running {
            context.input(|input| input.unstable_dt.min(0.1))
        } else {
            f32::INFINITY
        };
        world.prepare_calm(&request, settings.calm.then(|| 1.0 - (-seconds / CALM_MEMORY).exp()))?;
        if let Some((PixelArea { corner, size }, camera)) = map_view {
            let (versions, activity_version) = (&minimap.versions, Some(&minimap.activity_version));
            map.prepare(&RenderRequest {
                versions,
                activity_version,
                has_trails: false,
                has_afterglow: false,
                camera,
                corner,
                size,
                ..request
            })?;
        }
    }
    Ok(true)
}
