//! Tests that edits, settings and files outlast a window, and are not lost to another window.

use std::fs;
use std::sync::Arc;

use egui::Key;
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::{Window, explorer, folders};
use crate::app::explorer::Explorer;
use crate::app::files::opening::TabChoice;
use crate::app::files::source::WorldSource;
use crate::app::host::RecoveryDir;
use crate::app::session::settings::Settings;
use crate::app::session::startup::Startup;
use crate::cells::Grid;
use crate::cells::geometry::Point;
use crate::document::{Command, SeekTarget};
use crate::edit::{Edit, Ink};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::format;
use crate::memory::Budget;
use crate::playback::Playback;
use crate::rule::Rule;
use crate::testing::eventually;
use crate::world::{Topology, World};

/// The population of each recovery copy that has been left behind, and is not in use by an open window.
fn recovered_populations(folder: &TempDir) -> Vec<u32> {
    let population = |copy: &RecoveryDir| {
        let world = format::open(copy.file(), &Default::default()).unwrap().world;
        world.census().unwrap().population.try_into().unwrap()
    };
    RecoveryDir::abandoned(&folders(folder).recovery).iter().map(population).collect()
}

/// An explorer on an empty torus that is so large that the memory limit has no room for a second engine.
fn large_world(folder: &TempDir) -> Explorer {
    let world = World::new(Rule::default(), Topology::Torus(Grid { width: 16_384, height: 8192 }));
    let setup = Setup { budget: Budget::new(50 << 20).with_ledger(), ..Setup::new(&EngineKind::Cpu.into()) };
    explorer(folder, "large", world, setup)
}

fn draw_blinker(playback: &Playback) {
    (0..3).for_each(|x| playback.send(Command::Edit(Edit::Toggle(Point::new(x, 0), Ink::State(1)), None)));
}

#[test]
fn two_windows_keep_each_others_settings_and_recent_files() {
    let folder = tempdir().unwrap();
    let [mut first, mut second] = ["glider", "block"].map(|name| Window::open(&folder, name));
    let save = |window: &mut Window, name: &str| {
        window.press(CTRL | egui::Modifiers::SHIFT, Key::S);
        window.enter_path(name);
        window.until(|explorer| explorer.environment.settings.recent.first().is_some_and(|path| path.ends_with(name)));
    };
    first.key(Key::U);
    save(&mut first, "a.rle");
    second.key(Key::V);
    save(&mut second, "b.rle");
    first.key(Key::M);
    save(&mut first, "c.rle");
    let stored = Settings::load(&folders(&folder).settings).unwrap();
    assert_eq!((stored.palette.as_str(), stored.trails, stored.minimap), ("light", true, false));
    assert_eq!(stored.recent, ["c.rle", "b.rle", "a.rle"].map(|name| folder.path().join(name)));
}

#[test]
fn a_file_that_has_changed_since_it_was_saved_is_not_replaced_unasked() {
    const THEIRS: &str = "x = 7, y = 1\n7o!\n";
    let folder = tempdir().unwrap();
    let (path, mut window) = (folder.path().join("one.rle"), Window::open(&folder, "glider"));
    window.press(CTRL, Key::S);
    window.enter_path("one.rle");
    window.sees("Saved to");
    window.click_a_cell();
    window.is_titled("*glider");
    window.press(CTRL, Key::S);
    window.is_titled("glider");

    fs::write(&path, THEIRS).unwrap();
    window.press(CTRL, Key::S);
    window.sees("Another window or program has changed");
    assert!(window.harness.state().has_dialog());
    assert_eq!(fs::read_to_string(&path).unwrap(), THEIRS);
}

#[test]
fn esc_does_not_give_up_a_recovery() {
    let folder = tempdir().unwrap();
    let mut closing = Window::open(&folder, "glider");
    closing.click_a_cell();
    closing.harness.state_mut().keep_unsaved_work().unwrap();
    drop(closing);
    let copy = RecoveryDir::abandoned(&folders(&folder).recovery).pop().unwrap();

    let mut window = Window::open(&folder, "block");
    let state = window.harness.state_mut();
    state.files.open(WorldSource::Recovered(copy), TabChoice::NewTab, &state.environment);
    state.files.open(WorldSource::Clipboard(String::from("3o!").into()), TabChoice::NewTab, &state.environment);
    assert!(state.files.opener.give_up());
    window.is_titled("*Glider");
    window.has_population(6);
    assert_eq!(window.harness.state().tabs.all().len(), 2);
}

/// A quit from the macOS Dock calls `keep_unsaved_work` directly, with no frame and no question before it.
#[test]
fn a_quit_from_outside_keeps_the_last_edit_of_a_world_that_fills_the_memory() {
    let folder = tempdir().unwrap();
    let mut quitting = large_world(&folder);
    draw_blinker(&quitting.tabs.current().playback);
    quitting.keep_unsaved_work().unwrap();
    drop(quitting);
    assert_eq!(recovered_populations(&folder), [3]);
}

#[test]
fn a_quit_from_outside_keeps_the_edits_of_a_large_world_wherever_its_present_is() {
    for present in [1u32, 3] {
        let folder = tempdir().unwrap();
        let mut quitting = large_world(&folder);
        let playback = &quitting.tabs.current().playback;
        let go_to = |generation: u32| {
            playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
            eventually(|| playback.status().frame.generation == generation.into());
        };
        go_to(2);
        draw_blinker(playback);
        go_to(present);
        quitting.keep_unsaved_work().unwrap();
        drop(quitting);
        assert_eq!(recovered_populations(&folder), [3], "from generation {present}");
    }
}

#[test]
fn a_bad_rule_file_is_refused_and_the_world_stays() {
    let folder = tempdir().unwrap();
    let bad_table = "@RULE Flip\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,7\n";
    for text in ["<!doctype html>\n<title>404</title>\n", "404: Not Found", "", "@RULE Flip\n", bad_table] {
        let (path, mut window) = (folder.path().join("Flip.rule"), Window::open(&folder, "glider"));
        fs::write(&path, text).unwrap();
        let state = window.harness.state_mut();
        state.files.open_all(vec![path], TabChoice::Replace(state.tabs.current().id), &state.environment);
        window.sees("Flip.rule: ");
        assert_eq!(window.workspace().title(), "glider", "after {text:?}");
    }
}

#[test]
fn every_file_from_a_file_manager_is_opened_or_reported() {
    let folder = tempdir().unwrap();
    let start = |names: &[&str]| {
        let files_to_open = names.iter().map(|name| folder.path().join(name)).collect();
        let startup = Startup { files_to_open, ..Startup::of(Default::default(), "Untitled".into(), false) };
        let setup = Setup::new(&Default::default());
        let mut window = Window::empty(&folder);
        *window.harness.state_mut() = Explorer::new(startup, setup, folders(&folder), Arc::new(|| {})).unwrap();
        window
    };
    ["a.rle", "b.rle"].into_iter().for_each(|name| fs::write(folder.path().join(name), "7o!").unwrap());
    let mut window = start(&["a.rle", "b.rle", "missing.rle"]);
    window.sees("missing.rle: ");
    assert_eq!(Vec::from_iter(window.harness.state().tabs.all().iter().map(|tab| tab.title())), ["a.rle", "b.rle"]);

    image::RgbImage::new(16, 8).save(folder.path().join("dark.jpg")).unwrap();
    start(&["dark.jpg"]).sees("Click to place it");
}

#[test]
fn a_copy_that_waits_for_its_time_is_made_once_the_user_turns_away() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.click_a_cell();
    window.is_titled("*glider");
    let state = window.harness.state_mut();
    state.hurry_recovery_copies();
    assert_eq!(state.keep_recovery_copies(), None, "no copy is left waiting");
    assert_eq!(fs::read_dir(folders(&folder).recovery).unwrap().count(), 1);
}
