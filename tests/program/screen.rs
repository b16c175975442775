//! A harness that opens the real window on a virtual X server of its own, drives it with xdotool, and reads its pixels.

use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::{TempDir, tempdir};

use super::{lifescope, signal, text};

/// The colour of a live cell, close up. The harness reads a cell that has the colour [`SETTLED`] as this too.
pub const LIVE: u32 = 0xc4f3ff;
pub const SETTLED: u32 = 0x4a8ad8;
/// The colour of an obstacle.
pub const OBSTACLE: u32 = 0xe8873a;
/// The colour of the outline of a selection or a paste.
pub const MARK: u32 = 0x57c461;

const SCREEN: (usize, usize) = (1400, 800);

/// A child process that is killed when the test ends, however it ends.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    program: Process,
    _server: Process,
    folder: TempDir,
    display: String,
    window: String,
}

/// The rectangle, in pixels, around everything of one colour on the screen.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Blob {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

/// Whether two positions or lengths in pixels agree, give or take a few.
pub fn near(a: usize, b: usize) -> bool {
    a.abs_diff(b) <= 3
}

/// Calls `look` until `is_right` accepts what it returns, and panics if that takes more than 90 seconds.
#[track_caller]
pub fn eventually<T: std::fmt::Debug>(mut look: impl FnMut() -> T, is_right: impl Fn(&T) -> bool) -> T {
    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        let seen = look();
        if is_right(&seen) {
            return seen;
        }
        assert!(Instant::now() < deadline, "gave up waiting; last saw {seen:?}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

impl Screen {
    pub fn open(args: &str, scale: u32) -> Self {
        let folder = tempdir().unwrap();
        // The legend's swatches and the minimap's pixels would be mistaken for cells.
        std::fs::create_dir(folder.path().join("lifescope")).unwrap();
        std::fs::write(folder.path().join("lifescope/settings.json"), r#"{"legend": false, "minimap": false}"#)
            .unwrap();
        let mut server = Command::new("Xvfb");
        server.args([
            "-displayfd",
            "1",
            "-nolisten",
            "tcp",
            "-noreset",
            "-screen",
            "0",
            &format!("{}x{}x24", SCREEN.0, SCREEN.1),
            "-fbdir",
        ]);
        let mut server = Process(
            server.arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is needed"),
        );
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());
        let mut command = lifescope(folder.path(), args);
        let program =
            Process(command.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale.to_string()).spawn().unwrap());
        let mut screen = Self { program, _server: server, folder, display, window: String::new() };
        screen.window =
            eventually(|| screen.xdotool("search --onlyvisible --name .-.lifescope"), |found| !found.is_empty());
        screen.xdotool("windowfocus --sync WINDOW");
        screen
    }

    /// Runs xdotool and returns what it prints. In `args`, `WINDOW` stands for the program's window.
    pub fn xdotool(&self, args: &str) -> String {
        let args = args.replace("WINDOW", &self.window);
        let output = Command::new("xdotool")
            .env("DISPLAY", &self.display)
            .args(args.split(' '))
            .output()
            .expect("xdotool is needed");
        text(&output.stdout).trim().to_owned()
    }

    /// Waits for a glider that has been fitted to the view, at 24 points to a cell, and returns where it is.
    pub fn fitted_glider(&self) -> Blob {
        self.wait_for(LIVE, |blob| near(blob.width, 72) && near(blob.height, 72))
    }

    fn xclip(&self, mode: &str) -> Command {
        let mut command = Command::new("xclip");
        command.args(["-display", &self.display, "-selection", "clipboard", mode]).stderr(Stdio::null());
        command
    }

    pub fn clipboard(&self) -> String {
        text(&self.xclip("-out").output().expect("xclip is needed").stdout)
    }

    /// Puts text on the clipboard. The xclip process that holds the text ends with the X server.
    pub fn set_clipboard(&self, text: &str) {
        let mut xclip = self.xclip("-in").stdin(Stdio::piped()).stdout(Stdio::null()).spawn().expect("xclip is needed");
        xclip.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        xclip.wait().unwrap();
        eventually(|| self.clipboard(), |held| held == text);
    }

    #[track_caller]
    pub fn wait_for_title(&self, part: &str) -> String {
        eventually(|| self.xdotool("getwindowname WINDOW"), |title| title.contains(part))
    }

    /// Returns the rectangle around the pixels of exactly this colour, if there are any.
    pub fn find(&self, colour: u32) -> Option<Blob> {
        self.find_where(|pixel| pixel == colour)
    }

    pub fn count(&self, colour: u32) -> usize {
        self.pixels_where(|pixel| pixel == colour).len()
    }

    fn pixels_where(&self, is_wanted: impl Fn(u32) -> bool) -> Vec<usize> {
        let dump = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
        let pixels = dump[dump.len() - 4 * SCREEN.0 * SCREEN.1..].as_chunks().0.iter().enumerate();
        let colour = |pixel| match u32::from_le_bytes(pixel) & 0xff_ffff {
            SETTLED => LIVE,
            other => other,
        };
        pixels.filter(|&(_, &pixel)| is_wanted(colour(pixel))).map(|(at, _)| at).collect()
    }

    pub fn find_where(&self, is_wanted: impl Fn(u32) -> bool) -> Option<Blob> {
        let found = self.pixels_where(is_wanted);
        let columns = || found.iter().map(|at| at % SCREEN.0);
        let (left, top) = (columns().min()?, found.first()? / SCREEN.0);
        Some(Blob { left, top, width: columns().max()? + 1 - left, height: found.last()? / SCREEN.0 + 1 - top })
    }

    #[track_caller]
    pub fn wait_for(&self, colour: u32, is_right: impl Fn(Blob) -> bool) -> Blob {
        eventually(|| self.find(colour), |blob| blob.is_some_and(&is_right)).unwrap()
    }

    /// Returns the clock ticks that the program has spent on the processor.
    pub fn ticks(&self) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/stat", self.program.0.id())).unwrap();
        status.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
    }

    pub fn signal(&self, name: &str) {
        signal(&self.program.0, name);
    }

    /// Lists the recovery copies that the program has made.
    pub fn recovery_copies(&self) -> Vec<PathBuf> {
        let windows = std::fs::read_dir(self.folder.path().join("lifescope/recovery")).into_iter().flatten();
        windows.map(|window| window.unwrap().path().join("world.mc.gz")).collect()
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually(|| self.program.0.try_wait().unwrap(), Option::is_some).unwrap().code()
    }
}
