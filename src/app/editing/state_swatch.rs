//! The small picture of a state in the list of states: its icon, or else a square of its colour.

use egui::{Color32, ColorImage, Id, Rect, TextureHandle, TextureOptions, Ui, Vec2, vec2};

use crate::app::widgets::theme;
use crate::rule::{ICONS_ACROSS, Rule};

/// The side of a square of colour, and of an icon, in points.
const PLAIN_SIDE: f32 = 13.0;
const ICON_SIDE: f32 = 15.0;

/// Paints the swatches of one rule.
pub(super) struct StateSwatches {
    /// The colour of each state, as 0xRRGGBB.
    colours: Vec<u32>,
    icons: Option<SwatchIcons>,
}

/// A rule's sheet of icons as a texture of egui's. The latest is kept in egui's memory.
#[derive(Clone)]
struct SwatchIcons {
    rule: Rule,
    /// The side of an icon in the texture, in pixels.
    side: usize,
    is_tinted: bool,
    texture: TextureHandle,
}

impl SwatchIcons {
    fn of(ui: &Ui, rule: Rule) -> Option<Self> {
        let set = rule.icons()?;
        let sheet = set.sheet_for(ICON_SIDE * ui.pixels_per_point());
        let kept = ui.data(|data| data.get_temp::<Self>(Id::NULL));
        kept.filter(|kept| kept.rule == rule && kept.side == sheet.side).or_else(|| {
            let image = ColorImage::from_rgba_premultiplied(sheet.size(), sheet.pixels.as_flattened());
            let texture = ui.load_texture("state icons", image, TextureOptions::NEAREST);
            let icons = Self { rule, side: sheet.side, is_tinted: set.is_tinted, texture };
            ui.data_mut(|data| data.insert_temp(Id::NULL, icons.clone()));
            Some(icons)
        })
    }
}

impl StateSwatches {
    pub(super) fn new(ui: &Ui, rule: Rule, colours: Vec<u32>, shows_icons: bool) -> Self {
        Self { colours, icons: shows_icons.then(|| SwatchIcons::of(ui, rule)).flatten() }
    }

    pub(super) fn size(&self) -> Vec2 {
        Vec2::splat(if self.icons.is_some() { ICON_SIDE } else { PLAIN_SIDE })
    }

    pub(super) fn paint(&self, ui: &Ui, place: Rect, state: u8) {
        let (state, painter) = (usize::from(state), ui.painter());
        let colour = theme::colour(self.colours[state]);
        let Some(SwatchIcons { side, is_tinted, texture, .. }) = &self.icons else {
            painter.rect_filled(place, 2.0, colour);
            return;
        };
        let share = Vec2::splat(*side as f32) / texture.resolution_vec2();
        let corner = vec2((state % ICONS_ACROSS) as f32, (state / ICONS_ACROSS) as f32) * share;
        let tint = if *is_tinted { colour } else { Color32::WHITE };
        painter.rect_filled(place.expand(1.0), 2.0, theme::colour(self.colours[0]));
        painter.image(texture.id(), place, Rect::from_min_size(corner.to_pos2(), share), tint);
    }
}
