//! Decodes a thumbnail of the gallery, and gives a grey one the colours of the palette.

use std::io::Cursor;

use egui::{Color32, ColorImage};
use png::{ColorType, Decoder, Transformations};

use crate::app::widgets::theme;
use crate::render::Palette;

/// Returns `None` unless `file` is an opaque PNG.
pub(super) fn decode(file: &[u8], palette: &Palette) -> Option<ColorImage> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let mut reader = decoder.read_info().ok()?;
    let mut bytes = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut bytes).ok()?;
    let size = [frame.width, frame.height].map(|side| side as usize);
    match frame.color_type {
        ColorType::Grayscale => Some(ColorImage::new(size, bytes.iter().map(|&grey| shade(grey, palette)).collect())),
        ColorType::Rgb => Some(ColorImage::from_rgb(size, &bytes)),
        _ => None,
    }
}

/// The palette's colour for a density of live cells, where black is empty and white is solid.
fn shade(grey: u8, palette: &Palette) -> Color32 {
    let stops = [palette.background, palette.sparse, palette.middle, palette.full].map(theme::colour);
    let place = f32::from(grey) / 255.0 * 3.0;
    let below = (place as usize).min(2);
    stops[below].lerp_to_gamma(stops[below + 1], place - below as f32)
}

#[test]
fn every_thumbnail_is_a_square_picture_and_a_grey_one_follows_the_palette() {
    for entry in crate::gallery::all() {
        let picture = decode(entry.thumbnail, &Palette::DARK).expect(entry.name);
        assert_eq!(picture.width(), picture.height(), "{}", entry.name);
        assert!(picture.as_raw().chunks(4).any(|pixel| *pixel != picture.as_raw()[..4]), "{} is blank", entry.name);
    }
    for palette in Palette::ALL {
        let picture = decode(crate::gallery::named("waterbear").unwrap().thumbnail, palette).unwrap();
        assert_eq!(picture.as_raw()[..4], theme::colour(palette.background).to_array());
        assert_eq!(shade(255, palette), theme::colour(palette.full));
    }
}
