//! Interruptions and failures lose nothing.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use tempfile::tempdir;

use super::screen::eventually;
use super::{assert_fails, json, lifescope, succeed, text};

const SOUP: &str = "--grid 300x300 --soup 0.4 --rule B3678/S34678";
const OLD: &str = "x = 1, y = 1\no!\n";

/// Runs the program with writes failing past a few kilobytes, as on a full disk. If the signal for that is not
/// ignored, it kills the program in the middle of the save.
fn with_little_room(folder: &Path, is_killed: bool, args: &str) -> Command {
    let mut command = Command::new("sh");
    let trap = if is_killed { "" } else { "trap '' XFSZ;" };
    command.current_dir(folder).arg("-c").arg(format!("ulimit -c 0; ulimit -f 4; {trap} exec \"$0\" {args}"));
    command.arg(env!("CARGO_BIN_EXE_lifescope"));
    command
}

#[test]
fn a_full_disk_or_a_kill_leaves_the_old_file_whole() {
    for name in ["kept.rle", "kept.mc.gz"] {
        let folder = tempdir().unwrap();
        let (path, args) = (folder.path().join(name), format!("run {SOUP} -n 1 -o {name}"));
        fs::write(&path, OLD).unwrap();
        assert_fails(&mut with_little_room(folder.path(), false, &args), 1, "cannot save");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
        assert_eq!(with_little_room(folder.path(), true, &args).output().unwrap().status.code(), None);
        assert_eq!(fs::read_to_string(&path).unwrap(), OLD);
    }
}

#[test]
fn saving_keeps_a_link_and_the_permissions() {
    let folder = tempdir().unwrap();
    let target = folder.path().join("target.rle");
    fs::write(&target, OLD).unwrap();
    fs::set_permissions(&target, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("target.rle", folder.path().join("link.rle")).unwrap();
    succeed(folder.path(), "run glider -n 0 -o link.rle");
    assert!(fs::read_to_string(&target).unwrap().contains("#N Glider"));
    assert_eq!(fs::metadata(&target).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn an_unwritable_path_is_reported_before_an_endless_run() {
    let folder = tempdir().unwrap();
    for path in ["missing/out.rle", "."] {
        assert_fails(&mut lifescope(folder.path(), &format!("run {SOUP} -n 2^90 -o {path}")), 1, "cannot save");
    }
}

fn catches_ctrl_c(process: u32) -> bool {
    let status = fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    u64::from_str_radix(caught.trim(), 16).unwrap() & 0b10 != 0
}

#[test]
fn ctrl_c_saves_a_generation_that_runs_on_to_the_same_result() {
    let plane = "--grid 500x500 --soup 0.4 --edges unbounded --rule B34/S34";
    for (world, engine) in [(SOUP, "cpu"), (SOUP, "gpu"), (plane, "tiles"), (plane, "hashlife"), (plane, "auto")] {
        let folder = tempdir().unwrap();
        let mut command = lifescope(folder.path(), &format!("run {world} --engine {engine} -n 2^90 -o cut.mc"));
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        eventually(|| catches_ctrl_c(child.id()), |&has_begun| has_begun);
        std::thread::sleep(Duration::from_millis(200));
        Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(130));
        let reached: u64 = json(folder.path(), "run cut.mc -n 0")["generation"].as_str().unwrap().parse().unwrap();
        assert!(
            text(&output.stderr).contains(&format!("saved generation {reached} to cut.mc")),
            "{}",
            text(&output.stderr)
        );
        let direct = succeed(folder.path(), &format!("run {world} -n {} -o -", reached + 25)).stdout;
        assert!(succeed(folder.path(), "run cut.mc -n 25 -o -").stdout == direct, "{engine}");
    }
}

#[test]
fn running_out_of_memory_saves_the_last_good_generation() {
    let folder = tempdir().unwrap();
    assert_fails(
        &mut lifescope(folder.path(), "run acorn --rule seeds -n 1e9 --memory 200K -o last.rle"),
        1,
        "--memory",
    );
    let reached = json(folder.path(), "run last.rle -n 0")["generation"].as_str().unwrap().to_owned();
    let direct = succeed(folder.path(), &format!("run acorn --rule seeds -n {reached} -o -")).stdout;
    assert!(reached != "0" && direct == fs::read(folder.path().join("last.rle")).unwrap());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = tempdir().unwrap();
    for output in ["--ascii", "-o -"] {
        let mut command = lifescope(folder.path(), &format!("run --grid 2000x2000 --soup 0.5 -n 0 {output}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), text(&output.stderr)), (Some(0), String::new()));
    }
}
