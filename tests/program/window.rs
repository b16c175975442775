//! Tests of keys, the mouse and the camera, in the real window.

use std::time::Duration;

use super::screen::{LIVE, OBSTACLE, SETTLED, Screen, eventually, near};

/// The width of the strip of tools, in points.
const TOOL_STRIP: usize = 39;
/// The colour of the Run button.
const RUN_BUTTON: u32 = 0x4fc8dc;

#[test]
fn keys_step_run_and_reset_on_every_engine() {
    for world in ["--engine hashlife", "--engine tiles", "--grid 9x9 --engine cpu", "--grid 9x9 --engine gpu"] {
        let screen = Screen::open(&format!("glider {world}"), 1);
        screen.wait_for_title("Glider - generation 0 ");
        let start = screen.fitted_glider();
        screen.xdotool("key space space space space");
        screen.wait_for_title("generation 4 ");
        screen.wait_for(LIVE, |blob| near(blob.left, start.left + 24) && near(blob.top, start.top + 24));
        screen.xdotool("key Tab plus plus plus minus Tab");
        screen.wait_for_title("generation 196 ");
        screen.xdotool("key Return");
        screen.wait_for_title("running");
        screen.xdotool("key Return");
        screen.wait_for_title("generation");
        screen.xdotool("key r");
        screen.wait_for_title("generation 0 ");
        screen.wait_for(LIVE, |blob| blob == start);
    }
}

#[test]
fn the_mouse_and_keys_move_the_camera() {
    let mut screen = Screen::open("glider", 1);
    let start = screen.fitted_glider();
    screen.xdotool("mousemove 300 300 sleep 0.3 mousedown 1 sleep 0.3 mousemove 330 310 sleep 0.3 mousemove 400 350 sleep 0.3 mouseup 1");
    let dragged = screen.wait_for(LIVE, |blob| blob.left > start.left + 60 && blob.top > start.top + 30);
    screen.xdotool("key f");
    screen.wait_for(LIVE, |blob| blob == start && blob != dragged);

    // The glider's corner is under the cursor, so it stays where it is.
    screen.xdotool(&format!("mousemove {} {} sleep 0.5 key bracketright", start.left, start.top));
    screen.wait_for(LIVE, |blob| near(blob.width, 144) && near(blob.left, start.left) && near(blob.top, start.top));
    screen.xdotool("click 5");
    screen.wait_for(LIVE, |blob| blob.width < 120 && near(blob.left, start.left));
    screen.xdotool("key Left w");
    screen.wait_for(LIVE, |blob| blob.left > start.left + 40 && blob.top > start.top + 40);

    let button = screen.find(RUN_BUTTON).unwrap();
    screen.xdotool(&format!("mousemove {} {} sleep 0.3 click 1", button.left + 20, button.top + 10));
    screen.wait_for_title("running");
    screen.xdotool("key ctrl+q");
    assert_eq!(screen.exit_code(), Some(0));
}

#[test]
fn the_window_answers_during_a_step_that_would_never_end() {
    // With skipping, a still life answers any step at once.
    let screen = Screen::open("xs4_33 --grid 20x20 --edges bounded --engine cpu --no-skip", 1);
    let start = screen.wait_for(LIVE, |blob| near(blob.width, 48));
    screen.xdotool(&format!("key{} Tab", " plus".repeat(60)));
    screen.wait_for_title("stepping");
    screen.xdotool("key Right");
    screen.wait_for(LIVE, |blob| blob.left + 40 < start.left);
    screen.xdotool("key Escape");
    screen.wait_for_title("generation");
}

#[test]
fn it_survives_resizing_and_hiding_at_double_scale_and_then_rests() {
    let screen = Screen::open("glider", 2);
    screen.wait_for(LIVE, |_| true);
    screen.xdotool(
        "windowsize WINDOW 1 1 sleep 0.5 windowunmap WINDOW sleep 0.5 windowmap WINDOW windowsize WINDOW 1000 700",
    );
    screen.wait_for(LIVE, |blob| blob.width.abs_diff(144) <= 4 && near(blob.left + blob.width / 2, 500 + TOOL_STRIP));
    let ticks_in_a_while = || {
        let before = screen.ticks();
        std::thread::sleep(Duration::from_millis(700));
        screen.ticks() - before
    };
    eventually(ticks_in_a_while, |&ticks| ticks == 0);
}

#[test]
fn without_arguments_it_shows_a_whole_world_alight_with_its_walls() {
    let screen = Screen::open("", 1);
    screen.wait_for_title("running");
    let is_glowing = |pixel: u32| (pixel & 0xff) > (pixel >> 16) + 170;
    eventually(|| screen.find_where(is_glowing), |blob| blob.is_some_and(|blob| blob.width > 900 && blob.height > 400));
    screen.wait_for(OBSTACLE, |blob| blob.width > 800);
}

#[test]
fn edits_are_copied_for_recovery_while_the_window_is_hidden() {
    let screen = Screen::open("glider", 1);
    screen.fitted_glider();
    screen.xdotool("mousemove 300 300 sleep 0.3 click 1");
    screen.wait_for_title("*Glider");
    screen.xdotool("windowunmap WINDOW");
    eventually(|| screen.recovery_copies(), |copies| copies.iter().any(|copy| copy.exists()));
}

#[test]
fn a_copied_command_renders_what_the_window_shows() {
    let screen = Screen::open("--grid 40x30 --soup 0.4 --seed 7 --rule HighLife", 1);
    screen.wait_for(LIVE, |_| true);
    screen.xdotool("key Tab");
    screen.wait_for_title("generation 64 ");
    screen.xdotool("key F10");
    eventually(|| screen.find(RUN_BUTTON), Option::is_none);
    screen.xdotool("key ctrl+k sleep 1 type command");
    screen.xdotool("sleep 0.5 key Return");
    let line = eventually(|| screen.clipboard(), |line| line.starts_with("lifescope render"));
    assert!(
        line.contains("--rule HighLife --grid 40x30 --soup 0.4 --seed 7 -n 64") && line.contains("1280x720"),
        "{line}"
    );
    let folder = tempfile::tempdir().unwrap();
    assert!(super::shell(folder.path(), &line.replacen("lifescope", "$0", 1)).status().unwrap().success());
    let picture = image::open(folder.path().join("Soup-7.png")).unwrap().into_rgb8();
    let is_live = |pixel: &&image::Rgb<u8>| [LIVE, SETTLED].iter().any(|live| pixel.0 == live.to_be_bytes()[1..]);
    let rendered = picture.pixels().filter(is_live).count();
    // The notice of the copy covers some cells until it fades.
    eventually(|| screen.count(LIVE), |&shown| rendered > 1000 && shown.abs_diff(rendered) < rendered / 20);
}

#[test]
fn keys_that_come_all_at_once_reach_the_dialogs_that_they_open() {
    let screen = Screen::open("glider", 1);
    screen.fitted_glider();
    screen.xdotool("key --delay 0 g 1 2 Return n 3 0 Return space");
    screen.wait_for_title("generation 43 ");
}

#[test]
fn the_desktop_entrys_command_opens_files_in_the_window_that_its_class_names() {
    let entry = include_str!("../../packaging/lifescope.desktop");
    let value = |key: &str| entry.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let [bad, good] = ["bad.rle", "good.rle"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&bad, "<html>").unwrap();
    std::fs::write(&good, "#N Second\nx = 3, y = 1\n3o!").unwrap();

    // A bad file must not end the program, whose message nobody would see.
    let screen = Screen::open(&value("Exec=lifescope").replace("%F", &format!("{bad} {good}")), 1);
    screen.wait_for_title("Second - generation 0 ");
    let class = value("StartupWMClass=");
    assert_eq!(
        screen.xdotool(&format!("search --onlyvisible --class ^{class}$ getwindowname")),
        screen.wait_for_title("")
    );
}
