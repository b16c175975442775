//! Reads PNG, BMP and GIF pictures. A dark pixel is a live cell, and a transparent pixel is judged against white.

use image::{ImageFormat, ImageReader, Limits};

use super::bytes::{ByteStream, read_whole};
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::geometry::Point;
use crate::cells::tree::ScatterBuilder;
use crate::error::{Error, Result};
use crate::limits::PICTURE_PIXELS;

/// The seven passes of an interlaced PNG. Each has its first column and row, and its steps between columns and rows.
const ADAM7: [[u32; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

/// Reads a PNG row by row, so that the whole picture is never in memory as pixels.
pub(super) fn read_png(stream: ByteStream, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let damaged = |error: png::DecodingError| Error::invalid(format!("the PNG picture cannot be read: {error}"));
    let (bytes, _lease) = read_whole(stream, builder.budget)?;
    let mut decoder = png::Decoder::new(bytes);
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if u64::from(width) * u64::from(height) > PICTURE_PIXELS {
        return Err(Error::too_large(format!(
            "the picture is too large: {width} by {height} pixels, and the limit is 2^32"
        )));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    let channels = reader.output_color_type().0.samples();
    let passes: &[[u32; 4]] = if reader.info().interlaced { &ADAM7 } else { &[[0, 0, 1, 1]] };
    let mut tree = ScatterBuilder::new(builder.budget);
    for &[left, top, across, down] in passes.iter().filter(|pass| pass[0] < width) {
        for y in (top..height).step_by(down as usize) {
            if passes.len() == 1 {
                tree.seal_above(y.into())?;
            }
            let row =
                reader.next_row().map_err(damaged)?.ok_or_else(|| Error::invalid("the PNG picture is cut off"))?;
            let words = row.data().chunks(channels * 64 / across as usize);
            for (pixels, x) in words.zip((i64::from(left)..).step_by(64)) {
                let dark = pixels.chunks(channels).zip((0..64).step_by(across as usize));
                tree.add(x, y.into(), dark.fold(0, |bits, (pixel, at)| bits | u64::from(is_dark(pixel)) << at))?;
            }
        }
    }
    finish(tree, [width, height], builder)
}

/// Reads a BMP or a GIF. Only the first frame of an animation is read.
pub(super) fn read_other(stream: ByteStream, format: ImageFormat, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let (bytes, _lease) = read_whole(stream, builder.budget)?;
    let (mut reader, mut limits) = (ImageReader::with_format(bytes, format), Limits::no_limits());
    // The decoder gets only a third of the memory, because the pixels are held twice while they are converted to RGBA.
    limits.max_alloc = Some(builder.budget.available() / 3);
    reader.limits(limits);
    let pixels = reader.decode().map_err(|error| match error {
        image::ImageError::Limits(_) => builder.budget.exhausted(),
        other => Error::invalid(format!("the picture cannot be read: {other}")),
    });
    let (pixels, mut tree) = (pixels?.into_rgba8(), ScatterBuilder::new(builder.budget));
    for (y, row) in (0..).zip(pixels.chunks(4 * (pixels.width() as usize).max(1))) {
        tree.seal_above(y)?;
        for (x, word) in (0..).step_by(64).zip(row.chunks(4 * 64)) {
            tree.add(x, y, word.chunks(4).rev().fold(0, |bits, pixel| bits << 1 | u64::from(is_dark(pixel))))?;
        }
    }
    finish(tree, [pixels.width(), pixels.height()], builder)
}

fn finish(tree: ScatterBuilder, [width, height]: [u32; 2], builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let tree = tree.finish(&Point::default())?;
    if tree.is_empty() {
        builder.warn("the picture gives no cells, because none of its pixels is dark".into());
    }
    Ok(ParsedCells::live(tree, Anchor::Size { width: width.into(), height: height.into() }))
}

/// Whether a pixel of one to four channels is darker than mid-grey when it is laid over white.
fn is_dark(pixel: &[u8]) -> bool {
    let luma = |r: u8, g: u8, b: u8| (299 * u32::from(r) + 587 * u32::from(g) + 114 * u32::from(b)) / 1000;
    let (grey, alpha) = match *pixel {
        [grey] => (grey.into(), 255),
        [grey, alpha] => (grey.into(), alpha),
        [r, g, b] => (luma(r, g, b), 255),
        [r, g, b, alpha] => (luma(r, g, b), alpha),
        _ => return false,
    };
    (255 - grey) * u32::from(alpha) > 127 * 255
}
