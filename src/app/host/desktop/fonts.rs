//! The desktop's fonts: those built into the program, and the system's fonts for scripts that the built-in ones lack.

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

/// The providers of fallback fonts. The first call starts to list the system's fonts.
pub(crate) fn providers() -> Vec<Arc<dyn FontProvider>> {
    static FONTS: LazyLock<Arc<SystemFontProvider>> = LazyLock::new(Arc::default);
    vec![FONTS.clone()]
}
