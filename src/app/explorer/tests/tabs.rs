//! Tests of tabs and the split view.

use egui::{Key, Modifiers, PointerButton};
use tempfile::tempdir;

use super::CTRL;
use super::driver::Window;
use crate::app::explorer::Explorer;

fn generations(explorer: &Explorer) -> Vec<u32> {
    explorer.tabs.all().iter().map(|own| own.playback.status().frame.generation.clone().try_into().unwrap()).collect()
}

#[test]
fn each_tab_has_its_own_history_and_a_hidden_one_waits() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "block");
    window.click_a_cell();
    window.click("New tab");
    window.is_titled("Untitled");
    window.press(CTRL, Key::Z);
    window.click("Tab *block");
    window.has_population(5);
    window.press(CTRL, Key::Z);
    window.has_population(4);
    window.key(Key::Enter);
    window.press(CTRL, Key::PageDown);
    window.until(|explorer| !explorer.tabs.all()[0].playback.status().is_running);
    window.click("Close Untitled");
    window.is_titled("block - running");
}

#[test]
fn the_halves_of_a_split_view_share_their_camera_and_generation_until_they_are_unlinked() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.key(Key::Tab);
    window.key(Key::F8);
    window.until(|explorer| generations(explorer) == [64, 64]);
    window.key(Key::R);
    window.until(|explorer| generations(explorer) == [0, 0]);
    let right = window.harness.state().tabs.all()[1].canvas.area.center() + egui::vec2(0.0, 200.0);
    (0..2).for_each(|_| window.drag_through(PointerButton::Primary, &[right]));
    window.is_titled("*glider copy");
    window.has_population(6);
    [Key::OpenBracket, Key::Enter].into_iter().for_each(|key| window.key(key));
    window.until(|explorer| generations(explorer)[0] > 3);
    window.click("Tab glider");
    window.is_titled("glider - running");
    window.key(Key::Escape);
    window.until(|explorer| generations(explorer)[0] == generations(explorer)[1]);
    let [left, right] = [0, 1].map(|half| window.harness.state().tabs.all()[half].canvas.camera.clone());
    assert!(left == right && left.scale() > -4.0);
    window.click("Link the two views");
    window.key(Key::R);
    window.until(|explorer| generations(explorer)[0] == 0);
    assert!(generations(window.harness.state())[1] > 3);
}

#[test]
fn the_edits_of_every_tab_are_recovered_and_asked_about() {
    let folder = tempdir().unwrap();
    let mut closing = Window::open(&folder, "glider");
    closing.click_a_cell();
    closing.paste(CTRL | Modifiers::SHIFT, Key::O, "xs4_33");
    closing.click("Keep it, and open the other in a new tab");
    closing.has_population(4);
    closing.click_a_cell();
    closing.harness.state_mut().keep_unsaved_work().unwrap();
    drop(closing);

    let mut window = Window::open(&folder, "blinker");
    window.sees("without saving 2 worlds");
    window.click("Recover");
    window.until(|explorer| explorer.tabs.all().len() == 3);
    let populations =
        window.harness.state().tabs.all().iter().map(|own| own.playback.status().frame.census.population.clone());
    assert_eq!(populations.sum::<crate::BigUint>(), (3u32 + 6 + 5).into());
    window.click("Tab blinker");
    window.press(CTRL, Key::Q);
    window.click("Save");
    window.enter_path("one.rle");
    window.sees("has edits that would be lost");
    assert!(!window.harness.state().wants_to_quit() && folder.path().join("one.rle").exists());
    window.click("Discard");
    assert!(window.harness.state().wants_to_quit());
    assert_eq!(std::fs::read_dir(folder.path().join("recovery")).unwrap().count(), 0);
}

#[test]
fn the_edits_of_all_tabs_can_be_discarded_with_one_answer() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.click_a_cell();
    window.press(CTRL, Key::T);
    window.is_titled("Untitled");
    window.click_a_cell();
    window.is_titled("*Untitled");
    window.harness.state_mut().keep_unsaved_work().unwrap();
    let copies = || std::fs::read_dir(folder.path().join("recovery")).unwrap().count();
    assert_eq!(copies(), 2);
    window.press(CTRL, Key::Q);
    window.click("Discard the edits in 2 tabs, and quit");
    assert!(window.harness.state().wants_to_quit() && copies() == 0);
}

#[test]
fn a_tab_that_ran_when_it_was_hidden_does_not_start_the_one_that_it_is_split_with() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.key(Key::Enter);
    window.press(CTRL, Key::T);
    window.is_titled("Untitled");
    [Key::F8, Key::Space].into_iter().for_each(|key| window.key(key));
    window.until(|explorer| generations(explorer) == [1, 1]);
    assert!(window.harness.state().tabs.all().iter().all(|own| !own.playback.status().is_running));
}

#[test]
fn a_tab_whose_file_another_has_replaced_is_unsaved_again() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.press(CTRL, Key::S);
    window.enter_path("one.rle");
    window.sees("Saved to");
    window.paste(CTRL, Key::V, "x = 1, y = 1, rule = B36/S23\no!");
    window.sees("but this world runs");
    window.press(CTRL, Key::T);
    window.is_titled("Untitled");
    window.click_a_cell();
    window.sees("HighLife");
    window.press(CTRL, Key::S);
    window.enter_path("./one.rle");
    window.click("Replace");
    window.sees("Tab *glider");
    window.is_titled("one.rle");
}
