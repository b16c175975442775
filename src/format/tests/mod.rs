//! Tests that apply across the formats: round trips, untidy and damaged files, and limits. Also the helpers for the
//! other test files.

mod alignment;
mod databases;
mod golly;
mod names;
mod pastes;
mod posts;
mod rule_names;
mod script_look;
mod states;

use std::io::{self, Read, Write};

use num_bigint::BigInt;
use proptest::prelude::*;

use super::kind::Format;
use super::read_options::{Loaded, ReadOptions};
use super::reader::read_within;
use super::writer::write_within;
use super::*;
use crate::cells::{Grid, Planes};
use crate::engine::Simulation;
use crate::engine_kind::EngineKind;
use crate::error::{ErrorKind, Result};
use crate::limits::{COMMENT_BYTES, NUMBER_BITS, TREE_LEVEL};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::{CellSet, any_rule, contents, seeded};
use crate::world::{Metadata, Topology, World};

const FORMATS: [Format; 5] = [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106, Format::Vaca];
const GLIDER: [(i64, i64); 5] = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];

fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded> {
    read(bytes.as_ref(), "test", &ReadOptions { memory: Some(64 << 20), ..ReadOptions::default() })
}

fn live(bytes: impl AsRef<[u8]>) -> CellSet {
    let Planes { live, .. } = contents(&load(bytes).unwrap().world);
    live
}

fn written(world: &World, format: Format) -> (Vec<u8>, Vec<String>) {
    let mut bytes = Vec::new();
    let warnings = write(world, format, &mut bytes).unwrap();
    (bytes, warnings)
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn at_origin(cells: &CellSet) -> CellSet {
    let (left, top) = (cells.iter().map(|c| c.0).min().unwrap_or(0), cells.iter().map(|c| c.1).min().unwrap_or(0));
    cells.iter().map(|(x, y)| (x - left, y - top)).collect()
}

fn any_world() -> impl Strategy<Value = World> {
    let cells = || prop::collection::vec((-80..80i64, -50..50i64), 0..200);
    let line = || "[!-~é☃]([ -~é☃]{0,20}[!-~])?";
    let metadata = (prop::option::of(line()), prop::option::of(line()), prop::collection::vec(line(), 0..3));
    (any_rule(), 0..3, (1..170u64, 1..110u64), cells(), prop::option::of(cells()), any::<u128>(), metadata).prop_map(
        |(rule, shape, (width, height), cells, obstacles, generation, (name, author, comments))| {
            let grid = Grid::new(width, height).unwrap();
            let topology = [Topology::Unbounded, Topology::Torus(grid), Topology::Bounded(grid)][shape as usize];
            let world = World::new(rule, topology)
                .with_cells(cells)
                .unwrap()
                .with_obstacles(obstacles.unwrap_or_default())
                .unwrap();
            world.with_generation(generation.into()).with_metadata(Metadata {
                name,
                author,
                comments,
                ..Metadata::default()
            })
        },
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn rle_and_macrocell_keep_everything(world in any_world()) {
        for format in [Format::Rle, Format::Macrocell] {
            let (bytes, dropped) = written(&world, format);
            let Loaded { world: back, warnings } = load(gzip(&bytes)).unwrap();
            prop_assert_eq!((dropped, warnings), (vec![], vec![]));
            prop_assert_eq!(contents(&back), contents(&world));
            prop_assert_eq!((back.rule(), back.topology(), back.generation()), (world.rule(), world.topology(), world.generation()));
            prop_assert_eq!(back.metadata(), world.metadata());
        }
    }

    #[test]
    fn the_other_formats_keep_the_live_cells_and_say_what_they_drop(world in any_world()) {
        let Planes { live: cells, obstacles, .. } = contents(&world);
        for format in [Format::Plaintext, Format::Life106, Format::Vaca] {
            let (bytes, dropped) = written(&world, format);
            let back = load(bytes).unwrap().world;
            let dropped = dropped.concat();
            prop_assert_eq!(at_origin(&contents(&back).live), at_origin(&cells));
            prop_assert!(contents(&back).live == cells || dropped.contains("position"));
            prop_assert_eq!(dropped.contains("obstacles"), !obstacles.is_empty());
            prop_assert_eq!(dropped.contains("rule"), back.rule() != world.rule());
            prop_assert_eq!(dropped.contains("grid"), back.topology() != world.topology());
            prop_assert_eq!(dropped.contains("comments"), back.metadata() != world.metadata());
        }
    }

    #[test]
    fn untidy_forms_give_what_clean_ones_do(world in any_world(), format in prop::sample::select(&FORMATS[..])) {
        let clean = String::from_utf8(written(&world, format).0).unwrap();
        let expected = load(&clean).unwrap().world;
        let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        let mut forms = [
            clean.replace('\n', "\r\n"),
            clean.replace('\n', "\r"),
            clean.replace('\n', " \t\n"),
            clean.replace('\n', "\n\u{a0}   "),
            clean.trim_end().to_owned(),
            format!("\u{feff}\n\n{clean}\n\n"),
            format!("My favourite pattern\n{clean}"),
            format!("Look:\n[CODE]\n{}\n[/code] Nice, isn't it?\nBye", clean.trim_end()),
            format!("```text\n{clean}```\nas I said"),
            format!("> {}", clean.replace('\n', "\n> ")),
        ].map(String::into_bytes).to_vec();
        forms.extend([utf16(&format!("\u{feff}{clean}"), u16::to_le_bytes), utf16(&format!("\u{feff}{clean}"), u16::to_be_bytes)]);
        if !clean.contains("MAP") {
            forms.extend([clean.to_uppercase(), clean.to_lowercase()].map(String::into_bytes));
        }
        for form in forms {
            let shown = String::from_utf8_lossy(&form).into_owned();
            let back = load(&form).map_err(|error| TestCaseError::fail(format!("{error} in {shown}")))?.world;
            prop_assert!(contents(&back) == contents(&expected), "{}", shown);
            prop_assert_eq!((back.rule(), back.topology(), back.generation()), (expected.rule(), expected.topology(), expected.generation()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_damaged_file_is_refused_or_read_as_something_that_can_be_saved(
        world in any_world(),
        format in prop::sample::select(&FORMATS[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, "[0-9]{0,22}|[ -~\n]{0,2}|é"), 1..5),
    ) {
        let mut bytes = written(&world, format).0;
        for (place, removed, inserted) in edits {
            let at = place.index(bytes.len() + 1);
            bytes.splice(at..bytes.len().min(at + removed), inserted.bytes());
        }
        match load(&bytes) {
            Ok(Loaded { world, .. }) => {
                prop_assert_eq!(load(written(&world, Format::Macrocell).0).unwrap().world.census().unwrap(), world.census().unwrap());
            }
            Err(error) => prop_assert!(error.to_string().starts_with("test:")),
        }
    }
}

#[test]
fn a_glider_is_read_from_every_format() {
    for text in [
        "x = 3, y = 3\nbo$2bo$3o!",
        "X=0,Y=0,Rule = b3 / s23, color = red\nbo$2b\no$3\no",
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
        "x = 3, y = 3 bo$2bo$3o!",
        "bob\nx = 1, y = 1\nbx$2by$3z!\nx = 1, y = 1\no!",
        "x = 3, y = 3, rule = LifeHistory\nBA$.DC$AEA!",
        "bo$2bo$3o! and a remark",
        "!Name: g\n.O\n..*\nXoO",
        "!Name: g\n O\n  O\nOOO",
        ". O .\n. . O\nO O O",
        "Look:\n  . # .\n  . . #\n  # # #\n\nNice.",
        "#Life 1.05\n#N\n#P 0 0\n.*\n#P 0 1\n..*\n***",
        "#Life 1.06\n2 2\n1 0\n2 1\n0 2\n1 2\n1 0",
        "3\n3\n.X.\n..X\nXXX",
        "xq4_456",
        "x = 3, y = 3 glider\nbo$2bo$3o!",
        "x = 3, y = 3, name = my glider\nglider\nbo$2bo$3o\n\nnice one!",
        "x = 3, y = 3, rule = B3/S23 (Life)\nbo$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23, bo$2bo$3o!",
        "#R Richard Guy, 1969\nx = 3, y = 3\nba$2bc$d2e!",
        "#Life 1.06\n#Pattern glider\n1, 0\n2, 1\n0 2\n1 2\n2 2",
        "1,0\n2,1\n0,2\n1,2\n2,2",
        ".O\n    ..O\n    OOO",
        "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2",
    ] {
        assert_eq!(live(text), CellSet::from(GLIDER), "{text}");
    }
}

#[test]
fn a_stated_rule_is_honoured_whatever_surrounds_it() {
    for text in [
        "```x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!```\nwords",
        "Code: Select all x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "#R B36/S23\n.O\n..O\nOOO",
        "#Life 1.05\n#Rules 23/36\n.*\n..*\n***",
        "#Rule: HighLife\nxq4_456",
    ] {
        assert_eq!(
            (load(text).unwrap().world.rule().to_string(), live(text)),
            ("B36/S23".into(), CellSet::from(GLIDER)),
            "{text}"
        );
    }
}

#[test]
fn text_after_the_pattern_is_kept() {
    let metadata = load("x = 1, y = 1\no! first\n\nsecond\n#O Guy").unwrap().world.metadata().clone();
    assert_eq!((metadata.comments, metadata.author), (vec!["first".to_owned(), "second".into()], Some("Guy".into())));
}

#[test]
fn patterns_are_placed_on_a_grid_as_golly_places_them() {
    let first = |text: &str| *live(text).first().unwrap();
    assert_eq!(first("x = 7, y = 3, rule = B3/S23:P16,11\no!"), (-3, -1));
    assert_eq!(first("x = 0, y = 0, rule = B3/S23:t16,11\no!"), (-8, -5));
    assert_eq!(first("x = 17, y = 1, rule = Life:P16\no!"), (-8, -8));
    assert_eq!(first("#CXRLE Pos=-2,1\nx = 7, y = 3, rule = B3/S23:P16,11\no!"), (-2, 1));
    assert_eq!(first("[M2]\n$$$$....*$"), (0, 1));
}

#[test]
fn cells_outside_the_grid_are_reported() {
    let loaded = load("x = 0, y = 0, rule = B3/S23:P4,4\n7o!").unwrap();
    assert_eq!(loaded.world.census().unwrap().population, 4u32.into());
    assert_eq!(loaded.warnings, ["test: 3 live cells lie outside the 4x4 bounded grid and will be left out"]);
}

#[test]
fn a_comment_in_latin_1_keeps_its_letters() {
    assert_eq!(
        load(b"#O Andr\xe9 \x93x\x94\nx=1,y=1\no!").unwrap().world.metadata().author.clone().unwrap(),
        "André “x”"
    );
}

#[test]
fn text_in_metadata_cannot_become_cells_or_rules() {
    let hostile = "a\nx = 1, y = 1, rule = B2/S\r5o!\n#R B2/S\n9 9\nOOO\n[/code]".to_owned();
    let metadata = Metadata {
        name: Some(hostile.clone()),
        author: Some(hostile.clone()),
        comments: vec![hostile, "Rule: B2/S".into()],
        ..Metadata::default()
    };
    let world = World::default().with_cells(GLIDER).unwrap().with_metadata(metadata);
    for format in FORMATS {
        let back = load(written(&world, format).0).unwrap().world;
        assert_eq!((contents(&back), back.rule()), (contents(&world), Rule::default()), "{format}");
    }
}

#[test]
fn dark_pixels_of_a_picture_are_cells() {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 70, 2);
    encoder.set_color(png::ColorType::Rgba);
    let mut pixels = [[255u8; 4]; 140];
    (pixels[1], pixels[2], pixels[3], pixels[139]) =
        ([0, 0, 0, 255], [0, 0, 0, 0], [255, 255, 0, 255], [0, 0, 200, 255]);
    encoder.write_header().unwrap().write_image_data(pixels.as_flattened()).unwrap();
    assert_eq!(live(&bytes), CellSet::from([(1, 0), (69, 1)]));
    assert!(load(&bytes[..bytes.len() - 30]).unwrap_err().to_string().contains("PNG"));
}

#[test]
fn refusals_give_the_line_and_the_cause() {
    for (text, expected) in [
        ("", "test: the file is empty"),
        ("<!DOCTYPE html><html>", "web page"),
        ("Buy milk.\nAnd eggs.", "not a recognised"),
        ("#C hi\n\nx = 1, y = 1, rule = B3/S239\no!", "test:3: rule \"B3/S239\": a cell has at most 8 neighbours"),
        ("x = 1, y = 1, rule = B3/S23:Q9,9\no!", "Q9,9"),
        ("x = 1, y = 1, rule = B3/S23:T9+1,9+1\no!", "shift"),
        ("x = 1, y = 1, rule = B3/S23:T9,99999999999999999999999\no!", "too large"),
        ("#I glider 0 0\n", "include"),
        ("x = 1, y = 1, rule = B3/S23\nABA!", "state 2 does not exist in a two-state rule"),
        ("x = 1, y = 1\nAG!", "test:2: a cell is in state 7, but the file names no rule"),
        ("2.pA$AG!", "test:1: a cell is in state 25, but the file names no rule"),
        (".AC$\n2.G!", "test:2: a cell is in state 7, but the file names no rule"),
        ("x = 1, y = 1, rule = LifeHistory\nAG!", "state 7"),
        ("x = 1, y = 1, rule = LifeInvestigator\npA!", "state 25"),
        ("x = 1, y = 1\n2o?o!", "test:2: unexpected '?'"),
        ("x = 1, y = 1\n99999999999999999999o!", "count is too large"),
        ("x = 1, y = 1\no$12", "cut off"),
        (".O.\n.?.\n", "test:2: unexpected '?'"),
        ("!Name: glider\n\tO\n\t\tO\nOOO", "indented unevenly"),
        ("O O\n.O.\nO.O", "unexpected ' '"),
        ("#Life 1.06\n1 2 3", "two whole numbers"),
        ("[M2]\n*$\n4 1 0 0 3", "test:3: node 3 is used before"),
        ("[M2]\n*$\n5 1 0 0 0", "has level 3"),
        ("[M2]\n*$\n4 1 0 0 0\n**$", "cut off"),
        ("[M2]\n*********$", "8 by 8"),
        ("[M2]\n4000000000 0 0 0 0", "too deep"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "holds no cells"),
    ] {
        let message = load(text).unwrap_err().to_string();
        assert!(message.contains(expected), "{text:?} gave: {message}");
    }
}

#[test]
fn gzip_that_is_cut_anywhere_is_refused() {
    let whole = gzip(b"x = 3, y = 3\nbo$2bo$3o!\n");
    for length in 2..whole.len() {
        assert!(load(&whole[..length]).unwrap_err().to_string().contains("gzip"), "{length}");
    }
    assert_eq!(live([gzip(b"x = 3, y = 3\nbo$2b"), gzip(b"o$3o!"), vec![0; 9000]].concat()), CellSet::from(GLIDER));
}

#[test]
fn a_line_of_cells_may_be_of_any_length() {
    let rle = format!("x = 0, y = 0\n{}!", "12b3o".repeat(700_000));
    assert_eq!(load(rle).unwrap().world.census().unwrap().population, 2_100_000u32.into());
    let census = load(format!("{}\nO", "..O".repeat(900_000))).unwrap().world.census().unwrap();
    assert_eq!((census.population, census.bounds.unwrap().height), (900_001u32.into(), 2.into()));
}

fn full_square(level: u32) -> String {
    let nodes: String = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    format!("[M2]\n{}\n{nodes}", "********$".repeat(8))
}

#[test]
fn the_deepest_tree_is_read_and_written_and_flat_formats_refuse_it() {
    let world = load(full_square(TREE_LEVEL)).unwrap().world;
    let census = load(written(&world, Format::Macrocell).0).unwrap().world.census().unwrap();
    assert_eq!(BigInt::from(census.population), BigInt::from(1) << (2 * TREE_LEVEL));
    assert_eq!(load(full_square(TREE_LEVEL + 1)).unwrap_err().kind(), ErrorKind::TooLarge);
    for world in [world, load(full_square(30)).unwrap().world] {
        for format in FORMATS.into_iter().filter(|&format| format != Format::Macrocell) {
            assert!(write(&world, format, io::sink()).unwrap_err().to_string().contains("macrocell"), "{format}");
        }
    }
}

#[test]
fn endless_input_is_refused_in_bounded_memory() {
    let endless = |start: &'static str, byte| {
        read(start.as_bytes().chain(io::repeat(byte)), "test", &ReadOptions::default()).unwrap_err()
    };
    assert_eq!(endless("", b'\n').kind(), ErrorKind::TooLarge);
    assert_eq!(endless("#C ", b'a').kind(), ErrorKind::TooLarge);
    assert_eq!(endless("x = 1, y = 1\n", b'9').kind(), ErrorKind::TooLarge);
    assert_eq!(endless("", 0).kind(), ErrorKind::Invalid);
}

fn glider_with(metadata: Metadata) -> World {
    World::default().with_cells(GLIDER).unwrap().with_metadata(metadata)
}

#[test]
fn a_name_or_a_comment_of_several_megabytes_is_read_back_whole() {
    let long = |text: &str| text.repeat(600_000);
    let metadata = Metadata {
        name: Some(long("name")),
        author: Some(long("é☃")),
        comments: vec![long("3o$!"), "end".into()],
        ..Metadata::default()
    };
    for format in FORMATS.into_iter().filter(|&format| format != Format::Vaca) {
        let (bytes, warnings) = written(&glider_with(metadata.clone()), format);
        let back = load(bytes).unwrap().world;
        assert!(
            warnings.is_empty() && *back.metadata() == metadata && contents(&back).live == GLIDER.into(),
            "{format}"
        );
    }
}

#[test]
fn comments_past_the_limit_are_cut_with_a_warning_so_that_the_file_opens() {
    for comments in [vec!["é".repeat(COMMENT_BYTES)], vec!["\n".repeat(COMMENT_BYTES / 20)]] {
        for format in FORMATS.into_iter().filter(|&format| format != Format::Vaca) {
            let (bytes, warnings) =
                written(&glider_with(Metadata { comments: comments.clone(), ..Metadata::default() }), format);
            assert!(warnings[0].contains("cut short"), "{format}");
            let back = load(&bytes).unwrap().world;
            assert!(contents(&back).live == GLIDER.into() && written(&back, format) == (bytes, vec![]), "{format}");
        }
    }
}

#[test]
fn a_ruled_line_loses_its_comment_mark_and_a_word_keeps_its_first_letter() {
    let world = load(b"#C-----\n#Conway\n#C++\nx = 1, y = 1\no!\n").unwrap().world;
    assert_eq!(world.metadata().comments, ["-----", "Conway", "C++"]);
}

#[test]
fn a_generation_or_a_position_past_the_limit_is_not_written() {
    let late = glider_with(Metadata::default()).with_generation((BigInt::from(1) << NUMBER_BITS).into_parts().1);
    for format in [Format::Rle, Format::Macrocell] {
        let (bytes, warnings) = written(&late, format);
        assert!(warnings[0].contains("generation count") && live(bytes) == GLIDER.into(), "{format}");
    }
    let nodes: String = (4..=TREE_LEVEL).map(|level| format!("{level} {} 0 0 0\n", level - 3)).collect();
    let far = load(format!("[M2]\n*$\n{nodes}")).unwrap().world;
    assert!(write(&far, Format::Rle, io::sink()).unwrap_err().to_string().contains("macrocell"));
    assert_eq!(load(written(&far, Format::Macrocell).0).unwrap().world.census().unwrap(), far.census().unwrap());
}

#[test]
fn control_characters_are_written_as_pictures_of_them() {
    let world = glider_with(Metadata { comments: vec!["a\x1b]0;b\x07\t\u{9b}c".into()], ..Metadata::default() });
    for format in FORMATS.into_iter().filter(|&format| format != Format::Vaca) {
        assert_eq!(
            load(written(&world, format).0).unwrap().world.metadata().comments,
            ["a␛]0;b␇\t\u{fffd}c"],
            "{format}"
        );
    }
}

#[test]
fn utf_16_without_its_mark_is_named() {
    let bytes: Vec<u8> = "x = 1, y = 1\no!".encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(load(bytes).unwrap_err().to_string().contains("UTF-16"));
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn bitmaps_are_written_as_trees_are(world in any_world(), format in prop::sample::select(&FORMATS[..])) {
        prop_assume!(world.topology().grid().is_some());
        let dense = Simulation::new(&world, &EngineKind::Cpu.into()).unwrap().world().unwrap();
        prop_assert_eq!(written(&dense, format), written(&world, format));
    }
}

#[test]
fn macrocell_is_written_and_read_in_little_more_memory_than_its_cells() {
    let (grid, budget) = (Grid::new(4096, 4096).unwrap(), Budget::new(4 << 20));
    let soup = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 0.5, 1).unwrap();
    let world = Simulation::new(&soup, &EngineKind::Cpu.into()).unwrap().world().unwrap();
    let mut bytes = Vec::new();
    write_within(&world, Format::Macrocell, &mut bytes, budget).unwrap();
    let back = read_within(&bytes[..], "test", &ReadOptions::default(), budget).unwrap().world;
    assert!(back.cells().live.is_same(&world.cells().live, Budget::default()).unwrap());
}
