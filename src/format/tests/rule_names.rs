//! Tests of the names of rules, in headers and on their own, and of the rule files that override them.

use std::fs;

use tempfile::tempdir;

use super::*;
use crate::error::Remedy;
use crate::rule::{aliases, named_rules};

fn rule_of(text: &str) -> String {
    load(format!("x = 3, y = 1, rule = {text}\n3o!")).unwrap().world.rule().to_string()
}

fn error_of(text: &str) -> String {
    find_rule(text, &[]).unwrap_err().to_string()
}

fn table_named(name: &str) -> String {
    format!("@RULE {name}\n@TABLE\nn_states:9\nneighborhood:vonNeumann\nsymmetries:none\n100002\n")
}

#[test]
fn every_alias_gives_its_rule_in_a_header_with_a_grid_and_is_listed_as_it_is_displayed() {
    assert!(aliases().len() > 500);
    for alias in aliases() {
        let rule: Rule = alias.name.parse().expect(alias.name);
        assert_eq!(rule.to_string(), alias.notation, "{}", alias.name);
        assert!(rule.common_name().is_some() && Rule::from_notation(alias.name).is_err(), "{}", alias.name);
        let header = format!("x = 1, y = 1, rule = {}:T400,400\no!", alias.name);
        let Loaded { world, warnings } = load(header).expect(alias.name);
        // An installed Golly has files for Banks's rules, which take precedence but are the same rules.
        let is_same_file = world.rule().has_file() && world.rule().two_state_table() == rule.two_state_table();
        assert!(world.rule() == rule.without_suffix() || is_same_file, "{}", alias.name);
        assert_eq!(world.topology(), "T400,400".parse().unwrap());
        assert_eq!(warnings, [""; 0], "{}", alias.name);
        let on_one_line = load(format!("x = 3, y = 3, rule = {} bo$2bo$3o!", alias.name)).expect(alias.name).world;
        assert_eq!((on_one_line.rule(), contents(&on_one_line).live), (world.rule(), GLIDER.into()), "{}", alias.name);
    }
}

/// The expected rules are those that LifeViewer gives.
#[test]
fn awkward_names_mean_what_they_do_in_lifeviewer() {
    for (name, notation) in [
        ("Marine", "R2,C0,S4,6-9,B6-8,N@03ddef"),
        ("glide-life", "B34ek5ak/S2-c34z"),
        ("Hex Life", "B2o3m56/S2-p4oH"),
        ("hex life", "B2o3m56/S2-p4oH"),
        ("hexlife", "B3o/S234-o6H"),
        ("boatlife", "B3-knqy/S2-n3-ey4akwy5aik6kn"),
        ("boatLife", "B3ainqy4aeq5ejn8/S2-in3-aek4aciq5ae6-c7c8"),
        ("OLIFE", "B2in3/S2-in3"),
        ("Conway--", "B3/S2-ei3"),
        ("Conway+-1", "B3/S23-inqy4aikqtwz"),
        ("22k", "B2-k/S2-k"),
        ("B - ibis", "B2n34cyz6n8/S2-n3-a4cq68"),
        ("Vote 4/5", "B4678/S35678"),
        ("9:43 at Knight", "237/34578/4"),
        ("notlife (Wright)", "B2k3-k/S23-a"),
        ("notlife (Wright) (a remark)", "B2k3-k/S23-a"),
        ("History", "LifeHistory"),
        ("super", "LifeSuper"),
        ("bshhistory", "B/SHHistory"),
        ("bsv", "B/SV"),
        ("GlideLife History", "B34ek5ak/S2-c34zHistory"),
        ("Gems MinorSuper", "B34578/S456Super"),
        ("BugsHistory", "B3567/S15678History"),
        ("Life|GlideLife", "B3/S23|B34ek5ak/S2-c34z"),
        ("Dance|BlinkersHistory", "B34/S35History|B345/S2History"),
        ("Phoenix History", "B24/SHistory|B35/SHistory"),
    ] {
        assert_eq!(rule_of(name), notation.parse::<Rule>().unwrap().to_string(), "{name}");
    }
    assert_eq!(find_rule("Investigator", &[]).unwrap(), "B3/S23Investigator".parse().unwrap());
    assert!(error_of("MarineHistory").contains("has a History form"));
    assert!(load("x = 1, y = 1, rule = InverseLifeHistory\no!").unwrap().warnings[0].contains("B012345678/S34678"));
}

#[test]
fn capitals_that_caviewer_reads_as_a_longer_range_are_still_isotropic_letters() {
    for (text, family) in [
        ("B3/S23K", Some("range-2 isotropic (knight)")),
        ("B2a/S23NK", Some("range-2 isotropic (knight)")),
        ("B3S23C2", Some("range-2 isotropic (cross)")),
        ("B2a/S2C3|B3/S23", Some("range-3 isotropic (cross)")),
        ("B2CE3/S23K", None),
        ("B2/S/C3", None),
    ] {
        let Loaded { world, warnings } = load(format!("x = 1, y = 1, rule = {text}\no!")).unwrap();
        assert_eq!(world.rule(), text.to_lowercase().parse().unwrap());
        let named: Vec<_> =
            warnings.iter().map(|warning| warning.split_once("in CAViewer it is a ").unwrap().1).collect();
        assert_eq!(named, Vec::from_iter(family.map(|family| format!("{family} rule"))), "{text}");
    }
}

#[test]
fn a_rule_has_the_name_that_people_know_it_by() {
    for (text, name) in [
        ("B36/S23", Some("HighLife")),
        ("B34ek5ak/S2-c34zHistory", Some("GlideLifeHistory")),
        ("R2,C2,S4,6-9,B6-8,N@03ddef", Some("Marine")),
        ("B1/S012345678", Some("H-trees")),
        ("B3567/S15678", None),
        ("LifeHistory", None),
        ("WireWorld", None),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap().common_name().as_deref(), name, "{text}");
    }
    assert!(named_rules().all(|(name, ..)| find_rule(name, &[]).is_ok()));
}

#[test]
fn a_rule_file_overrides_an_alias_in_a_folder_and_in_a_saved_pattern() {
    let folder = tempdir().unwrap();
    let options = ReadOptions { rule_folders: vec![folder.path().into()], ..ReadOptions::default() };
    for name in ["Marine", "GemsMinor", "History", "GlideLifeHistory", "StateInvestigator", "bsh", "22k", "Phoenix"] {
        fs::write(folder.path().join(format!("{name}.rule")), table_named(name)).unwrap();
        let loaded = read(format!("x = 1, y = 1, rule = {name}\nH!").as_bytes(), "test", &options).unwrap();
        assert_eq!((loaded.world.rule().states(), loaded.warnings.len()), (9, 0), "{name}");
        for format in [Format::Rle, Format::Macrocell] {
            assert_eq!(load(written(&loaded.world, format).0).unwrap().world.rule(), loaded.world.rule(), "{name}");
        }
    }
}

#[test]
fn an_unknown_name_suggests_near_ones() {
    for (typed, meant) in [
        ("Glidelif", "GlideLife"),
        ("Conwya", "Conway"),
        ("amrine", "Marine"),
        ("Day and Nihgt", "Day and Night"),
        ("Hex-Life", "HexLife"),
        ("Hex-Life", "Hex Life"),
        ("HihgLifeHistory", "HighLifeHistory"),
        ("Life|Glidelif", "GlideLife"),
        ("Langtons-Loop", "Langtons-Loops"),
    ] {
        let error = error_of(typed);
        assert!(error.split_once("; did you mean ").is_some_and(|(_, names)| names.contains(meant)), "{error}");
    }
    assert!("Marin".parse::<Rule>().unwrap_err().to_string().contains("did you mean Marine"));
    assert!(["Zzyzx", "B3/S239"].iter().all(|text| !error_of(text).contains("did you mean")));

    let folder = tempdir().unwrap();
    fs::write(folder.path().join("Quokka.rule"), table_named("Quokka")).unwrap();
    assert!(find_rule("Quoka", &[folder.path().into()]).unwrap_err().to_string().ends_with("did you mean Quokka?"));
}

#[test]
fn the_library_says_where_to_get_one_of_gollys_rules_and_finds_it_under_any_spelling() {
    // An installed Golly 5 has the rule, and then there is nothing to explain.
    match find_rule("tri rep", &[]) {
        Ok(rule) => assert_eq!(rule.to_string(), "TriRep"),
        Err(error) => {
            assert_eq!(error.remedies(), [Remedy::GetRuleFile("TriRep")]);
            assert!(error.to_string().contains("copy TriRep.rule to one of those folders from https://"), "{error}");
        }
    }
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("Langtons-Loops.rule"), table_named("Langtons-Loops")).unwrap();
    assert_eq!(find_rule("Langton's loops", &[folder.path().into()]).unwrap().states(), 9);
}
