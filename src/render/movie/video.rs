//! Video, by piping frames to ffmpeg. The codec and its quality are always named, because ffmpeg's own choice depends
//! on how it was built, and can be far worse.

use std::ffi::OsStr;
use std::io::{self, Read, Write};
use std::path::Path;
use std::process::Stdio;

use super::ffmpeg;
use crate::error::{Error, Result};
use crate::render::image::PixelBands;

/// ffmpeg's filters for every video. Most players take only yuv420p, which needs an even width and height. They also
/// assume the BT.709 colour space, whereas ffmpeg would use BT.601.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,format=yuv420p,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=bt709";
const COLOUR_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv";
/// The most threads for an encoder. Each takes memory, and more gain little within one frame.
const MOST_THREADS: usize = 8;
/// The container of the intermediate stream. NUT can be written to a pipe, and keeps any frame rate exactly.
const STREAM_FORMAT: &str = "nut";

/// A video codec, with settings that keep a busy soup sharp. The settings turn look-ahead off, because it would hold
/// dozens of frames in memory.
struct Codec {
    name: &'static str,
    /// ffmpeg's name for the encoder.
    encoder: &'static str,
    options: &'static str,
    /// Further options for the `render` command, which has time to compress well.
    thorough: &'static str,
    /// Further options for a live recording, which must leave processor time for the world.
    real_time: &'static str,
    /// The most memory that ffmpeg was measured to take for each pixel of a frame, with a margin.
    pixel_bytes: u64,
}

const H264: Codec = Codec {
    name: "H.264",
    encoder: "libx264",
    // A constant rate factor would blur a soup, which x264 takes for motion that the eye cannot follow.
    options: "-qp 20 -tune zerolatency",
    thorough: "-preset medium",
    real_time: "-preset ultrafast",
    pixel_bytes: 64,
};
const VP9: Codec = Codec {
    name: "VP9",
    encoder: "libvpx-vp9",
    options: "-crf 20 -b:v 0 -lag-in-frames 0 -row-mt 1",
    thorough: "-deadline good -cpu-used 2",
    real_time: "-deadline realtime -cpu-used 8",
    pixel_bytes: 144,
};

#[derive(Clone, Copy)]
pub(crate) struct Container {
    extension: &'static str,
    /// ffmpeg's name for the container. The file has a temporary name while it is written, so ffmpeg cannot tell the
    /// container from the extension.
    format: &'static str,
    /// The codecs that the container can hold, beginning with the one that most players support.
    codecs: &'static [Codec],
}

impl Container {
    pub(crate) const MP4: Self = Self { extension: "mp4", format: "mp4", codecs: &[H264, VP9] };

    pub(crate) fn named(extension: &str) -> Option<Self> {
        let known = [
            Self::MP4,
            Self { extension: "webm", format: "webm", codecs: &[VP9] },
            Self { extension: "mkv", format: "matroska", codecs: &[H264, VP9] },
            Self { extension: "mov", format: "mov", codecs: &[H264] },
        ];
        known.into_iter().find(|known| known.extension == extension)
    }
}

/// A container, with a codec that the installed ffmpeg has for it.
pub(crate) struct VideoEncoder {
    container: Container,
    codec: &'static Codec,
}

impl VideoEncoder {
    pub(crate) fn find(container: Container) -> Result<Self> {
        let installed = ffmpeg::encoders()?;
        let codec = container.codecs.iter().find(|codec| installed.iter().any(|name| name == codec.encoder));
        codec.map(|codec| Self { container, codec }).ok_or_else(|| {
            let names = container.codecs.iter().map(|codec| format!("{} ({})", codec.encoder, codec.name));
            Error::unsupported(format!(
                "a .{} needs an ffmpeg with {}; install one, or make a .gif",
                container.extension,
                names.collect::<Vec<_>>().join(" or ")
            ))
        })
    }

    /// Encodes frames straight to a file, with settings that are quick enough for a live recording.
    pub(crate) fn record(
        &self,
        frames: impl Iterator<Item = Result<(impl PixelBands, u32)>>,
        size: [u32; 2],
        fps: u32,
        path: &Path,
    ) -> Result<()> {
        let options = format!("{} -f {}", self.codec.real_time, self.container.format);
        self.run(frames, size, fps, &options, &ffmpeg::file_argument(path), &mut io::sink())
    }

    /// Runs ffmpeg with further `options` and the output argument `target`, and pipes the frames to it. Its standard
    /// output is copied to `out`.
    fn run(
        &self,
        mut frames: impl Iterator<Item = Result<(impl PixelBands, u32)>>,
        [width, height]: [u32; 2],
        fps: u32,
        options: &str,
        target: &OsStr,
        out: &mut (impl Write + Send),
    ) -> Result<()> {
        let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS));
        let arguments = format!(
            "-threads 1 -f rawvideo -pix_fmt rgb24 -video_size {width}x{height} -framerate {fps} -i pipe:0 \
            -vf {FILTERS} {COLOUR_TAGS} -threads {threads} -c:v {} {} {options}",
            self.codec.encoder, self.codec.options
        );
        let mut command = ffmpeg::command();
        command.args(arguments.split_whitespace()).arg(target);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (input, output, errors) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (mut complaints, mut copied) = (Vec::new(), Ok(0));
        let sent = std::thread::scope(|scope| {
            scope.spawn(|| errors.map(|mut pipe| pipe.read_to_end(&mut complaints)));
            scope.spawn(|| copied = output.map_or(Ok(0), |mut pipe| io::copy(&mut pipe, out)));
            input.map_or(Ok(()), |mut pipe| {
                frames.try_for_each(|frame| {
                    let (picture, lasts) = frame?;
                    (0..lasts).try_for_each(|_| picture.for_each_band(|band| Ok(pipe.write_all(band.as_flattened())?)))
                })
            })
        });
        let status = child.wait()?;
        // A failure late in the chain of pipes breaks the stages before it, so report the latest stage that failed.
        copied?;
        match sent {
            Err(error) if error.io_kind() != Some(io::ErrorKind::BrokenPipe) => Err(error),
            sent => ffmpeg::check(status, &complaints).and(sent),
        }
    }
}

impl VideoEncoder {
    /// Returns a warning for the user if the codec is not the container's usual one.
    pub(crate) fn substitution(&self) -> Option<String> {
        let Codec { name, encoder, .. } = &self.container.codecs[0];
        (*name != self.codec.name).then(|| {
            format!(
                "this ffmpeg lacks {encoder}, so the video is {}, which fewer players show than {name}",
                self.codec.name
            )
        })
    }

    /// Returns the most memory that ffmpeg takes for frames of this size, apart from its own program.
    pub(crate) fn bytes_for(&self, size: [u32; 2]) -> u64 {
        /// The pixels that an encoder adds to the width and the height of each frame, as a border.
        const BORDERS: u64 = 128;
        self.codec.pixel_bytes * size.iter().map(|&side| u64::from(side) + BORDERS).product::<u64>()
    }

    /// Encodes the frames as an intermediate stream, which [`Self::package`] turns into a file. That second step can be
    /// repeated, so a file that cannot be written does not lose the frames.
    pub(crate) fn encode(
        &self,
        frames: impl Iterator<Item = Result<(impl PixelBands, u32)>>,
        size: [u32; 2],
        fps: u32,
        out: &mut (impl Write + Send),
    ) -> Result<()> {
        self.run(frames, size, fps, &format!("{} -f {STREAM_FORMAT}", self.codec.thorough), "pipe:1".as_ref(), out)
    }

    /// Copies a stream from [`Self::encode`] into the final container at `path`, without encoding it again.
    pub(crate) fn package(&self, stream: std::fs::File, path: &Path) -> Result<()> {
        let arguments = format!("-f {STREAM_FORMAT} -i pipe:0 -c copy {COLOUR_TAGS} -f {}", self.container.format);
        let mut command = ffmpeg::command();
        let ended = command.args(arguments.split(' ')).arg(ffmpeg::file_argument(path)).stdin(stream).output()?;
        ffmpeg::check(ended.status, &ended.stderr)
    }
}
