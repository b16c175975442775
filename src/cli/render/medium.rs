//! The kinds of file that `render` makes, and the encoding of frames into each.
//!
//! Frames are first encoded into a temporary file, and the output is made from that. The frames cannot be made twice,
//! but the second step can be tried again in another place if the disk is full.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use super::args::RenderArgs;
use super::frames::Frames;
use crate::cli::output::{RescuingWriter, SpareName, rescue_result, warn};
use crate::error::{Error, Result};
use crate::format::OutputFile;
use crate::render::movie::animation;
use crate::render::movie::video::{Container, VideoEncoder};
use crate::render::write_png;

pub(super) enum Medium {
    Png,
    Gif,
    Video(VideoEncoder),
}

impl Medium {
    /// Chooses the medium from a path's extension. For a video, this also looks for ffmpeg.
    pub(super) fn named_by(path: &Path) -> Result<Self> {
        Ok(match extension_of(path).as_str() {
            "png" => Self::Png,
            "gif" => Self::Gif,
            other => {
                let encoder = VideoEncoder::find(Container::named(other).ok_or_else(|| {
                    let path = path.display();
                    Error::invalid(format!("cannot render to {path}: expected .png, .gif, .mp4, .webm, .mkv or .mov"))
                })?)?;
                encoder.substitution().inspect(|warning| warn(warning));
                Self::Video(encoder)
            }
        })
    }

    /// Returns the bytes of memory needed to encode frames of this size. A PNG needs none to speak of, as it goes row
    /// by row.
    pub(super) fn bytes_for(&self, size: [u32; 2]) -> u64 {
        match self {
            Self::Png => 0,
            Self::Gif => animation::bytes_for(size),
            Self::Video(encoder) => encoder.bytes_for(size),
        }
    }

    /// The most frames a second that are worth making, or `None` for a still picture.
    pub(super) fn most_fps(&self) -> Option<u32> {
        match self {
            Self::Png => None,
            Self::Gif => Some(animation::MOST_FPS),
            Self::Video(_) => Some(60),
        }
    }

    pub(super) fn encode(&self, frames: Frames, args: &RenderArgs, encoded: &mut RescuingWriter) -> Result<()> {
        let (colours, fps, mut out) = (frames.gif_colours(), frames.fps(), BufWriter::new(encoded));
        let mut frames = frames.map(|frame| frame.map(|frame| (frame, 1)));
        match self {
            Self::Png => frames.try_for_each(|frame| write_png(&frame?.0, args.size, &mut out))?,
            Self::Gif => animation::write(frames, args.size, fps, &colours, &mut out)?,
            Self::Video(encoder) => encoder.encode(frames, args.size, fps, &mut out)?,
        }
        Ok(out.flush()?)
    }

    /// Makes the output file from the encoded frames, and rescues it if it cannot be written there.
    pub(super) fn save(&self, encoded: &RescuingWriter, output: &OutputFile) -> Result<()> {
        let save_to = |output: &OutputFile| {
            output.replace(|mut file, path| match self {
                Self::Png | Self::Gif => Ok(io::copy(&mut encoded.read_back()?, &mut file).map(drop)?),
                Self::Video(encoder) => encoder.package(encoded.read_back()?, path),
            })
        };
        save_to(output).or_else(|failure| {
            rescue_result(&failure, SpareName::unnamed(&extension_of(output.path())), |spare| match spare {
                Some(spare) => save_to(&OutputFile::new(spare)?),
                None if output.replaced_file().is_some() => save_to(output),
                // A stream is not tried again, because it may already hold part of the file.
                None => Err(failure.clone()),
            })
        })
    }
}

fn extension_of(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}
