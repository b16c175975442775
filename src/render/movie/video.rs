//! Video, by piping frames to ffmpeg.

use std::ffi::OsString;
use std::io::{Read, Seek, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::error::{Error, ErrorKind, Result};
use crate::render::Image;

/// Most players take only yuv420p, which takes only even sides. They also assume BT.709, and ffmpeg would use BT.601.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";

/// ffmpeg's name for a file format. The file has a temporary name while it is written, so the extension is no guide.
#[derive(Clone, Copy)]
pub(crate) struct Container(&'static str);

impl Container {
    #[cfg(feature = "window")]
    pub(crate) const MP4: Self = Self("mp4");

    #[cfg(feature = "cli")]
    pub(crate) fn named(extension: &str) -> Option<Self> {
        let known = [("mp4", "mp4"), ("webm", "webm"), ("mkv", "matroska"), ("mov", "mov")];
        known.into_iter().find(|&(known, _)| known == extension).map(|(_, name)| Self(name))
    }
}

#[derive(Clone, Copy)]
#[cfg_attr(
    not(all(feature = "window", feature = "cli")),
    expect(dead_code, reason = "window and cli each use only one")
)]
pub(crate) enum EncoderSpeed {
    Default,
    /// The file is larger, but the encoder leaves time for the world that is being recorded.
    RealTime,
}

pub(crate) fn require_ffmpeg() -> Result<()> {
    Command::new("ffmpeg").arg("-version").output().map(drop).map_err(|error| {
        Error::new(
            ErrorKind::Io,
            format!("video needs ffmpeg, which cannot be started ({error}); install it, or make a .gif"),
        )
    })
}

pub(crate) fn write(
    mut frames: impl Iterator<Item = Result<(Image, u32)>>,
    [width, height]: [u32; 2],
    fps: u32,
    Container(container): Container,
    speed: EncoderSpeed,
    path: &Path,
) -> Result<()> {
    // With this prefix, no part of the name can be taken for an option or a protocol.
    let mut target = OsString::from("file:");
    target.push(path);
    let mut complaints = tempfile::tempfile()?;
    let mut ffmpeg = Command::new("ffmpeg")
        .args(["-loglevel", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24"])
        .args(["-video_size", &format!("{width}x{height}"), "-framerate", &fps.to_string(), "-i", "pipe:0"])
        .args(["-vf", FILTERS, "-f", container])
        .args(["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-color_range", "tv"])
        .args(if matches!(speed, EncoderSpeed::RealTime) { &["-preset", "ultrafast"][..] } else { &[] })
        .arg(target)
        .stdin(Stdio::piped())
        .stdout(Stdio::null())
        .stderr(complaints.try_clone()?)
        .spawn()?;
    let sent = ffmpeg.stdin.take().map_or(Ok(()), |mut pipe| {
        frames.try_for_each(|frame| {
            let (image, lasts) = frame?;
            Ok((0..lasts).try_for_each(|_| pipe.write_all(image.pixels.as_flattened()))?)
        })
    });
    let status = ffmpeg.wait()?;
    if status.success() {
        return sent;
    }
    let mut said = Vec::new();
    complaints.rewind().and_then(|()| complaints.read_to_end(&mut said))?;
    Err(Error::new(ErrorKind::Io, format!("ffmpeg failed ({status}): {}", String::from_utf8_lossy(&said).trim())))
}
