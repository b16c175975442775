//! A picture of a world with a script's theme and annotations, and the ways to turn that look off.

use tempfile::tempdir;

use super::super::driver::pattern;
use super::Stage;
use crate::app::actions::table::Action::*;
use crate::engine_kind::EngineKind;
use crate::world::{Metadata, World};

fn annotated_gun() -> World {
    let comments = r#"[[ THEME Book GRID ZOOM 12 Y 6 ]]
[[ COLOR LABEL Crimson LABELALIGN LEFT LABEL 6 14 12 "Two shuttles\nat generation #G" ]]
[[ COLOR LABEL Navy LABELANGLE 340 LABELSIZE 30 LABEL 30 -4 12 "Turned" ]]
[[ ARROWSIZE 4 0.3 ARROW 8 12 13 7 12 COLOR ARROW Teal ARROWALPHA 0.5 ARROWSIZE 10 0.3 ARROW 22 12 30 20 12 ]]
[[ COLOR POLY Orange POLYALPHA 0.6 POLYFILL 38 10 41 19 33 13 43 13 35 19 12 ]]
[[ COLOR POLY Purple POLYALPHA 1 POLYSIZE 3 POLYLINE -1.5 2.5 2.5 2.5 2.5 6.5 -1.5 6.5 -1.5 2.5 12 ]]"#;
    let gun = pattern("gosper-glider-gun");
    gun.with_metadata(Metadata { comments: comments.lines().map(Into::into).collect(), ..Metadata::default() })
}

#[test]
fn a_scripts_look_is_drawn_until_a_palette_is_chosen() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, annotated_gun(), EngineKind::Hashlife, [900.0, 560.0], 1.0);
    stage.until(|explorer| explorer.tabs.current().playback.status().keeps_cell_ages);
    (0..=12u32).for_each(|generation| stage.go_to(generation));
    stage.looks_like("script-look");

    let background =
        |stage: &Stage| stage.explorer.tabs.current().palette(&stage.explorer.environment.settings).background;
    assert_eq!(background(&stage), 0xffffff);
    stage.perform([NextPalette]);
    stage.until(|explorer| !explorer.tabs.current().playback.status().keeps_cell_ages);
    assert_eq!((background(&stage), &*stage.explorer.environment.settings.palette), (0x0b1018, "dark"));
    stage.perform([ScriptColours]);
    assert_eq!(background(&stage), 0xffffff);
}
