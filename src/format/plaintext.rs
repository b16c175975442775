//! Plaintext (`.cells`): `!` comments, then rows of `.` and `O`.

use std::io::Write;

use super::draft::{Anchor, Cells, Draft};
use super::lines::Lines;
use super::picture_rows::{RowReader, write_rows};
use super::source::Source;
use crate::error::Result;
use crate::world::Rule;
use crate::world::tree::RowBuilder;

pub(super) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<Cells> {
    let mut builder = RowBuilder::new(draft.budget);
    let mut rows = RowReader::default();
    let (mut y, mut width, mut height) = (0, 0, 0);
    while lines.advance()? {
        if lines.text().starts_with(['!', '#']) {
            match lines.whole()? {
                line if line.starts_with('#') => draft.add_hash_line(line)?,
                line => read_comment(&line[1..], draft)?,
            }
            // Blank lines between comments are not rows.
            y = if height == 0 { 0 } else { y };
            continue;
        }
        let row_width = rows.read(lines, |x, length| builder.add(x, y, length))?;
        y += 1;
        if row_width > 0 {
            (width, height) = (width.max(row_width), y);
        }
    }
    Ok(Cells::live(builder.finish()?, Anchor::Size { width: width as u64, height: height as u64 }))
}

fn read_comment(text: &str, draft: &mut Draft) -> Result<()> {
    if let Some((label, rule)) = text.split_once([':', '='])
        && label.trim().eq_ignore_ascii_case("rule")
        && let Ok(rule) = rule.parse::<Rule>()
        && rule != draft.world.rule
    {
        draft.warn(format!("plaintext has no rule, but a comment names {rule}; to use it, add --rule {rule}"));
    }
    draft.add_labelled_comment(text)
}

pub(super) fn write(source: &Source, out: &mut impl Write) -> Result<()> {
    source.write_metadata(out, ["!Name: ", "!Author: ", "! "])?;
    match source.occupied_area() {
        Some(area) => write_rows(source, &area, ['O', '.', '.'], out),
        None => Ok(writeln!(out, ".")?),
    }
}
