//! Tests of the soups that suit named rules, and of reading a pattern's comments.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use tempfile::tempdir;

use super::CTRL;
use super::driver::Window;
use crate::cells::Grid;
use crate::engine::Setup;
use crate::testing::icons::rule_with_icons;
use crate::world::{Topology, World};

fn choose_rule(window: &mut Window, name: &str) {
    window.fill_in("Search the rules", name);
    window.key(Key::Enter);
    let rule = name.parse().unwrap();
    window.until(|explorer| explorer.tabs.current().spec().rule == rule);
}

fn density_and_width(window: &Window) -> (f64, u32) {
    window.workspace().recipe.map(|recipe| (recipe.density.unwrap(), recipe.area.width)).unwrap()
}

fn new_soup(window: &mut Window) -> (f64, u32) {
    let old = window.workspace().world_id;
    window.key(Key::F5);
    window.until(|explorer| explorer.tabs.current().world_id != old);
    density_and_width(window)
}

#[test]
fn a_named_rule_gets_a_soup_that_suits_it_until_the_user_chooses_another() {
    let folder = tempdir().unwrap();
    let world = World::new(Default::default(), Topology::Torus(Grid::new(200, 100).unwrap()));
    let mut window = Window::showing(&folder, "torus", world, Setup::new(&Default::default()));
    assert_eq!(new_soup(&mut window), (0.35, 200));
    [Key::Enter, Key::F4].into_iter().for_each(|key| window.key(key));
    choose_rule(&mut window, "Bugs");
    assert_eq!(density_and_width(&window), (0.45, 200));
    window.until(|explorer| explorer.status().is_running);
    choose_rule(&mut window, "Maze");
    assert_eq!(density_and_width(&window), (0.5, 16));
    let has_origin = window.workspace().info.origin.is_some();
    assert!(!has_origin, "no flags give a patch on a torus");

    window.click("Fill the grid");
    assert_eq!(new_soup(&mut window), (0.5, 200));
    window.click("Use the soup that suits it");
    assert_eq!(new_soup(&mut window), (0.5, 16));
    assert_eq!(window.harness.state().tabs.all().len(), 1);
}

#[test]
fn a_pattern_keeps_its_cells_under_a_new_rule_and_the_panel_says_when_they_have_died() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    [Key::Enter, Key::F4].into_iter().for_each(|key| window.key(key));
    choose_rule(&mut window, "Bugs");
    window.sees("Everything has died");
    assert_eq!(new_soup(&mut window), (0.45, 256));
    choose_rule(&mut window, "WireWorld");
    window.sees("A soup does not move under it");
}

#[test]
fn a_soup_with_a_pattern_obstacles_or_saved_edits_keeps_its_cells_under_a_new_rule() {
    for (arguments, is_edited, is_replaced) in [
        ("--grid 9x9 --soup 0.3", false, true),
        ("--grid 9x9 --soup 0.3", true, false),
        ("--grid 9x9 --soup 0.3 --obstacles maze.png", false, false),
        ("gun.rle --grid 9x9 --soup 0.3", false, false),
    ] {
        let folder = tempdir().unwrap();
        let mut window = Window::open(&folder, "glider");
        window.lands();
        let info = &mut window.harness.state_mut().tabs.current_mut().info;
        info.origin.as_mut().unwrap().arguments = arguments.split(' ').map(String::from).collect();
        if is_edited {
            window.click("Draw");
            window.click_a_cell();
            window.press(CTRL, Key::S);
            window.enter_path("built.rle");
            window.sees("Saved to");
        }
        let old = window.workspace().world_id;
        [Key::Enter, Key::F4].into_iter().for_each(|key| window.key(key));
        window.until(|explorer| explorer.status().is_running);
        choose_rule(&mut window, "HighLife");
        assert_eq!(window.workspace().world_id != old, is_replaced, "{arguments}");
    }
}

#[test]
fn the_rules_panel_warns_of_icons_that_cannot_be_read() {
    let folder = tempdir().unwrap();
    std::fs::write(folder.path().join("Pictured.rule"), rule_with_icons(3, "Moore", "squares")).unwrap();
    let mut window = Window::open(&folder, "glider");
    window.harness.state_mut().tabs.current_mut().rule_folders = vec![folder.path().into()];
    window.key(Key::F4);
    window.fill_in("Search the rules", "Pictured");
    window.key(Key::Enter);
    window.sees("icons of Pictured are left out");
}

#[test]
fn the_new_dialog_offers_the_density_of_its_rule() {
    let folder = tempdir().unwrap();
    let mut window = Window::empty(&folder);
    window.press(CTRL, Key::N);
    window.click("Soup");
    for (label, text) in [("Rule", "Diamoeba"), ("Width", "50"), ("Height", "50")] {
        window.fill_in(label, text);
    }
    window.click("Create");
    window.is_titled("Soup ");
    assert_eq!(density_and_width(&window), (0.48, 50));
}

#[test]
fn only_comments_for_people_get_a_sign_and_can_be_read() {
    let folder = tempdir().unwrap();
    let mut window = Window::empty(&folder);
    let has_sign = |window: &Window| window.harness.query_all_by_label("Comments").next().is_some();
    window.paste(CTRL | Modifiers::SHIFT, Key::O, "#C [[ ZOOM 8 ]]\n#C Bookmark region 0,0,9x9: Here\n2o$2o!");
    window.has_population(4);
    assert!(!has_sign(&window));
    let text = "#C The smallest oscillator of them all, which turns from a row into\n#C a column. [[ GPS 2 ]]\n3o!";
    window.paste(CTRL | Modifiers::SHIFT, Key::O, text);
    window.has_population(3);
    window.click("Comments");
    window.sees("a row into a column.");
    assert!(window.harness.query_all_by_label_contains("GPS").next().is_none());
    window.key(Key::Escape);
    assert!(has_sign(&window) && window.harness.query_all_by_label_contains("a column").next().is_none());
}
