//! Draws the icons of a rule file on its cells, once they are large enough. `shaders/icons.wgsl` does the same on a
//! device.
//!
//! An icon is chosen by the cell's state, which the raster of live cells does not hold. So there is one more raster,
//! made as a raster of colours is, in which each state's "colour" is its own number.

use std::sync::Arc;

use super::blending::{Colour, between, lerp, mix};
use super::request::RenderRequest;
use crate::rule::{IconSet, IconSheet};
use crate::view::ColourTable;

/// Icons fade in while a cell grows from the first of these widths to the second, in points.
const FADE_IN: [f32; 2] = [5.0, 7.0];

/// The icons in one picture.
pub(super) struct ShownIcons {
    pub(super) set: Arc<IconSet>,
    cell_pixels: f32,
    /// How far the icons have faded in, from 0 to 1.
    pub(super) strength: f32,
    /// The table from which the raster of states is made.
    pub(super) state_numbers: ColourTable,
}

impl ShownIcons {
    /// Returns `None` if the picture has no icons.
    pub(super) fn of(request: &RenderRequest) -> Option<Self> {
        let strength = between(FADE_IN[0], FADE_IN[1], request.points_per_cell());
        let cell_pixels = request.points_per_cell() * request.pixel_ratio;
        let set = (request.has_icons && strength > 0.0 && cell_pixels >= 1.0).then(|| request.rule.icons())??;
        let numbers: Vec<_> = (0..request.rule.states()).collect();
        Some(Self { set, cell_pixels, strength, state_numbers: ColourTable::new(request.rule, &numbers) })
    }

    pub(super) fn sheet(&self) -> &IconSheet {
        self.set.sheet_for(self.cell_pixels)
    }

    /// Returns the colour of a pixel in a cell of this `state`. `plain` is its colour without icons, and `ground` is
    /// its colour without the cell. `place` is the pixel's position in the cell, from 0 to 1 along each axis.
    pub(super) fn colour_at(&self, state: u8, place: [f32; 2], ground: Colour, plain: Colour) -> Colour {
        let sheet = self.sheet();
        // The 2 by 2 pixels of the icon that the picture's pixel lies over are weighted by area.
        let span = sheet.side as f32 / self.cell_pixels;
        let [columns, rows] = place.map(|place| {
            let start = place * sheet.side as f32 - span / 2.0;
            let far = 1.0 - ((start.floor() + 1.0 - start) / span).min(1.0);
            ([0.0, 1.0].map(|next| ((start.floor() + next) as usize).min(sheet.side - 1)), far)
        });
        let [red, green, blue, opacity] = [0, 1, 2, 3].map(|part| {
            let along = |y| columns.0.map(|x| f32::from(sheet.pixel(state.into(), x, y)[part]));
            let [upper, lower] = rows.0.map(along).map(|[left, right]| lerp(left, right, columns.1));
            lerp(upper, lower, rows.1)
        });
        let share = opacity / 255.0;
        let ink = if self.set.is_tinted { plain.map(|part| part * share) } else { [red, green, blue] };
        mix(plain, [0, 1, 2].map(|part| ground[part] * (1.0 - share) + ink[part]), self.strength)
    }
}
