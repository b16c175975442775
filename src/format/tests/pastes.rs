//! Tests of the commands of a LifeViewer script that change cells, and of saving the pastes that are still to come.

use std::collections::BTreeMap;

use super::posts::warnings;
use super::*;
use crate::cells::Rect;
use crate::cells::tree::Turn;
use crate::limits::PASTES;
use crate::testing::states_of;

fn scripted(pattern: &str, script: &str) -> World {
    let Loaded { world, warnings } = load(format!("{pattern}\n#C [[ {script} ]]")).unwrap();
    assert_eq!(warnings, [""; 0], "{script}");
    world
}

#[test]
fn a_plain_paste_is_followed_once_and_other_changes_are_warned_of() {
    let world = load("#C [[ PASTE 2o$2o! 10 0 ]]\nx = 1, y = 1\no!").unwrap().world;
    let expected = CellSet::from([(0, 0), (10, 0), (11, 0), (10, 1), (11, 1)]);
    assert_eq!(at_origin(&contents(&world).live), expected);
    assert_eq!(live(written(&world.with_cells([(0, 0)]).unwrap(), Format::Rle).0).len(), 1);
    for command in ["KILLGLIDERS", "MAXGRIDSIZE 9", "DELETERANGE 5", "PASTEMODE 16", "RANDFILL 0", "PASTET -1"] {
        let said = warnings(format!("#C [[ {command} ]]\nx = 1, y = 1\no!"));
        assert!(said.contains(command.split(' ').next().unwrap()), "{said}");
        let skipped = ViewerScript::of(
            load(format!("#C [[ {command} PASTE o! ]]\nx = 1, y = 1\no!")).unwrap().world.metadata(),
            Default::default(),
        )
        .skipped;
        assert!(matches!(&skipped.lines()[..], [line] if line.starts_with(command)) && skipped.summary().is_none());
    }
}

/// Returns the states that a script pastes into an empty pattern. It asserts that there is no warning, and that no
/// `PASTE` is left in the comments.
fn pasted_by(script: &str, rule: &str) -> BTreeMap<(i64, i64), u8> {
    let Loaded { world, warnings } = load(format!("#C [[ {script} ]]\nx = 0, y = 0, rule = {rule}\n!")).unwrap();
    assert!(warnings.is_empty() && !world.metadata().comments.concat().contains("PASTE"), "{script}: {warnings:?}");
    states_of(&world)
}

#[test]
fn a_paste_may_be_wrapped_anywhere() {
    for (cells, rule) in [
        ("b2o2bo3b2o2bo$3o!", "Life"),
        ("b2o2bo$3o", "Life"),
        ("2.ABC2A$.CAB3.A!", "WireWorld"),
        ("pA2.qB$A!", "/2/99"),
    ] {
        let expected = pasted_by(&format!("PASTE {cells} 10 5"), rule);
        assert_eq!(
            expected,
            states_of(&load(format!("#CXRLE Pos=10,5\nx = 0, y = 0, rule = {rule}\n{cells}")).unwrap().world)
        );
        for (first, second) in (1..cells.len()).map(|at| cells.split_at(at)) {
            let wrapped = format!("{first}\n#C {second}");
            assert_eq!(pasted_by(&format!("PASTE {wrapped} 10 5"), rule), expected, "{wrapped}");
            assert_eq!(pasted_by(&format!("RLE p {wrapped} GRID PASTE p 10 5 GRID"), rule), expected, "{wrapped}");
        }
    }
    assert_eq!(pasted_by("PASTE A\n#C BAB\n#C A! 3", "WireWorld").keys().next_back(), Some(&(7, 0)));
}

#[test]
fn a_piece_is_advanced_by_the_number_in_its_brackets() {
    let own_rule = "Drift\n!\n@RULE Drift\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n\
        0,0,0,0,1,2\n2,0,0,0,1,1\n@ICONS";
    for (rule, generations) in
        [("Life", 2), ("HighLife", 201), ("LifeSuper", 9), ("345/2/4", 7), ("B03/S23", 4), (own_rule, 3)]
    {
        let alone = load("#CXRLE Pos=12,-3\nx = 0, y = 0\nb2o$2o$bo!").unwrap().world;
        let found = load(format!("x = 0, y = 0, rule = {rule}\n!")).unwrap().world.rule();
        let expected = states_of(&alone.with_rule(found).advanced(generations as u32).unwrap());
        for script in [
            "PASTE b2o$2o$bo![N] 12 -3",
            "RLE r b2o$2o$bo! 2 0 PASTE r[N] 10 -3",
            "PASTE b2o$2\n#C o$bo![N] 12 -3 IDENTITY",
        ] {
            assert_eq!(
                pasted_by(&format!("PASTEMODE COPY {}", script.replace("[N]", &format!("[{generations}]"))), rule),
                expected,
                "{script} {rule}"
            );
        }
    }
}

#[test]
fn a_paste_that_cannot_be_followed_whole_adds_nothing_and_is_warned_of() {
    for script in [
        "PASTE 3o![x] 1 1",
        "PASTE 3o![99999999999]",
        "PASTE 9999999o![9]",
        "PASTE 3o! 1.5 1",
        "PASTE 3o! 1 1 XT 5",
        "PASTE 3o! 9999999999999999999 0",
        "PASTE RANDCELLS 4097 4",
        "PASTE o! PASTEMODE COPY PASTE 99999b99999$!",
        &format!("PASTE o! XT {}", "1 1 ".repeat(PASTES as usize)),
        &format!("RECIPE r {0} PASTET 0 {1} PASTE o!", "1 ".repeat(2000), "r ".repeat(2000)),
    ] {
        let Loaded { world, warnings } = load(format!("#C [[ {script} ]]\nx = 0, y = 0, rule = LifeSuper\n!")).unwrap();
        assert!(states_of(&world).is_empty() && warnings.concat().contains("PASTE"), "{script}");
        assert!(world.next_paste().is_none() && world.metadata().comments.concat().contains("PASTE"), "{script}");
    }
}

#[test]
fn a_paste_that_is_not_followed_leaves_the_rule_alone() {
    for piece in ["Boat", "BC?"] {
        let loaded = load(format!("#C [[ PASTE {piece} ]]\nx = 2, y = 1, rule = LifeInvestigator\nAE!")).unwrap();
        assert_eq!((loaded.world.rule(), loaded.warnings.len()), (Rule::default(), 1), "{piece}");
    }
}

#[test]
fn a_script_with_control_characters_means_the_same_once_saved() {
    let world = load("#C [[ ]]\x0b PASTE 2o! 5 5\nx = 1, y = 1\no!").unwrap().world;
    assert_eq!(live(written(&world, Format::Rle).0), contents(&world).live);
}

/// The expected states are LifeViewer's. Each word is the result of one mode, from 0 to 15, with a row for each pasted
/// state and a column for each old one. Under History, LifeViewer's `ZERO` only sometimes leaves the mark of a cell
/// that has died, and ours always does.
#[test]
fn every_mode_means_what_it_does_in_lifeviewer_under_each_kind_of_rule() {
    #[rustfmt::skip]
    let tables = [
        ("Life", ".A", "\
            .... ...A ..A. ..AA .A.. .A.A .AA. .AAA .... ...A ..A. ..AA .A.. .A.A .AA. .AAA"),
        ("LifeHistory", ".ABCD", "\
            .BBBD.BBBD.BBBD.BBBD.BBBD .BBBD.ABCD.BBBD.ABCD.BBBD .BBBDABABA.BBBDABABA.BBBD BABCDAAAAABBBBBCCCCCDDDDD \
            .ABCD.BBBD.ABCD.BBBD.ABCD .ABCD.ABCD.ABCD.ABCD.ABCD .ABCDABABA.ABCDABABA.ABCD .ABCDAAACA.ABCDAAACA.ABCD \
            ABABA.BBBDABABA.BBBDABABA ABABA.ABCDABABA.ABCDABABA ABABAABABAABABAABABAABABA ABABAAAACAABABAAAACAABABA \
            AAACA.BBBDAAACA.BBBDAAACA AAACA.ABCDAAACA.ABCDAAACA AAACAABABAAAACAABABAAAACA AAACAAAACAAAACAAAACAAAACA"),
        ("LifeSuper", ".ACH", "\
            ...H...H...H...H ...H.ACH.ACH...H ...HA..AA..A...H .ACHAAAACCCCHHHH \
            .ACH...H...H.ACH .ACH.ACH.ACH.ACH .ACHA..AA..A.ACH .ACHAACAAACA.ACH \
            A..A...H...HA..A A..A.ACH.ACHA..A A..AA..AA..AA..A A..AAACAAACAA..A \
            AACA...H...HAACA AACA.ACH.ACHAACA AACAA..AA..AAACA AACAAACAAACAAACA"),
        ("LifeInvestigator", ".ABE", "\
            ................ .....A.A..B..A.E .....A.A.BBBDA.E ....AAAABBBBEEEE \
            ...D.ABA..B..ABE .ABE.ABE.ABE.ABE .ABEA.CDBC.GEDG. .ABEAAAABBBBEEEE \
            TSROSSQORQRMOOMO TSROSTQPRQTMOPMT TSROTSROTSROTSRO TSROTSSOTSROTTTO \
            TTTTSSSSRRRROOOO TTTTSSSTRSRTOOOO TTTTTSTSTTRTTSTO AAAAAAAAAAAAAAAA"),
        ("345/2/4", ".ABC", "\
            .......C..B..A.. .....CBC..BB.A.C ....ABCCBBB.CAC. ....AAAABBBBCCCC \
            .CBA...C.CBC.ABB .CBA.CBC.CBA.ABA .CBAABCCBABCCAAB .CBAAAACBABACAAA \
            .BC....CC.B.BA.. .BC..CBCC.BBBA.C .BC.ABCCABB.AAC. .BC.AAACABBBAACC \
            .AAA...CCCBCBABB .AAA.CBCCCBABABA .AAAABCCAABCAAAB .CCCCCCCCCBCCACC"),
        ("WireWorld", ".ABC", "\
            ................ .....A.A..BB.ABC ....A.A.BB..CBA. ....AAAABBBBCCCC \
            .ABC..BB.A.A.... .ABC.ABC.ABC.ABC .ABCA.CBBC.ACBA. .ABCAACCBCBCCCCC \
            CBA.BB..A.A..... CBA.BC.AA.CB.ABC CBA.CBA.CBA.CBA. CBA.CCAACBCBCCCC \
            CCCCBBBBAAAA.... CCCCBCBCAACC.ABC CCCCCBCBCCAACBA. AAAAAAAAAAAAAAAA"),
    ];
    for (rule, states, results) in tables {
        let (side, old) = (states.len(), vec![states; states.len()].join("$"));
        let piece: Vec<_> = states.chars().map(|state| format!("{side}{state}")).collect();
        for (mode, expected) in results.split(' ').enumerate() {
            let script = format!("PASTEMODE {mode} PASTE {}!", piece.join("$"));
            let world = scripted(&format!("x = 0, y = 0, rule = {rule}\n{old}!"), &script);
            let found = world.states(&Rect::try_new(0, 0, side, side).unwrap()).unwrap();
            let letter = |&state: &u8| if state == 0 { '.' } else { char::from(b'@' + state) };
            assert_eq!(found.iter().map(letter).collect::<String>(), expected, "mode {mode} under {rule}");
        }
    }
}

/// The expected cells are LifeViewer's.
#[test]
fn a_seed_gives_lifeviewers_soup() {
    for (rule, script, cells) in [
        ("Life", "RANDOMIZE RANDSEED glider RANDFILL 40", "3o$bo3b4o$b2o5bo!"),
        ("345/2/4", "RANDSEED 7 RANDOMIZE", "5.CB$A2.A.CA2C$A2.AC2.AB!"),
        ("345/2/4", "RANDSEED 7 RANDOMIZE2", "5.2A$A2.A.4A$A2.2A2.2A!"),
    ] {
        let header = format!("x = 1, y = 1, rule = {rule}\n");
        let world = scripted(&format!("{header}20bo!"), &format!("{script} RANDWIDTH 9 RANDHEIGHT 3"));
        assert_eq!(states_of(&world), states_of(&load(header + cells).unwrap().world), "{script}");
        assert_eq!(world.metadata().comments, [""; 0]);
    }
}

#[test]
fn random_cells_fill_their_share_of_their_rectangle_and_are_the_same_each_time() {
    let cells = || contents(&scripted("x = 0, y = 0\n!", "RANDFILL 25 PASTE RANDCELLS 40 20 100 0 FLIPY")).live;
    assert!((150..250).contains(&cells().len()) && cells() == cells());
    assert!(cells().iter().all(|(x, y)| (100..140).contains(x) && (-19..=0).contains(y)));
}

/// The expected positions are LifeViewer's.
#[test]
fn offsets_move_the_pattern_and_a_grid_moves_the_pastes() {
    for (pattern, expected) in [
        ("x = 1, y = 1\no!", [(1, 2), (5, -3)]),
        ("#CXRLE Pos=10,20\nx = 1, y = 1\no!", [(1, 2), (15, 17)]),
        ("x = 6, y = 6, rule = Life:T40,40\no3b$$!", [(-3, -3), (-1, 1)]),
        ("#CXRLE Pos=4,4\nx = 6, y = 6, rule = Life:T40,40\no3b$$!", [(-1, 1), (9, 1)]),
    ] {
        assert_eq!(
            contents(&scripted(pattern, "XOFFSET 5 YOFFSET -3 PASTE o! 1 2")).live,
            expected.into(),
            "{pattern}"
        );
    }
}

/// Earlier releases left these commands in the comments of the files that they saved.
#[test]
fn a_run_that_has_begun_keeps_its_cells_and_its_place() {
    let file = "#CXRLE Pos=2,2 Gen=9\n#C [[ RANDSEED 1 RANDOMIZE XOFFSET 9 ]]\nx = 2, y = 1, rule = B3/S23:T8,8\n2o!\n";
    let Loaded { world, warnings } = load(file).unwrap();
    assert!(warnings.concat().contains("RANDOMIZE") && warnings.concat().contains("XOFFSET"), "{warnings:?}");
    assert_eq!(written(&world, Format::Rle).0, file.as_bytes());
}

/// Earlier releases saved such comments, and so does this one if they are typed into the World panel.
#[test]
fn saved_cells_are_not_replaced_moved_or_erased_by_commands_that_were_left_in_the_comments() {
    let glider = |place: &str| load(format!("x = 3, y = 3, rule = Life{place}\nbo$2bo$3o!")).unwrap().world;
    let (at_origin, on_grid) = (glider(""), glider(":T8,8"));
    let (moved, stepped) = (at_origin.moved(1, 0).unwrap(), at_origin.advanced(4u32).unwrap());
    for (worlds, script) in [
        (&[&at_origin, &on_grid, &moved, &stepped][..], "RANDSEED 1 RANDOMIZE"),
        (&[&on_grid, &moved, &stepped], "XOFFSET 9 YOFFSET 2"),
        (&[&on_grid, &moved, &stepped], "PASTEMODE XOR PASTE 3o$3o$3o! PASTET 5 PASTE o!"),
        (&[&stepped], "RLE g 3o! 0 0 RCW PASTE g 9 9"),
        (&[&stepped], "PASTET EVERY 30 PASTE 3o! 9 9"),
    ] {
        for (&world, format) in worlds.iter().flat_map(|world| [(world, Format::Rle), (world, Format::Macrocell)]) {
            let metadata = Metadata { comments: vec![format!("[[ {script} ]]")], ..Metadata::default() };
            let saved = written(&world.clone().with_metadata(metadata.clone()), format).0;
            let Loaded { world: opened, warnings } = load(saved).unwrap();
            assert_eq!((contents(&opened), &opened.metadata().comments), (contents(world), &metadata.comments));
            assert!(warnings.concat().contains("saved without") && opened.next_paste().is_none(), "{script}");
        }
    }
}

#[test]
fn saved_plaintext_keeps_its_cells() {
    assert_eq!(live("! [[ XOFFSET 9 PASTEMODE XOR PASTE o! ]]\nOO\n"), [(0, 0), (1, 0)].into());
}

#[test]
fn a_post_is_not_taken_for_a_saved_world() {
    let (soup, header) =
        ("[[ RANDOMIZE RANDSEED 1 RANDWIDTH 3 RANDHEIGHT 3 RANDFILL 100 ]]", "x = 2, y = 1, rule = B3/S23");
    for (post, population) in [
        (format!("#C {soup}\nx = 1, y = 1, rule = B3/S23\no!"), 9),
        (format!("#CXRLE Pos=4,4\n#C {soup}\nx = 0, y = 0, rule = B3/S23\n!"), 9),
        (format!("#C {soup}\nx = 2, y = 1\n2o!"), 9),
        (format!("{soup}\n{header}\n2o!"), 9),
        (format!("#CXRLE Pos=4,4 Gen=7\n{header}\n2o!\n#C {soup}"), 9),
        (format!("#C [[ PASTEMODE XOR PASTE o! ]]\n{header}\n2o!"), 1),
        (format!("#CXRLE Pos=4,4\n#C [[ PASTE 3o! 0 0 RCW ]]\n{header}\n2o!"), 5),
        (format!("#CXRLE Pos=4,4 Gen=7\n#C [[ PASTE 3o! PASTEMODE XOR PASTE o! ]]\n{header}\n2o!"), 4),
    ] {
        let Loaded { world, warnings } = load(&post).unwrap();
        assert_eq!((contents(&world).live.len(), warnings), (population, vec![]), "{post}");
    }
}

#[test]
fn only_the_commands_that_were_followed_leave_the_comments() {
    let comments = "#C Before [[ PASTE o! ]] after\n#C [[\n#C RLE b 2o$\n#C 2o!\n#C ]]\n#C\n\
        #C [[ GRID PASTE b ZOOM 2 ]] [[ ]] [[ RLE c o! ]]";
    let world = load(format!("{comments}\nx = 0, y = 0\n!")).unwrap().world;
    assert_eq!(world.metadata().comments, ["Before after", "", "[[ GRID ZOOM 2 ]] [[ ]] [[ RLE c o! ]]"]);
}

const STREAM: &str = "PASTET EVERY 10 5 PASTEDELTA 7 0 PASTE 2o$2o! 0 1 PASTEMODE COPY PASTET 3 40 PASTE 2b$bo$! 20 -9";

#[test]
fn a_saved_script_counts_from_the_saved_generation_and_other_formats_warn() {
    let world = scripted("x = 0, y = 0\n!", STREAM).advanced(15u32).unwrap();
    let text = String::from_utf8(written(&world, Format::Rle).0).unwrap().replace("\n#C", "");
    let script = "[[ RLE piece1 2o$2o! PASTET EVERY 10 10 PASTEDELTA 7 0 PASTE piece1 14 1 RLE piece2 $bo$! PASTET 28 \
        PASTEMODE COPY PASTE piece2 20 -9 PASTET 0 PASTEMODE OR PASTEDELTA 0 0 ]]";
    assert!(text.contains(script), "{text}");
    for format in FORMATS {
        let (bytes, warnings) = written(&world, format);
        let next = load(bytes).unwrap().world.next_paste();
        assert_eq!(next, format.keeps_everything().then(|| 25u32.into()));
        assert_eq!(warnings.concat().contains("pastes"), next.is_none(), "{warnings:?}");
    }
}

#[test]
fn pastes_go_with_a_world_that_is_moved_turned_or_renumbered_but_not_with_a_part_of_it() {
    let world = scripted("x = 0, y = 0\n!", STREAM);
    let changes: [fn(World) -> World; 4] = [
        |world| world.moved(3, -8).unwrap(),
        |world| world.turned(Turn::Clockwise).unwrap(),
        |world| world.clone().with_generation(world.generation() + 1000u32),
        |world| world.with_metadata(Metadata::default()),
    ];
    for change in changes {
        let expected = contents(&change(world.advanced(43u32).unwrap()));
        assert!(expected.live.len() == 17 && contents(&change(world.clone()).advanced(43u32).unwrap()) == expected);
    }
    assert_eq!(world.cropped(&Rect::try_new(0, 0, 9, 9).unwrap()).unwrap().next_paste(), None);
}

#[test]
fn a_soup_with_no_seed_is_always_the_same_and_says_so() {
    let [first, second] = [(); 2].map(|()| load("x = 1, y = 1, rule = B3/S23\n!\n#C [[ RANDOMIZE ]]").unwrap());
    assert!(contents(&first.world).live.len() > 1000 && contents(&first.world) == contents(&second.world));
    assert!(first.warnings.len() == 1 && first.warnings[0].contains("no RANDSEED"), "{:?}", first.warnings);
}
