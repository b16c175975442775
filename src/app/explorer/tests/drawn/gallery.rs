//! Pictures of the gallery, and of the bookmarks under the canvas.

use tempfile::tempdir;

use super::Stage;
use crate::app::actions::table::Action;
use crate::app::explorer::tests::driver::pattern;
use crate::app::explorer::tests::gallery::{BOOKMARKS, PHONE, open_stand_in};
use crate::document::Command;
use crate::engine_kind::EngineKind;
use crate::testing::eventually;

/// Opens an entry, and takes it to a generation that is later than any it can have run to meanwhile.
fn shows_stand_in(stage: &mut Stage) {
    open_stand_in(&mut stage.explorer, BOOKMARKS, false);
    stage.until(|explorer| explorer.title().starts_with("Stand-in - running"));
    stage.explorer.tabs.current().playback.send(Command::Stop);
    stage.go_to(1u32 << 20);
}

#[test]
fn the_gallery_is_drawn_beside_an_entry_and_on_a_phone() {
    let folder = tempdir().unwrap();
    let has_checked = |stage: &mut Stage| {
        eventually(|| {
            stage.frame();
            stage.texts.iter().any(|drawn| drawn.text.ends_with("to download"))
        });
    };
    let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, [1000.0, 700.0], 1.0);
    stage.perform([Action::Gallery]);
    shows_stand_in(&mut stage);
    has_checked(&mut stage);
    stage.looks_like("gallery");

    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, PHONE, 1.0);
    stage.explorer.environment.settings.palette = "light".into();
    stage.perform([Action::Gallery]);
    has_checked(&mut stage);
    stage.looks_like("gallery-phone");
    stage.perform([Action::Library]);
    shows_stand_in(&mut stage);
    stage.looks_like("gallery-bookmarks-phone");
}
