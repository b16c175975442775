//! Pictures of a script's caption, its loop and the list of its commands that are not followed.

use tempfile::tempdir;

use super::super::driver::pattern;
use super::Stage;
use crate::app::actions::table::Action::*;
use crate::engine_kind::EngineKind;
use crate::world::Metadata;

#[test]
fn a_script_shows_its_caption_and_what_it_does_not_follow() {
    let script = r#"[[ THUMBNAIL STARS ANGLE 30 GPS 10 ZOOM 14
        T 60 "Two shuttles make a glider every 30 generations" LOOP 120 ]]"#;
    for (name, size) in [("script-caption", [1100.0, 640.0]), ("script-caption-phone-light", [390.0, 844.0])] {
        let (folder, gun) = (tempdir().unwrap(), pattern("gosper-glider-gun"));
        let metadata = Metadata { comments: vec![script.into()], ..gun.metadata().clone() };
        let mut stage = Stage::new(&folder, gun.with_metadata(metadata), EngineKind::Hashlife, size, 1.0);
        stage.go_to(30u32);
        stage.perform([Comments]);
        if name.ends_with("light") {
            stage.perform([NextPalette]);
        }
        stage.looks_like(name);
    }
}
