//! The colours, fonts and spacing of the controls.

use egui::{Color32, FontId, Frame, Margin, Stroke, TextStyle, Theme, Ui, vec2};

use super::icons;
use crate::app::actions::abilities::Abilities;
use crate::app::host::fonts;
use crate::render::Palette;

pub(crate) const ACCENT: Color32 = colour(0x4fc8dc);
pub(crate) const ON_ACCENT: Color32 = colour(0x06141c);
pub(crate) const RECORDING: Color32 = colour(0xd93a32);
pub(crate) const ALARM: Color32 = colour(0x7a2622);
/// The colour that marks selections, pastes and edits. It shows on every palette.
pub(crate) const MARK: Color32 = colour(0x57c461);

/// Converts a colour from the form 0xRRGGBB.
pub(crate) const fn colour(packed: u32) -> Color32 {
    Color32::from_rgb((packed >> 16) as u8, (packed >> 8) as u8, packed as u8)
}

/// Whether the window is so narrow that it is laid out for a phone held upright.
pub(crate) fn is_narrow(context: &egui::Context) -> bool {
    context.content_rect().width() < 612.0
}

/// Whether the window is as small as a phone's screen, held either way.
pub(crate) fn is_cramped(context: &egui::Context) -> bool {
    is_narrow(context) || context.content_rect().height() < 500.0
}

/// Whether hints should name a finger instead of the mouse. A touch screen is known only once it has been touched, so
/// a phone's system and the browser's word count too.
pub(crate) fn is_touch(context: &egui::Context) -> bool {
    use egui::os::OperatingSystem::{Android, IOS};
    matches!(context.os(), Android | IOS)
        || Abilities::of_host().is_touched
        || context.input(|input| input.has_touch_screen())
}

/// Whether the explorer is on a phone, and so should name no keys.
pub(crate) fn is_phone(context: &egui::Context) -> bool {
    is_touch(context) && is_cramped(context)
}

/// The verb with which a hint starts, if it asks for a click or a tap.
pub(crate) fn click_or_tap(context: &egui::Context) -> &'static str {
    if is_touch(context) { "Tap" } else { "Click" }
}

pub(crate) fn bar(ui: &Ui) -> Frame {
    Frame::new().fill(ui.visuals().panel_fill).inner_margin(Margin::symmetric(6, 3))
}

/// The highlighted button of a dialog or a form, which Enter presses.
pub(crate) fn main_button(label: &str) -> egui::Button<'_> {
    egui::Button::new(egui::RichText::new(label).color(ON_ACCENT)).fill(colour(0x54c9dd))
}

pub(crate) fn follow_palette(context: &egui::Context, palette: &Palette) {
    context.set_theme(if palette.is_light() { Theme::Light } else { Theme::Dark });
}

pub(crate) fn apply(context: &egui::Context) {
    context.set_fonts(fonts::for_text());
    icons::install(context);
    fonts::providers().into_iter().for_each(|provider| context.add_font_provider(provider));
    // Each theme lists its colours in the order in which they are unpacked below.
    let dark = [0x151b26, 0x0b1018, 0x2a3548, 0x273143, 0x35435b, 0x1f5f78, 0x8d9bb5, 0xccd6e4, 0xe6edf5, 0x6fd4e6];
    let light = [0xeeece6, 0xffffff, 0xc9c7bd, 0xdddad1, 0xcdc9bd, 0xa9dfe9, 0x5b6473, 0x222a36, 0x080c14, 0x0b6a80];
    for (theme, colours) in [(Theme::Dark, dark), (Theme::Light, light)] {
        let [panel, field, border, button, hovered, chosen, weak, plain, strong, accent] = colours.map(colour);
        context.style_mut_of(theme, |style| {
            let sizes = [
                (TextStyle::Body, 13.5),
                (TextStyle::Button, 13.5),
                (TextStyle::Small, 12.0),
                (TextStyle::Heading, 17.0),
            ];
            style.text_styles.extend(sizes.map(|(kind, size)| (kind, FontId::proportional(size))));
            (style.spacing.button_padding, style.spacing.item_spacing) = (vec2(10.0, 4.0), vec2(6.0, 5.0));
            (style.spacing.interact_size.y, style.interaction.selectable_labels) = (23.0, false);
            let visuals = &mut style.visuals;
            (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color) = (panel, panel, field);
            (visuals.weak_text_color, visuals.hyperlink_color, visuals.window_stroke.color) =
                (Some(weak), accent, border);
            (visuals.selection.bg_fill, visuals.selection.stroke) = (chosen, Stroke::new(1.0, strong));
            if theme == Theme::Light {
                // egui's own orange is hard to read on a light panel.
                visuals.warn_fg_color = colour(0xa34200);
            }
            (visuals.menu_corner_radius, visuals.window_corner_radius) = (7.into(), 9.into());
            let widgets = &mut visuals.widgets;
            for state in [&mut widgets.inactive, &mut widgets.hovered, &mut widgets.active, &mut widgets.open] {
                state.corner_radius = 5.into();
            }
            (widgets.noninteractive.fg_stroke.color, widgets.noninteractive.bg_stroke.color) = (plain, border);
            (widgets.inactive.fg_stroke.color, widgets.active.fg_stroke.color) = (strong, strong);
            (widgets.inactive.weak_bg_fill, widgets.inactive.bg_fill) = (button, button);
            (widgets.hovered.weak_bg_fill, widgets.hovered.bg_fill, widgets.open.weak_bg_fill) =
                (hovered, hovered, hovered);
        });
    }
}
