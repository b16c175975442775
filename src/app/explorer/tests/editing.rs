//! Tests of the tools, the selection, pastes, and the Rules panel's rules and soups.

use egui::{Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;
use tempfile::tempdir;

use super::CTRL;
use super::driver::{Window, pattern};
use crate::testing::{CellSet, contents, stepped_by_cell};
use crate::world::World;

fn moved(cells: &CellSet, (across, down): (i64, i64)) -> CellSet {
    cells.iter().map(|(x, y)| (x + across, y + down)).collect()
}

#[test]
fn a_glider_is_dragged_in_from_the_library_and_given_another_lane_and_phase() {
    let (folder, glider) = (tempdir().unwrap(), contents(&pattern("glider")).live);
    let mut window = Window::empty(&folder);
    window.key(Key::L);
    window.fill_in("Search", "smallest spaceship glider");
    let row = window.harness.get_by_label("Glider").rect().center();
    window.drag_through(PointerButton::Primary, &[row, row + egui::vec2(40.0, 0.0), window.middle_of((6, 4))]);
    window.has_cells(&moved(&glider, (5, 3)));
    [Key::ArrowRight, Key::ArrowRight, Key::ArrowUp].into_iter().for_each(|key| window.press(CTRL, key));
    window.has_cells(&moved(&glider, (7, 2)));
    (0..3).for_each(|_| window.key(Key::PageUp));
    window.sees("Phase -3");
    window.has_cells(&moved(&stepped_by_cell(&pattern("glider"), 1), (6, 1)));
    window.is_titled("*empty - generation 0");
    window.press(CTRL, Key::Z);
    window.has_cells(&moved(&glider, (7, 2)));

    window.click("Pick up as a paste");
    window.sees("Click to place it");
    (0..4).for_each(|_| window.key(Key::PageDown));
    window.until(|explorer| {
        let clip = explorer.tabs.current().editor.floating.as_ref().unwrap().cells.clip().unwrap();
        crate::testing::cells_of(&clip.trees.live) == glider
    });
    window.click_with(PointerButton::Primary, (-5, -5));
    window.has_cells(&(&moved(&glider, (7, 2)) | &moved(&glider, (-5, -5))));
}

#[test]
fn a_dragged_selection_passes_over_other_cells_and_leaves_them() {
    let folder = tempdir().unwrap();
    let (block, blinker) = (CellSet::from([(0, 0), (1, 0), (0, 1), (1, 1)]), CellSet::from([(5, 0), (5, 1), (5, 2)]));
    let world = World::default().with_cells(&block | &blinker).unwrap();
    let mut window = Window::showing(&folder, "two", world, crate::engine::Setup::new(&Default::default()));
    window.click("Select");
    window.drag(&[(-1, -1), (2, 2)]);
    window.sees("4 × 4, population 4");
    window.drag(&[(0, 0), (4, 0), (5, 1), (9, 3)]);
    window.has_cells(&(&moved(&block, (9, 3)) | &blinker));
    window.until(|explorer| explorer.status().frame.census.bounds.as_ref().is_some_and(|all| all.x == 5.into()));
    window.press(CTRL, Key::A);
    // The copy is asked for in the same frame as the step, and must wait for the step to finish.
    let press = |key, modifiers| egui::Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    window.harness.input_mut().events.extend([press(Key::PageDown, Modifiers::NONE), press(Key::C, CTRL)]);
    window.sees("Copied 7 cells");
    assert!(window.clipboard.borrow().ends_with("3o2$5b2o$5b2o!\n"), "{:?}", window.clipboard);
    window.has_cells(&(&moved(&block, (9, 3)) | &CellSet::from([(4, 1), (5, 1), (6, 1)])));
}

#[test]
fn figures_are_dragged_out_and_flooded_and_a_paste_has_modes() {
    let folder = tempdir().unwrap();
    let mut window = Window::empty(&folder);
    ["Obstacle", "Rectangle"].into_iter().for_each(|label| window.click(label));
    window.drag(&[(-4, -3), (0, 0), (4, 3)]);
    ["Draw", "Flood fill"].into_iter().for_each(|label| window.click(label));
    window.click_with(PointerButton::Primary, (0, 0));
    window.has_population(35);
    assert_eq!(window.cells().obstacles.len(), 28);
    window.click_with(PointerButton::Primary, (9, 9));
    window.sees("not enclosed");
    ["Erase", "Line"].into_iter().for_each(|label| window.click(label));
    window.drag(&[(-3, -2), (3, -2)]);
    window.has_population(28);
    ["Draw", "Ellipse", "Filled"].into_iter().for_each(|label| window.click(label));
    window.drag(&[(10, 0), (14, 4)]);
    window.has_population(28 + 21);
    for (mode, population) in [("Paste mode: xor", 47), ("Paste mode: or", 49), ("Paste mode: copy", 48)] {
        window.paste(CTRL, Key::V, "obo!");
        window.sees("Click to place it");
        window.command(mode);
        window.click_with(PointerButton::Primary, (0, 0));
        window.has_population(population);
    }
}

#[test]
fn text_and_a_picture_come_in_at_the_width_that_is_typed() {
    let folder = tempdir().unwrap();
    let half_dark = image::RgbImage::from_fn(16, 8, |x, _| image::Rgb([if x < 8 { 20 } else { 240 }; 3]));
    half_dark.save(folder.path().join("half.jpg")).unwrap();
    std::fs::write(folder.path().join("bad.png"), "no picture").unwrap();
    let mut window = Window::empty(&folder);
    let set_width = |window: &mut Window, text: &str| {
        window.harness.get_by_role_and_label(egui::Role::SpinButton, "Width").click();
        window.harness.run_steps(3);
        window.press(CTRL, Key::A);
        window.harness.event(egui::Event::Text(text.into()));
        window.key(Key::Enter);
    };
    window.click("Text");
    window.fill_in("Words", "O");
    window.click("Obstacles");
    set_width(&mut window, "6*5");
    window.sees("30 × ");
    window.click("Place");
    let walls = window.cells().obstacles;
    assert!(walls.contains(&(-13, 0)) && walls.contains(&(12, 0)) && !walls.contains(&(0, 0)), "{walls:?}");
    window.press(CTRL, Key::Z);

    window.click("Picture…");
    window.enter_path("bad.png");
    window.sees("cannot be read as a picture");
    window.click("Picture…");
    window.enter_path("half.jpg");
    window.sees("Click to place it");
    set_width(&mut window, "40");
    window.sees("40 × 20");
    window.click("Place");
    window.has_cells(&(0..400).map(|at| (at % 20 - 20, at / 20 - 10)).collect());
}

#[test]
fn a_rule_applies_at_a_click_and_the_same_soup_runs_again_under_it() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.key(Key::F5);
    window.is_titled("Soup ");
    let soup = window.cells().live;
    [Key::Tab, Key::F4].into_iter().for_each(|key| window.key(key));
    window.fill_in("Search the rules", "night");
    window.click("Day & Night");
    window.sees("B3678/S34678");
    window.key(Key::R);
    window.has_cells(&soup);
    assert_eq!(window.workspace().spec().rule.to_string(), "B3678/S34678");

    window.click("Try each rule from the start");
    window.key(Key::Tab);
    window.fill_in("Search the rules", "B35/S236");
    window.key(Key::Enter);
    window.until(|explorer| explorer.tabs.current().spec().rule.to_string() == "B35/S236");
    assert_eq!(window.cells().live, soup);
    window.press(CTRL | Modifiers::SHIFT, Key::F5);
    window.until(|explorer| explorer.tabs.current().spec().rule.to_string() != "B35/S236");

    // A new soup keeps the changed rule, so nothing is lost and no question is asked.
    let rule = window.workspace().spec().rule;
    window.harness.state_mut().environment.settings.symmetry = "D2_x".into();
    window.key(Key::F5);
    window.sees(" D2_x");
    let symmetric = window.cells().live;
    assert!(symmetric.len() > 1000 && symmetric.iter().all(|&(x, y)| symmetric.contains(&(y, x))));
    assert_eq!((window.harness.state().tabs.all().len(), window.workspace().spec().rule), (1, rule));
    window.drag_through(PointerButton::Secondary, &[window.middle_of((40, 0)), window.middle_of((50, 0))]);
    window.key(Key::F5);
    window.until(|explorer| explorer.tabs.all().len() == 2);
}
