//! Reads Life 1.05 (blocks of rows) and Life 1.06 (a list of coordinates), and writes Life 1.06.

use std::io::Write;

use super::export::Export;
use super::lines::{Lines, split_mark};
use super::picture_rows::RowReader;
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::Rect;
use crate::cells::bits::bit_range;
use crate::cells::geometry::Point;
use crate::cells::tree::ScatterBuilder;
use crate::error::{Error, Result, quoted};
use crate::limits::FLAT_COORDINATE;
use crate::rule::Rule;
use crate::world::Topology;

/// Reads either version. Files often state the wrong one, so each line is recognised by its own form.
pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut tree = ScatterBuilder::new(builder.budget);
    let mut rows = RowReader::default();
    let (mut left, mut y) = (0, 0);
    while lines.advance()? {
        match lines.text().bytes().next() {
            None => {}
            Some(b'#') => {
                let line = lines.whole()?;
                let (mark, rest) = split_mark(line);
                match mark.to_ascii_uppercase().as_str() {
                    mark if mark.starts_with("#LIFE") => {}
                    "#I" => return Err(include_refused()),
                    "#P" if rest.is_empty() => (left, y) = (0, 0),
                    "#P" => (left, y) = coordinates(rest)?,
                    "#N" if rest.is_empty() => builder.set_rule("")?,
                    mark if mark.starts_with("#P") && coordinates(&line[2..]).is_ok() => {
                        (left, y) = coordinates(&line[2..])?
                    }
                    "#D" | "#C" => builder.add_labelled_comment(rest)?,
                    _ => builder.add_hash_line(line)?,
                }
            }
            Some(b'0'..=b'9' | b'-' | b'+') => {
                let (x, y) = coordinates(lines.whole()?)?;
                tree.add(x, y, 1)?;
            }
            Some(_) => {
                rows.read(lines, |x, length| {
                    (0..length)
                        .step_by(64)
                        .try_for_each(|done| tree.add(left + x + done, y, bit_range(0..length - done)))
                })?;
                y += 1;
            }
        }
    }
    Ok(ParsedCells::live(tree.finish(&Point::default())?, Anchor::Absolute))
}

pub(super) fn include_refused() -> Error {
    Error::unsupported("Xlife's includes (#I) are not supported; open the file in Xlife and save it whole")
}

/// Parses a line that holds an x and a y.
pub(super) fn coordinates(text: &str) -> Result<(i64, i64)> {
    let mut numbers = text.split([' ', '\t', ',', ';']).filter(|word| !word.is_empty()).map(str::parse::<i64>);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) if x.unsigned_abs().max(y.unsigned_abs()) < FLAT_COORDINATE as u64 => {
            Ok((x, y))
        }
        _ => Err(Error::invalid(format!("expected two whole numbers within 2^60 of zero, found {}", quoted(text)))),
    }
}

/// Writes Life 1.06. Golly accepts a `#R` line in this format, so one is written unless the world is Life on the plane.
pub(super) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    writeln!(out, "#Life 1.06")?;
    export.write_metadata(out, ["#D Name: ", "#D Author: ", "#D  "])?;
    if (export.rule, export.world.topology()) != (Rule::default(), Topology::Unbounded) {
        writeln!(out, "#R {}", export.rule_text(export.rule))?;
    }
    let Some(area) = export.occupied_area() else {
        return Ok(());
    };
    let reach = Rect::spanning(
        Point::new(1 - FLAT_COORDINATE, 1 - FLAT_COORDINATE),
        &Point::new(FLAT_COORDINATE - 1, FLAT_COORDINATE - 1),
    );
    let (true, Ok(left), Ok(top)) = (reach.contains(&area), i64::try_from(&area.x), i64::try_from(&area.y)) else {
        return Err(Error::too_large("the coordinates are too large for Life 1.06; save as macrocell (.mc)"));
    };
    export.for_each_run(&area, |run| {
        Ok((run.x..run.x + run.length).try_for_each(|x| writeln!(out, "{} {}", left + x, top + run.y))?)
    })
}
