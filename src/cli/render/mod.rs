//! `lifescope render`: pictures of a world as the window would show it, with no window.

mod args;
mod camera_work;
mod frames;
mod itinerary;
mod look;
mod medium;
mod sampler;
mod screenplay;

use std::process::ExitCode;

use anyhow::{Result, bail};

pub(super) use self::args::RenderArgs;
use self::frames::Frames;
use self::itinerary::Itinerary;
use self::look::FrameLook;
use self::medium::Medium;
use self::screenplay::Screenplay;
use super::output::{RescuingWriter, tell, warn};
use super::used_files::{self, UsedFile};
use super::wording::UsageError;
use super::{engine_args, interrupt};
use crate::error::{Error, Remedy};
use crate::format::{OutputFile, folder_of};
use crate::memory::{Budget, ByteSize, Lease};
use crate::render::movie::animation;

pub(super) fn render(args: &RenderArgs) -> Result<ExitCode> {
    let medium = Medium::named_by(&args.output)?;
    let count = match (&medium, args.frames) {
        (Medium::Png, None | Some(1)) if args.zoom_to.is_none() && !args.bookmarks => Some(1),
        (Medium::Png, _) => {
            bail!(UsageError("a PNG is one frame; --frames, --zoom-to and --bookmarks need a .gif or a video".into()))
        }
        (_, frames) => frames,
    };
    if matches!(medium, Medium::Gif) && args.fps > Some(animation::MOST_FPS) {
        warn(format_args!("a GIF shows at most {} frames a second", animation::MOST_FPS));
    }
    let (file, mut setup) = (OutputFile::new(&args.output)?, args.engine.setup());
    let inputs = [args.world.pattern_file(), args.world.obstacle_file()];
    used_files::require_apart(UsedFile::output("-o", &file).as_ref(), &inputs.each_ref().map(Option::as_ref))?;
    let _encoder_memory = set_aside(medium.bytes_for(args.size), &mut setup.budget)?;
    let folder = file.replaced_file().map_or_else(std::env::temp_dir, |path| folder_of(path).into());
    let mut encoded = RescuingWriter::temporary(&folder)?;
    let world = args.world.require(setup.budget)?;
    let screenplay = Screenplay::of(&world, args, medium.most_fps());
    let itinerary =
        args.bookmarks.then(|| Itinerary::of(&world, &screenplay.script, args, setup.budget)).transpose()?;
    let look = FrameLook::of(&world, &screenplay.script, args);
    let simulation = engine_args::start(world, &setup)?;
    interrupt::catch(|| {})?;

    let frames = Frames::new(args, look, screenplay, count, itinerary, simulation, &setup);
    match frames.and_then(|frames| medium.encode(frames, args, &mut encoded)) {
        Err(_) if interrupt::is_requested() => tell(format_args!("stopped; {} was not written", args.output.display())),
        outcome => outcome.and_then(|()| medium.save(&encoded, &file))?,
    }
    Ok(interrupt::exit_code())
}

/// Takes the encoder's memory out of the limit before any work is done, and leaves the rest to the world.
fn set_aside(bytes: u64, budget: &mut Budget) -> crate::Result<Lease> {
    /// This much of the encoder's memory is not counted against the limit, but is treated as the program's fixed
    /// overhead.
    const FREE_BYTES: u64 = 4 << 20;
    let (counted, mut lease) = (bytes.saturating_sub(FREE_BYTES), budget.lease());
    if counted > 0 && counted >= budget.limit() {
        let (need, limit) = (ByteSize(bytes), ByteSize(budget.limit()));
        let message = format!("encoding frames of this --size needs {need} of memory and the limit is {limit}");
        return Err(Error::out_of_memory(message).with_remedy(Remedy::RaiseMemoryLimit));
    }
    lease.set(counted);
    *budget = budget.with_limit(budget.limit() - counted);
    Ok(lease)
}
