//! Tests of the icons of rule files in the window.

use tempfile::tempdir;

use super::drawn::{SMALL, Stage};
use super::driver::Window;
use crate::app::actions::table::Action;
use crate::cells::Rect;
use crate::engine_kind::EngineKind;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::icons::rule_with_icons;
use crate::world::World;

#[test]
fn icons_are_drawn_on_the_cells_and_in_the_list_of_states_until_they_are_turned_off() {
    let text = rule_with_icons(4, "Moore", "triangles\n@COLORS\n1 255 160 0\n2 0 160 255\n3 255 255 255\n");
    let states: Vec<_> = (0..60).map(|nth| (nth * nth / 7 % 4) as u8).collect();
    let rule = Rule::from_file(&text, None, Budget::default()).unwrap();
    let (folder, world) = (
        tempdir().unwrap(),
        World::new(rule, Default::default()).with_states(&Rect::new(Default::default(), 10, 6), &states).unwrap(),
    );
    let mut stage = Stage::new(&folder, world, EngineKind::Hashlife, SMALL, 1.0);
    stage.perform([Action::Draw]);
    stage.looks_like("rule-icons");
    let white = |stage: &mut Stage| stage.picture().pixels().filter(|pixel| pixel.0 == [255; 3]).count();
    let with_icons = white(&mut stage);
    stage.perform([Action::Icons]);
    assert!(white(&mut stage) > with_icons + 100);
}

#[test]
fn a_pattern_whose_rule_has_bad_icons_opens_with_a_warning() {
    let folder = tempdir().unwrap();
    let text = format!("x = 2, y = 1, rule = Pictured\nAB!\n{}", rule_with_icons(3, "Moore", "XPM\n\"9 9 1 1\"\n"));
    std::fs::write(folder.path().join("bad.rle"), text).unwrap();
    let mut window = Window::empty(&folder);
    window.press(egui::Modifiers::COMMAND, egui::Key::O);
    window.enter_path("bad.rle");
    window.sees("icons of Pictured are left out");
    window.has_population(2);
}
