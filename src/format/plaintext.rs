//! Plaintext (`.cells`): `!` comments, then rows of `.` and `O`.

use std::io::Write;

use super::builder::{Anchor, ParsedCells, WorldBuilder};
use super::export::Export;
use super::lines::Lines;
use super::picture_rows::{RowReader, write_rows};
use crate::cells::tree::RowBuilder;
use crate::error::Result;
use crate::rule::Rule;

pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut tree = RowBuilder::new(builder.budget);
    let mut rows = RowReader::default();
    let (mut y, mut width, mut height) = (0, 0, 0);
    while lines.advance()? {
        if lines.text().starts_with(['!', '#']) {
            match lines.whole()? {
                line if line.starts_with('#') => builder.add_hash_line(line)?,
                line => read_comment(&line[1..], builder)?,
            }
            // Blank lines between comments are not rows.
            y = if height == 0 { 0 } else { y };
            continue;
        }
        let row_width = rows.read(lines, |x, length| tree.add(x, y, length))?;
        y += 1;
        if row_width > 0 {
            (width, height) = (width.max(row_width), y);
        }
    }
    Ok(ParsedCells::live(tree.finish()?, Anchor::Size { width: width as u64, height: height as u64 }))
}

fn read_comment(text: &str, builder: &mut WorldBuilder) -> Result<()> {
    if let Some((label, rule)) = text.split_once([':', '='])
        && label.trim().eq_ignore_ascii_case("rule")
        && let Ok(rule) = rule.parse::<Rule>()
        && rule != builder.spec.rule
    {
        builder.warn(format!(
            "plaintext has no rule, but a comment names {rule}; that rule is used only if you choose it"
        ));
    }
    builder.add_labelled_comment(text)
}

pub(super) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    export.write_metadata(out, ["!Name: ", "!Author: ", "! "])?;
    match export.occupied_area() {
        Some(area) => write_rows(export, &area, ['O', '.', '.'], out),
        None => Ok(writeln!(out, ".")?),
    }
}
