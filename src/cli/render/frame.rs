//! One frame's picture, which is never in memory at once unless a graphics device has drawn it.

use super::args::RenderArgs;
use crate::analysis::Activity;
use crate::cells::Planes;
use crate::cli::interrupt::CANCEL;
use crate::engine::{Drawable, Version};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::render::{Image, OffscreenRenderer, PixelBands, RenderRequest, ViewMode, paint_bands};
use crate::view::Camera;
use crate::world::{Census, Spec};

/// Everything that is needed to draw one frame.
pub(super) struct FrameScene<'a> {
    pub(super) args: &'a RenderArgs,
    pub(super) spec: Spec,
    pub(super) shown: (Planes<Drawable>, Census),
    pub(super) activity: Option<Activity>,
    pub(super) look: ViewMode,
    pub(super) camera: Camera,
    pub(super) budget: Budget,
}

/// One frame's picture. It is never in memory all at once, unless a graphics device has drawn it.
pub(super) enum MovieFrame<'a> {
    /// A picture that a graphics device has drawn.
    Drawn(Image),
    /// A scene that the processor paints band by band, as it is encoded.
    Unpainted(Box<FrameScene<'a>>),
}

impl<'a> FrameScene<'a> {
    /// Turns the scene into a frame. Cells that are on a graphics device are drawn there, or are downloaded for the
    /// processor to paint if the picture is too large for the device.
    pub(super) fn into_frame(mut self, renderer: &mut OffscreenRenderer) -> Result<MovieFrame<'a>> {
        let versions = Planes::default();
        if OffscreenRenderer::fits_on_device(&self.request(&versions), self.budget) {
            return renderer.render(&self.request(&versions)).map(MovieFrame::Drawn);
        }
        #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
        for plane in self.shown.0.iter_mut().chain(self.activity.as_mut().map(|activity| &mut activity.changes.cells)) {
            #[cfg(feature = "gpu")]
            if let Drawable::Device(on_device) = plane {
                *plane = Drawable::Host(crate::cells::Plane::Bitmap(on_device.download(self.budget)?.into()));
            }
        }
        Ok(MovieFrame::Unpainted(Box::new(self)))
    }

    fn request<'b>(&'b self, versions: &'b Planes<Version>) -> RenderRequest<'b> {
        let RenderArgs { size, palette, .. } = *self.args;
        let request = RenderRequest::filling(size, &self.shown, versions, self.spec, &self.camera, palette);
        RenderRequest { look: self.look, activity: self.activity.as_ref(), ..request }
    }
}

impl PixelBands for MovieFrame<'_> {
    fn for_each_band(&self, mut visit: impl FnMut(&[[u8; 3]]) -> Result<()>) -> Result<()> {
        match self {
            Self::Drawn(image) => image.for_each_band(visit),
            Self::Unpainted(scene) => paint_bands(&scene.request(&Planes::default()), scene.budget, |band| {
                Error::if_cancelled(&CANCEL).and_then(|()| visit(band))
            }),
        }
    }
}
