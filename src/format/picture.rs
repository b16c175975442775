//! PNG pictures: a dark pixel is a cell, and transparent ones are seen against white.

use std::io::{Cursor, Read};

use super::builder::{Anchor, ParsedCells, WorldBuilder};
use super::bytes::ByteStream;
use crate::cells::geometry::Point;
use crate::cells::tree::ScatterBuilder;
use crate::error::{Error, Result};
use crate::limits::PICTURE_PIXELS;

/// For each pass of an interlaced picture: the first column and row, and the steps between columns and rows.
const ADAM7: [[u32; 4]; 7] =
    [[0, 0, 8, 8], [4, 0, 8, 8], [0, 4, 4, 8], [2, 0, 4, 4], [0, 2, 2, 4], [1, 0, 2, 2], [0, 1, 1, 2]];

pub(super) fn read(stream: ByteStream, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let damaged = |error: png::DecodingError| Error::invalid(format!("the PNG picture cannot be read: {error}"));
    // The decoder needs to seek, which a pipe cannot.
    let mut bytes = Vec::new();
    stream.take(builder.budget.available().saturating_add(1)).read_to_end(&mut bytes)?;
    let mut lease = builder.budget.lease();
    lease.grow_to(bytes.len() as u64)?;
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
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
    Ok(ParsedCells::live(tree.finish(&Point::default())?, Anchor::Size { width: width.into(), height: height.into() }))
}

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
