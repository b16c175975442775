//! Tests of shrinking, inverting and clearing, of setting the generation, and of selecting and copying one object.

use egui::{Event, Key, Modifiers, PointerButton, Pos2, TouchDeviceId, TouchId, TouchPhase};
use egui_kittest::kittest::Queryable;
use tempfile::{TempDir, tempdir};

use super::driver::{Window, pattern};
use crate::cells::Rect;
use crate::document::{Command, SnapshotScope};
use crate::engine::Setup;
use crate::format;
use crate::testing::{CellSet, contents};
use crate::world::World;

/// A long barge, and a block that has one cell within the barge's rectangle.
const BARGE: [(i64, i64); 14] =
    [(1, 0), (0, 1), (2, 1), (1, 2), (3, 2), (2, 3), (4, 3), (3, 4), (5, 4), (4, 5), (6, 5), (5, 6), (7, 6), (6, 7)];
const BLOCK: [(i64, i64); 4] = [(7, -1), (8, -1), (7, 0), (8, 0)];

pub(super) fn barge_and_block() -> World {
    World::default().with_cells(BARGE.into_iter().chain(BLOCK)).unwrap()
}

fn showing(folder: &TempDir, world: World) -> Window<'_> {
    let mut window = Window::showing(folder, "world", world, Setup::new(&Default::default()));
    window.lands();
    window
}

fn select(window: &mut Window, area: Rect) {
    window.harness.state_mut().tabs.current_mut().editor.selection = Some(area);
    window.harness.run_steps(2);
}

/// The live cells on the clipboard, once the copy that has been asked for is there.
fn copied(window: &mut Window) -> CellSet {
    let clipboard = window.clipboard.clone();
    window.until(|_| clipboard.borrow().contains('!'));
    contents(&format::read(clipboard.take().as_bytes(), "copy", &Default::default()).unwrap().world).live
}

fn touch(window: &mut Window, pos: Pos2, pressed: bool) {
    let phase = if pressed { TouchPhase::Start } else { TouchPhase::End };
    window.harness.event(Event::Touch { device_id: TouchDeviceId(0), id: TouchId(0), phase, pos, force: None });
    window.harness.event(Event::PointerMoved(pos));
    window.harness.event(Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    });
}

#[test]
fn a_selection_is_shrunk_inverted_and_cleared_outside_and_each_is_undone_in_turn() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, barge_and_block().with_obstacles([(9, 1), (20, 0)]).unwrap());
    let (wide, tight) = (Rect::try_new(7, -5, 6, 8).unwrap(), Rect::try_new(7, -1, 3, 3).unwrap());
    let before = window.cells();
    select(&mut window, wide.clone());
    ["More edits", "Shrink the selection"].into_iter().for_each(|label| window.click(label));
    window.until(|explorer| explorer.tabs.current().editor.selection.as_ref() == Some(&tight));
    window.press(Modifiers::COMMAND, Key::I);
    window.command("clear outside");
    let edited = window.cells();
    assert_eq!((&edited.live, &edited.obstacles), (&[(9, -1), (9, 0), (7, 1), (8, 1)].into(), &[(9, 1)].into()));
    for (key, cells, selection) in [(Key::Z, before, wide), (Key::Y, edited, tight)] {
        for _ in 0..3 {
            window.press(Modifiers::COMMAND, key);
            window.cells();
        }
        assert_eq!((window.cells(), window.workspace().editor.selection.clone()), (cells, Some(selection)));
    }
    select(&mut window, Rect::try_new(50, 50, 4, 4).unwrap());
    window.command("shrink");
    window.sees("There are no cells in the selection");
}

#[test]
fn the_envelope_is_cleared_in_the_selection_or_everywhere_and_the_marks_stay() {
    let folder = tempdir().unwrap();
    let world = World::new("LifeHistory".parse().unwrap(), Default::default());
    let row = Rect::try_new(0, 0, 8, 1).unwrap();
    let mut window = showing(&folder, world.with_states(&row, &[2, 1, 2, 3, 4, 5, 6, 2]).unwrap());
    let states = |window: &mut Window| {
        window.cells();
        let snapshot = window.workspace().playback.read(SnapshotScope::Whole).wait().unwrap();
        snapshot.world.states(&row).unwrap()
    };
    select(&mut window, Rect::try_new(1, 0, 5, 1).unwrap());
    window.press(Modifiers::COMMAND, Key::E);
    assert_eq!(states(&mut window), [2, 1, 0, 3, 4, 5, 6, 2]);
    window.key(Key::Escape);
    window.command("envelope");
    assert_eq!(states(&mut window), [0, 1, 0, 3, 4, 5, 6, 0]);
    window.key(Key::Num8);
    window.cells();
    window.press(Modifiers::COMMAND, Key::E);
    window.sees("Only the History and Super rules have an envelope");
}

#[test]
fn the_generation_is_set_reset_to_saved_and_undone() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, pattern("glider"));
    (0..4).for_each(|_| window.key(Key::Space));
    window.is_titled("world - generation 4");
    let cells = window.cells();
    window.command("set the generation");
    window.fill_in("Generation", "-5");
    window.sees("before generation 0");
    window.fill_in("Generation", "+1e2");
    window.sees("4 becomes 104");
    window.key(Key::Enter);
    window.is_titled("*world - generation 104");
    window.key(Key::Space);
    window.is_titled("*world - generation 105");
    window.key(Key::R);
    window.is_titled("*world - generation 104");
    assert_eq!(window.cells(), cells);
    window.press(Modifiers::COMMAND, Key::S);
    window.enter_path("later.rle");
    window.sees("Saved to");
    assert!(std::fs::read_to_string(folder.path().join("later.rle")).unwrap().contains("Gen=104"));
    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|explorer| explorer.title().starts_with('*') && explorer.title().contains("generation 4 "));
    window.key(Key::R);
    window.has_cells(&contents(&pattern("glider")).live);
}

#[test]
fn setting_the_generation_warns_of_a_flipped_background_and_unlinks_a_split_view() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, pattern("glider").with_rule("B013/S2".parse().unwrap()));
    window.key(Key::F8);
    window.until(|explorer| explorer.tabs.follower().is_some());
    window.command("set the generation");
    window.fill_in("Generation", "1e30+1");
    window.sees("flips the background");
    window.key(Key::Enter);
    window.sees("no longer linked");
    let other = window.harness.state().tabs.other().unwrap().playback.status();
    assert!(other.seek.is_none() && other.frame.generation == 0u32.into());

    window.press(Modifiers::COMMAND, Key::Z);
    window.until(|explorer| explorer.status().frame.generation == 0u32.into());
    window.harness.state_mut().tabs.is_linked = true;
    window.harness.run_steps(2);
    window.press(Modifiers::COMMAND, Key::Y);
    window.until(|explorer| !explorer.tabs.is_linked);
    let other = window.harness.state().tabs.other().unwrap().playback.status();
    assert!(other.seek.is_none() && other.frame.generation == 0u32.into());
}

#[test]
fn a_new_soup_does_not_replace_a_world_whose_generation_has_been_set() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, pattern("glider"));
    window.workspace().playback.send(Command::SetGeneration(100u32.into()));
    window.is_titled("*world - generation 100");
    window.key(Key::F5);
    window.until(|explorer| explorer.tabs.all().len() == 2);
}

#[test]
fn pointing_at_an_object_copies_and_selects_it_without_its_neighbour() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, barge_and_block());
    window.harness.event(Event::PointerMoved(window.middle_of((3, 3))));
    window.sees("xs14_");
    window.key(Key::ControlLeft);
    window.press(Modifiers::COMMAND, Key::C);
    assert_eq!(copied(&mut window), BARGE.into());
    // The key has dismissed the name, so a second copy is of the world.
    window.press(Modifiers::COMMAND, Key::C);
    assert_eq!(copied(&mut window).len(), 18);

    window.click_with(PointerButton::Secondary, (7, 0));
    window.click("Copy the apgcode");
    assert_eq!(window.clipboard.take(), "xs4_33");
    window.click_with(PointerButton::Secondary, (3, 3));
    window.click("Select the object");
    window.sees("8 × 8, population 14");
    window.press(Modifiers::COMMAND, Key::C);
    assert_eq!(copied(&mut window), BARGE.into());
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::ArrowDown));
    window.key(Key::PageDown);
    window.key(Key::X);
    window.has_cells(&BARGE.map(|(x, y)| (7 - x, y + 3)).into_iter().chain(BLOCK).collect());
    window.key(Key::X);
    (0..3).for_each(|_| window.press(Modifiers::COMMAND, Key::ArrowUp));
    window.key(Key::Delete);
    window.has_cells(&BLOCK.into());
}

#[test]
fn selecting_a_ship_that_has_flown_on_goes_back_to_where_it_was_found() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, pattern("glider"));
    let before = window.cells();
    window.click_with(PointerButton::Secondary, *before.live.first().unwrap());
    window.sees("Select the object");
    window.workspace().playback.send(Command::Run);
    window.until(|explorer| explorer.status().frame.generation > 4u32.into());
    window.click("Select the object");
    window.is_titled("world - generation 0");
    assert_eq!(window.cells(), before);
    window.key(Key::Delete);
    window.has_population(0);
}

#[test]
fn a_long_touch_opens_the_menu_and_edits_nothing() {
    let folder = tempdir().unwrap();
    let mut window = showing(&folder, barge_and_block());
    let place = window.middle_of((2, 3));
    touch(&mut window, place, true);
    window.sees("Copy the object");
    touch(&mut window, place, false);
    window.click("Copy the object");
    assert_eq!((copied(&mut window), window.cells()), (BARGE.into(), contents(&barge_and_block())));
}

#[test]
fn a_generations_object_is_copied_with_its_dying_cells() {
    let folder = tempdir().unwrap();
    let ship = format::open_named("xq1_11_66_22/345/2/4", &Default::default()).unwrap().world;
    let mut window = showing(&folder, ship.clone());
    window.click_with(PointerButton::Secondary, (1, 1));
    window.click("Copy the object");
    let clipboard = window.clipboard.clone();
    window.until(|_| clipboard.borrow().contains('!'));
    let copy = format::read(clipboard.take().as_bytes(), "copy", &Default::default()).unwrap().world;
    assert!(copy.is_same_pattern(&ship).unwrap());
}

#[test]
fn a_census_row_is_copied_and_selected_and_the_list_stays() {
    let folder = tempdir().unwrap();
    let mut window =
        showing(&folder, barge_and_block().with_topology("T40,40".parse().unwrap()).unwrap().moved(16, 0).unwrap());
    window.key(Key::F7);
    window.click("1 × block");
    window.click("Copy apgcode");
    assert_eq!(window.clipboard.take(), "xs4_33");
    window.click("Select");
    window.sees("2 × 2, population 4");
    window.click("1 × 14-cell still life");
    window.press(Modifiers::COMMAND, Key::C);
    assert_eq!(copied(&mut window), BARGE.into());
    window.command("select the object");
    window.sees("8 × 8, population 14");
    window.sees("2 objects of 2 kinds");
    window.press(Modifiers::SHIFT, Key::Delete);
    window.has_population(14);
    window.sees("1 object of 1 kind");
}

#[test]
fn the_census_blames_a_wall_or_an_edge_only_where_there_is_one() {
    let chaos = || pattern("r-pentomino");
    for (world, reasons) in [
        (chaos(), "still changing or about to be hit"),
        (chaos().with_obstacles([(30, 30)]).unwrap(), "still changing, about to be hit or held by a wall"),
        (
            chaos().with_topology("P40,40".parse().unwrap()).unwrap(),
            "still changing, about to be hit or held by an edge",
        ),
    ] {
        let folder = tempdir().unwrap();
        let mut window = showing(&folder, world);
        window.key(Key::F7);
        window.sees("Not counted");
        window.harness.get_by_label(&format!("Not counted: 1 group of cells, {reasons}"));
    }
}
