//! Tests of the untidy forms in which people post patterns, including ambiguous rule names.

use super::*;

pub(super) fn warnings(text: impl AsRef<[u8]>) -> String {
    load(text).unwrap().warnings.concat()
}

#[test]
fn a_glider_is_read_however_it_is_posted() {
    for text in [
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A\n#L $3A\n",
        "! A glider\n.O\n2.O\n3O\n",
        ".#.\n..#\n###\n",
        " #\n  #\n###\n",
        " *\n  *\n***\n",
        "bob\nbbo\nooo\n",
        "Here is what I found:\n\n.O.\n..O\nOOO\n\nIt moves diagonally.\n",
        "#N Glider #C Small x = 3, y = 3, rule = B3/S23 bob$2bo$3o!",
        "x = 3, y = 3, rule = B3/S23 bob$2bo$3o!",
        "x = 3, y = 3, rule = LifeHistory .A$2.A$3C! #C Marked",
    ] {
        assert_eq!(at_origin(&live(text)), GLIDER.into(), "{text}");
    }
}

#[test]
fn rows_of_one_cell_do_not_make_later_spaces_separators() {
    let message = load(".\n".repeat(120) + "O O").unwrap_err().to_string();
    assert!(message.contains("test:121: unexpected ' '"), "{message}");
}

#[test]
fn a_picture_of_dots_alone_is_warned_of() {
    assert!(warnings(" .\n  .\n...").contains("no cells") && warnings(". .\n. .").contains("no cells"));
    assert_eq!(warnings("."), "");
}

#[test]
fn bmp_and_gif_are_read_and_a_cut_one_is_refused() {
    for format in [image::ImageFormat::Bmp, image::ImageFormat::Gif] {
        let picture = |cells: &[(i64, i64)]| {
            let shade = |x: u32, y: u32| if cells.contains(&(x.into(), y.into())) { 0 } else { 255 };
            let mut bytes = io::Cursor::new(Vec::new());
            image::RgbImage::from_fn(9, 9, |x, y| [shade(x, y); 3].into()).write_to(&mut bytes, format).unwrap();
            bytes.into_inner()
        };
        let bytes = picture(&GLIDER);
        assert_eq!(at_origin(&live(&bytes)), GLIDER.into());
        assert!(load(&bytes[..bytes.len() / 2]).is_err());
        assert!(warnings(picture(&[])).contains("no "), "{}", warnings(picture(&[])));
    }
}

#[test]
fn a_plain_hexagonal_map_runs_as_in_golly_and_keeps_its_meaning_once_saved() {
    let loaded = load("x = 5, y = 5, rule = MAPFZj4/7RiYn8Xf2uk/4CVNg\n2bo$b2obo$b2o$2o$bo2bo!").unwrap();
    assert_eq!((contents(&loaded.world.advanced(6u32).unwrap()).live.len(), loaded.warnings), (83, vec![]));
    // A world with an obstacle is saved under an Investigator rule. A hexagonal MAP string orders its bits differently
    // when it has such a suffix, so both forms are checked.
    for world in [loaded.world.clone(), loaded.world.with_obstacles([(9, 9)]).unwrap()] {
        assert!(load(written(&world, Format::Rle).0).unwrap().world.is_same_pattern(&world).unwrap());
    }
}

#[test]
fn state_5_is_an_obstacle_under_investigator_also_if_the_files_own_rule_is_unknown() {
    let options = ReadOptions { rule: Some("LifeInvestigator".parse().unwrap()), ..ReadOptions::default() };
    let text = |rule| format!("x = 3, y = 1, rule = {rule}\nAEB!");
    let [known, unknown] =
        ["LifeInvestigator", "Nosuch"].map(|rule| read(text(rule).as_bytes(), "test", &options).unwrap().world);
    assert_eq!(contents(&unknown).obstacles, CellSet::from([(1, 0)]));
    assert!(contents(&unknown) == contents(&known));
}

#[test]
fn mcell_states_that_the_rule_lacks_become_state_1_with_a_warning() {
    let file = |rule: &str, cells: &str| format!("#MCell 4.20\n#RULE {rule}\n#L {cells}");
    assert_eq!(live(file("23/3", "ACA")).len(), 3);
    assert!(warnings(file("23/3", "ACA")).contains("lacks state 3,"));
    assert!(warnings(file("345/2/4", "C2DjX")).contains("lacks states 4 and 264,"));
    assert_eq!(warnings(file("345/2/4", "ABC")), "");
}

#[test]
fn a_name_of_several_words_is_never_cut_to_its_first() {
    let headers = |name: &str| ["\n", " "].map(|gap| format!("x = 3, y = 3, rule = {name}{gap}bo$2bo$3o!"));
    for (name, notation) in [
        ("HighLife without Death", "B36/S012345678"),
        ("Gems Minor", "B34578/S456"),
        ("2x2 2", "B3678/S1258"),
        ("Ebb&Flow II", "012468/37/18"),
        ("Bugs R6 variant", "R6,C0,M1,S47..81,B47..71,NM"),
    ] {
        for text in headers(name).into_iter().chain([format!("#r {name}:T19,19\nbo$2bo$3o!")]) {
            let Loaded { world, warnings } = load(&text).unwrap();
            let found = (world.rule().to_string(), at_origin(&contents(&world).live), warnings);
            assert_eq!(found, (notation.into(), GLIDER.into(), vec![]), "{text}");
        }
    }
    for name in ["Seeds of Doubt", "Bosco Imitation", "Bugs R8 variant", "Ebb&Flow III", "Life 2334"] {
        for text in headers(name) {
            assert!(load(&text).unwrap_err().to_string().contains(name), "{text}");
        }
        assert!(warnings(format!("#r {name}\nbo$2bo$3o!")).contains(name));
    }
    assert!(warnings("x = 1, y = 1, rule = Snowflakes (large)\no!").contains("(large)"));
    assert_eq!(warnings("#Rules are in the header\nx = 1, y = 1, rule = B3/S23 (Life)\no!"), "");
}

#[test]
fn a_name_with_two_meanings_gets_a_warning_that_gives_both() {
    let file = |name: &str| format!("x = 1, y = 1, rule = {name}\no!");
    for (name, ours, other) in [
        ("Bugs", "R5,C0,M1,S34..58,B34..45,NM", "B3567/S15678"),
        ("majority:T40,40", "R4,C0,M1,S41..81,B41..80,NM", "B45678/S5678"),
        ("InverseLife", "B0123478/S34678", "B012345678/S34678"),
    ] {
        let said = warnings(file(name));
        assert!(said.contains(ours) && said.contains(other), "{said}");
    }
    assert_eq!(warnings(file("Bosco")), "");

    let folder = tempfile::tempdir().unwrap();
    let options = ReadOptions { rule_folders: vec![folder.path().into()], ..ReadOptions::default() };
    let said_beside = |transitions: &str| {
        let table = "@RULE Seeds\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n";
        let variables: String = ('a'..='h').map(|name| format!("var {name}={{0,1}}\n")).collect();
        std::fs::write(folder.path().join("Seeds.rule"), [table, &variables, transitions].concat()).unwrap();
        read(file("Seeds").as_bytes(), "test", &options).unwrap().warnings.concat()
    };
    assert!(said_beside("0,1,1,0,0,0,0,0,0,1").contains("Seeds.rule is another rule"));
    assert_eq!(said_beside("0,1,1,0,0,0,0,0,0,1\n1,a,b,c,d,e,f,g,h,0"), "");
}
