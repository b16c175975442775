//! A picture of a reversible Margolus world, whose playback bar has a button to run backward.

use tempfile::tempdir;

use super::{SMALL, Stage};
use crate::app::actions::table::Action::*;
use crate::app::explorer::tests::driver::pattern;
use crate::engine_kind::EngineKind;

#[test]
fn a_reversible_world_looks_as_it_should() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, pattern("critters-glider"), EngineKind::Tiles, SMALL, 1.0);
    stage.perform([Fit]);
    stage.looks_like("reversible");
}
