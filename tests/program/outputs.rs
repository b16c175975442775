//! Tests of outputs that are pipes, terminals, open files, or other names for a file that is in use.

use std::fs;
use std::os::unix::fs::symlink;

use tempfile::tempdir;

use super::{assert_fails, json, lifescope, shell, succeed, text};

const WALLS: &str = "x = 3, y = 1\n3o!\n";

#[test]
fn a_run_goes_on_to_save_when_the_reader_of_its_rows_has_gone() {
    let folder = tempdir().unwrap();
    for rows in ["-", "/dev/stdout"] {
        let script = format!("\"$0\" run blinker -n 1000001 --csv {rows} -o keep.rle | head -2");
        assert_eq!(text(&shell(folder.path(), &script).output().unwrap().stdout), "generation,population\n0,3\n");
        assert_eq!(json(folder.path(), "run keep.rle -n 0")["generation"], "1000001");
        fs::remove_file(folder.path().join("keep.rle")).unwrap();
    }
    // With no other output to make, the run ends when the reader of its rows has gone.
    let output = shell(folder.path(), "\"$0\" run blinker -n 2^90 --csv - | head -1").output().unwrap();
    assert_eq!(text(&output.stderr), "");
}

#[test]
fn an_output_never_overwrites_an_input_or_another_output() {
    let folder = tempdir().unwrap();
    let at = |name| folder.path().join(name);
    fs::write(at("walls.rle"), WALLS).unwrap();
    fs::hard_link(at("walls.rle"), at("hard.rle")).unwrap();
    [("walls.rle", "soft.png"), ("new.rle", "dangling.csv"), (".", "here")]
        .into_iter()
        .for_each(|(target, link)| symlink(target, at(link)).unwrap());
    for args in [
        "run glider -n 1 --obstacles walls.rle --csv walls.rle",
        "run glider -n 1 --obstacles walls.rle -o ./walls.rle",
        "run walls.rle -n 1 --csv hard.rle",
        "run - -n 1 --csv soft.png < walls.rle",
        "run glider -n 1 --csv ./new.rle -o new.rle",
        "run glider -n 1 --csv dangling.csv -o here/new.rle",
        "run glider -n 1 --csv - -o -",
        "run glider -n 1 -o walls.rle >> hard.rle",
        "render walls.rle -o soft.png",
    ] {
        assert_fails(&mut shell(folder.path(), &format!("\"$0\" {args}")), 2, "file");
        assert!(fs::read_to_string(at("walls.rle")).unwrap() == WALLS && !at("new.rle").exists(), "{args}");
    }
    succeed(folder.path(), "run walls.rle -n 1 -o walls.rle");
    assert_eq!(json(folder.path(), "run walls.rle -n 0")["generation"], "1");
}

#[test]
fn an_open_file_is_added_to_and_not_replaced() {
    let folder = tempdir().unwrap();
    let rle = text(&succeed(folder.path(), "run blinker -n 1 -o -").stdout);
    for (args, added) in [
        ("-o /dev/stdout >> log", rle.as_str()),
        ("-o /dev/fd/3 3>> log", &rle),
        ("-o /dev/stderr 2>> log", &rle),
        ("--csv /dev/stdout >> log", "generation,population\n0,3\n1,3\n"),
    ] {
        fs::write(folder.path().join("log"), "earlier\n").unwrap();
        assert!(shell(folder.path(), &format!("\"$0\" run blinker -n 1 {args}")).output().unwrap().status.success());
        assert_eq!(fs::read_to_string(folder.path().join("log")).unwrap(), format!("earlier\n{added}"), "{args}");
    }
}

#[test]
fn a_comment_cannot_send_commands_to_the_terminal() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("sly.rle"), "#C \x1b]0;title\x07 \x1b[2J\no!").unwrap();
    assert!(text(&succeed(folder.path(), "run sly.rle -n 0 -o -").stdout).starts_with("#C ␛]0;title␇ ␛[2J\n"));
}

#[test]
fn a_terminal_is_not_flooded() {
    let folder = tempdir().unwrap();
    let on_terminal =
        |args: &str| shell(folder.path(), &format!("script -qec \"'$0' run {args}\" /dev/null")).output().unwrap();
    for args in
        ["r-pentomino -n 100000 --ascii", "--grid 2000x2000 -n 2^90 --ascii", "--grid 2000x2000 --soup 0.5 -n 0 -o -"]
    {
        let output = on_terminal(args);
        assert!(output.stdout.len() < 1000 && text(&output.stdout).contains("too long for a terminal"), "{args}");
        assert_eq!(output.status.code(), Some(1));
    }
    assert!(text(&on_terminal("blinker -n 0 --ascii").stdout).starts_with("OOO\r\n"));
    assert_eq!(succeed(folder.path(), "run --grid 2000x2000 -n 0 --ascii").stdout.len(), 2001 * 2000);
}

#[test]
fn a_run_that_succeeds_says_no_error_without_a_runtime_folder() {
    let folder = tempdir().unwrap();
    for args in ["run --grid 2048x2048 -n 1", "run --grid 9x9 -n 1 --engine gpu", "devices"] {
        let output = lifescope(folder.path(), args).env_remove("XDG_RUNTIME_DIR").output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()), "{args}");
    }
}
