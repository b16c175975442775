//! Tests that a result which took long to make is not lost for lack of room.
//!
//! Only a long command's result is rescued, so each command is kept waiting for its pattern on standard input.

use std::fs;
use std::io::Write;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

use tempfile::{TempDir, tempdir};

use super::screen::eventually;
use super::{json, shell, text};

/// A wait that is longer than the five seconds after which a result is rescued.
const LONG: Duration = Duration::from_secs(6);
const PATTERN: &str = "x = 3, y = 3\nb2o$2o$bo!\n";
const SOUP: &str = "--grid 300x300 --soup 0.4 --engine cpu";

/// Starts a shell script in a new folder, which also holds every place that a result can be rescued to.
fn start(script: &str) -> (TempDir, Child) {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("pattern.rle"), PATTERN).unwrap();
    let mut command = shell(folder.path(), script);
    command.envs(["XDG_DATA_HOME", "TMPDIR"].map(|name| (name, folder.path())));
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    (folder, child)
}

fn give_pattern(child: &mut Child) {
    child.stdin.take().unwrap().write_all(PATTERN.as_bytes()).unwrap();
}

/// Returns the contents that an output file gets when nothing goes wrong. `FILE` stands for that file in `args`.
fn undisturbed(folder: &Path, args: &str, extension: &str) -> Vec<u8> {
    let name = format!("undisturbed.{extension}");
    let script = format!("\"$0\" {} < pattern.rle", args.replace("FILE", &name));
    assert!(shell(folder, &script).output().unwrap().status.success(), "{args}");
    fs::read(folder.join(name)).unwrap()
}

#[test]
fn every_output_that_meets_a_full_disk_is_kept_elsewhere() {
    let cases = [
        ("run - -n 99 -o FILE", "rle", "mc.gz"),
        ("run - -n 99 -o - > FILE", "rle", "mc.gz"),
        ("run - -n 99 --ascii > FILE", "rle", "mc.gz"),
        ("run - -n 99 --csv FILE", "csv", "csv"),
        ("run - -n 99 --csv - > FILE", "csv", "csv"),
        ("run - -n 99 --grid 16 --soup 0.4 --seeds 0..9 > FILE", "txt", "txt"),
        ("identify - --json > FILE", "txt", "txt"),
        ("census - > FILE", "txt", "txt"),
        ("render - -n 99 --size 64x64 -o FILE", "png", "png"),
        ("render - --size 64x64 --frames 9 -o FILE", "gif", "gif"),
        ("render - --size 64x64 --frames 9 -o FILE", "mp4", "mp4"),
    ];
    let running = cases.map(|(args, extension, _)| {
        let args = args.replace("FILE", &format!("full.{extension}"));
        start(&format!("ln -s /dev/full full.{extension}; exec \"$0\" {args}"))
    });
    std::thread::sleep(LONG);
    for ((args, _, extension), (folder, mut child)) in cases.into_iter().zip(running) {
        give_pattern(&mut child);
        let (output, spare) = (child.wait_with_output().unwrap(), format!("lifescope-result.{extension}"));
        let said = text(&output.stderr);
        assert!(output.status.code() == Some(1) && said.contains(&format!("{spare} instead")), "{args}: {said}");
        let args = if extension == "mc.gz" { "run - -n 99 -o FILE" } else { args };
        assert!(fs::read(folder.path().join(spare)).unwrap() == undisturbed(folder.path(), args, extension), "{args}");
    }
}

#[test]
fn a_result_whose_folder_has_gone_is_kept_and_replaces_no_other_file() {
    let (folder, mut child) = start("mkdir gone; exec \"$0\" run - -n 1103 -o gone/a.rle");
    symlink("pattern.rle", folder.path().join("a.rle.mc.gz")).unwrap();
    std::thread::sleep(LONG);
    fs::remove_dir(folder.path().join("gone")).unwrap();
    give_pattern(&mut child);
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert_eq!(json(folder.path(), "run a.rle.2.mc.gz -n 0")["population"], "116");
    assert_eq!(fs::read_to_string(folder.path().join("pattern.rle")).unwrap(), PATTERN);
}

/// A limit on the size of files simulates disks that are all full, and lifting the limit simulates making room.
#[test]
fn with_no_room_anywhere_a_command_waits_and_then_writes_all_of_its_output() {
    let cases = [
        (format!("run - {SOUP} -n 9 -o FILE"), "rle"),
        (format!("run - {SOUP} -n 2000 --csv FILE"), "csv"),
        (format!("render - {SOUP} --size 300x300 --frames 3 -o FILE"), "gif"),
        (format!("render - {SOUP} --size 300x300 --frames 3 -o FILE"), "mkv"),
    ];
    let running = cases.each_ref().map(|(args, extension)| {
        let args = args.replace("FILE", &format!("late.{extension}"));
        start(&format!("ulimit -S -f 4; trap '' XFSZ; exec \"$0\" {args} 2> said"))
    });
    std::thread::sleep(LONG);
    for ((args, extension), (folder, mut child)) in cases.into_iter().zip(running) {
        give_pattern(&mut child);
        let said = || fs::read_to_string(folder.path().join("said")).unwrap();
        eventually(said, |said| said.contains("Waiting for room"));
        let lift = format!("prlimit --pid {} --fsize=unlimited", child.id());
        assert!(shell(folder.path(), &lift).status().unwrap().success());
        assert!(child.wait().unwrap().success(), "{args}: {}", said());
        let (late, expected) =
            (folder.path().join(format!("late.{extension}")), undisturbed(folder.path(), &args, extension));
        // A Matroska file has a random identifier.
        let written = fs::read(late).unwrap();
        assert!(if extension == "mkv" { written.len() == expected.len() } else { written == expected }, "{args}");
    }
}
