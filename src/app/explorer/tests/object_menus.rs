//! Pictures of the controls that select and copy an object, and of the dialog that sets the generation.

use egui::{Event, PointerButton, vec2};
use tempfile::tempdir;

use super::daily_tools::barge_and_block;
use super::drawn::{SMALL, Stage};
use crate::app::actions::table::Action::*;
use crate::app::panels::census;
use crate::cells::geometry::Point;
use crate::engine_kind::EngineKind;
use crate::testing::eventually;

#[track_caller]
fn wait_for_text(stage: &mut Stage, text: &str) {
    eventually(|| {
        stage.frame();
        stage.texts.iter().any(|drawn| drawn.text == text)
    });
    stage.until(|explorer| !explorer.tabs.current().canvas.is_flying());
}

#[test]
fn the_menu_of_an_object_looks_as_it_should() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, barge_and_block(), EngineKind::Hashlife, [390.0, 844.0], 1.0);
    stage.perform([NextPalette, Fit]);
    let pos = stage.explorer.tabs.current().canvas.position_of(&Point::new(2, 3)) + vec2(2.0, 2.0);
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Secondary,
        pressed,
        modifiers: Default::default(),
    };
    stage.events = vec![Event::PointerMoved(pos), button(true), button(false), Event::PointerGone];
    wait_for_text(&mut stage, "Select the object");
    stage.looks_like("object-menu-phone");
}

#[test]
fn an_object_from_the_census_looks_selected() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, barge_and_block(), EngineKind::Hashlife, SMALL, 1.0);
    stage.perform([census::PANEL.toggle()]);
    for text in ["14-cell still life", "Select"] {
        wait_for_text(&mut stage, text);
        stage.click(text);
    }
    stage.until(|explorer| explorer.tabs.current().editor.population.count().is_some());
    stage.click(&lucide_icons::Icon::Ellipsis.unicode().to_string());
    wait_for_text(&mut stage, "Shrink the selection");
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
