//! Tests of what a script says about playback and the camera, and of the list of commands that are not followed.

use super::ViewerScript;
use super::playback::ScriptPlayback;
use crate::cells::geometry::Point;
use crate::format::{Place, ReadOptions, read};
use crate::rule::Rule;
use crate::world::{Metadata, Topology};

fn script(commands: &str) -> ViewerScript {
    ViewerScript::of(&Metadata { comments: vec![format!("[[ {commands} ]]")], ..Metadata::default() }, Rule::default())
}

#[test]
fn the_last_playback_command_of_each_kind_counts() {
    let own = script("AUTOSTART STOP 5 LOOP 7 STARTFROM 100b T 3 STOP OFF LOOP 120");
    assert_eq!(own.playback, ScriptPlayback { starts: true, start_from: Some(100), stop: None, loop_at: Some(120) });
    assert!(own.skipped.is_empty() && !script("AUTOSTART AUTOSTART OFF").playback.starts);
    // These lengths are LifeViewer's.
    for (commands, rule, length) in [("", "Life", 40), ("GRIDMAJOR 0", "Life", 4), ("GRIDMAJOR 5", "B2/S34H", 4)] {
        let own = script(&format!("TRACKLOOP 4 1/4 1/4 {commands}"));
        assert_eq!(own.loop_length(rule.parse().unwrap()), Some(length));
    }
}

#[test]
fn waypoints_keep_time_by_their_speeds_and_pauses() {
    let own = script(r#"GPS 10 "Go" PAUSE 2 "Wait" T 20 T 140 STEP 2 "Fast" PAUSE 0.5 T 150 GPS 5 "Last""#);
    let waypoints = &own.camera.waypoints;
    assert!(waypoints.all().iter().map(|own| own.seconds).eq([0.0, 2.0, 4.0, 5.0, 5.5, 7.5]));
    for (seconds, generation, caption) in [
        (0.0, 0.0, Some("Go")),
        (1.9, 0.0, Some("Wait")),
        (2.15, 1.0, None),
        (4.51, 80.0, Some("Fast")),
        (5.3, 140.0, None),
        (9.5, 160.0, Some("Last")),
        (25.5, 240.0, None),
    ] {
        assert_eq!((waypoints.shown_at(seconds), waypoints.caption_at(seconds)), (generation, caption), "{seconds}");
    }
    assert_eq!([0.0, 20.0, 139.0, 140.0, 141.0].map(|at| waypoints.pause_at(at)), [2.0, 0.0, 0.0, 0.5, 0.0]);
    // Time goes on through a pause, and then only as far as the next step.
    let speed = waypoints.after(140.0).speed;
    assert_eq!([0.25, 0.625, 9.0].map(|dwell| waypoints.seconds_after(140.0, dwell, speed)), [5.25, 5.625, 5.7]);
}

#[test]
fn a_point_has_its_own_view_and_title_or_else_the_view_before_it() {
    let own = script(r#"X 5 Z 8 POI Y -2 "First" POI X 7 ZOOM -4 LABEL 0 0 1 "Not a title" POI ALL INITIAL"#);
    let place = |x, y, scale, name: &str| Place { cell: Point::new(x, y), scale, name: name.into() };
    assert_eq!(
        own.points_of_interest(&Point::new(100, 100), Rule::default()),
        [place(105, 98, -3.0, "First"), place(107, 98, 2.0, ""), place(105, 100, -3.0, "")]
    );
}

#[test]
fn times_and_views_count_from_where_lifeviewer_counts_them() {
    let file = "#CXRLE Pos=30,40 Gen=500\n#C [[ STOP 7 ]]\nx = 20, y = 20\n5$10bo$11bo$9b3o!";
    let world = read(file.as_bytes(), "glider", &ReadOptions::default()).unwrap().world;
    let own = ViewerScript::of(world.metadata(), world.rule());
    assert_eq!((own.generation(7u32), own.elapsed(&510u32.into())), (507u32.into(), 10.0));
    assert_eq!(own.camera_origin(Topology::Unbounded, None), Point::new(6, 4));
}

#[test]
fn each_command_that_is_not_followed_is_listed_once_with_its_reason() {
    let own = script(
        "THUMBNAIL ANGLE 0 ANGLE 30 ANGLE 45 gps 5 LOOP STEP 0 STARTFROM 1e12 T 9 T 4 TRACK 1 0 NOTHROTTLE \u{1b}[2J",
    );
    assert_eq!(
        own.skipped.lines(),
        [
            "THUMBNAIL: only for a LifeViewer block on a web page",
            "ANGLE 30 (and 1 more): not supported",
            "gps 5: not a LifeViewer command",
            "LOOP: an argument is missing or wrong",
            "STEP 0: a number is out of range",
            "STARTFROM 1e12: past a limit",
            "T 4: it is not later than the waypoint before it",
            "TRACK 1 0: it cannot be used with waypoints",
            "?[2J: not a LifeViewer command",
        ]
    );
    assert_eq!(own.skipped.summary().unwrap(), "ANGLE, gps, LOOP, STEP, STARTFROM, T, TRACK, ?[2J");
    assert_eq!(script("THUMBNAIL WIDTH 600 GPS 5").skipped.summary(), None);
}

#[test]
fn a_quotation_mark_within_a_word_does_not_end_a_caption() {
    let own = script(r#""the "eater"'s turn" GPS 5"#);
    assert!(own.camera.waypoints.caption_at(0.0) == Some(r#"the "eater"'s turn"#) && own.skipped.is_empty());
}

#[test]
fn a_huge_script_is_bounded() {
    let unknown: String = (0..500).map(|nth| format!("word{nth} ")).collect();
    let own = script(&format!("{} {} {unknown}", "PAUSE 3600 ".repeat(10_500), "POI X 1 ".repeat(2500)));
    assert_eq!((own.camera.waypoints.all().len(), own.camera.points.len()), (10_000, 2000));
    assert_eq!(own.skipped.lines().len(), 101);
}
