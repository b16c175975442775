//! Tests of bookmarks that keep regions, generations and speeds, of the time left, and of auto-fit.

use std::time::Duration;

use egui::{Key, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::{Window, pattern};
use crate::app::explorer::bars::playback_bar;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::theme;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, SeekProgress, SeekTarget, Status};
use crate::engine::Setup;
use crate::format::{self, ReadOptions};
use crate::platform::Instant;
use crate::world::{Metadata, Topology};

fn with_comments<'a>(folder: &'a TempDir, name: &str, comments: &[&str]) -> Window<'a> {
    let metadata = Metadata { comments: comments.iter().map(|&line| line.into()).collect(), ..Metadata::default() };
    let mut window =
        Window::showing(folder, name, pattern(name).with_metadata(metadata), Setup::new(&Default::default()));
    window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    window
}

fn go_to(window: &mut Window, generation: u32) {
    window.workspace().playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
    is_at(window, generation);
}

#[track_caller]
fn is_at(window: &mut Window, generation: u32) {
    window.until(|explorer| explorer.status().frame.generation == generation.into());
}

#[test]
fn the_bookmarks_of_the_last_release_show_the_same_places() {
    let folder = tempdir().unwrap();
    let file = include_bytes!("../../../../tests/conformance/saved-v2/places.rle");
    let world = format::read(&file[..], "places", &ReadOptions::default()).unwrap().world;
    let comments = world.metadata().comments.clone();
    let mut window = Window::showing(&folder, "places", world, Setup::new(&Default::default()));
    window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    for (cell, scale) in [(Point::new(-5, 7), 4.35f64.log2()), (Point::new(1, 1), -4.0)] {
        window.key(Key::F3);
        window.lands();
        let camera = &window.workspace().canvas.camera;
        assert_eq!((camera.cell_at([0.0; 2], Topology::Unbounded), camera.scale()), (cell, scale));
    }
    assert_eq!((window.workspace().places.labels.len(), &window.workspace().info.metadata.comments), (1, &comments));
}

#[test]
fn a_region_fills_a_window_of_any_shape() {
    let folder = tempdir().unwrap();
    let mut window = with_comments(&folder, "glider", &["Bookmark region 1000,-50,300x200: There"]);
    let region = Rect::new(Point::new(1000, -50), 300, 200);
    for size in [vec2(1400.0, 800.0), vec2(390.0, 844.0), vec2(844.0, 390.0)] {
        window.harness.set_size(size);
        window.harness.run_steps(3);
        window.key(Key::F3);
        window.lands();
        let canvas = &window.workspace().canvas;
        assert!(canvas.shows_all_of(&region) && !canvas.shows_all_of(&region.widened(&20.into())), "{size}");
    }
}

#[test]
fn a_bookmark_goes_to_its_generation_and_speed_and_later_edits_stay() {
    let folder = tempdir().unwrap();
    let mut window = with_comments(&folder, "glider", &[]);
    go_to(&mut window, 8);
    window.press(CTRL, Key::D);
    ["Keep the generation, 8", "Keep the speed, 30 a second", "Add"].into_iter().for_each(|label| window.click(label));
    assert!(window.workspace().info.metadata.comments[0].ends_with(" generation 8 speed 30: Place 1"));
    go_to(&mut window, 12);
    window.click("Draw");
    window.click_a_cell();
    window.has_population(6);
    let edited = window.cells().live;
    window.workspace().playback.send(Command::Faster);
    window.key(Key::F3);
    is_at(&mut window, 8);
    window.sees("30 a second");
    window.has_population(5);
    assert!(window.workspace().has_unsaved_edits());
    go_to(&mut window, 12);
    assert_eq!(window.cells().live, edited);

    window.press(CTRL, Key::S);
    window.enter_path("late.rle");
    window.sees("cannot go back to the earlier ones");
}

#[test]
fn a_typed_speed_is_exact_and_a_bookmark_keeps_it() {
    let folder = tempdir().unwrap();
    let mut window = with_comments(&folder, "glider", &["Bookmark region 0,0,9x9 speed 45: Brisk"]);
    window.click("30 a second");
    window.fill_in("Generations a second", "0.5");
    window.key(Key::Enter);
    window.sees("0.5 a second");
    window.press(CTRL, Key::D);
    ["Keep the speed, 0.5 a second", "Add"].into_iter().for_each(|label| window.click(label));
    assert!(window.workspace().info.metadata.comments[1].ends_with(" speed 0.5: Place 2"));
    window.key(Key::F3);
    window.sees("45 a second");
}

#[test]
fn a_flight_passes_through_each_generation_and_ends_at_the_last_speed() {
    let folder = tempdir().unwrap();
    let comments = [
        "Bookmark region -20,-20,60x40 generation 30: Start",
        "Bookmark region 0,0,30000x30000 generation 100000: Whole",
        "Bookmark region -20,-20,60x40 generation 7: Again",
        "Bookmark region 0,0,90x90 generation 50 speed 2: Slowly",
    ];
    let mut window = with_comments(&folder, "gosper-glider-gun", &comments);
    window.workspace().playback.send(Command::Faster);
    window.harness.key_press(Key::F6);
    let seen = std::cell::RefCell::new(Vec::new());
    window.until(|explorer| {
        seen.borrow_mut().push(u32::try_from(&explorer.status().frame.generation).unwrap());
        explorer.status().is_running && !explorer.tabs.current().canvas.is_flying()
    });
    let mut seen = seen.into_inner().into_iter();
    assert!([30, 100_000, 7, 50].into_iter().all(|stop| seen.any(|generation| generation == stop)));
    window.sees("2 a second");
}

#[test]
fn a_long_step_shows_the_time_left_only_if_there_is_an_estimate() {
    let folder = tempdir().unwrap();
    let status = Window::open(&folder, "glider").workspace().playback.status();
    for (width, time_left) in
        [(1400.0, Some(Duration::from_secs(42))), (390.0, Some(Duration::from_secs(42))), (1400.0, None)]
    {
        let [from, reached, goal] = [0u32, 100, 900].map(Into::into);
        let seek = SeekProgress { from, reached, goal, started: Instant::now() - Duration::from_secs(5), time_left };
        let status = Status { seek: Some(seek), ..status.clone() };
        let show = |ui: &mut egui::Ui| playback_bar::show_progress(ui, &mut Controls::new(Vec::new()), &status);
        let harness = Harness::builder().with_size([width, 400.0]).with_context_setup(theme::apply).build_ui(show);
        let time = harness.get_by_label_contains("so far");
        assert_eq!(time.value().unwrap().ends_with(", about 45 s left"), time_left.is_some());
        assert!(time.rect().right() < width);
    }
}

#[test]
fn auto_fit_never_lets_a_growing_pattern_out_of_view() {
    let folder = tempdir().unwrap();
    let mut window = with_comments(&folder, "gosper-glider-gun", &[]);
    window.command("auto-fit");
    for generation in (6..14).map(|power| 3u32.pow(power)) {
        let playback = &window.workspace().playback;
        playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
        crate::testing::eventually(|| playback.status().frame.generation == generation.into());
        window.harness.step();
        let bounds = window.harness.state().status().frame.census.bounds.clone().unwrap();
        assert!(window.workspace().canvas.shows_all_of(&bounds), "generation {generation}");
    }
}
