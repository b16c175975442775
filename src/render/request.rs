//! What a picture is of, and which layers it shows.

use super::ages::Ages;
use super::palette::Palette;
use super::view_mode::ViewMode;
use crate::analysis::Activity;
use crate::cells::Planes;
use crate::engine::{Drawable, Version};
use crate::rule::Rule;
use crate::view::{Camera, ColourTable};
use crate::world::{Census, Spec, Topology};

/// One picture of a world.
#[derive(Clone, Copy)]
pub(crate) struct RenderRequest<'a> {
    pub(crate) cells: &'a Planes<Drawable>,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a renderer on a device keeps rasters"))]
    pub(crate) versions: &'a Planes<Version>,
    pub(crate) census: &'a Census,
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) camera: &'a Camera,
    /// The part of the target to fill, in pixels; not empty.
    pub(crate) corner: [u32; 2],
    pub(crate) size: [u32; 2],
    /// Pixels to a point, which sets the weight of lines.
    pub(crate) pixel_ratio: f32,
    pub(crate) palette: &'a Palette,
    pub(crate) look: ViewMode,
    pub(crate) has_trails: bool,
    /// Without it, every look is that of density.
    pub(crate) activity: Option<&'a Activity>,
    /// In place of the activity's own, for a picture that is renewed less often.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a renderer on a device keeps rasters"))]
    pub(crate) activity_version: Option<&'a Version>,
}

impl<'a> RenderRequest<'a> {
    /// A picture that fills the whole of its target, with a pixel to a point.
    pub(crate) fn filling(
        size: [u32; 2],
        (cells, census): &'a (Planes<Drawable>, Census),
        versions: &'a Planes<Version>,
        Spec { rule, topology }: Spec,
        camera: &'a Camera,
        palette: &'a Palette,
    ) -> Self {
        let (look, has_trails, activity, activity_version) = (ViewMode::Density, false, None, None);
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
            look,
            has_trails,
            activity,
            activity_version,
        }
    }

    /// The rule's own colours, if it has any.
    pub(super) fn inks(&self) -> Option<ColourTable> {
        self.palette.state_colours(self.rule).map(|colours| ColourTable::new(self.rule, &colours))
    }

    /// The size of the view of squares that the rasters are made for.
    pub(super) fn square_size(&self) -> [u32; 2] {
        self.camera.tiling.square_view(self.size.map(f64::from)).map(|side| side as u32)
    }

    /// How far activity colours the picture.
    pub(super) fn heat(&self) -> f32 {
        match self.look {
            _ if self.activity.is_none() => 0.0,
            ViewMode::Blended if self.rule.states() > 2 => 0.0,
            ViewMode::Blended => (self.camera.scale() as f32 / 1.5).clamp(0.0, 1.0),
            ViewMode::Activity => 1.0,
            ViewMode::Density | ViewMode::Age => 0.0,
        }
    }

    /// The activity, if the picture shows which cells are active.
    pub(super) fn shown_activity(&self) -> Option<&'a Activity> {
        self.activity.filter(|_| self.heat() > 0.0)
    }

    /// The ages, if the picture shows them or trails.
    pub(super) fn ages(&self) -> Option<Ages<'a>> {
        let is_for_trails = self.look != ViewMode::Age;
        self.activity.filter(|_| self.has_trails || !is_for_trails).map(|activity| Ages { activity, is_for_trails })
    }
}
