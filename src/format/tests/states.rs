//! Tests of multi-state cells, topologies and rule files in pattern files.

use std::fs;

use super::*;
use crate::testing::{Sample, Shape, any_glued_shape, any_model, any_tube_shape, states_of};

const RULE_FILE: &str = "@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n1,0,0,0,0,2\n";
const PATTERN: &str = "x = 3, y = 1, rule = Mine\nA.B!\n";

fn any_sample() -> impl Strategy<Value = Sample> {
    let shape = prop_oneof![Just(Shape::PLANE), any_glued_shape(), any_tube_shape()];
    (any_model(), shape, any::<u64>()).prop_map(|(rule, shape, seed)| {
        let shape = if rule.text.contains(',') { Shape::Torus([41, 30], [0; 2]) } else { shape };
        Sample::soup(rule, shape, 40, seed)
    })
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn rle_and_macrocell_keep_every_state_and_obstacle(sample in any_sample()) {
        let world = sample.world();
        for format in [Format::Rle, Format::Macrocell] {
            let again = load(written(&world, format).0).unwrap().world;
            prop_assert_eq!((again.spec(), again.generation()), (world.spec(), world.generation()));
            prop_assert!(states_of(&again) == sample.states(), "{format:?}");
            prop_assert!(contents(&again).obstacles == contents(&world).obstacles, "{format:?}");
        }
    }
}

#[test]
fn a_two_state_format_takes_the_live_cells_and_says_what_it_drops() {
    let world = load("x = 5, y = 1, rule = LifeHistory\nABCDE!").unwrap().world;
    let (bytes, warnings) = written(&world, Format::Life106);
    assert_eq!(at_origin(&live(bytes)), [(0, 0), (2, 0), (4, 0)].into());
    assert!(warnings.concat().contains("state"), "{warnings:?}");
}

#[test]
fn obstacles_that_golly_cannot_read_are_saved_with_a_warning() {
    let world = load("x = 2, y = 1, rule = 345/2/4\nAB!").unwrap().world.with_obstacles([(7, 7)]).unwrap();
    assert!(written(&world, Format::Rle).1.concat().contains("Golly"));
}

#[test]
fn a_rule_file_is_found_in_the_file_in_a_zip_beside_the_pattern_or_in_a_given_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (path, rules) = (folder.path().join("pattern.rle"), folder.path().join("rules"));
    fs::create_dir(&rules).unwrap();
    fs::write(&path, PATTERN).unwrap();
    let options = ReadOptions { rule_folders: vec![rules.clone()], ..ReadOptions::default() };
    let message = open(&path, &options).unwrap_err().to_string();
    assert!(message.contains("Mine.rule") && message.contains(rules.to_str().unwrap()), "{message}");

    let mut zip = zip::ZipWriter::new(io::Cursor::new(Vec::new()));
    for (name, text) in [("rules/Mine.rule", RULE_FILE), ("README.txt", "Read me."), ("pattern.rle", PATTERN)] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    let mut found = vec![load(format!("{PATTERN}{RULE_FILE}")), load(zip.finish().unwrap().into_inner())];
    fs::write(rules.join("Mine.rule"), RULE_FILE).unwrap();
    found.push(open(&path, &options));
    fs::rename(rules.join("Mine.rule"), folder.path().join("Mine.rule")).unwrap();
    found.push(open(&path, &ReadOptions::default()));
    for loaded in found {
        let mut simulation = Simulation::new(&loaded.unwrap().world, &EngineKind::Hashlife.into()).unwrap();
        simulation.advance(1u32).unwrap();
        assert_eq!(states_of(&simulation.world().unwrap()).into_values().collect::<Vec<_>>(), [2, 2]);
    }
}

#[test]
fn a_rules_name_never_leaves_the_folders() {
    let folder = tempfile::tempdir().unwrap();
    let (inner, outside) = (folder.path().join("inner"), folder.path().join("Mine"));
    fs::create_dir(&inner).unwrap();
    fs::write(outside.with_extension("rule"), RULE_FILE).unwrap();
    for name in ["../Mine", "../Mine.rule", "..\\Mine", outside.to_str().unwrap()] {
        assert!(find_rule(name, std::slice::from_ref(&inner)).is_err(), "{name}");
    }
    assert_eq!(find_rule("Mine.rule", &[folder.path().into()]).unwrap().states(), 3);
}

#[test]
fn what_will_not_come_back_the_same_is_warned_of() {
    for (header, format, warning) in [
        ("x = 1, y = 1, rule = Bugs", Format::Macrocell, "only from RLE"),
        ("x = 1, y = 1, rule = B03/S2", Format::Macrocell, "only from RLE"),
        ("#CXRLE Gen=1\nx = 1, y = 1, rule = B03/S2", Format::Life106, "run differently"),
    ] {
        assert!(
            written(&load(format!("{header}\no!")).unwrap().world, format).1.concat().contains(warning),
            "{header}"
        );
    }
}

#[test]
fn a_rule_file_with_control_characters_comes_back_as_the_same_rule() {
    let world = load(format!("x = 1, y = 1, rule = Mine\nA!\n{RULE_FILE}\x07 # a \0\0\n# b\n")).unwrap().world;
    for format in [Format::Rle, Format::Macrocell] {
        assert_eq!(load(written(&world, format).0).unwrap().world.rule(), world.rule(), "{format}");
    }
}

#[test]
fn several_states_with_no_rule_are_read_as_life_history() {
    let named = load("x = 3, y = 2, rule = LifeHistory\n.A$\nCBF!").unwrap().world;
    for text in [".A$CBF!", ".A$\nCBF!", "x = 3, y = 2\n.A$\nCBF!"] {
        let Loaded { world, warnings, .. } = load(text).unwrap();
        assert_eq!((world.rule(), states_of(&world)), (named.rule(), states_of(&named)));
        assert!(warnings.len() == 1 && warnings[0].contains("LifeHistory was assumed"), "{warnings:?}");
    }
    let Loaded { world, warnings, .. } = load(".A$2.A$3A!").unwrap();
    assert_eq!((world.rule(), states_of(&world).len(), warnings.len()), (Rule::default(), 5, 0));
}

#[test]
fn a_map_takes_its_states_in_each_of_lifeviewers_forms() {
    let expected: Rule = "MAPAAAAAQ/5".parse().unwrap();
    assert_eq!(expected.states(), 5);
    for text in ["MAPAAAAAQ/G5", "MAPAAAAAQ/c5"] {
        assert_eq!(text.parse().ok(), Some(expected));
    }
}

#[test]
fn a_diagram_under_the_rule_none_keeps_all_its_states() {
    let world = load("x = 3, y = 1, rule = None\nAByO!").unwrap().world;
    let saved = load(written(&world.advanced(50u32).unwrap(), Format::Rle).0).unwrap().world;
    assert_eq!(states_of(&saved), [((0, 0), 1), ((1, 0), 2), ((2, 0), 255)].into());
}

#[test]
fn a_name_with_a_suffix_keeps_the_states_that_its_notation_does() {
    let pairs = [
        ("History", "LifeHistory"),
        ("GlideLifeSuper", "B34ek5ak/S2-c34zSuper"),
        ("Investigator", "LifeInvestigator"),
        ("bshhistory", "B/SHHistory"),
    ];
    for (name, notation) in pairs {
        let expected = load(format!("x = 6, y = 1, rule = {notation}\nABCDEF!")).unwrap().world;
        for format in [Format::Rle, Format::Macrocell] {
            let text = String::from_utf8(written(&expected, format).0).unwrap();
            let renamed = text.replace(&expected.rule().spelt_for_golly(), name);
            assert_ne!(renamed, text);
            let world = load(renamed).unwrap().world;
            assert_eq!((world.rule(), contents(&world)), (expected.rule(), contents(&expected)), "{name} {format:?}");
        }
    }
    assert!(load("x = 1, y = 1, rule = History\nG!").unwrap_err().to_string().contains("state 7 does not exist"));
}
