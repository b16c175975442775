//! Vaca: the width and the height on a line each, then rows of `.` and `X`.

use std::io::Write;

use super::draft::{Anchor, Cells, Draft};
use super::lines::Lines;
use super::picture_rows::{RowReader, write_rows};
use super::source::Source;
use crate::error::{Error, Result};
use crate::world::geometry::{Point, Rect};
use crate::world::tree::RowBuilder;

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<Cells> {
    let mut builder = RowBuilder::new(draft.budget);
    let mut rows = RowReader::default();
    let mut stated = Vec::new();
    let (mut width, mut height) = (0, 0);
    while lines.advance()? {
        // Rows are written in full, so a blank line is not one.
        if lines.text().is_empty() {
            continue;
        } else if lines.text().starts_with('#') {
            draft.add_hash_line(lines.whole()?)?;
        } else if stated.len() < 2 {
            stated.push(lines.text().parse::<i64>().map_err(|_| Error::invalid("expected the width and the height"))?);
        } else {
            width = width.max(rows.read(lines, |x, length| builder.add(x, height, length))?);
            height += 1;
        }
    }
    // Files give the two numbers in either order, so the rows decide.
    if stated != [width, height] && stated != [height, width] {
        draft.warn(format!("the rows hold {width} by {height} cells, which is not the size that the file states"));
    }
    Ok(Cells::live(builder.finish()?, Anchor::Size { width: width as u64, height: height as u64 }))
}

/// A finite world is written whole, so that it returns to its place on a grid of the same size.
pub(super) fn write(source: &Source, out: &mut impl Write) -> Result<()> {
    let area = source.shown_area().unwrap_or_else(|| Rect::new(Point::default(), 1, 1));
    writeln!(out, "{}\n{}", area.width, area.height)?;
    write_rows(source, &area, ['X', '.', '.'], out)
}
