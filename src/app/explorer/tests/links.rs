//! Tests of the links that the explorer writes, each of which is followed in a second window.

use egui::Key;
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::{Window, pattern};
use crate::app::actions::table::Action;
use crate::app::files::source::WorldSource;
use crate::document::{Command, SeekTarget, Speed, WorldConfig};
use crate::format::{self, Place};
use crate::gallery::tests::{GLIDER, entry_of, file_at, online};
use crate::testing::server::Server;
use crate::testing::stepped_by_cell;
use crate::world::Spec;

const PAGE: &str = "https://example.org/";
const UPRIGHT: [f32; 2] = [390.0, 844.0];

impl Window<'_> {
    pub(super) fn fragment(&mut self) -> String {
        self.until(|explorer| explorer.status().pending_edits == 0 && explorer.status().seek.is_none());
        self.workspace().link_maker().fragment(Default::default()).unwrap()
    }

    fn opens(&mut self, source: WorldSource) {
        let old = self.workspace().world_id;
        self.harness.state_mut().open(source);
        self.until(|explorer| explorer.tabs.current().world_id != old && explorer.tabs.current().canvas.has_camera());
        self.until(|explorer| explorer.tabs.current().playback.has_received_all() && explorer.status().seek.is_none());
    }

    pub(super) fn change_to(&mut self, text: &str) {
        let (rule, topology) = format::parse_rule(text, &[]).unwrap();
        let spec = Spec { rule, topology: topology.unwrap_or_default() };
        self.workspace().playback.send(Command::Reconfigure(WorldConfig { spec, engine: Default::default() }));
    }

    pub(super) fn goes_to(&mut self, generation: u32) {
        self.workspace().playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
        self.until(|explorer| explorer.status().frame.generation == generation.into());
    }

    /// Asserts that the link has these fields first, and that it gives the same world.
    #[track_caller]
    fn is_linked_by(&mut self, start: &str) {
        let (fragment, folder) = (self.fragment(), tempdir().unwrap());
        assert!(fragment.starts_with(&format!("checked&{start}")), "{fragment}");
        let mut other = following(&folder, &fragment);
        assert!(other.cells() == self.cells(), "{fragment}");
        let facts =
            |own: &Window| (own.workspace().spec(), own.workspace().info.metadata.clone(), own.harness.state().title());
        let ((spec, metadata, title), theirs) = (facts(self), facts(&other));
        assert_eq!((spec, metadata, title.replace('*', "")), theirs);
    }
}

pub(super) fn following<'a>(folder: &'a TempDir, fragment: &str) -> Window<'a> {
    let mut window = Window::empty(folder);
    window.opens(WorldSource::of_text(format!("{PAGE}#{fragment}")).unwrap());
    window
}

#[test]
fn a_pasted_link_brings_back_the_cells_the_generation_and_the_view() {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    let mut window = Window::empty(&folders[0]);
    window.paste(CTRL, Key::V, "https://example.org/#pattern=acorn&rule=B38/S23&generation=300&x=7&y=-9&scale=4");
    window.is_titled("Acorn - generation 300");
    let mut other = following(&folders[1], &window.fragment());
    other.is_titled("Acorn - generation 300");
    other.has_cells(&stepped_by_cell(&pattern("acorn").with_rule("B38/S23".parse().unwrap()), 300));
    let Place { cell, scale, .. } = other.workspace().canvas.place(Default::default());
    assert!(cell == crate::cells::geometry::Point::new(7, -9) && (scale + 2.0).abs() < 0.02, "{cell:?} {scale}");
}

#[test]
fn a_phone_shows_the_region_that_a_desktop_did_at_its_speed() {
    let folders = [tempdir().unwrap(), tempdir().unwrap()];
    let mut window = following(&folders[0], "pattern=gosper-glider-gun&x=300&y=20&scale=8&speed=30&step=3&autoplay=1");
    window.until(|explorer| explorer.status().is_running);
    let (region, mut phone) = (window.workspace().canvas.region(Default::default()), Window::empty(&folders[1]));
    phone.harness.set_size(UPRIGHT.into());
    phone.opens(WorldSource::of_text(format!("{PAGE}#{}", window.fragment())).unwrap());
    phone.until(|explorer| explorer.status().is_running);
    let canvas = &phone.workspace().canvas;
    assert!(canvas.shows_all_of(&region) && !canvas.shows_all_of(&region.widened(&(&region.width / 10))));
    assert_eq!(phone.workspace().playback.status().speed, Speed::in_steps(10.0, 3.0));
}

#[test]
fn a_world_with_a_recipe_is_linked_by_it() {
    for recipe in [
        "demo=256&seed=5",
        "soup=0.4&seed=5&obstacles=0.1&symmetry=D2%5F%2B1&rule=B3/S23:T200,100",
        "soup=0.5&patch=16x16&seed=5&rule=B3/S12345:T200,100",
        "soup=0.5&grid=40x40&seed=5&rule=WireWorld",
        "pattern=acorn",
        "pattern=xq4%5F153",
    ] {
        let folder = tempdir().unwrap();
        let mut window = following(&folder, recipe);
        window.goes_to(3);
        window.is_linked_by(&format!("{recipe}&generation=3&region="));
    }
}

#[test]
fn a_new_soup_keeps_its_recipe_for_as_long_as_that_is_exact() {
    let folder = tempdir().unwrap();
    let mut window = following(&folder, "pattern=block&rule=B3/S12345:T60,40");
    window.key(Key::F5);
    window.is_titled("Soup");
    let recipe = format!("soup=0.5&patch=16x16&seed={}&rule=B3/S12345:T60,40", window.workspace().recipe.unwrap().seed);
    window.is_linked_by(&format!("{recipe}&generation=0"));
    window.goes_to(2);
    window.key(Key::Num2);
    window.click_with(egui::PointerButton::Primary, (20, 15));
    window.is_linked_by("data=");
    window.key(Key::R);
    window.is_linked_by(&format!("{recipe}&generation=0"));

    window.change_to("345/2/4:P12,30");
    window.goes_to(4);
    window.command("Add label");
    window.fill_in("Label", "Here & there");
    window.key(Key::Enter);
    window.is_linked_by(&format!("{recipe}&then=345/2/4:P12,30&place=Label"));
    window.change_to("B3/S23:P12,30");
    window.is_linked_by("data=");
}

#[test]
fn the_gallery_and_addresses_are_linked_by_name_unless_that_is_secret() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = Window::empty(&folder);
    window.harness.state_mut().environment.fetcher = online();
    let entry = entry_of(file_at(server.address("/g.rle"), GLIDER), Vec::new());
    window.opens(WorldSource::gallery(entry));
    assert!(window.fragment().starts_with(&format!("checked&pattern={}&generation=", entry.name)));
    for (path, start) in [("/g.rle", "checked&pattern=http://127.0.0.1"), ("/g.rle?token=secret", "checked&data=")] {
        let address = crate::gallery::RemotePattern::named(&server.address(path)).unwrap().unwrap();
        window.opens(WorldSource::Remote(address));
        assert!(window.fragment().starts_with(start));
    }
}

#[test]
fn a_link_that_is_too_long_for_a_chat_says_so() {
    let folder = tempdir().unwrap();
    let mut window = following(&folder, "soup=0.5&rule=B3/S23:T150,150");
    window.click_with(egui::PointerButton::Primary, (20, 15));
    window.is_titled("*Soup");
    let context = window.harness.ctx.clone();
    window.harness.state_mut().perform(Action::CopyLink, &context);
    window.sees("many chats cut one at about 2,000. To be safe, choose File > Save");
}

#[test]
fn labels_bookmarks_and_a_scripts_places_stay_with_their_cells_on_every_grid() {
    let comments = "#C [[ LABEL 4 5 8 \"Here\" POI X 3 Y 2 ]]\n#C Label at 2,1 scale 8: There\n\
                    #C Bookmark region -3,-2,9x7: All";
    for grid in ["", ":T31,20", ":P30,30", ":K30*,20", ":T0,16"] {
        let folders = [tempdir().unwrap(), tempdir().unwrap()];
        let mut window = Window::empty(&folders[0]);
        window
            .opens(WorldSource::of_text(format!("{comments}\nx = 3, y = 3, rule = B3/S23{grid}\nbo$2bo$3o!")).unwrap());
        window.goes_to(21);
        let mut other = following(&folders[1], &window.fragment());
        assert!(other.cells() == window.cells(), "{grid}");
        let places = |own: &Window| {
            let (places, canvas) = (&own.workspace().places, &own.workspace().canvas);
            let labels = own.workspace().labels.iter().filter(|shape| matches!(shape, egui::Shape::Text(_)));
            let origin = canvas.position_of(&Default::default());
            let cells =
                labels.map(|shape| (shape.visual_bounding_rect().center() - origin) / canvas.points_per_cell() as f32);
            (
                places.points.clone(),
                places.labels.clone(),
                places.bookmarks.clone(),
                cells.map(|own| own.floor()).collect::<Vec<_>>(),
            )
        };
        assert_eq!(places(&other), places(&window), "{grid}");
        assert!(!places(&window).3.is_empty(), "{grid}");
    }
}

#[test]
fn a_link_keeps_the_blocks_of_a_margolus_rule_and_the_pastes_to_come() {
    for file in [
        "x = 4, y = 3, rule = M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15\nbo$o2bo$2bo!",
        "x = 4, y = 3, rule = M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15:T14,10\nbo$o2bo$2bo!",
        "#C [[ PASTET EVERY 5 PASTE 2o$2o! 9 1 ]]\nx = 3, y = 3, rule = B3/S23:T31,20\nbo$2bo$3o!",
    ] {
        let folders = [tempdir().unwrap(), tempdir().unwrap()];
        let mut window = Window::empty(&folders[0]);
        window.opens(WorldSource::of_text(file.into()).unwrap());
        window.goes_to(3);
        let mut other = following(&folders[1], &window.fragment());
        [&mut window, &mut other].into_iter().for_each(|own| own.goes_to(16));
        assert!(other.cells() == window.cells(), "{file}");
    }
}
