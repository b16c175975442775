//! Tests of reading lines of the 5S and gliders.db databases.

use super::*;

const SHORT: &str = "5, B3/S23, 1, 1, 4, bo$2bo$3o!";
const LONG: &str = "Glider:Richard Guy, 1969:B3/S23:B3678/S0235678:4/2:1:1:3:3:bo$2bo$3o!";

#[test]
fn a_line_opens_however_it_is_pasted() {
    for line in [SHORT, LONG] {
        for text in [
            line.into(),
            format!("\u{feff}  {line}\r\n\r\n"),
            format!("# A list of ships\n\n{line}\n"),
            format!("[code]{line}[/code]"),
            format!("> {line} (found on 1 May, 12:30)"),
            line.replace(", ", ","),
            line.replace("$3o", "\n$3o"),
        ] {
            let Loaded { world, warnings } = load(&text).expect(&text);
            assert_eq!((contents(&world).live, warnings), (GLIDER.into(), Vec::new()), "{text}");
        }
        assert_eq!(contents(&open_named(line, &ReadOptions::default()).unwrap().world).live, GLIDER.into());
    }
}

#[test]
fn the_other_fields_become_the_name_the_author_and_comments() {
    let Metadata { name, author, comments, .. } = load(LONG).unwrap().world.metadata().clone();
    assert_eq!([name.unwrap(), author.unwrap()], ["Glider", "Richard Guy, 1969"]);
    assert_eq!(
        comments,
        [
            "c/4 diagonal spaceship of period 4, glide symmetric.",
            "It works in the rules from B3/S23 to B3678/S0235678."
        ]
    );
    for (line, name, rule) in [
        ("4, B2/S, 0, 1, 1, b2o$o2bo!", "c/1 orthogonal spaceship", "B2/S"),
        ("3, B013/S1, 4, 0, 8, 3o!", "4c/8 orthogonal spaceship", "B013/S1"),
        ("3, B2a/S1e, 3, 1, 17, 3o!", "(3,1)c/17 spaceship", "B2a/S1e"),
        ("3, B3/S23, 0, 0, 2, 3o!", "Period 2 oscillator", "B3/S23"),
        ("3, R2,C2,S2,4,B3,5, 1, 0, 2, 3o!", "c/2 orthogonal spaceship", "R2,C0,S2,4,B3,5"),
        ("::B2/S34H:B2/S34H:4:-1:1:3:1:3o!", "(-1,1)c/4 spaceship", "B2/S34H"),
        ("Look out! No. 1: a ship::/2/3:/2/3:1:0:-1:2:2:2A$2B!", "Look out! No. 1: a ship", "/2/3"),
    ] {
        let world = load(line).expect(line).world;
        assert_eq!((world.metadata().name.as_deref(), world.rule().to_string().as_str()), (Some(name), rule));
    }
}

#[test]
fn of_many_lines_the_first_is_opened_and_a_warning_says_so() {
    let text = format!("# Ships\n\n{SHORT}\n{}", "3, B3/S23, 0, 0, 2, 3o!\n".repeat(500));
    let Loaded { world, warnings } = load(text).unwrap();
    assert_eq!(contents(&world).live, GLIDER.into());
    assert!(warnings.len() == 1 && warnings[0].contains("501 patterns, and the one on line 3 was"), "{warnings:?}");
    assert_eq!(live(format!("minpop, rule, dx, dy, period, rle\n{SHORT}")), GLIDER.into());
}

#[test]
fn a_damaged_line_is_refused_or_warned_of() {
    let Loaded { world, warnings } = load(format!("{}\n{LONG}", SHORT.trim_end_matches('!'))).unwrap();
    assert_eq!(contents(&world).live, GLIDER.into());
    assert!(warnings[0].contains("no closing") && warnings[1].contains("2 patterns"), "{warnings:?}");
    for (line, cause) in [
        ("5, B3/S239, 1, 1, 4, 3o!", "not 9"),
        ("5, B3/S23, 1, 1, 4, bo$2bo$3", "cut off"),
        ("1, 2, 3, 4, 5, 6", "not a recognised"),
    ] {
        let error = load(line).unwrap_err().to_string();
        assert!(error.contains(cause), "{line}: {error}");
    }
}

#[test]
fn a_line_above_an_rle_header_is_only_its_title() {
    assert_eq!(live(format!("{SHORT}\nx = 2, y = 1\n2o!")).len(), 2);
}

#[test]
fn a_line_may_be_too_long_for_a_file_name_or_to_read_in_one_piece() {
    let line = |pairs: usize| format!("{pairs}, B3/S23, 1, 0, 2, {}!", "bo".repeat(pairs));
    for pairs in [3000, 700_000] {
        let world = open_named(line(pairs), &ReadOptions::default()).unwrap().world;
        assert_eq!(world.census().unwrap().population, pairs.into());
    }
}
