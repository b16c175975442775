//! Tests of a script's pastes in the window: on the timeline, in a loop, in links and in recovery copies.

use std::fs;

use egui::{Key, Modifiers};
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::{Window, folders};
use super::links::following;
use crate::testing::CellSet;

/// Opens a block, with a script that adds another to its right every 10 generations.
fn blocks<'a>(folder: &'a TempDir, commands: &str) -> Window<'a> {
    let mut window = Window::empty(folder);
    let script = format!("[[ ZOOM 8 PASTET EVERY 10 10 PASTEDELTA 5 0 PASTE 2o$2o! 5 0 {commands} ]]");
    window.paste(CTRL | Modifiers::SHIFT, Key::O, &format!("x = 2, y = 2\n2o$2o!\n#C {script}"));
    window.has_population(4);
    window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    window
}

/// The blocks of a generation, and any `others`.
fn row(generation: i64, others: &[(i64, i64)]) -> CellSet {
    let block = |nth: i64| [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| (5 * nth + x, y));
    (0..=generation / 10).flat_map(block).chain(others.iter().copied()).collect()
}

const DRAWN: [(i64, i64); 4] = [(3, 8), (4, 8), (4, 9), (3, 9)];

fn edited_in_generation_25(folder: &TempDir) -> Window<'_> {
    let mut window = blocks(folder, "");
    window.goes_to(25);
    window.click("Draw");
    window.drag(&DRAWN);
    window.has_cells(&row(25, &DRAWN));
    window
}

#[test]
fn pastes_are_made_again_after_rewinding_undoing_a_change_of_rule_and_a_reset() {
    let folder = tempdir().unwrap();
    let mut window = edited_in_generation_25(&folder);
    window.change_to("HighLife");
    for (generation, others) in [(47, &DRAWN[..]), (19, &[]), (30, &DRAWN)] {
        window.goes_to(generation);
        window.has_cells(&row(generation.into(), others));
    }
    window.press(CTRL, Key::Z);
    window.press(CTRL, Key::Z);
    window.goes_to(40);
    window.has_cells(&row(40, &[]));
    window.key(Key::R);
    window.has_cells(&row(0, &[]));
    window.sees("The script will paste cells in generation 10");
}

#[test]
fn each_lap_of_a_loop_makes_the_same_pastes() {
    let folder = tempdir().unwrap();
    let mut window = blocks(&folder, "STEP 7 LOOP 30");
    window.key(Key::Enter);
    window.until(|explorer| {
        let status = explorer.status();
        assert!(status.frame.census.population <= 12u32.into());
        status.laps >= 2
    });
    window.key(Key::Enter);
    window.until(|explorer| !explorer.status().is_running);
    window.goes_to(29);
    window.has_cells(&row(29, &[]));
}

#[test]
fn a_link_and_a_recovery_copy_keep_the_pastes_to_come() {
    let (folder, other_folder) = (tempdir().unwrap(), tempdir().unwrap());
    let mut crashing = edited_in_generation_25(&folder);
    let mut linked = following(&other_folder, &crashing.fragment());
    let copies = || fs::read_dir(folders(&folder).recovery).into_iter().flatten();
    crashing.until(|_| copies().any(|own| own.unwrap().path().join("world.mc.gz").exists()));
    drop(crashing);
    let mut recovered = Window::empty(&folder);
    recovered.click("Recover");
    for window in [&mut linked, &mut recovered] {
        window.has_cells(&row(25, &DRAWN));
        window.goes_to(50);
        window.has_cells(&row(50, &DRAWN));
    }
}
