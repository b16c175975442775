//! Tests of how the window plays a LifeViewer script, and of how the user takes over from it.

use egui::{Key, Modifiers, vec2};
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::Window;
use crate::cells::geometry::Point;
use crate::document::{Command, SeekTarget};

/// Opens a glider that flies south-east, with a script.
fn glider<'a>(folder: &'a TempDir, commands: &str) -> Window<'a> {
    let mut window = Window::empty(folder);
    window.paste(CTRL | Modifiers::SHIFT, Key::O, &format!("#C [[ {commands} ]]\nx = 3, y = 3\nbo$2bo$3o!"));
    window.has_population(5);
    window.until(|explorer| explorer.tabs.current().canvas.has_camera());
    window
}

fn go_to(window: &mut Window, generation: u32) {
    window.workspace().playback.send(Command::Seek(SeekTarget::Scrub(generation.into())));
    window.until(|explorer| explorer.status().frame.generation == generation.into());
}

fn drag(window: &mut Window, points: f32) {
    window.harness.state_mut().tabs.current_mut().canvas.pan(vec2(points, 0.0));
    window.harness.run_steps(2);
}

#[test]
fn a_script_starts_the_world_and_loops_it_until_the_user_says_otherwise() {
    let folder = tempdir().unwrap();
    let mut window = glider(&folder, "GPS 45 AUTOSTART LOOP 6 STARS");
    window.sees("Not followed in the script: STARS");
    window.until(|explorer| explorer.status().laps >= 2);
    let status = window.harness.state().status();
    assert_eq!((status.speed.rate(), status.span.end), (45.0, 5u32.into()));
    window.click("Loop");
    window.until(|explorer| explorer.status().frame.generation > 6u32.into());
    window.click("Comments");
    window.sees("STARS: not supported");
}

#[test]
fn a_script_starts_from_and_stops_at_its_generations() {
    let folder = tempdir().unwrap();
    let mut window = glider(&folder, "STARTFROM 50 STEP 64 STOP 333");
    window.until(|explorer| explorer.status().frame.generation == 50u32.into());
    window.key(Key::Enter);
    window.sees("The script stops at generation 333");
    assert_eq!(window.harness.state().status().frame.generation, 333u32.into());
}

#[test]
fn scrubbing_moves_the_camera_until_the_user_takes_it_and_a_reset_gives_it_back() {
    let folder = tempdir().unwrap();
    let mut window = glider(&folder, "X 0.5 Y 0.5 ZOOM 8 T 400 X 100.5 Y 100.5 LINEAR ALL");
    let middle = |window: &Window| window.workspace().canvas.middle_cell();
    go_to(&mut window, 200);
    assert_eq!(middle(&window), Point::new(51, 51));
    drag(&mut window, 80.0);
    go_to(&mut window, 400);
    assert_eq!(middle(&window), Point::new(61, 51));
    window.key(Key::R);
    window.until(|explorer| explorer.tabs.current().canvas.middle_cell() == Point::new(1, 1));
}

#[test]
fn a_tracked_ship_is_still_followed_after_a_drag() {
    let folder = tempdir().unwrap();
    let mut window = glider(&folder, "ZOOM 8 TRACK 1/4 1/4");
    drag(&mut window, 80.0);
    go_to(&mut window, 400);
    assert_eq!(window.workspace().canvas.middle_cell(), Point::new(111, 101));
}
