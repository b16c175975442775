//! Tests of the commands by which a LifeViewer script sets its look. The expected colours are LifeViewer's.

use crate::format::{AnnotationKind, ScriptColours, ScriptSection, TextAlignment, ViewerScript};
use crate::world::Metadata;

fn script(commands: &str) -> ViewerScript {
    script_under("Life", commands)
}

fn script_under(rule: &str, commands: &str) -> ViewerScript {
    let comments = vec![format!("[[ {commands} ]]")];
    ViewerScript::of(&Metadata { comments, name: Some("Gun".into()), ..Metadata::default() }, rule.parse().unwrap())
}

fn colours(rule: &str, commands: &str) -> ScriptColours {
    let script = script_under(rule, commands);
    assert_eq!(script.skipped.lines(), [""; 0]);
    script.look.colours(rule.parse().unwrap(), ScriptSection::Opening).unwrap()
}

#[test]
fn a_theme_is_chosen_by_name_or_number_and_colours_change_it() {
    for (commands, expected) in [
        ("THEME book", [0xffffff, 0, 0, 0xc0dcff, 0xffdcc0]),
        ("COLOUR ALIVE Red THEME 2", [0, 0xff0000, 0xffff00, 0xa00000, 0x200000]),
        ("COLOR BACKGROUND 1 2 3", [0x010203, 0x00ffff, 0xffffff, 0x0000ff, 0x00002f]),
        ("COLOR 0 #102030 COLOR 1 0 0 7 AGESTATES 0 HISTORYSTATES 0", [0x102030, 7, 7, 0x102030, 0x102030]),
    ] {
        let theme = colours("Life", commands).theme;
        assert_eq!([theme.background, theme.alive[0], theme.alive[1], theme.dead[0], theme.dead[1]], expected);
    }
    assert_eq!(script("GRID COLOR LABEL Red").look.colours(Default::default(), ScriptSection::Opening), None);
}

#[test]
fn states_take_their_colours_from_the_theme_or_by_number_or_name() {
    let cases: [(&str, &str, &[u32]); 8] = [
        ("2PCA4,0,4,8,3,1,10,6,11,2,9,5,13,12,14,7,15", "COLOR 2 White", &[0, 0xff0000, 0xffffff, 0x808000]),
        ("345/2/6", "THEME Fire", &[0, 0xff9000, 0xfb6c00, 0xf74800, 0xf42400, 0xf00000]),
        ("345/2/6", "THEME Book", &[0xffffff, 0, 0x303030, 0x4b4b4b, 0x656565, 0x808080]),
        ("/2/3", "THEME Blues", &[0, 0x00ffff, 0x0000ff]),
        ("345/2/6", "COLOR DYING Blue COLOR 4 #123456", &[0, 0xffff00, 0x0000ff, 0x5500aa, 0x123456, 0xff0000]),
        ("345/2/4", "THEME Mono COLOR \"dying 1\" Red", &[0, 0xffffff, 0xff0000, 0x404040]),
        ("LifeHistory", "THEME Book COLOR MARKOFF Pink", &[0xffffff, 0, 0xc0dcff, 0xd8ffd8, 0xffc0cb]),
        ("LifeSuper", "THEME Book COLOR \"marked on trail\" Pink", &[0, 0x00ff00, 0x0000a0, 0xffc0cb]),
    ];
    for (rule, commands, expected) in cases {
        assert_eq!(colours(rule, commands).states[..expected.len()], *expected, "{commands}");
    }
}

#[test]
fn a_waypoint_or_a_point_of_interest_can_change_the_theme_and_the_grid() {
    use ScriptSection::*;
    let look = script("COLOR BACKGROUND 0 0 9 T 5 GRID T 9 THEME Book T 12 THEME CUSTOM GRID OFF POI THEME Golly").look;
    let state = |section| (look.colours(Default::default(), section).unwrap().theme.background, look.has_grid(section));
    assert_eq!(
        [Opening, Waypoint(1), Waypoint(2), Waypoint(3), Point(1)].map(state),
        [(9, None), (9, Some(true)), (0xffffff, Some(true)), (9, Some(false)), (0x303030, None)]
    );
}

#[test]
fn a_style_holds_for_the_annotations_of_its_kind_after_it() {
    let script = script(
        r#"COLOR LABEL SpringGreen LABELTRACK 0 -2/8 LABELT 425 1306 100 LABELZOOMRANGE -2 28 LABELALIGN LEFT
        LABEL 124 883 -4 "a\nb" ARROW 1 2 3 4 5 FIXED LABELZOOMRANGE OFF LABELTRACK FIXED LABELT ALL COLOR LABEL 1 2 3
        LABEL 1 2 3 FIXED "The #N" POLYALPHA 0.5 POLYFILL 0 0 1 0 1 1 8"#,
    );
    let [polygon, arrow, first, second] = &script.look.annotations[..] else { panic!("{:?}", script.look) };
    assert_eq!((&polygon.kind, polygon.points.len(), polygon.style.opacity), (&AnnotationKind::Polygon, 3, 0.5));
    assert_eq!((&arrow.points[..], arrow.zoom, arrow.is_position_fixed), (&[[1.0, 2.0], [3.0, 4.0]][..], 5.0, true));
    assert_eq!((arrow.style.colour, arrow.style.times), (None, None));
    let facts = [first, second].map(|own| (own.zoom, own.style.colour, own.style.velocity, own.style.times));
    assert_eq!(facts[0], (0.25, Some(0x00ff7f), [0.0, -0.25], Some([425.0, 1306.0, 100.0])));
    assert_eq!(facts[1], (3.0, Some(0x010203), [0.0; 2], None));
    assert_eq!([first.style.zoom_range, second.style.zoom_range], [Some([0.5, 28.0]), None]);
    assert_eq!(
        [&first.kind, &second.kind],
        ["a\nb", "The Gun"].map(|text| AnnotationKind::Label(text.into())).each_ref()
    );
    assert_eq!(second.style.alignment, TextAlignment::Left);
}

#[test]
fn a_command_that_is_wrong_or_past_a_limit_is_listed_and_changes_nothing() {
    let long = format!("POLYLINE {} 1", "0 0 ".repeat(1001));
    for commands in [
        "THEME Nonsense",
        "THEME 20",
        "COLOR ALIVE 1 2 300",
        "COLOR ALIVE 1 2",
        "COLOR ALIVE Nonsense",
        "COLOR UIBORDER Red",
        "COLOR 2 Red",
        "COLOR MARKOFF Red",
        "COLOR \"dying 1\" Red",
        "GRIDMAJOR 33",
        "LABEL 1 2 0 \"a\"",
        "LABEL 1e300 2 1 \"a\"",
        "LABEL 0/0 2 1 \"a\"",
        "ARROW 1 2 3 4",
        "POLYFILL 0 0 1 1",
        "LABELSIZE 1000",
        "STARS",
        &long,
    ] {
        let script = script(commands);
        assert_eq!((script.skipped.lines().len(), script.look), (1, Default::default()), "{commands}");
    }
    let crowded = script(&"ARROW 0 0 1 1 1 ".repeat(10_002));
    assert_eq!(crowded.look.annotations.len(), 10_000);
    assert_eq!(crowded.skipped.lines(), ["ARROW 0 0 1 1 1 (and 1 more): past a limit"]);
}
