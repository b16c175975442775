//! A request for one picture: the world, the camera, the view mode, and which rasters those call for.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::ages::{AgeUse, Ages, fading_strength};
use super::palette::Palette;
use super::view_mode::ViewMode;

use crate::analysis::Activity;
use crate::cells::Planes;
use crate::engine::{Drawable, Version};
use crate::rule::Rule;
use crate::view::{Camera, ColourTable};
use crate::world::{Census, Spec, Topology};

/// Everything that is needed to draw one picture of a world.
#[derive(Clone, Copy)]
pub(crate) struct RenderRequest<'a> {
    pub(crate) cells: &'a Planes<Drawable>,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a renderer on a device keeps rasters"))]
    pub(crate) versions: &'a Planes<Version>,
    pub(crate) census: &'a Census,
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) camera: &'a Camera,
    /// The top left pixel of the rectangle to fill in the target. The rectangle's `size` must not be zero.
    pub(crate) corner: [u32; 2],
    pub(crate) size: [u32; 2],
    /// The number of pixels to a logical point of the screen, which sets the weight of lines.
    pub(crate) pixel_ratio: f32,
    pub(crate) palette: &'a Palette,
    pub(crate) view_mode: ViewMode,
    pub(crate) has_trails: bool,
    /// Whether cells that are large enough are drawn as the icons of their rule's file, if it has any.
    pub(crate) has_icons: bool,
    /// Whether the blended view, close up, draws a halo around activity and lets cells fade as they die. Both need
    /// activity that is up to date, or they appear where there are no cells.
    pub(crate) has_afterglow: bool,
    /// The generation, if the world is paused at it. The major grid lines of a Margolus rule then mark the blocks that
    /// its next step replaces. They would flicker in a run, because the blocks move in every generation.
    pub(crate) paused_at: Option<&'a BigUint>,
    /// The active cells and their history. Without them, every view mode is drawn as density.
    pub(crate) activity: Option<&'a Activity>,
    /// A version to use in place of the activity's own. A raster is remade only when its version changes, so the
    /// minimap passes an older one to redraw its activity less often.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a renderer on a device keeps rasters"))]
    pub(crate) activity_version: Option<&'a Version>,
}

impl<'a> RenderRequest<'a> {
    /// Makes a request for a picture of density that fills its whole target, with one pixel to a point.
    pub(crate) fn filling(
        size: [u32; 2],
        cells: &'a Planes<Drawable>,
        census: &'a Census,
        versions: &'a Planes<Version>,
        Spec { rule, topology }: Spec,
        camera: &'a Camera,
        palette: &'a Palette,
    ) -> Self {
        let (view_mode, has_trails, activity, activity_version) = (ViewMode::Density, false, None, None);
        Self {
            cells,
            versions,
            census,
            rule,
            topology,
            camera,
            corner: [0; 2],
            size,
            pixel_ratio: 1.0,
            palette,
            view_mode,
            has_trails,
            has_icons: true,
            has_afterglow: false,
            paused_at: None,
            activity,
            activity_version,
        }
    }

    /// Returns the rule's own colours, or `None` if it has none.
    pub(super) fn colour_table(&self) -> Option<ColourTable> {
        self.palette.state_colours(self.rule).map(|colours| ColourTable::new(self.rule, &colours))
    }

    /// Returns the size in pixels of the *view of squares*: the view with its cells drawn as squares, for which the
    /// rasters are made. For square cells that is the picture itself. Hexagons are drawn by shearing it, and
    /// triangles by stretching it.
    pub(super) fn square_size(&self) -> [u32; 2] {
        self.camera.tiling.square_view(self.size.map(f64::from)).map(|side| side as u32)
    }

    /// Returns the density of live cells within their bounding box. In an infinite world it is the density over the
    /// view instead, if that is lower.
    pub(super) fn mean_density(&self) -> f64 {
        let Some(bounds) = &self.census.bounds else { return 0.0 };
        let fraction = (BigInt::from(self.census.population.clone()) << 32u32) / (&bounds.width * &bounds.height);
        let density = fraction.to_f64().unwrap_or(0.0) / 32f64.exp2();
        let in_view = (f64::from(self.size[1]) * self.camera.scale().exp2()).powi(2);
        let over_view = self.census.population.to_f64().unwrap_or(f64::INFINITY) / in_view;
        if self.topology.grid().is_none() { density.min(over_view) } else { density }
    }

    pub(super) fn points_per_cell(&self) -> f32 {
        (-self.camera.scale()).exp2() as f32 / self.pixel_ratio
    }

    /// Returns the activity if the picture shows which cells are active.
    pub(super) fn shown_activity(&self) -> Option<&'a Activity> {
        self.activity.filter(|_| self.view_mode.shows_activity_under(self.rule) && !self.is_themed())
    }

    /// Whether the cells are drawn in the colours of a script's theme, which takes the place of the blended view.
    pub(super) fn is_themed(&self) -> bool {
        self.palette.theme.is_some() && self.view_mode == ViewMode::Blended
    }

    /// Returns how strongly cells that have just died are drawn, from 0 to 1. Trails take their place.
    pub(super) fn fading(&self) -> f32 {
        let activity = self.activity.filter(|_| self.has_afterglow && !self.has_trails && !self.is_themed());
        activity.map_or(0.0, |activity| fading_strength(activity, self.view_mode, self.rule, self.points_per_cell()))
    }

    /// Returns the ages if the picture shows ages, trails, fading cells or the ramps of a theme.
    pub(super) fn ages(&self) -> Option<Ages<'a>> {
        let purpose = match self.view_mode {
            ViewMode::Age => AgeUse::AgeView,
            _ if self.has_trails => AgeUse::Trails,
            _ if self.is_themed() && self.palette.shows_cell_ages() => AgeUse::Theme,
            _ if self.fading() > 0.0 => AgeUse::Fading,
            _ => return None,
        };
        self.activity.map(|activity| Ages { activity, purpose })
    }
}
