//! Pictures of the timeline of a world whose script pastes cells.

use tempfile::tempdir;

use super::{SMALL, Stage};
use crate::app::actions::table::Action::*;
use crate::app::explorer::tests::tour::UPRIGHT;
use crate::engine_kind::EngineKind;
use crate::format::{self, ReadOptions};

#[test]
fn the_timeline_marks_the_pastes_and_shows_that_more_are_to_come() {
    let file = "x = 0, y = 0\n!\n[[ PASTET EVERY 24 12 PASTE bo$2bo$3o! ]]";
    let world = format::read(file.as_bytes(), "stream", &ReadOptions::default()).unwrap().world;
    for (size, name) in [(SMALL, "pastes"), (UPRIGHT, "pastes-phone-light")] {
        let folder = tempdir().unwrap();
        let mut stage = Stage::new(&folder, world.clone(), EngineKind::Tiles, size, 1.0);
        stage.go_to(150u32);
        stage.go_to(100u32);
        stage.perform([Fit]);
        if size == UPRIGHT {
            stage.perform([NextPalette]);
        }
        stage.looks_like(name);
    }
}
