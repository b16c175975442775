//! The look of the controls.

use egui::{Color32, FontId, Frame, Margin, TextStyle, Theme, vec2};

const BAR: Color32 = Color32::from_rgb(0x15, 0x1b, 0x26);
pub(super) const ACCENT: Color32 = Color32::from_rgb(0x4f, 0xc8, 0xdc);
pub(super) const ON_ACCENT: Color32 = Color32::from_rgb(0x06, 0x14, 0x1c);
pub(super) const FIGURE: Color32 = Color32::from_rgb(0xe6, 0xed, 0xf5);
pub(super) const ALARM: Color32 = Color32::from_rgb(0x7a, 0x26, 0x22);

pub(super) fn bar() -> Frame {
    Frame::new().fill(BAR).inner_margin(Margin::symmetric(10, 6))
}

pub(super) fn apply(context: &egui::Context) {
    context.set_theme(Theme::Dark);
    context.all_styles_mut(|style| {
        for (kind, size) in [(TextStyle::Body, 13.5), (TextStyle::Button, 13.5), (TextStyle::Small, 11.0)] {
            style.text_styles.insert(kind, FontId::proportional(size));
        }
        style.spacing.button_padding = vec2(10.0, 4.0);
        style.spacing.item_spacing = vec2(6.0, 4.0);
        style.interaction.selectable_labels = false;
        let visuals = &mut style.visuals;
        visuals.window_fill = BAR;
        visuals.weak_text_color = Some(Color32::from_rgb(0x8d, 0x9b, 0xb5));
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_rgb(0xcc, 0xd6, 0xe4);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(0x2a, 0x35, 0x48);
        visuals.widgets.inactive.fg_stroke.color = FIGURE;
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(0x27, 0x31, 0x43);
        visuals.widgets.hovered.weak_bg_fill = Color32::from_rgb(0x35, 0x43, 0x5b);
    });
}
