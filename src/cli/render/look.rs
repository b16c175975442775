//! The colours of `render`'s frames, and the labels, arrows and polygons that are drawn over them.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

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
}

impl<'a> FrameLook<'a> {
    pub(super) fn of(world: &World, args: &'a RenderArgs) -> Self {
        let (mut script, mut labels) = (ViewerScript::of(world.metadata()).look, Vec::new());
        if args.no_labels {
            script.annotations.clear();
        } else {
            labels = Place::labels_in(&world.metadata().comments);
        }
        Self { args, spec: world.spec(), script, labels }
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
        animation::colour_table(palettes, &self.script.inks(!self.labels.is_empty()), self.spec.rule, self.args.view)
    }

    /// The shapes that are drawn over a frame.
    pub(super) fn shapes(
        &self,
        camera: &Camera,
        palette: &Palette,
        generation: &BigUint,
        population: &BigUint,
    ) -> Vec<PlacedShape> {
        let view = AnnotationView {
            camera,
            size: self.args.size.map(f64::from),
            pixel_ratio: 1.0,
            spec: self.spec,
            generation,
            elapsed: generation.to_f64().unwrap_or(f64::MAX),
            population,
            background: palette.background,
        };
        view.shapes(&self.script, &self.labels)
    }
}
