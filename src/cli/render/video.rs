//! Video, by piping frames to ffmpeg.

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, ErrorKind, Result};
use crate::render::Image;

/// ffmpeg's name for it. The file has a temporary name while it is written, so ffmpeg cannot tell.
#[derive(Clone, Copy)]
pub(super) struct Container(&'static str);

impl Container {
    pub(super) fn named(extension: &str) -> Option<Self> {
        let known = [("mp4", "mp4"), ("webm", "webm"), ("mkv", "matroska"), ("mov", "mov")];
        known.into_iter().find(|&(known, _)| known == extension).map(|(_, name)| Self(name))
    }
}

pub(super) fn require_ffmpeg() -> Result<()> {
    Command::new("ffmpeg").arg("-version").output().map(drop).map_err(|error| {
        Error::new(
            ErrorKind::Io,
            format!("video needs ffmpeg, which cannot be started ({error}); install it, or render a .gif"),
        )
    })
}

pub(super) fn write(
    mut frames: impl Iterator<Item = Result<Image>>,
    [width, height]: [u32; 2],
    fps: u32,
    Container(container): Container,
    path: &Path,
) -> Result<()> {
    // With this prefix, no part of the name can be taken for an option or a protocol.
    let mut target = OsString::from("file:");
    target.push(path);
    let mut complaints = tempfile::tempfile()?;
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &fps.to_string(), "-i", "pipe:0"])
        // Most players take only this pixel format, and it takes only even sides.
        .args(["-vf", "pad=ceil(iw/2)*2:ceil(ih/2)*2", "-pix_fmt", "yuv420p", "-f", container])
        .arg(target)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .spawn()?;
    let sent = ffmpeg
        .stdin
        .take()
        .map_or(Ok(()), |mut pipe| frames.try_for_each(|image| Ok(pipe.write_all(image?.pixels.as_flattened())?)));
    let status = ffmpeg.wait()?;
    if status.success() {
        return sent;
    }
    let mut said = Vec::new();
    complaints.rewind().and_then(|()| complaints.read_to_end(&mut said))?;
    Err(Error::new(ErrorKind::Io, format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim())))
}
