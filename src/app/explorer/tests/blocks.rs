//! Tests of editing and reversing a Margolus or triangular pattern, which works only at the right parity.

use egui::{Key, Modifiers};
use tempfile::tempdir;

use super::driver::{Window, pattern};
use crate::analysis::PatternKind;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::SnapshotScope;
use crate::testing::eventually;
use crate::view::Tiling;
use crate::world::World;

fn generation_is(window: &mut Window, generation: u32) {
    window.until(|explorer| explorer.status().frame.generation == generation.into());
}

#[track_caller]
fn holds_a_spaceship(window: &mut Window) {
    assert!(!window.cells().live.is_empty());
    let world = window.workspace().playback.read(SnapshotScope::Whole).wait().unwrap().world;
    assert_eq!(world.identify().unwrap().cycle.unwrap().kind, PatternKind::Spaceship);
}

#[test]
fn a_ship_survives_being_cut_pasted_turned_and_moved_in_any_generation() {
    let slow_ship = "x = 5, y = 2, rule = Single Rotation\n2bo$b2obo!";
    let slow_ship = crate::format::read(slow_ship.as_bytes(), "ship", &Default::default()).unwrap().world;
    // Single Rotation has no mirror symmetry, and triangles have no quarter turn.
    let (flips, turns) = (["Flip across", "Flip down", "Nudge right"], ["Rotate left", "Nudge down", "Rotate left"]);
    for (ship, edits) in [(pattern("critters-glider"), flips), (slow_ship, turns), (pattern("triangle-ship"), flips)] {
        let folder = tempdir().unwrap();
        let mut window = Window::showing(&folder, "ship", ship, crate::engine::Setup::new(&Default::default()));
        for cell in [(1, 0), (2, 1), (3, 3), (0, 2)] {
            window.press(Modifiers::COMMAND, Key::A);
            window.until(|explorer| explorer.tabs.current().editor.selection.is_some());
            for words in edits {
                window.command(words);
                holds_a_spaceship(&mut window);
            }
            window.press(Modifiers::COMMAND, Key::X);
            window.has_population(0);
            eventually(|| {
                window.harness.step();
                !window.clipboard.borrow().is_empty()
            });
            let (text, before) =
                (window.clipboard.take(), window.workspace().playback.status().frame.generation.clone());
            window.key(Key::Space);
            window.until(|explorer| explorer.status().frame.generation > before);
            window.paste(Modifiers::COMMAND, Key::V, &text);
            window.until(|explorer| explorer.tabs.current().editor.is_placing());
            let workspace = window.harness.state_mut().tabs.current_mut();
            workspace.editor.place(&Point::new(cell.0, cell.1), &workspace.playback);
            holds_a_spaceship(&mut window);
        }
    }
}

#[test]
fn a_reversible_world_steps_back_from_generation_0_and_runs_backward() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "critters-glider");
    window.key(Key::B);
    window.sees("generation 0 is now numbered 1,000,000");
    generation_is(&mut window, 999_999);
    window.command("Run backward");
    window.until(|explorer| explorer.status().frame.generation < 999_995u32.into());
    holds_a_spaceship(&mut window);
}

#[test]
fn long_range_triangles_keep_their_direction_on_any_grid_and_are_not_rotated() {
    let triangles = |window: &mut Window| {
        let tiling = Tiling::of(window.workspace().spec());
        let cells = window.cells().live;
        (cells.len(), cells.iter().filter(|(x, y)| tiling.points_up(&Point::new(*x, *y))).count())
    };
    for grid in ["T40,40", "T42,40"] {
        let (folder, rule) = (tempdir().unwrap(), "R1,C2,S3-4,B4,NL".parse().unwrap());
        let world = World::new(rule, grid.parse().unwrap()).with_cells([(1, 0), (3, 0), (2, 1), (4, 2)]).unwrap();
        let mut window = Window::showing(&folder, "triangles", world, crate::engine::Setup::new(&Default::default()));
        let before = triangles(&mut window);
        window.harness.state_mut().tabs.current_mut().editor.selection = Some(Rect::new(Point::new(1, 0), 4, 3));
        window.command("Rotate left");
        window.sees("Triangles cannot be rotated");
        for words in ["Flip across", "Nudge right", "Nudge down"] {
            let cells = window.cells();
            window.command(words);
            assert_ne!(window.cells(), cells);
            assert_eq!(triangles(&mut window), before, "{grid} {words}");
        }
        window.press(Modifiers::COMMAND, Key::X);
        window.has_population(0);
        eventually(|| {
            window.harness.step();
            !window.clipboard.borrow().is_empty()
        });
        let text = window.clipboard.take();
        for (copies, x) in [(1, -9), (2, 8)] {
            window.paste(Modifiers::COMMAND, Key::V, &text);
            window.until(|explorer| explorer.tabs.current().editor.is_placing());
            let workspace = window.harness.state_mut().tabs.current_mut();
            workspace.editor.place(&Point::new(x, 1), &workspace.playback);
            assert_eq!(triangles(&mut window), (copies * before.0, copies * before.1), "{grid}");
        }
    }
}
