//! Tests of the welcome and the tour, by mouse and by touch. A server on this machine stands in for the gallery's.

use std::sync::Arc;

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase, vec2};
use egui_kittest::kittest::Queryable;
use sha2::{Digest, Sha256};
use tempfile::{TempDir, tempdir};

use super::driver::{Window, folders, pattern};
use crate::app::editing::Tool;
use crate::app::explorer::Explorer;
use crate::app::files::source::WorldSource;
use crate::app::session::settings::Settings;
use crate::app::session::startup::{Demonstration, Startup};
use crate::app::tour::huge_soup;
use crate::document::Speed;
use crate::engine::Setup;
use crate::format::library;
use crate::gallery::{self, Fetcher, GalleryEntry, GalleryFile};
use crate::testing::server::Server;

pub(super) const DESKTOP: [f32; 2] = [1100.0, 680.0];
pub(super) const UPRIGHT: [f32; 2] = [390.0, 844.0];
pub(super) const SIDEWAYS: [f32; 2] = [844.0, 390.0];

const WELCOME: &str = "Conway's Game of Life";
const TITLES: [&str; 6] = ["The rules", "A glider", "A gun", "Walls", "A huge soup", "From one cell to a whole"];
/// Four blocks at the corners of a square that is about as wide as Life in Life.
const STAND_IN: &str = "x = 20002, y = 20002\n2o19998b2o$2o19998b2o19999$2o19998b2o$2o19998b2o!\n";

/// A setup whose memory limit keeps the huge soup small.
pub(super) fn small_machine() -> Setup {
    let setup = Setup::new(&Default::default());
    Setup { budget: setup.budget.with_limit(15 << 20), ..setup }
}

/// The explorer as it starts with no pattern.
pub(super) fn on_demonstration(folder: &TempDir, setup: Setup) -> Explorer {
    let world = Demonstration::of_width(1024, setup.budget).world(3).unwrap();
    let startup = Startup::of(world, "Soup 3".into(), true);
    let mut explorer = Explorer::new(startup, setup, folders(folder), Arc::new(|| {})).unwrap();
    explorer.environment.fetcher = Fetcher::default();
    explorer
}

/// Makes the tour take its last pattern from `server`, and keep it in `folder`.
pub(super) fn fly_to_stand_in(explorer: &mut Explorer, server: &Server, folder: &TempDir) {
    let file = GalleryFile {
        address: server.address("/squares.rle").leak(),
        sha256: Sha256::digest(STAND_IN).iter().map(|byte| format!("{byte:02x}")).collect::<String>().leak(),
        bytes: STAND_IN.len() as u64,
        in_golly: None,
        unpacked_sha256: None,
    };
    let bookmarks = &["region 0,0,20002x20002 speed 3840: All of it", "region -20,-20,50x50 speed 8: One corner"];
    let entry = GalleryEntry { file, bookmarks, ..*gallery::named("life-in-life").unwrap() };
    explorer.tour.as_mut().unwrap().destination = Box::leak(Box::new(entry));
    explorer.environment.fetcher =
        Fetcher { cache: Some(folder.path().join("cache")), ..crate::gallery::tests::online() };
}

#[derive(Clone, Copy, PartialEq)]
enum Hand {
    Mouse,
    Finger,
}

/// Someone who has only a mouse or only fingers, and so can use only what is on the screen.
struct Newcomer<'a> {
    window: Window<'a>,
    hand: Hand,
}

impl<'a> Newcomer<'a> {
    fn at_first_start(folder: &'a TempDir, hand: Hand, size: [f32; 2]) -> Self {
        let mut window = Window::empty(folder);
        *window.harness.state_mut() = on_demonstration(folder, small_machine());
        window.harness.set_size(size.into());
        if hand == Hand::Finger {
            window.harness.ctx.set_os(egui::os::OperatingSystem::Android);
        }
        Self { window, hand }
    }

    fn explorer(&mut self) -> &mut Explorer {
        self.window.harness.state_mut()
    }

    fn has(&self, text: &str) -> bool {
        self.window.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Waits for the hint that suits the hand, and asserts that the other hand is not named anywhere.
    #[track_caller]
    fn reads(&mut self, for_mouse: &str, for_finger: &str) {
        let (hint, other_words) = match self.hand {
            Hand::Mouse => (for_mouse, ["finger", "Tap ", "inch"]),
            Hand::Finger => (for_finger, ["mouse", "lick ", "right-"]),
        };
        self.window.sees(hint);
        assert_eq!(other_words.into_iter().find(|word| self.has(word)), None);
    }

    /// Sends one frame's events. The host reports the first finger both as a touch and as the pointer.
    fn send(&mut self, phase: TouchPhase, fingers: &[Pos2]) {
        let events = &mut self.window.harness.input_mut().events;
        let touch = |(id, &pos)| Event::Touch { device_id: TouchDeviceId(0), id: TouchId(id), phase, pos, force: None };
        events.extend((0..).zip(fingers).map(touch).filter(|_| self.hand == Hand::Finger));
        let (pos, pressed) = (fingers[0], phase == TouchPhase::Start);
        events.push(Event::PointerMoved(pos));
        if phase != TouchPhase::Move {
            let (button, modifiers) = (PointerButton::Primary, Modifiers::NONE);
            events.push(Event::PointerButton { pos, button, pressed, modifiers });
        }
        self.window.harness.step();
    }

    fn drag(&mut self, from: &[Pos2], to: &[Pos2]) {
        self.send(TouchPhase::Start, from);
        if from != to {
            [from, to].into_iter().for_each(|fingers| self.send(TouchPhase::Move, fingers));
        }
        self.send(TouchPhase::End, to);
        self.window.harness.run_steps(3);
    }

    /// Presses the button of the card or the welcome that has this label.
    #[track_caller]
    fn presses(&mut self, label: &str) {
        self.window.sees(label);
        self.window.harness.run_steps(3);
        let place = self.window.harness.get_all_by_label(label).last().unwrap().rect();
        assert!(self.window.harness.ctx.content_rect().contains_rect(place), "{label} is out of reach");
        self.drag(&[place.center()], &[place.center()]);
    }

    /// Zooms in by this factor with the wheel or with two fingers.
    fn zooms(&mut self, factor: f32) {
        let middle = self.window.workspace().canvas.area.center();
        if self.hand == Hand::Finger {
            let fingers = |apart: f32| [middle - vec2(apart, 0.0), middle + vec2(apart, 0.0)];
            return self.drag(&fingers(40.0 / factor.sqrt()), &fingers(40.0 * factor.sqrt()));
        }
        self.window.harness.hover_at(middle);
        self.window.harness.run_steps(2);
        self.window.harness.event(Event::MouseWheel {
            unit: MouseWheelUnit::Line,
            delta: vec2(0.0, 2.5 * factor.log2()),
            phase: TouchPhase::Move,
            source: egui::MouseWheelSource::Unknown,
            modifiers: Modifiers::NONE,
        });
        self.window.harness.run_steps(5);
    }

    /// Presses a button that opens another world, and waits for that world.
    #[track_caller]
    fn opens(&mut self, label: &str) {
        let old = self.window.workspace().world_id;
        self.presses(label);
        self.window.until(|explorer| explorer.tabs.current().world_id != old);
        self.window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    }

    /// Goes to a step, and asserts that the card is clear of the canvas and leaves it room.
    #[track_caller]
    fn reaches(&mut self, button: &str, step: usize) {
        self.opens(button);
        let canvas = self.window.workspace().canvas.area;
        for label in [TITLES[step], "Leave the tour", &format!("{} of 6", step + 1)] {
            assert!(!self.window.harness.get_by_label(label).rect().intersects(canvas), "{label}");
        }
        assert!(canvas.size().min_elem() > 240.0, "{canvas:?}");
    }

    fn reaches_the_flight(&mut self, server: &Server, folder: &TempDir) {
        self.reaches("Take the tour", 0);
        fly_to_stand_in(self.explorer(), server, folder);
        (1..6).for_each(|step| self.reaches("Next", step));
    }

    /// Asserts that the flight has started on one large cell, and follows it until the whole world is in view.
    #[track_caller]
    fn flies_out(&mut self) {
        self.window.sees("This is one live cell");
        assert!(self.window.workspace().canvas.points_per_cell() > 20.0);
        self.window.lands();
        self.reads("anywhere with the mouse wheel", "anywhere with two fingers");
        let (canvas, status) = (&self.window.workspace().canvas, self.window.workspace().playback.status());
        assert!(canvas.camera.visible_area(canvas.size()).contains(status.frame.census.bounds.as_ref().unwrap()));
        assert!(canvas.points_per_cell() < 0.04 && status.is_running);
    }
}

fn saved_settings(folder: &TempDir) -> Settings {
    Settings::load(&folders(folder).settings).unwrap()
}

fn take_the_whole_tour(hand: Hand, size: [f32; 2]) {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(STAND_IN));
    let mut user = Newcomer::at_first_start(&folder, hand, size);
    user.reads("Drag with the mouse", "Drag a finger");
    user.reaches("Take the tour", 0);
    fly_to_stand_in(user.explorer(), &server, &folder);
    user.reads("Click Step", "Tap Step");
    user.presses("Step");
    user.window.has_population(5);
    user.reads("click cells to flip them", "tap cells to flip them");
    let empty_cell = [user.window.middle_of((4, 0))];
    user.drag(&empty_cell, &empty_cell);
    user.window.has_population(6);

    user.reaches("Next", 1);
    user.window.is_titled("Tour - running");
    user.reads("Drag with the mouse to keep up", "Drag with a finger to keep up");
    let middle = user.window.workspace().canvas.area.center();
    user.drag(&[middle], &[middle - vec2(40.0, 40.0)]);
    user.window.sees("This world has no edges");

    user.reaches("Next", 2);
    user.reads("Turn the mouse wheel to zoom out", "Pinch with two fingers");
    user.zooms(0.25);
    user.window.sees("Now go faster");

    user.reaches("Next", 3);
    user.reads("Drag with the mouse to draw a wall", "Drag a finger to draw a wall");
    user.drag(&[user.window.middle_of((25, 24))], &[user.window.middle_of((35, 14))]);
    user.window.sees("Some crashes leave debris");
    let walls = user.window.cells().obstacles;
    assert!((0..=10).all(|along| walls.contains(&(25 + along, 24 - along))));

    user.reaches("Next", 4);
    user.window.sees("This one has 1,048,576 cells");
    user.reads("Turn the mouse wheel to zoom in", "Spread two fingers");
    [4.0, 4.0].into_iter().for_each(|factor| user.zooms(factor));
    user.window.sees("The same rules are at work");

    user.reaches("Next", 5);
    let download = format!("Download it ({} B) and fly", STAND_IN.len());
    user.window.sees(&download);
    assert!(server.requests().is_empty());
    user.opens(&download);
    user.flies_out();
    user.window.sees("running inside the Game of Life");
    user.window.until(|explorer| explorer.status().speed == Speed::new(3840.0));
    user.presses("Dive back in");
    user.window.lands();
    user.window.until(|explorer| explorer.status().speed == Speed::new(8.0));

    user.opens("Start this step again");
    user.opens("Fly out over Life in Life");
    assert_eq!(server.requests(), ["/squares.rle"]);
    user.opens("Open the gallery");
    user.window.sees("Famous patterns");
    user.window.harness.run_steps(3);
    assert_eq!(user.window.field("Search").is_focused(), hand == Hand::Mouse);
    user.window.is_titled("Soup 3 - running");
    assert!(user.explorer().tabs.all().len() == 1 && user.explorer().tour.is_none() && !user.has(WELCOME));
}

#[test]
fn the_whole_tour_can_be_taken_with_a_mouse() {
    take_the_whole_tour(Hand::Mouse, DESKTOP);
}

#[test]
fn the_whole_tour_can_be_taken_by_touch_on_a_phone_held_either_way() {
    [UPRIGHT, SIDEWAYS].into_iter().for_each(|size| take_the_whole_tour(Hand::Finger, size));
}

#[test]
fn without_a_download_the_flight_is_over_a_built_in_pattern() {
    let (folder, hangs_up) = (tempdir().unwrap(), Server::start(|_, _| {}));
    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.reaches_the_flight(&hangs_up, &folder);
    user.opens("Fly over a built-in pattern");
    user.flies_out();
    assert!(hangs_up.requests().is_empty() && !user.has("could not be downloaded"));

    user.opens("Start this step again");
    user.opens(&format!("Download it ({} B) and fly", STAND_IN.len()));
    user.window.sees("Life in Life could not be downloaded");
    user.flies_out();
    user.window.sees("All this grew from one straight line");
    assert!(user.has("Cannot download squares.rle") && !user.has("Dismiss"));
}

#[test]
fn a_download_that_is_given_up_leads_back_to_the_choice() {
    let (folder, silent) = (tempdir().unwrap(), Server::start(|_, stream| crate::testing::server::fall_silent(stream)));
    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.reaches_the_flight(&silent, &folder);
    let download = format!("Download it ({} B) and fly", STAND_IN.len());
    user.presses(&download);
    user.presses("Give up");
    user.presses(&download);
    user.opens("Leave the tour");
    user.window.is_titled("Soup 3 - running");
    assert!(user.explorer().tabs.all().len() == 1 && !user.has("Give up"));
}

#[test]
fn the_welcome_stays_until_it_is_dismissed_and_the_help_menu_brings_it_back() {
    let folder = tempdir().unwrap();
    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.window.is_titled("Soup 3 - running");
    user.window.key(Key::Enter);
    user.window.is_titled("Soup 3 - generation");
    for text in [WELCOME, "two or three of its eight neighbours", "Live cells that are changing", "Walls of obstacles"]
    {
        user.window.sees(text);
    }
    user.presses("Close the welcome");
    assert!(!user.has(WELCOME));

    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.window.is_titled("Soup 3 - running");
    assert!(!user.has(WELCOME));
    ["Help", "Welcome"].into_iter().for_each(|label| user.presses(label));
    user.window.sees(WELCOME);
    user.window.key(Key::Escape);
    assert!(!user.has(WELCOME) && user.explorer().status().is_running);
    user.presses("Help");
    user.reaches("Take the tour", 0);
}

#[test]
fn the_welcome_is_not_in_the_way_of_a_pattern() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.is_titled("glider");
    assert!(window.harness.query_by_label(WELCOME).is_none());

    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.window.sees(WELCOME);
    user.explorer().open(WorldSource::BuiltIn(library::find("glider").unwrap()));
    user.window.is_titled("Glider");
    assert!(!user.has(WELCOME) && saved_settings(&folder).welcome);
}

#[test]
fn each_of_the_welcomes_buttons_does_its_job() {
    for (hand, size) in [(Hand::Mouse, DESKTOP), (Hand::Finger, UPRIGHT)] {
        let folders = [(); 3].map(|()| tempdir().unwrap());
        let mut user = Newcomer::at_first_start(&folders[0], hand, size);
        user.opens("Watch a huge grid");
        user.reads("Turn the mouse wheel", "Spread two fingers");
        user.window.until(|explorer| explorer.status().frame.generation > 3u32.into());
        assert_eq!(user.window.workspace().spec().topology.grid(), Some(huge_soup(&small_machine()).area));
        assert_eq!(user.explorer().tabs.all().len(), 1);

        let mut user = Newcomer::at_first_start(&folders[1], hand, size);
        user.presses("Zoom across a universe");
        user.window.sees("Famous patterns");

        let mut user = Newcomer::at_first_start(&folders[2], hand, size);
        user.opens("Compare GPU with CPU");
        user.window.sees("Every cell stepped");
        assert!(folders.iter().all(|folder| !saved_settings(folder).welcome));
    }
}

#[test]
fn the_huge_soup_shrinks_to_fit_the_memory() {
    let side = |limit: u64| {
        let setup = small_machine();
        huge_soup(&Setup { budget: setup.budget.with_limit(limit), ..setup }).area.width
    };
    assert_eq!([4 << 20, 64 << 20, 4 << 30].map(side), [1024, 4096, 8192]);
}

#[test]
fn the_tour_leaves_the_users_worlds_layout_and_settings_as_they_were() {
    let folder = tempdir().unwrap();
    let mut window = Window::showing(&folder, "Glider", pattern("glider"), small_machine());
    window.harness.state_mut().environment.settings.welcome = false;
    window.command("split with a copy");
    window.until(|explorer| explorer.tabs.other().is_some());
    ["Library", "Analyse", "Select"].into_iter().for_each(|label| window.click(label));
    let mut user = Newcomer { window, hand: Hand::Mouse };
    let arrangement = |user: &mut Newcomer| {
        let tabs = &user.explorer().tabs;
        let worlds = tabs.all().iter().map(|own| (own.title(), own.playback.status().frame.generation.clone()));
        (
            worlds.collect::<Vec<_>>(),
            tabs.shown(),
            tabs.current().id,
            tabs.is_linked,
            tabs.current().editor.toolset.tool,
        )
    };
    let (before, settings) = (arrangement(&mut user), saved_settings(&folder));

    user.presses("Help");
    user.reaches("Take the tour", 0);
    assert!(!user.has("Fold away"));
    (1..4).for_each(|step| user.reaches("Next", step));
    user.drag(&[user.window.middle_of((25, 24))], &[user.window.middle_of((35, 14))]);
    user.window.sees("Some crashes leave debris");
    user.explorer().keep_unsaved_work().unwrap();
    assert!(!folders(&folder).recovery.exists() && user.window.workspace().title() == "Tour");

    user.opens("Tab Glider");
    assert!(!user.has("Leave the tour") && user.window.workspace().editor.toolset.tool == Tool::Select);
    user.opens("Tab Tour");
    assert!(matches!(user.window.workspace().editor.toolset.tool, Tool::Paint(_)));
    user.reaches("Back", 2);
    user.presses("Library");
    assert!(user.has("Fold away"));
    user.opens("Leave the tour");
    assert_eq!((arrangement(&mut user), saved_settings(&folder)), (before, settings));
}

#[test]
fn the_tour_ends_when_its_tab_is_closed_or_given_to_another_world() {
    let folder = tempdir().unwrap();
    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.reaches("Take the tour", 0);
    user.opens("Close Tour");
    assert!(user.explorer().tour.is_none() && user.explorer().tabs.all().len() == 1);

    user.presses("Help");
    user.reaches("Take the tour", 0);
    user.explorer().open(WorldSource::BuiltIn(library::find("glider").unwrap()));
    user.window.is_titled("Glider");
    user.window.click_a_cell();
    user.window.is_titled("*Glider");
    assert!(user.explorer().tour.is_none());

    // Neither leaving nor quitting asks about the tour's own edits.
    let folder = tempdir().unwrap();
    let mut user = Newcomer::at_first_start(&folder, Hand::Mouse, DESKTOP);
    user.reaches("Take the tour", 0);
    user.window.click_a_cell();
    user.window.has_population(7);
    user.window.press(Modifiers::COMMAND, Key::Q);
    assert!(user.explorer().wants_to_quit());
}
