//! Instructions that are worded once for a mouse and once for a finger, and the size of the text and buttons that
//! carry them.

use egui::{Context, FontId, TextStyle, Ui, vec2};

use crate::app::widgets::theme::{self, is_cramped};

/// An instruction in its two wordings.
#[derive(Clone, Copy)]
pub(crate) struct Hint {
    pub(super) mouse: &'static str,
    pub(super) finger: &'static str,
}

pub(crate) const ZOOM_IN: Hint = Hint {
    mouse: "Turn the mouse wheel to zoom in as far as single cells, and drag to move around.",
    finger: "Spread two fingers to zoom in as far as single cells, and drag to move around.",
};

impl Hint {
    pub(crate) fn text(self, context: &Context) -> &'static str {
        if theme::is_touch(context) { self.finger } else { self.mouse }
    }
}

/// Makes buttons large enough for a finger, and the text larger than a panel's if there is room.
pub(super) fn style_for_reading(ui: &mut Ui) {
    let (size, gap) = if is_cramped(ui) { (13.5, 6.0) } else { (15.0, 10.0) };
    let style = ui.style_mut();
    style.text_styles.extend([TextStyle::Body, TextStyle::Button].map(|kind| (kind, FontId::proportional(size))));
    (style.spacing.item_spacing, style.spacing.button_padding) = (vec2(8.0, gap), vec2(12.0, 8.0));
    style.spacing.interact_size.y = 18.0;
}
