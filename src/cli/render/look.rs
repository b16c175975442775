//! The colours of `render`'s frames, and the labels, arrows and polygons that are drawn over them.

use num_bigint::BigUint;

use super::args::RenderArgs;
use crate::format::{Place, ScriptLook, ScriptSection, ViewerScript};
use crate::render::movie::animation;
use crate::render::{AnnotationView, Palette, PlacedShape, ViewMode};
use crate::view::Camera;
use crate::world::{Spec, World};

/// What a world's script and the flags say about the look of its frames.
pub(super) struct FrameLook<'a> {
    args: &'a RenderArgs,
    spec: Spec,
    script: ScriptLook,
    /// The labels that the window has saved in the world's comments.
    labels: Vec<(usize, Place)>,
    has_captions: bool,
}

impl<'a> FrameLook<'a> {
    pub(super) fn of(world: &World, script: &ViewerScript, args: &'a RenderArgs) -> Self {
        let has_captions = script.camera.waypoints.has_captions() && !args.no_labels;
        let (mut script, mut labels) = (script.look.clone(), Vec::new());
        if args.no_labels {
            script.annotations.clear();
        } else {
            labels = Place::labels_in(&world.metadata().comments);
        }
        Self { args, spec: world.spec(), script, labels, has_captions }
    }

    /// The palette for a section of the script. `--palette` overrules the script.
    pub(super) fn palette(&self, section: ScriptSection) -> Palette {
        let own = self.args.palette.unwrap_or(&Palette::DARK).with_golly_colours(self.args.golly_colours);
        if self.args.palette.is_some() { *own } else { own.scripted(&self.script, section, self.spec.rule) }
    }

    /// Whether any frame colours cells by their ages.
    pub(super) fn shows_cell_ages(&self) -> bool {
        let has_ages = |section| self.palette(section).shows_cell_ages();
        self.args.view == ViewMode::Blended && self.script.sections().any(has_ages)
    }

    pub(super) fn gif_colours(&self) -> Vec<[u8; 3]> {
        let palettes = self.script.sections().map(|section| self.palette(section));
        animation::colour_table(
            palettes,
            &self.script.inks(self.has_captions || !self.labels.is_empty()),
            self.spec.rule,
            self.args.view,
        )
    }

    /// The shapes that are drawn over a frame, whose script time is `seconds`.
    pub(super) fn shapes(
        &self,
        camera: &Camera,
        palette: &Palette,
        generation: &BigUint,
        population: &BigUint,
        script: &ViewerScript,
        seconds: f64,
    ) -> Vec<PlacedShape> {
        let size = self.args.size.map(f64::from);
        let view = AnnotationView {
            camera,
            size,
            pixel_ratio: 1.0,
            zoom_reduction: if self.args.places_camera() { 1.0 } else { script.camera.zoom_reduction(size) },
            spec: self.spec,
            generation,
            elapsed: script.elapsed(generation),
            population,
            background: palette.background,
        };
        let caption = script.camera.waypoints.caption_at(seconds).filter(|_| self.has_captions);
        let mut shapes = view.shapes(&self.script, &self.labels);
        shapes.extend(caption.map(|text| view.caption(text, &self.script)));
        shapes
    }
}
