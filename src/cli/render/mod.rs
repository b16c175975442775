//! `lifescope render`: pictures of a world as the window would show it, with no window.

mod animation;
mod frames;
mod video;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use num_bigint::BigUint;

use self::frames::Frames;
use super::Usage;
use super::interrupt;
use super::output::{tell, warn};
use super::values::{self, Scale};
use super::world_args::{EngineArgs, WorldArgs};
use crate::engine::Simulation;
use crate::format::AtomicFile;
use crate::numbers::parse_count;
use crate::render::Palette;
use crate::world::Rect;

const DEFAULT_FRAMES: u32 = 100;

#[derive(Args)]
pub(super) struct RenderArgs {
    /// Steps before the first frame
    #[arg(short = 'n', long, value_name = "N", default_value = "0", value_parser = parse_count, allow_negative_numbers = true)]
    generations: BigUint,
    /// A .png, a .gif, or with ffmpeg installed a .mp4, .webm, .mkv or .mov
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::picture_size)]
    size: [u32; 2],
    /// Frames of a GIF or a video [default: 100]
    #[arg(long, value_name = "F", value_parser = RangedU64ValueParser::<u32>::new().range(1..=10_000_000))]
    frames: Option<u32>,
    /// Generations between frames; 0 holds the world still for a zoom
    #[arg(long, value_name = "K", default_value = "1", value_parser = parse_count)]
    every: BigUint,
    /// Frames a second
    #[arg(long, value_name = "R", default_value_t = 25, value_parser = RangedU64ValueParser::<u32>::new().range(1..=240))]
    fps: u32,
    /// The cells to show [default: all that the first and the last frame have]
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true, value_parser = values::region)]
    region: Option<Rect>,
    /// Pixels to a cell, about the middle of the region: 8, 0.5, 1/2^20 or fit
    #[arg(long, value_name = "SCALE", default_value = "fit", value_parser = values::scale)]
    scale: Scale,
    /// Zoom steadily from --scale in the first frame to this in the last
    #[arg(long, value_name = "SCALE", value_parser = values::scale)]
    zoom_to: Option<Scale>,
    /// The colours
    #[arg(long, default_value = Palette::DARK.name, ignore_case = true,
          value_parser = PossibleValuesParser::new(Palette::ALL.map(|palette| palette.name))
              .map(|name| Palette::named(&name).unwrap_or(&Palette::DARK)))]
    palette: &'static Palette,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

enum Medium {
    Png,
    Gif,
    Video(video::Container),
}

impl Medium {
    fn named_by(path: &Path) -> Result<Self> {
        Ok(match path.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase().as_str() {
            "png" => Self::Png,
            "gif" => Self::Gif,
            other => match video::Container::named(other) {
                Some(container) => video::require_ffmpeg().map(|()| Self::Video(container))?,
                None => bail!("cannot render to {}: expected .png, .gif, .mp4, .webm, .mkv or .mov", path.display()),
            },
        })
    }
}

pub(super) fn render(args: &RenderArgs) -> Result<ExitCode> {
    let medium = Medium::named_by(&args.output)?;
    let count = match (&medium, args.frames) {
        (Medium::Png, None | Some(1)) if args.zoom_to.is_none() => 1,
        (Medium::Png, _) => bail!(Usage("a PNG is one frame; --frames and --zoom-to need a .gif or a video")),
        (_, frames) => frames.unwrap_or(DEFAULT_FRAMES),
    };
    if matches!(medium, Medium::Gif) && args.fps > animation::MOST_FPS {
        warn(format_args!("a GIF shows at most {} frames a second", animation::MOST_FPS));
    }
    let (file, setup) = (Arc::new(AtomicFile::new(&args.output)?), args.engine.setup());
    let world = args.world.require(setup.budget)?;
    let (mut simulation, topology) = (Simulation::with_setup(&world, &setup)?, world.topology);
    drop(world);
    let unfinished = file.clone();
    interrupt::catch(|| {}, move || unfinished.abandon())?;

    let outcome = Frames::new(args, count, &mut simulation, topology, &setup).and_then(|mut frames| {
        file.replace(|file, path| {
            let mut out = BufWriter::new(file);
            match medium {
                Medium::Png => frames.try_for_each(|image| image?.write_png(&mut out))?,
                Medium::Gif => animation::write(frames, args.size, args.fps, args.palette, &mut out)?,
                Medium::Video(container) => video::write(frames, args.size, args.fps, container, path)?,
            }
            Ok(out.flush()?)
        })
    });
    match outcome {
        Err(_) if interrupt::has_come() => tell(format_args!("stopped; {} was not written", args.output.display())),
        outcome => outcome?,
    }
    Ok(interrupt::exit_code())
}
