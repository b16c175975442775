//! The Vaca format, which has the width and the height on a line each, and then rows of `.` and `X`.

use std::io::Write;

use super::export::Export;
use super::lines::Lines;
use super::picture_rows::{RowReader, write_rows};
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::RowBuilder;
use crate::error::{Error, Result};

pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut tree = RowBuilder::new(builder.budget);
    let mut rows = RowReader::default();
    let mut stated = Vec::new();
    let (mut width, mut height) = (0, 0);
    while lines.advance()? {
        // Every row is written in full, so a blank line is not a row.
        if lines.text().is_empty() {
            continue;
        } else if lines.text().starts_with('#') {
            builder.add_hash_line(lines.whole()?)?;
        } else if stated.len() < 2 {
            stated.push(lines.text().parse::<i64>().map_err(|_| Error::invalid("expected the width and the height"))?);
        } else {
            width = width.max(rows.read(lines, |x, length| tree.add(x, height, length))?);
            height += 1;
        }
    }
    // Files give the width and the height in either order, so the size is taken from the rows.
    if stated != [width, height] && stated != [height, width] {
        builder.warn(format!("the rows hold {width} by {height} cells, which is not the size that the file states"));
    }
    Ok(ParsedCells::live(tree.finish()?, Anchor::Size { width: width as u64, height: height as u64 }))
}

/// Writes Vaca. The whole grid of a finite world is written, so that the cells return to their places on a grid of the
/// same size.
pub(super) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    let area = export.shown_area().unwrap_or_else(|| Rect::new(Point::default(), 1, 1));
    let margin = export.margin_before(&area.first());
    let size = Point::new(area.width.clone(), area.height.clone()).plus(&Point::new(margin[0], margin[1]));
    writeln!(out, "{}\n{}", size.x, size.y)?;
    write_rows(export, &area, margin, ['X', '.', '.'], out)
}
