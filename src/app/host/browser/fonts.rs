//! The browser's fonts, which are downloaded beside the WebAssembly module. To keep the download small, there is one
//! font for all text, and one with only the icons that are used.

use std::sync::{Arc, OnceLock};

use egui::epaint::text::FontProvider;
use egui::{FontData, FontDefinitions, FontFamily};

/// The bytes of the text font and of the icon font.
static FONTS: OnceLock<[Vec<u8>; 2]> = OnceLock::new();

pub(super) fn set(text: Vec<u8>, icons: Vec<u8>) {
    FONTS.get_or_init(|| [text, icons]);
}

fn fonts() -> &'static [Vec<u8>; 2] {
    FONTS.get().expect("they are set at the start")
}

pub(crate) fn for_text() -> FontDefinitions {
    let mut definitions = FontDefinitions::empty();
    definitions.font_data.insert("text".into(), FontData::from_static(&fonts()[0]).into());
    definitions
        .families
        .extend([FontFamily::Proportional, FontFamily::Monospace].map(|own| (own, vec!["text".into()])));
    definitions
}

pub(crate) fn for_icons() -> &'static [u8] {
    &fonts()[1]
}

/// Returns no providers of fallback fonts, because a page cannot read the system's fonts.
pub(crate) fn providers() -> Vec<Arc<dyn FontProvider>> {
    Vec::new()
}
