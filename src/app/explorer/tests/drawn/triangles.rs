//! Pictures of triangular cells with a selection and a paste.

use egui::{Event, pos2};
use tempfile::tempdir;

use super::{SMALL, Stage};
use crate::app::actions::table::Action::*;
use crate::cells::{Grid, Rect, geometry::Point};
use crate::engine_kind::EngineKind;
use crate::world::World;

#[test]
fn triangles_look_as_they_should() {
    let world = World::new("R1,C0,S3-4,B4-6,NL".parse().unwrap(), "T42,16".parse().unwrap());
    let (folder, world) = (tempdir().unwrap(), world.with_soup(Grid::new(16, 8).unwrap(), 0.45, 3).unwrap());
    let mut stage = Stage::new(&folder, world, EngineKind::Cpu, SMALL, 1.0);
    stage.explorer.tabs.current_mut().editor.selection = Some(Rect::new(Point::new(-7, -3), 9, 4));
    stage.perform([Fit]);
    stage.looks_like("triangles-selection");
    stage.perform([NextPalette, Paste]);
    stage.events.extend([Event::Paste("3o$o2bo$2b3o!".into()), Event::PointerMoved(pos2(640.0, 200.0))]);
    stage.until(|explorer| {
        explorer.tabs.current().editor.floating.as_ref().is_some_and(|own| own.cells.clip().is_some())
    });
    stage.looks_like("triangles-paste-light");
}
