//! Pictures of the Rules panel, a pattern's comments and the dialog for a bookmark.

use tempfile::tempdir;

use super::super::driver::pattern;
use super::Stage;
use crate::app::actions::table::Action::*;
use crate::app::panels::{places, rules};
use crate::engine_kind::EngineKind;
use crate::world::{Metadata, World};

const PHONE: [f32; 2] = [390.0, 844.0];

fn commented_gun() -> World {
    let comments = "\
Two shuttles bounce between two blocks, and each time that they meet
they make a glider.  It was the first pattern known to grow for ever.

 Generation   Gliders   Population
          0         0           36
         30         1           41

   .O.
   ..O     a glider
   OOO
[[ GPS 15 ]]
Bookmark region -4,-8,44x26: The gun
Bookmark region 0,0,300x300 generation 1200 speed 240: Its stream";
    let gun = pattern("gosper-glider-gun");
    let metadata = Metadata { comments: comments.lines().map(Into::into).collect(), ..gun.metadata().clone() };
    gun.with_metadata(metadata)
}

#[test]
fn comments_and_bookmarks_look_as_they_should() {
    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, commented_gun(), EngineKind::Hashlife, [1100.0, 640.0], 1.0);
    stage.perform([places::PANEL.toggle(), Fit, Comments]);
    stage.looks_like("comments");

    let folder = tempdir().unwrap();
    let mut stage = Stage::new(&folder, commented_gun(), EngineKind::Hashlife, PHONE, 1.0);
    stage.perform([NextPalette, Comments]);
    stage.looks_like("comments-phone-light");
    stage.perform([Comments, AddBookmark]);
    stage.looks_like("bookmark-phone-light");
}

#[test]
fn the_rules_panel_shows_previews_and_descriptions() {
    for (name, size) in [("rule-previews", [900.0, 900.0]), ("rule-previews-phone", PHONE)] {
        let folder = tempdir().unwrap();
        let mut stage = Stage::new(&folder, pattern("glider"), EngineKind::Hashlife, size, 1.0);
        stage.perform([rules::PANEL.toggle()]);
        stage.looks_like(name);
    }
}
