//! Fonts that are part of the program, and the system's for the scripts which those lack.

use std::sync::{Arc, LazyLock};

use egui::FontDefinitions;
use egui::epaint::text::FontProvider;
use egui_system_font_provider::SystemFontProvider;

pub(crate) fn for_text() -> FontDefinitions {
    FontDefinitions::default()
}

pub(crate) fn for_icons() -> &'static [u8] {
    lucide_icons::LUCIDE_FONT_BYTES
}

/// Listing the system's fonts starts at the first call.
pub(crate) fn providers() -> Vec<Arc<dyn FontProvider>> {
    static FONTS: LazyLock<Arc<SystemFontProvider>> = LazyLock::new(Arc::default);
    vec![FONTS.clone()]
}
