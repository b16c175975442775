//! Tests of drawing, the clipboard, undoing and stepping back, in the real window.

use super::screen::{LIVE, MARK, OBSTACLE, Screen, eventually, near};

#[test]
fn strokes_are_drawn_undone_and_stepped_back_to_on_every_engine() {
    for world in ["--engine hashlife", "--engine tiles", "--grid 900x900 --engine cpu", "--grid 900x900 --engine gpu"] {
        let screen = Screen::open(&format!("glider {world}"), 1);
        let start = screen.fitted_glider();
        let (x, y) = (start.left + 12, start.top + 12);
        let drag = |button: u32, y: usize| {
            screen.xdotool(&format!(
                "mousemove {x} {y} sleep 0.2 mousedown {button} mousemove {} {y} mouseup {button}",
                x + 9 * 24
            ));
        };
        drag(3, y - 6 * 24);
        let drawn = screen.wait_for(LIVE, |blob| near(blob.width, 10 * 24) && near(blob.height, 9 * 24));
        screen.wait_for_title("*Glider");
        screen.xdotool("key 4");
        drag(1, y + 8 * 24);
        screen.wait_for(OBSTACLE, |blob| near(blob.width, 10 * 24) && near(blob.height, 24));
        // Only a row of ten without a gap becomes a block of eight by three.
        screen.xdotool("key space");
        screen.wait_for(LIVE, |blob| near(blob.width, 9 * 24) && near(blob.top, drawn.top - 24));
        screen.xdotool("key b");
        screen.wait_for(LIVE, |blob| blob == drawn);
        screen.xdotool("key ctrl+z ctrl+z");
        screen.wait_for(LIVE, |blob| blob == start);
        eventually(
            || (screen.find(OBSTACLE), screen.wait_for_title("Glider")),
            |(wall, title)| wall.is_none() && !title.contains('*'),
        );
        screen.xdotool("key ctrl+shift+z");
        screen.wait_for(LIVE, |blob| blob == drawn);
    }
}

#[test]
fn patterns_come_and_go_through_the_system_clipboard() {
    let screen = Screen::open("block", 1);
    screen.wait_for(LIVE, |_| true);
    screen.set_clipboard("Look at this!\n[code]\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n[/code]");
    screen.xdotool("key ctrl+shift+o");
    let start = screen.fitted_glider();
    screen.xdotool("key ctrl+a ctrl+x");
    eventually(|| screen.clipboard(), |text| text.ends_with("rule = B3/S23\nbo$2bo$3o!\n"));
    eventually(|| screen.find(LIVE), Option::is_none);

    screen.xdotool(&format!("mousemove {} {} key ctrl+v", start.left + 36 + 240, start.top + 36));
    screen.wait_for(MARK, |blob| blob.left > start.left + 200);
    screen.xdotool("key x click 1");
    screen.wait_for(LIVE, |blob| near(blob.left, start.left + 240) && near(blob.top, start.top));
    screen.xdotool("key ctrl+c");
    eventually(|| screen.clipboard(), |text| text.contains("Pos=10,0") && text.ends_with("\nbo$o$3o!\n"));
}

#[test]
fn a_window_that_is_told_to_end_keeps_its_edits_for_recovery() {
    let mut screen = Screen::open("glider", 1);
    let start = screen.fitted_glider();
    screen.xdotool(&format!("mousemove {} {} sleep 0.2 click 1", start.left + 252, start.top + 12));
    screen.wait_for_title("*Glider");
    screen.signal("TERM");
    assert_eq!(screen.exit_code(), Some(130));
    let [copy] = &screen.recovery_copies()[..] else { panic!("there is not one copy") };
    assert_eq!(
        lifescope::format::open(copy, &Default::default()).unwrap().world.census().unwrap().population,
        6u32.into()
    );
}
