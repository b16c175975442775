//! Tests that interruptions and failures lose no work and damage no file.

use std::fs;
use std::io::Read;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::tempdir;

use super::screen::eventually;
use super::{assert_fails, json, lifescope, shell, signal, succeed, text};

/// The flags for a soup that never settles, so that no period cuts a long run short.
const SOUP: &str = "--grid 300x300 --soup 0.4 --rule B34/S34";
const OLD: &str = "x = 1, y = 1\no!\n";

/// Prepares to run the program with writes failing past a few kilobytes, as on a full disk. If `is_killed`, the signal
/// for such a write is not ignored, and kills the program in the middle of the save.
fn with_little_room(folder: &Path, is_killed: bool, args: &str) -> Command {
    let trap = if is_killed { "" } else { "trap '' XFSZ;" };
    shell(folder, &format!("ulimit -c 0; ulimit -f 4; {trap} exec \"$0\" {args}"))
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

fn wait_until_it_catches_signals(child: &Child) {
    let caught = || {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        u64::from_str_radix(status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap().trim(), 16).unwrap()
    };
    // SIGINT is the last signal for which the program installs a handler.
    eventually(caught, |signals| signals & 0b10 != 0);
}

#[test]
fn ctrl_c_saves_a_generation_that_runs_on_to_the_same_result() {
    let plane = "--grid 500x500 --soup 0.4 --edges unbounded --rule B34/S34";
    for (world, engine) in [(SOUP, "cpu"), (SOUP, "gpu"), (plane, "tiles"), (plane, "hashlife"), (plane, "auto")] {
        let folder = tempdir().unwrap();
        let mut command = lifescope(folder.path(), &format!("run {world} --engine {engine} -n 2^90 -o cut.mc"));
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until_it_catches_signals(&child);
        std::thread::sleep(Duration::from_millis(200));
        signal(&child, "INT");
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

fn names_in(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn sigterm_and_sighup_save_as_ctrl_c_does_even_if_they_come_twice() {
    for name in ["TERM", "HUP"] {
        let folder = tempdir().unwrap();
        let mut command = Command::new("env");
        // The tests themselves may have been started by nohup.
        command.current_dir(folder.path()).args(["--default-signal=HUP", env!("CARGO_BIN_EXE_lifescope")]);
        command.args(format!("run {SOUP} -n 2^90 -o cut.rle").split(' '));
        let child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        wait_until_it_catches_signals(&child);
        shell(folder.path(), &format!("kill -{name} {0}; kill -{name} {0}", child.id())).status().unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), names_in(folder.path())), (Some(130), vec!["cut.rle".into()]), "{name}");
        let reached = json(folder.path(), "run cut.rle -n 0")["generation"].as_str().unwrap().to_owned();
        assert!(
            succeed(folder.path(), &format!("run {SOUP} -n {reached} -o -")).stdout
                == fs::read(folder.path().join("cut.rle")).unwrap()
        );
    }
}

#[test]
fn under_nohup_a_hangup_does_not_stop_the_run() {
    let folder = tempdir().unwrap();
    let mut command =
        shell(folder.path(), &format!("exec nohup \"$0\" run {SOUP} -n 2^90 --csv rows.csv --every 1000"));
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let rows = || fs::read_to_string(folder.path().join("rows.csv")).unwrap_or_default().lines().count();
    eventually(rows, |&rows| rows > 0);
    signal(&child, "HUP");
    for _ in 0..3 {
        let before = rows();
        eventually(rows, |&rows| rows > before);
    }
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[test]
fn a_signal_in_the_middle_of_writing_leaves_no_part_file() {
    let endless_gif = format!("render {SOUP} --size 50x50 --frames 10000000 -o a.gif");
    let slow_save = "run --grid 20000x20000 --soup 0.5 -n 0 -o a.lif.gz";
    for (args, signals, status) in [
        (endless_gif.as_str(), &["TERM"][..], Some(130)),
        (&endless_gif, &["KILL"], None),
        (slow_save, &["TERM", "INT"], Some(130)),
    ] {
        let folder = tempdir().unwrap();
        let mut child =
            lifescope(folder.path(), &format!("{args} --engine cpu")).stderr(Stdio::null()).spawn().unwrap();
        wait_until_it_catches_signals(&child);
        // Only the save makes a part file to wait for. A GIF's frames go to a file that has no name.
        if args == slow_save {
            eventually(|| names_in(folder.path()), |names| names.iter().any(|name| name.ends_with(".part")));
        }
        for name in signals {
            signal(&child, name);
            std::thread::sleep(Duration::from_millis(100));
        }
        assert_eq!((child.wait().unwrap().code(), names_in(folder.path())), (status, vec![]), "{args}");
    }
}
