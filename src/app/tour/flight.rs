//! The tour's last step: one slow flight out from a single cell to a whole construction.
//!
//! The construction is Life in Life from the gallery, or else a line of cells that has been run far ahead. Its
//! bookmarks steer the flight: it starts in the closest of them, and at each zoom the world runs at the speed of the
//! bookmark that is nearest in size. So a glider crawls close up, and the whole still moves when seen from afar.

use egui::{RichText, Ui};

use super::hints::Hint;
use super::steps::on_hashlife;
use crate::app::actions::table::Action;
use crate::app::canvas::Tracking;
use crate::app::editing::outline;
use crate::app::files::opening::{OpenRequest, TabChoice};
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::wording;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::{text, theme};
use crate::cells::geometry::Point;
use crate::cells::{Plane, Rect};
use crate::document::{Command, Speed, Status};
use crate::engine::{Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::format::{Bookmark, BookmarkView};
use crate::gallery::{GalleryEntry, WebAddress};
use crate::memory::ByteSize;
use crate::numbers::log2;
use crate::view::{Camera, CameraPath, Tiling};
use crate::world::{Metadata, World};

const SECONDS: f64 = 24.0;

/// Each caption, with the most cells across the view for which it is shown.
const LIFE_IN_LIFE_CAPTIONS: [(f64, &str); 4] = [
    (14.0, "This is one live cell, under the same rules as before."),
    (400.0, "Around it, gliders and other small patterns carry signals through a machine."),
    (7000.0, "Each machine is a square, 2,048 cells wide. It counts its eight neighbours, and lights up or goes dark."),
    (f64::INFINITY, "Each square acts as one cell. This is the Game of Life, running inside the Game of Life."),
];

const TRIANGLES_CAPTIONS: [(f64, &str); 4] = [
    (14.0, "This is one live cell, under the same rules as before."),
    (300.0, "Around it, the cells boil and settle, just as they did in the soup."),
    (5000.0, "From further away they form triangles, and the triangles form larger ones."),
    (f64::INFINITY, "All this grew from one straight line of cells. Hashlife leapt over the 8,192 generations."),
];

/// The length of the line that grows into triangles. They are complete after half as many generations.
const LINE_LENGTH: u32 = 16_384;
const TRIANGLES_BOOKMARKS: [&str; 3] = [
    "Bookmark region -2000,-8200,20400x16400 speed 60: The whole",
    "Bookmark region 7690,-500,1000x1000 speed 30: Triangles",
    "Bookmark region 8140,-90,60x60 speed 8: Single cells",
];

const DIVE_BACK: Hint = Hint {
    mouse: "Zoom in anywhere with the mouse wheel. The world slows down as you get closer.",
    finger: "Zoom in anywhere with two fingers. The world slows down as you get closer.",
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Construction {
    LifeInLife(&'static GalleryEntry),
    /// The Sierpinski triangles that a long line of cells grows into, which need no download.
    Triangles,
}

impl Construction {
    pub(super) fn request(self, setup: &Setup) -> OpenRequest {
        let setup = Setup { engine: EngineKind::Hashlife, ..setup.clone() };
        let source = move || match self {
            Self::LifeInLife(entry) => Ok(WorldSource::gallery(entry)),
            Self::Triangles => grow_triangles(&setup),
        };
        OpenRequest::waiting(source, TabChoice::Scratch).on_engine(Some(EngineKind::Hashlife))
    }

    fn captions(self) -> &'static [(f64, &'static str)] {
        match self {
            Self::LifeInLife(_) => &LIFE_IN_LIFE_CAPTIONS,
            Self::Triangles => &TRIANGLES_CAPTIONS,
        }
    }
}

fn grow_triangles(setup: &Setup) -> Result<WorldSource> {
    let line = World::default().with_cells((0..LINE_LENGTH).map(|x| (x.into(), 0)))?;
    let mut simulation = Simulation::with_setup(&line, setup)?;
    simulation.advance(LINE_LENGTH / 2)?;
    let metadata = Metadata { comments: TRIANGLES_BOOKMARKS.map(String::from).into(), ..Metadata::default() };
    Ok(on_hashlife(simulation.into_world()?.with_metadata(metadata)))
}

/// The choice of construction that the step opens with. Nothing is downloaded until the user makes it.
pub(super) struct FlightOffer {
    entry: &'static GalleryEntry,
    checking: Option<Job<u64>>,
    /// The size of the download, which is 0 if the pattern is on this machine. It is `None` until that is known.
    missing_bytes: Option<u64>,
}

impl FlightOffer {
    pub(super) fn new(entry: &'static GalleryEntry, environment: &Environment) -> Self {
        let fetcher = environment.fetcher.clone();
        let checking = Some(Job::start(&environment.waker, move |_| Ok(fetcher.missing_bytes(entry))));
        Self { entry, checking, missing_bytes: None }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<Construction> {
        if let Some(outcome) = Job::finished(&mut self.checking) {
            self.missing_bytes = Some(outcome.unwrap_or(self.entry.file.bytes));
        }
        ui.label("People have built whole computers out of cells. One of them runs the Game of Life itself.");
        let life_in_life = Construction::LifeInLife(self.entry);
        match self.missing_bytes? {
            0 => ui.add(theme::main_button("Fly out over Life in Life")).clicked().then_some(life_in_life),
            bytes => {
                let downloads = ui.add(theme::main_button(&format!("Download it ({}) and fly", ByteSize(bytes))));
                if let Ok(address) = WebAddress::parse(self.entry.file.address) {
                    ui.label(RichText::new(format!("The file comes from {}.", address.host())).small().weak());
                }
                let declines = ui.button("Fly over a built-in pattern").clicked();
                downloads.clicked().then_some(life_in_life).or(declines.then_some(Construction::Triangles))
            }
        }
    }
}

/// A flight that the user has chosen.
pub(super) struct FlightOut {
    pub(super) construction: Construction,
    /// The reason why Life in Life could not be opened, if the flight is over the built-in pattern for that reason.
    failure: Option<String>,
    /// The cell that the flight started from, or `None` while the construction is loading.
    first_cell: Option<Point>,
    /// The index of the caption for the present zoom.
    caption: usize,
    /// The speed that was last set for the zoom, or `None` until the flight leaves its first cell.
    speed: Option<Speed>,
    has_landed: bool,
    /// Whether the user has just asked to fly to the closest bookmark.
    wants_dive: bool,
}

impl FlightOut {
    pub(super) fn over(construction: Construction) -> Self {
        Self {
            construction,
            failure: None,
            first_cell: None,
            caption: 0,
            speed: None,
            has_landed: false,
            wants_dive: false,
        }
    }

    /// The flight that stands in for Life in Life when that cannot be had.
    pub(super) fn after_failure(error: &Error) -> Self {
        Self { failure: Some(wording::capitalised(&wording::of_error(error))), ..Self::over(Construction::Triangles) }
    }

    pub(super) fn has_landed(&self) -> bool {
        self.has_landed
    }

    /// Starts the flight if it has not started, and keeps the caption and the world's speed in step with the zoom.
    pub(super) fn follow(&mut self, ui: &Ui, workspace: &mut Workspace, status: &Status) {
        if self.first_cell.is_none() {
            self.first_cell = take_off(workspace, status);
            return ui.request_repaint();
        }
        if std::mem::take(&mut self.wants_dive) {
            let closest = closest_bookmark(workspace).map(|(_, bookmark)| bookmark.clone());
            closest.iter().for_each(|bookmark| workspace.go_to_bookmark(bookmark));
            ui.request_repaint();
        }
        let canvas = &workspace.canvas;
        let across = f64::from(canvas.area.size().min_elem()) / canvas.points_per_cell();
        let caption = self.construction.captions().iter().take_while(|(most, _)| across > *most).count();
        let has_landed = self.has_landed || !canvas.is_flying();
        if (caption, has_landed) != (self.caption, self.has_landed) {
            (self.caption, self.has_landed) = (caption, has_landed);
            ui.request_repaint();
        }
        if let Some(cell) = self.first_cell.clone().filter(|_| self.speed.is_none()) {
            if caption == 0 {
                return outline(&ui.painter_at(canvas.area), canvas, &Rect::new(cell, 1, 1), 0.0);
            }
            workspace.will_resume = true;
        }
        let speed = speed_for(workspace, across);
        if self.speed.replace(speed) != Some(speed) {
            workspace.playback.send(Command::SetSpeed(speed));
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, controls: &mut Controls) {
        if self.failure.is_some() {
            text::warning_label(ui, "Life in Life could not be downloaded, so this is a built-in pattern.");
        }
        match self.first_cell {
            Some(_) => ui.strong(self.construction.captions()[self.caption].1),
            None => ui.weak("Opening…"),
        };
        if self.has_landed {
            ui.colored_label(ui.visuals().hyperlink_color, DIVE_BACK.text(ui));
            ui.horizontal(|ui| {
                self.wants_dive = ui.button("Dive back in").clicked();
                controls.worded(ui, Action::Fit, "Show all");
            });
        }
        match (self.construction, &self.failure) {
            (Construction::LifeInLife(entry), _) => drop(ui.label(RichText::new(entry.credit).small().weak())),
            (_, Some(reason)) => drop(ui.label(RichText::new(text::elided(reason)).small().weak())),
            (Construction::Triangles, None) => {}
        }
    }
}

/// Each bookmark that has a region, with the base-2 logarithm of that region's shorter side.
fn sized_bookmarks(workspace: &Workspace) -> impl Iterator<Item = (f64, &Rect, &Bookmark)> {
    workspace.places.bookmarks.iter().filter_map(|(_, bookmark)| match &bookmark.view {
        BookmarkView::Region(region) => Some((log2((&region.width).min(&region.height).magnitude()), region, bookmark)),
        BookmarkView::Centred { .. } => None,
    })
}

fn closest_bookmark(workspace: &Workspace) -> Option<(&Rect, &Bookmark)> {
    sized_bookmarks(workspace).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, region, bookmark)| (region, bookmark))
}

/// The speed that suits a view whose shorter side is `across` cells.
fn speed_for(workspace: &Workspace, across: f64) -> Speed {
    let misfits =
        sized_bookmarks(workspace).filter_map(|(size, _, own)| Some(((size - across.log2()).abs(), own.speed?)));
    misfits.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Speed::default(), |(_, rate)| Speed::new(rate))
}

/// Puts the camera on one live cell, and starts it toward the whole world. Returns that cell, or `None` if the cells
/// cannot be read in this frame.
fn take_off(workspace: &mut Workspace, status: &Status) -> Option<Point> {
    const MARGIN: u32 = 2;
    let (whole, live) = (workspace.whole_area(&status.frame)?, status.frame.cells.as_ref()?.planes.live.on_host()?);
    let cell = live_cell_near(&closest_bookmark(workspace).map_or(&whole, |(region, _)| region).middle(), live);
    let (canvas, (closest, _)) = (&mut workspace.canvas, Camera::scale_range(status.frame.config.spec.topology));
    let [first, last] = [Rect::new(cell.clone(), 1, 1).widened(&MARGIN.into()), whole]
        .map(|area| Camera::fitted(&area, canvas.size(), closest, Tiling::Squares));
    canvas.start_from(&first);
    canvas.tracking = Tracking::Flight { path: CameraPath::lasting(SECONDS, &first, last, canvas.size()), flown: 0.0 };
    Some(cell)
}

/// The live cell that is nearest to `middle`, or `middle` itself if none is within 32 cells.
fn live_cell_near(middle: &Point, live: &Plane) -> Point {
    const REACH: i32 = 32;
    let mut rows = [0; 2 * REACH as usize];
    live.read_rows(&middle.minus(&Point::new(REACH, REACH)), &mut rows, 1);
    let offsets = (-REACH..REACH).flat_map(|y| (-REACH..REACH).map(move |x| (x, y)));
    let live_offsets = offsets.filter(|&(x, y)| rows[(y + REACH) as usize] >> (x + REACH) & 1 == 1);
    let (x, y) = live_offsets.min_by_key(|&(x, y)| x * x + y * y).unwrap_or_default();
    middle.plus(&Point::new(x, y))
}
