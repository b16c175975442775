//! Tests that the files we write stay within the limits of Golly's readers, or come with a warning.

use super::*;

#[test]
fn no_comment_line_is_too_long_for_golly_and_each_is_read_back_whole() {
    let rule = format!("@RULE Long\n# {}\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:none", "o* ".repeat(9000));
    let world = load(format!("x = 3, y = 3, rule = Long\nbo$2bo$3o!\n{rule}")).unwrap().world;
    let script = format!("[[ {}]]", "LABEL 1 2 3 \"a b c d e f\" ".repeat(900));
    let comments =
        vec!["O*".repeat(20_000), script, format!("a{}b", " ".repeat(30_000)), "JOIN 2".into(), "☃".repeat(9000)];
    let metadata =
        Metadata { name: Some("o".repeat(25_000)), author: Some("é o".repeat(9000)), comments, ..Metadata::default() };
    for format in [Format::Rle, Format::Macrocell, Format::Plaintext, Format::Life106] {
        let text = String::from_utf8(written(&world.clone().with_metadata(metadata.clone()), format).0).unwrap();
        // Golly's RLE reader stops at the end of the cells, so the lines of the rule file after them may be long.
        for line in text.lines().take_while(|line| !line.starts_with("@RULE")) {
            assert!(line.len() < 9000 && line.matches('"').count() % 2 == 0, "{format}: {line:.40}");
        }
        let back = load(text).unwrap().world;
        assert!(*back.metadata() == metadata && at_origin(&contents(&back).live) == GLIDER.into(), "{format}");
        assert_eq!(back.rule() == world.rule(), format.keeps_everything());
    }
}

#[test]
fn parts_that_have_been_edited_away_take_no_cells_with_them() {
    for head in ["#JOIN 9\n#C a\n#C b\n#r B36/S23", "#r B36/S23\n#JOIN 9"] {
        let world = load(format!("{head}\nbo$2bo$3o!\n#JOIN 2")).unwrap().world;
        assert_eq!((world.rule().to_string(), contents(&world).live), ("B36/S23".into(), GLIDER.into()));
    }
}

#[test]
fn cells_that_golly_would_put_elsewhere_get_a_warning_that_suggests_macrocell() {
    const FAR: i64 = 1 << 31;
    let said = |cells: [(i64, i64); 2], format| {
        let warnings = written(&World::default().with_cells(cells).unwrap(), format).1;
        warnings.iter().any(|warning| warning.contains("Golly misreads") && warning.contains(".mc"))
    };
    for (cells, is_misread) in [
        ([(1, 1), (FAR - 1, FAR - 1)], false),
        ([(-FAR, -FAR), (-2, -2)], false),
        ([(FAR - 1, 0), (FAR, 0)], true),
        ([(0, -FAR - 1), (0, -FAR)], true),
        ([(-FAR / 2, 0), (FAR / 2 + 9, 0)], true),
    ] {
        let found = [Format::Rle, Format::Life106, Format::Macrocell].map(|format| said(cells, format));
        assert_eq!(found, [is_misread, is_misread, false], "{cells:?}");
    }
    assert_eq!([19_998, 19_999].map(|x| said([(0, 0), (x, 0)], Format::Plaintext)), [false, true]);
}

#[test]
fn a_rule_that_golly_lacks_is_saved_whole_with_a_warning() {
    for (rule, is_lacked) in [("B3/S23|B36/S125", true), ("W73", true), ("W129", true), ("B2/S3HT", false)] {
        let world = load(format!("#CXRLE Gen=3\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!")).unwrap().world;
        for format in [Format::Rle, Format::Macrocell] {
            let (bytes, warnings) = written(&world, format);
            assert_eq!(warnings.concat().contains("Golly cannot run"), is_lacked, "{rule}: {warnings:?}");
            assert_eq!(warnings.concat().contains("even generation"), rule.contains('|') && format == Format::Rle);
            assert!(load(bytes).unwrap().world.is_same_pattern(&world).unwrap(), "{rule} as {format}");
        }
    }
}
