//! Tests of rules: their notations, their states and their capabilities.

use proptest::prelude::*;

use super::*;
use crate::error::{ErrorKind, Result};
use crate::memory::Budget;
use crate::testing::{any_model, seeded};

fn name(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

fn read(file: &str) -> Result<Rule> {
    Rule::from_file(file, None, Budget::default())
}

#[test]
fn every_spelling_of_life_is_life() {
    for text in
        ["B3/S23", "b3s23", "S23/B3", "s23b3", "B3/23", "23/3", "B33/S32", "B3_S23", "b3 / s23", "Conway's Life"]
    {
        assert_eq!(text.parse::<Rule>().unwrap(), Rule::default(), "{text}");
    }
}

#[test]
fn names_are_canonical() {
    for (text, canonical) in [
        ("3/23", "B23/S3"),
        ("/2", "B2/S"),
        ("B3", "B3/S"),
        ("BS23", "B/S23"),
        ("Day & Night", "B3678/S34678"),
        ("b2a2c/s", "B2ac/S"),
        ("B3/S2aceKN34q", "B3/S2-i34q"),
        ("B2aceikn/S", "B2/S"),
        ("b13/s012v", "B13/S012V"),
        ("B2/S34H", "B2/S34H"),
        ("g4b2s345", "345/2/4"),
        ("B2/S345/C4", "345/2/4"),
        ("Star Wars", "345/2/4"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("Bugs", "R5,C0,M1,S34..58,B34..45,NM"),
        ("LeapLife", "B2n3/S23-q"),
        ("w30", "W30"),
        ("w105", "W105"),
        ("W30History", "W30History"),
        ("b2s3ht", "B2/S3HT"),
        ("B2/S3/4HT", "3/2/4HT"),
        ("B2/S3HTSuper", "B2/S3HTSuper"),
        ("MS,D0;8;4;3;2;5;9;7; 1;6;10;11;12;13;14;15", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"),
        ("2pca4,0,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15", "2PCA4,0,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15"),
        ("b654s43l", "B456/S34L"),
        ("zx/y1L", "B1Y/SXZL"),
        ("S12/B23le", "B23/S12LE"),
        ("B34/S35/10LV", "35/34/10LV"),
        ("B34/S35LI/C10", "35/34/10LI"),
        ("g3b2s1lb", "1/2/3LB"),
        ("jvn-29", "JvN29"),
        ("MAPARYXfhZofugWaH7oaIHogBZofuhogeiAaIHogIEWgAAWaH7oaIHogGiB6ICBFoAAaIHogIEWgACBFoAAFmgAAA==", "B36/S23"),
    ] {
        assert_eq!(name(text), canonical);
    }
}

#[test]
fn a_short_map_reads_only_its_neighbours() {
    // This MAP makes a cell live exactly when the highest of its five bits, the northern neighbour, is live.
    let rule: Rule = "MAPAAD//w".parse().unwrap();
    assert!((0..512).all(|cells| rule.binary().unwrap().lives(cells) == (cells & 0b010_000_000 != 0)));
    assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
}

#[test]
fn a_hexagonal_map_starts_with_south_if_it_is_plain_and_otherwise_with_north_west() {
    // This MAP makes a cell live exactly when the highest of its seven bits is set.
    let map = "MAPAAAAAAAAAAD//////////w";
    for (ending, neighbour) in [("", 0b000_000_010), ("/2", 0b100_000_000), ("History", 0b100_000_000)] {
        let rule = format!("{map}{ending}").parse::<Rule>().unwrap().without_suffix().binary().unwrap();
        assert!((0..512).all(|cells| rule.lives(cells) == (cells & neighbour != 0)), "{ending}");
    }
}

#[test]
fn the_letters_of_each_count_cover_its_shapes() {
    let mut shapes = [0; 9];
    (0..512).for_each(|cells| shapes[Neighbours::MOORE.count(cells) as usize] |= hensel::shape_of(cells));
    assert_eq!(shapes.map(u32::count_ones), [1, 2, 6, 10, 13, 10, 6, 2, 1]);
}

#[test]
fn refusals_name_their_cause() {
    for (text, cause) in [
        ("B03/S23/4", "B0"),
        ("B3/S239", "not 9"),
        ("B5/S2V", "at most 4"),
        ("B2z/S", "2z"),
        ("B2-/S", "leave out"),
        ("23/3/257", "256"),
        ("R501,C0,S1,B1", "500"),
        ("R2,C0,S25,B1", "24"),
        ("W256", "0 to 255"),
        ("W105History", "three states"),
        ("B4/S3HT", "at most 3"),
        ("B4/S2LE", "at most 3"),
        ("B0/S2/3L", "B0"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14", "16 numbers, not 15"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,16", "from 0 to 15"),
        ("M15,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "end with 0"),
        ("2PCA4,1,4,8,3,1,10,6,7,2,9,5,11,12,13,14,15", "start with 0"),
        ("Conway---", "Conway---"),
        ("MAPAAAA", "base64"),
        ("B3/B3", "expected births"),
        ("23", "expected births"),
        ("", "expected births"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(cause), "{text}: {message}");
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_rule_is_read_back_from_its_name(model in any_model()) {
        let rule: Rule = if model.file.is_empty() { model.text.parse() } else { read(&model.file) }.unwrap();
        prop_assert_eq!(rule.states(), u32::from(model.states));
        let again = match rule.source() {
            Some(source) => read(&source),
            None => rule.to_string().parse(),
        };
        prop_assert_eq!(again.unwrap(), rule);
    }
}

#[test]
fn a_faulty_rule_file_is_refused_with_its_cause() {
    let table =
        |lines: &str| format!("@RULE Mine\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n{lines}\n");
    let variables: String =
        (0..9).map(|nth| format!("var v{nth}={{0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15}}\n")).collect();
    let huge = format!("@RULE Mine\n@TABLE\nn_states:16\nneighborhood:Moore\nsymmetries:permute\n{variables}");
    for (text, cause) in [
        ("@RULE Mine\n".to_owned(), "@TABLE"),
        (table("0,1,1,1,1"), "line 6"),
        (table("0,1,1,1,3,1"), "line 6"),
        (table("0,a,1,1,1,1"), "line 6"),
        (table("var a={1,2}\n0,1,1,1,1,a"), "line 7"),
        (table("").replace("none", "rotate8"), "rotate8"),
        // Each line has 40,320 permutations, so the 105th line passes the limit on transitions.
        (huge.clone() + "0,1,2,3,4,5,6,7,8,9\n".repeat(200).as_str(), "line 119: the table is too large"),
        (huge + "v0,v1,v1,v2,v2,v3,v3,v4,v4,v0\n", "line 15: the table is too large"),
        ("@RULE Mine\n@TREE\nnum_states=2\nnum_neighbors=4\nnum_nodes=2\n1 0 1\n2 0 5\n".to_owned(), "line 7"),
    ] {
        let message = read(&text).unwrap_err().to_string();
        assert!(message.contains(cause), "{text:.200}: {message}");
    }
}

/// A rule file whose tree has `nodes` different nodes of 256 entries in its last level.
fn wide_tree(name: &str, nodes: usize) -> String {
    let mut text = format!("@RULE {name}\n@TREE\nnum_states=256\nnum_neighbors=4\nnum_nodes={}\n", nodes + 4);
    text.extend((0..nodes).map(|node| format!("1 0 {} {}{}\n", node % 256, node / 256, " 7".repeat(253))));
    text.extend((2..=5).map(|level| format!("{level}{}\n", format!(" {}", nodes + level - 3).repeat(256))));
    text
}

#[test]
fn a_rule_from_a_file_is_a_plain_value() {
    fn shared<T: Copy + Send + Sync + Unpin + std::panic::UnwindSafe + std::panic::RefUnwindSafe>(value: T) -> T {
        std::thread::scope(|scope| scope.spawn(move || value).join().unwrap())
    }
    let rule = read(&wide_tree("Shared", 2)).unwrap();
    assert_eq!(shared(rule), read(&wide_tree("Shared", 2)).unwrap());
    assert_ne!(shared(rule), read(&wide_tree("Shared", 3)).unwrap());
}

#[test]
fn a_large_tree_is_counted_is_freed_once_nothing_runs_it_and_comes_back_the_same() {
    let budget = Budget::new(16 << 20).with_ledger();
    let load = |name: &str, nodes| Rule::from_file(&wide_tree(name, nodes), None, budget);
    let first = load("First", 2100).unwrap();
    let definition = first.tree_rule().unwrap();
    let running = definition.tree();
    let (entries, freed) = (running.levels[4].entries.clone(), std::sync::Arc::downgrade(&running));
    assert!(budget.held() >= 2100 << 10);
    drop(running);
    for name in ["Second", "Third", "Fourth"] {
        load(name, 2100).unwrap();
    }
    assert!(freed.upgrade().is_none() && budget.held() < 2 * (2100 << 10));
    assert!(definition.tree().levels[4].entries == entries && first.source() == Some(wide_tree("First", 2100)));
    assert_eq!(load("First", 2100).unwrap(), first);
    assert_eq!(load("Larger", 9000).unwrap_err().kind(), ErrorKind::OutOfMemory);
}

#[test]
fn each_family_says_how_it_is_stepped_and_where_it_runs() {
    for (text, kernel, speed_class, cost, runs_on_hashlife, golly_reads_macrocell) in [
        ("B3/S23", "logic", "life", 1.0, true, true),
        ("B03/S23", "logic", "totalistic", 1.0, true, false),
        ("B2-a/S12", "logic", "isotropic", 1.0, true, true),
        ("Star Wars", "logic", "generations", 3.0, true, true),
        ("LifeSuper", "logic", "super", 5.0, true, true),
        ("Bugs", "range", "range 8", 30.0, false, false),
        ("WireWorld", "logic", "small table", 30.0, true, true),
        ("JvN29", "tree", "large table", 30.0, true, true),
    ] {
        let found = text.parse::<Rule>().unwrap().capabilities();
        let found_kernel = match found.kernel {
            KernelKind::Logic => "logic",
            KernelKind::Tree(_) => "tree",
            KernelKind::Range(_) => "range",
        };
        assert_eq!((found_kernel, found.speed_class.as_str(), found.cost), (kernel, speed_class, cost), "{text}");
        assert_eq!(
            (found.runs_on_hashlife, found.golly_reads_macrocell),
            (runs_on_hashlife, golly_reads_macrocell),
            "{text}"
        );
    }
}

#[test]
fn states_keep_their_meaning_under_another_rule() {
    for (from, to, states, expected) in [
        ("LifeHistory", "B3/S23", [1, 2, 3, 4], [1, 0, 1, 0]),
        ("LifeHistory", "LifeSuper", [1, 2, 3, 6], [1, 2, 3, 6]),
        ("LifeSuper", "LifeHistory", [5, 9, 10, 14], [5, 1, 2, 0]),
        ("345/2/5", "/2/3", [1, 2, 3, 4], [1, 2, 0, 0]),
        ("WireWorld", "B3/S23", [0, 1, 2, 3], [0, 1, 1, 1]),
    ] {
        let [from, to]: [Rule; 2] = [from, to].map(|text| text.parse().unwrap());
        assert_eq!(states.map(|state| from.converted(state, to)), expected, "{from} to {to}");
    }
}

#[test]
fn a_pair_of_partitioned_rules_is_partitioned() {
    for (text, expected) in [("PCA_1", true), ("PCA_1|PCA_2", true), ("WireWorld", false), ("Life|HighLife", false)] {
        assert_eq!(text.parse::<Rule>().unwrap().is_partitioned(), expected, "{text}");
    }
}
