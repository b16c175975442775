//! The flags of `lifescope render`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use num_bigint::BigUint;

use crate::cells::Rect;
use crate::cli::engine_args::EngineArgs;
use crate::cli::values::{self, Scale};
use crate::cli::world_args::WorldArgs;
use crate::numbers::parse_count;
use crate::render::{Palette, ViewMode};

pub(super) const DEFAULT_FPS: u32 = 25;

#[derive(Args)]
pub(in crate::cli) struct RenderArgs {
    /// Steps before the first frame [default: a script's STARTFROM, or else 0]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub(super) generations: Option<BigUint>,
    /// A .png, a .gif, or with ffmpeg installed a .mp4, .webm, .mkv or .mov
    #[arg(short, long, value_name = "FILE")]
    pub(super) output: PathBuf,
    /// In pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = values::picture_size)]
    pub(super) size: [u32; 2],
    /// Frames of a GIF or a video [default: as many as a script or the flight of --bookmarks takes, or else 100]
    #[arg(long, value_name = "F", value_parser = RangedU64ValueParser::<u32>::new().range(1..=10_000_000))]
    pub(super) frames: Option<u32>,
    /// Generations between frames, unless a bookmark sets the pace; 0 holds the world still for a zoom
    /// [default: a script's speed, or else 1]
    #[arg(long, value_name = "K", value_parser = parse_count)]
    pub(super) every: Option<BigUint>,
    /// Frames a second [default: to suit a script's speed, or else 25]
    #[arg(long, value_name = "R", value_parser = RangedU64ValueParser::<u32>::new().range(1..=240))]
    pub(super) fps: Option<u32>,
    /// The cells to show [default: a script's view, or else all that the first and the last frame have]
    #[arg(long, value_name = "X,Y,WxH", allow_hyphen_values = true, value_parser = values::region)]
    pub(super) region: Option<Rect>,
    /// Pixels to a cell, about the middle of the region: 8, 0.5, 1/2^20 or fit [default: fit]
    #[arg(long, value_name = "SCALE", value_parser = values::scale)]
    pub(super) scale: Option<Scale>,
    /// Zoom steadily from --scale in the first frame to this in the last; with no --region, on live cells
    #[arg(long, value_name = "SCALE", value_parser = values::scale)]
    pub(super) zoom_to: Option<Scale>,
    /// Fly through the bookmarks that the window has saved in the file, or else its LifeViewer points of interest
    #[arg(long, conflicts_with_all = ["region", "scale", "zoom_to"])]
    pub(super) bookmarks: bool,
    /// The colours [default: the theme of the pattern's LifeViewer script, or else dark]
    #[arg(long, ignore_case = true,
          value_parser = PossibleValuesParser::new(Palette::ALL.map(|palette| palette.name))
              .map(|name| Palette::named(&name).unwrap_or(&Palette::DARK)))]
    pub(super) palette: Option<&'static Palette>,
    /// Colour History and Generations rules as Golly does, instead of to suit the palette
    #[arg(long)]
    pub(super) golly_colours: bool,
    /// Draw plain cells even if the rule's file has icons
    #[arg(long)]
    pub(super) no_icons: bool,
    /// Leave out the labels, and the captions, arrows and polygons of a LifeViewer script
    #[arg(long)]
    pub(super) no_labels: bool,
    /// Ignore the timing, camera and look of a LifeViewer script; the cells that it pastes are kept
    #[arg(long)]
    pub(super) no_script: bool,
    /// What the colours show; blended brightens what is changing, and density draws plain cells
    #[arg(long, default_value = ViewMode::Blended.name(), ignore_case = true,
          value_parser = PossibleValuesParser::new(ViewMode::ALL.map(ViewMode::name)).map(|name| ViewMode::named(&name).unwrap_or_default()))]
    pub(super) view: ViewMode,
    #[command(flatten)]
    pub(super) world: WorldArgs,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
}

impl RenderArgs {
    /// The generations between frames, unless a script or a bookmark sets the pace.
    pub(super) fn every(&self) -> BigUint {
        self.every.clone().unwrap_or(1u32.into())
    }

    /// Whether any flag places the camera, which a script then does not.
    pub(super) fn places_camera(&self) -> bool {
        self.region.is_some() || self.scale.or(self.zoom_to).is_some() || self.bookmarks
    }
}
