//! Starts ffmpeg, and turns its failures into errors.

use std::ffi::OsString;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus, Stdio};

use crate::error::{Error, ErrorKind, Result};

pub(super) fn command() -> Command {
    let mut command = Command::new("ffmpeg");
    // Without -xerror, ffmpeg can report success for a file whose end it could not write.
    command.args(["-loglevel", "error", "-xerror", "-y"]).stdin(Stdio::null());
    #[cfg(windows)]
    {
        /// Windows would otherwise open a console for ffmpeg when the window has none.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
    }
    command
}

/// Lists the names of the encoders that the installed ffmpeg was built with.
pub(super) fn encoders() -> Result<Vec<String>> {
    let listed = command().arg("-encoders").output().map_err(|error| {
        let message = format!("video needs ffmpeg, which cannot be started ({error}); install it, or make a .gif");
        Error::new(ErrorKind::Io, message)
    })?;
    check(listed.status, &listed.stderr)?;
    let lines = String::from_utf8_lossy(&listed.stdout);
    Ok(lines.lines().filter_map(|line| line.split_whitespace().nth(1)).map(String::from).collect())
}

/// Turns a path into an argument for ffmpeg, with a prefix so that no part of it can be taken for an option or a
/// protocol.
pub(super) fn file_argument(path: &Path) -> OsString {
    let mut argument = OsString::from("file:");
    argument.push(path);
    argument
}

/// Returns an error if ffmpeg failed, given its exit status and its standard error. A full disk gets its own kind of
/// error, because a caller can wait for room and try again.
pub(super) fn check(status: ExitStatus, complaints: &[u8]) -> Result<()> {
    let said = String::from_utf8_lossy(complaints);
    let lacks_room = ["No space left", "quota exceeded", "File too large"].iter().any(|words| said.contains(words));
    if status.success() && !lacks_room {
        return Ok(());
    }
    let kind = if lacks_room { io::ErrorKind::StorageFull } else { io::ErrorKind::Other };
    Err(io::Error::new(kind, format!("ffmpeg failed ({status}): {}", Vec::from_iter(said.lines()).join("; "))).into())
}
