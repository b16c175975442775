//! Tests of the gallery's page of the library, and of how an entry opens. The patterns come from a server on this
//! machine.

use egui::{Event, Key, Modifiers, PointerButton, TouchDeviceId, TouchId, TouchPhase};
use egui_kittest::kittest::Queryable;
use sha2::{Digest, Sha256};
use tempfile::tempdir;

use super::driver::Window;
use crate::app::canvas::Tracking;
use crate::app::explorer::Explorer;
use crate::app::files::source::WorldSource;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Speed;
use crate::format::library;
use crate::gallery::{self, Fetcher, GalleryEntry, GalleryFile};
use crate::testing::server::Server;
use crate::world::Topology;

pub(super) const PHONE: [f32; 2] = [390.0, 844.0];

/// Opens an entry that has the given bookmarks, and a built-in gun as its pattern.
pub(super) fn open_stand_in(explorer: &mut Explorer, bookmarks: &'static [&'static str], auto_fits: bool) {
    let rle = library::find("gosper-glider-gun").unwrap().rle;
    let file = GalleryFile {
        address: Server::with_file(rle).address("/gun.rle").leak(),
        sha256: Sha256::digest(rle).iter().map(|byte| format!("{byte:02x}")).collect::<String>().leak(),
        bytes: rle.len() as u64,
        in_golly: None,
        unpacked_sha256: None,
    };
    let entry = GalleryEntry { title: "Stand-in", file, auto_fits, bookmarks, ..*gallery::named("gemini").unwrap() };
    let fetcher = &mut explorer.environment.fetcher;
    fetcher.patience = Some(Fetcher::PATIENCE);
    assert_eq!(fetcher.missing_bytes(&entry), entry.file.bytes);
    explorer.open(WorldSource::gallery(Box::leak(Box::new(entry))));
}

pub(super) const BOOKMARKS: &[&str] = &[
    "region -100,-100,400x400 speed 240: The gun and its stream",
    "region 0,0,36x9 speed 4: Only the gun",
    "region 30,20,20x20 generation 100000 speed 8: Single gliders, later",
];

impl Window<'_> {
    /// Touches the widget with this label. The host reports a finger both as a touch and as the pointer.
    fn tap(&mut self, label: &str) {
        self.sees(label);
        self.harness.run_steps(3);
        let pos = self.harness.get_by_label(label).rect().center();
        assert!(self.harness.ctx.content_rect().contains(pos), "{label} is out of reach");
        for (phase, pressed) in [(TouchPhase::Start, true), (TouchPhase::End, false)] {
            self.harness.input_mut().events.extend([
                Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None },
                Event::PointerMoved(pos),
                Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE },
            ]);
            self.harness.step();
        }
        self.harness.run_steps(5);
    }

    /// Types as a keyboard does, with a key and a text for each letter.
    fn type_letters(&mut self, letters: &str) {
        for letter in letters.chars().map(String::from) {
            self.harness.key_press(Key::from_name(&letter).unwrap());
            self.harness.event(Event::Text(letter));
            self.harness.run_steps(2);
        }
    }

    /// Asserts that the view holds a region, and is not much larger on both axes.
    #[track_caller]
    fn shows_region(&mut self, region: Rect) {
        self.lands();
        let shown = self.workspace().canvas.region(Topology::Unbounded).widened(&2.into());
        assert!(shown.contains(&region), "{shown:?}");
        assert!(shown.width < &region.width * 2 || shown.height < &region.height * 2, "{shown:?}");
    }
}

#[test]
fn words_typed_after_opening_the_library_go_to_its_search_and_leave_the_world_alone() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.click("Step");
    window.is_titled("glider - generation 1");
    window.key(Key::L);
    window.type_letters("turing");
    window.sees("Gallery: Computers  (1)");
    window.sees("Open Turing machine");
    window.is_titled("glider - generation 1");

    [Key::Escape, Key::L, Key::L].into_iter().for_each(|key| window.key(key));
    window.type_letters("acorn");
    assert_eq!(window.field("Search").value().unwrap(), "acorn");
    window.key(Key::Enter);
    window.is_titled("Acorn - generation 0");
    window.key(Key::L);
    assert!(!window.harness.state().environment.settings.library);
}

#[test]
fn the_library_opens_on_the_gallery_and_remembers_its_page() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.click("Library");
    window.sees("Open Life in Life");
    window.sees("34.2 KiB to download");
    window.click("Patterns");
    ["Library", "Library"].into_iter().for_each(|label| window.click(label));
    assert!(window.harness.query_by_label("Open Life in Life").is_none());
    window.fill_in("Search", "rendell");
    window.sees("Open Turing machine");
    window.command("gallery");
    window.sees("Open Life in Life");
}

#[test]
fn on_a_phone_the_library_brings_up_no_keyboard_and_makes_way_for_an_entry() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.harness.set_size(PHONE.into());
    window.tap("Library");
    assert!(!window.harness.ctx.text_edit_focused());
    window.tap("Open Life in Life");
    assert!(!window.harness.state().environment.settings.library);
    // The tests have no network, so the attempt shows itself by failing.
    window.sees("metapixel-galaxy.mc.gz");
    window.is_titled("glider");
}

#[test]
fn an_entry_opens_running_at_its_first_bookmark_and_a_tap_leads_to_each_of_the_others() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    window.harness.set_size(PHONE.into());
    open_stand_in(window.harness.state_mut(), BOOKMARKS, false);
    window.is_titled("Stand-in - running");
    window.shows_region(Rect::new(Point::new(-100, -100), 400, 400));
    assert_eq!(window.harness.state().status().speed, Speed::new(240.0));

    window.tap("Only the gun");
    window.until(|explorer| explorer.status().speed == Speed::new(4.0));
    window.shows_region(Rect::new(Point::new(0, 0), 36, 9));
    window.tap("Single gliders, later");
    window.until(|explorer| explorer.status().frame.generation > 100_000u32.into());
    window.shows_region(Rect::new(Point::new(30, 20), 20, 20));
    window.is_titled("Stand-in - running");

    window.tap("Hide the bookmarks");
    assert!(window.harness.query_by_label("Only the gun").is_none());
}

#[test]
fn an_entry_that_grows_opens_with_auto_fit() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "glider");
    open_stand_in(window.harness.state_mut(), BOOKMARKS, true);
    window.is_titled("Stand-in - running");
    assert!(matches!(window.workspace().canvas.tracking, Tracking::Fit(_)));
}
