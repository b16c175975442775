//! `lifescope render`: pictures of a world as the window would show it, with no window.

mod args;
mod camera_work;
mod frames;
mod sampler;

use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, bail};

pub(super) use self::args::RenderArgs;
use self::frames::Frames;
use super::output::{tell, warn};
use super::paths::{self, UsedFile};
use super::wording::UsageError;
use super::{engine_args, interrupt};
use crate::format::OutputFile;
use crate::render::Image;
use crate::render::movie::{animation, video};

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
        (Medium::Png, None | Some(1)) if args.zoom_to.is_none() && !args.bookmarks => Some(1),
        (Medium::Png, _) => {
            bail!(UsageError("a PNG is one frame; --frames, --zoom-to and --bookmarks need a .gif or a video".into()))
        }
        (_, frames) => frames,
    };
    if matches!(medium, Medium::Gif) && args.fps > animation::MOST_FPS {
        warn(format_args!("a GIF shows at most {} frames a second", animation::MOST_FPS));
    }
    let (file, setup) = (OutputFile::new(&args.output)?, args.engine.setup());
    let inputs = [args.world.pattern_file(), args.world.obstacle_file()];
    paths::require_apart(UsedFile::output("-o", &file).as_ref(), &inputs.each_ref().map(Option::as_ref))?;
    let world = args.world.require(setup.budget)?;
    let stops = if args.bookmarks { camera_work::stops_of(&world)? } else { Vec::new() };
    let mut simulation = engine_args::start(world, &setup)?;
    let table = animation::colour_table(args.palette, simulation.spec().rule, args.view);
    interrupt::catch(|| {})?;

    let outcome = Frames::new(args, count, &stops, &mut simulation, &setup).and_then(|frames| {
        let mut frames = frames.map(|image| Ok((image?, 1)));
        file.replace(|file, path| {
            let mut out = BufWriter::new(file);
            match medium {
                Medium::Png => frames.try_for_each(|frame: crate::Result<(Image, _)>| frame?.0.write_png(&mut out))?,
                Medium::Gif => animation::write(frames, args.size, args.fps, &table, &mut out)?,
                Medium::Video(container) => {
                    video::write(frames, args.size, args.fps, container, video::EncoderSpeed::Default, path)?
                }
            }
            Ok(out.flush()?)
        })
    });
    match outcome {
        Err(_) if interrupt::is_requested() => tell(format_args!("stopped; {} was not written", args.output.display())),
        outcome => outcome?,
    }
    Ok(interrupt::exit_code())
}
