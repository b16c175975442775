//! A request for one picture: the world, the camera, the view mode, and which rasters those call for.

use super::ages::Ages;
use super::palette::Palette;

use crate::analysis::Activity;
use crate::cells::Planes;
use crate::engine::{Drawable, Version};
use crate::rule::Rule;
use crate::view::{Camera, ColourTable};
use crate::world::{Census, Spec, Topology};

/// The quantity that the colours of a picture stand for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ViewMode {
    /// Colours show density close up, and activity from afar.
    #[default]
    Blended,
    /// Colours show the fraction of the cells that are alive.
    Density,
    /// Colours show which cells are about to change, and settled ash is dim.
    Activity,
    /// Colours show how long ago each place was last active.
    Age,
}

impl ViewMode {
    pub(crate) const ALL: [Self; 4] = [Self::Blended, Self::Density, Self::Activity, Self::Age];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Blended => "blended",
            Self::Density => "density",
            Self::Activity => "activity",
            Self::Age => "age",
        }
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }
}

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
            activity,
            activity_version,
        }
    }

    /// Returns the rule's own colours, or `None` if it has none.
    pub(super) fn colour_table(&self) -> Option<ColourTable> {
        self.palette.state_colours(self.rule).map(|colours| ColourTable::new(self.rule, &colours))
    }

    /// Returns the size in pixels of the *view of squares*: the view with its cells drawn as squares, for which the
    /// rasters are made. For square cells that is the picture itself. Hexagonal cells are drawn by shearing it, so for
    /// them it is larger than the picture.
    pub(super) fn square_size(&self) -> [u32; 2] {
        self.camera.tiling.square_view(self.size.map(f64::from)).map(|side| side as u32)
    }

    /// Returns how strongly activity colours the picture, from 0 for plain density to 1 for activity alone.
    pub(super) fn heat(&self) -> f32 {
        match self.view_mode {
            _ if self.activity.is_none() => 0.0,
            ViewMode::Blended if self.rule.states() > 2 => 0.0,
            ViewMode::Blended => (self.camera.scale() as f32 / 1.5).clamp(0.0, 1.0),
            ViewMode::Activity => 1.0,
            ViewMode::Density | ViewMode::Age => 0.0,
        }
    }

    /// Returns the activity if the picture shows which cells are active.
    pub(super) fn shown_activity(&self) -> Option<&'a Activity> {
        self.activity.filter(|_| self.heat() > 0.0)
    }

    /// Returns the ages if the picture shows ages or trails.
    pub(super) fn ages(&self) -> Option<Ages<'a>> {
        let is_for_trails = self.view_mode != ViewMode::Age;
        self.activity.filter(|_| self.has_trails || !is_for_trails).map(|activity| Ages { activity, is_for_trails })
    }
}
