//! Makes stencils, the greyscale images that cells are cut from, out of picture files and text.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use egui::epaint::text::{Fonts, LayoutJob, TextOptions};
use egui::{Color32, FontId, vec2};
use image::{DynamicImage, GrayImage, ImageDecoder, ImageReader, Limits, Luma, LumaA};

use crate::app::host::fonts;
use crate::edit::Stencil;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::platform::files::File;

#[cfg(not(browser))]
pub(crate) const PICTURE_EXTENSIONS: [&str; 5] = ["png", "jpg", "jpeg", "gif", "bmp"];
/// A larger picture is shrunk to this many pixels a side when it is read.
const LARGEST_PICTURE: u32 = 4096;
const MOST_CHARACTERS: usize = 200;
/// The size in pixels at which text is drawn before it is scaled to cells.
const FONT_SIZE: f32 = 160.0;
/// The radius in pixels by which letters are thickened, so that they hold together as walls.
const BOLDNESS: i32 = 5;

/// Reads a picture file as a stencil. Dark pixels become cells, and transparent pixels count as white.
pub(super) fn of_picture(path: &Path, budget: Budget) -> Result<Stencil> {
    let decoded = || {
        let (mut reader, mut limits) =
            (ImageReader::new(BufReader::new(File::open(path)?)).with_guessed_format()?, Limits::no_limits());
        // Converting the picture holds up to three copies of its pixels, so one copy may take a quarter of the free
        // memory.
        limits.max_alloc = Some(budget.available() / 4);
        reader.limits(limits.clone());
        let mut decoder = reader.into_decoder()?;
        limits.reserve(decoder.total_bytes())?;
        let (orientation, mut picture) = (decoder.orientation()?, DynamicImage::from_decoder(decoder)?);
        picture.apply_orientation(orientation);
        Ok(picture)
    };
    let mut picture = decoded().map_err(|error| match error {
        image::ImageError::Limits(_) => budget.exhausted(),
        other => Error::invalid(format!("{} cannot be read as a picture: {other}", path.display())),
    })?;
    if picture.width() == 0 || picture.height() == 0 {
        return Err(Error::invalid(format!("{} has no pixels", path.display())));
    }
    if picture.width().max(picture.height()) > LARGEST_PICTURE {
        picture = picture.thumbnail(LARGEST_PICTURE, LARGEST_PICTURE);
    }
    let picture = picture.into_luma_alpha8();
    Ok(Stencil(GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
        let LumaA([grey, alpha]) = picture[(x, y)];
        Luma([(u32::from(255 - grey) * u32::from(alpha) / 255) as u8])
    })))
}

/// Draws a text as a stencil, in the explorer's own font. Returns `None` if the text has only spaces.
pub(super) fn of_text(text: &str) -> Result<Option<Stencil>> {
    if text.chars().count() > MOST_CHARACTERS {
        return Err(Error::too_large(format!("a text is at most {MOST_CHARACTERS} characters")));
    }
    let options = TextOptions { max_texture_side: 4096, ..Default::default() };
    let mut fonts = Fonts::new(options, fonts::for_text()).with_font_providers(fonts::providers());
    let mut job = LayoutJob::simple_singleline(text.into(), FontId::proportional(FONT_SIZE), Color32::WHITE);
    job.sections.iter_mut().for_each(|section| section.format.extra_letter_spacing = 2.0 * BOLDNESS as f32);
    let (galley, atlas) = (fonts.layout_uncached(1.0, Arc::new(job)), fonts.image());
    let glyphs = galley.rows.iter().flat_map(|row| &row.glyphs).filter(|glyph| !glyph.uv_rect.is_nothing());
    let glyphs: Vec<_> = glyphs
        .map(|glyph| (egui::Rect::from_min_size(glyph.pos + glyph.uv_rect.offset, glyph.uv_rect.size), glyph.uv_rect))
        .collect();
    let Some(whole) = glyphs.iter().map(|(place, _)| *place).reduce(egui::Rect::union) else { return Ok(None) };
    let (whole, span) = (whole.expand(BOLDNESS as f32 + 1.0), -BOLDNESS..=BOLDNESS);
    let pen: Vec<_> = span.clone().flat_map(|x| span.clone().map(move |y| vec2(x as f32, y as f32))).collect();
    let pen: Vec<_> = pen.into_iter().filter(|offset| offset.length() <= BOLDNESS as f32 + 0.4).collect();
    let mut picture = GrayImage::new(whole.width() as u32, whole.height() as u32);
    for (place, uv) in glyphs {
        for (x, y) in (uv.min[1]..uv.max[1]).flat_map(|y| (uv.min[0]..uv.max[0]).map(move |x| (x, y))) {
            let (cover, at) = (
                atlas[(x.into(), y.into())].a(),
                place.min - whole.min + vec2((x - uv.min[0]).into(), (y - uv.min[1]).into()),
            );
            for at in pen.iter().take_while(|_| cover > 0).map(|&offset| at + offset) {
                picture
                    .get_pixel_mut_checked(at.x as u32, at.y as u32)
                    .into_iter()
                    .for_each(|Luma([shade])| *shade = cover.max(*shade));
            }
        }
    }
    Ok(Some(Stencil(image::imageops::fast_blur(&picture, 1.2))))
}
