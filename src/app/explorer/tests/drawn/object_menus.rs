//! Pictures of the controls that select and copy an object, and of the dialog that sets the generation.

use egui::{Event, PointerButton, Pos2, RawInput, Rect, vec2};
use tempfile::tempdir;

use super::{SMALL, Stage};
use crate::app::actions::table::Action::*;
use crate::app::explorer::tests::daily_tools::barge_and_block;
use crate::app::panels::census;
use crate::cells::geometry::Point;
use crate::engine_kind::EngineKind;
use crate::testing::eventually;

fn click_at(stage: &mut Stage, pos: Pos2, button: PointerButton) {
    let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers: Default::default() };
    for event in [Event::PointerMoved(pos), event(true), event(false), Event::PointerGone] {
        let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, stage.size));
        let input = RawInput { screen_rect, events: vec![event], ..Default::default() };
        let mut output = stage.context.run_ui(input, |ui| stage.explorer.show(ui));
        stage.compositor.update_textures(&mut output.textures_delta);
    }
}

/// Waits until a text that starts with `start` is drawn, and returns its middle.
#[track_caller]
fn find(stage: &mut Stage, start: &str) -> Pos2 {
    let place =
        |stage: &Stage| stage.texts.iter().rfind(|drawn| drawn.text.starts_with(start)).map(|drawn| drawn.place);
    eventually(|| {
        stage.frame();
        place(stage).is_some()
    });
    stage.until(|explorer| !explorer.tabs.current().canvas.is_flying());
    place(stage).unwrap().center()
}

fn click(stage: &mut Stage, start: &str) {
    let place = find(stage, start);
    click_at(stage, place, PointerButton::Primary);
}

#[test]
fn the_menu_of_an_object_looks_as_it_should() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, barge_and_block(), EngineKind::Hashlife, [390.0, 844.0], 1.0);
    stage.perform([NextPalette, Fit]);
    let cell = stage.explorer.tabs.current().canvas.position_of(&Point::new(2, 3)) + vec2(2.0, 2.0);
    click_at(&mut stage, cell, PointerButton::Secondary);
    find(&mut stage, "Select the object");
    stage.looks_like("object-menu-phone");
}

#[test]
fn an_object_from_the_census_looks_selected() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, barge_and_block(), EngineKind::Hashlife, SMALL, 1.0);
    stage.perform([census::PANEL.toggle()]);
    ["14-cell", "Select"].into_iter().for_each(|text| click(&mut stage, text));
    stage.until(|explorer| explorer.tabs.current().editor.population.count().is_some());
    click(&mut stage, &lucide_icons::Icon::Ellipsis.unicode().to_string());
    find(&mut stage, "Shrink the selection");
    stage.looks_like("object-selected");
}

#[test]
fn the_dialog_that_sets_the_generation_looks_as_it_should() {
    let folder = tempdir().unwrap();
    let world = barge_and_block().with_rule("B013/S2".parse().unwrap()).with_generation(1103u32.into());
    let mut stage = Stage::new(&folder, world, EngineKind::Hashlife, [390.0, 480.0], 1.0);
    stage.perform([SetGeneration]);
    stage.looks_like("set-generation-phone");
}
