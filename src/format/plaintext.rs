//! Plaintext (`.cells`), which has `!` comments and then rows of `.` and `O`. The reader also accepts dblife, and the
//! pictures that people type by hand.

use std::io::Write;

use super::export::Export;
use super::lines::Lines;
use super::picture_rows::{RowReader, RowStyle, write_rows};
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::geometry::Point;
use crate::cells::tree::RowBuilder;
use crate::error::{Error, Result};
use crate::rule::Rule;

pub(super) fn read(lines: &mut Lines, style: RowStyle, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let (mut tree, mut rows) = (RowBuilder::new(builder.budget), RowReader::new(style));
    let (mut y, mut width, mut height, mut follows_gap) = (0, 0, 0, false);
    let mut least_indentation = usize::MAX;
    while lines.advance()? {
        let text = lines.text();
        if is_dblife_move(text) && height > 0 {
            return Err(Error::unsupported("a dblife file that moves its cursor between rows is not supported"));
        }
        if is_dblife_move(text) || text.starts_with('!') || (text.starts_with('#') && !style.is_row(text)) {
            match lines.whole()? {
                line if line.starts_with('#') => builder.add_hash_line(line)?,
                line if line.starts_with('!') => read_comment(&line[1..], builder)?,
                _ => {}
            }
            // Before the first row of cells, `y` has counted only blank lines among the comments, so it is reset.
            y = if height == 0 { 0 } else { y };
            continue;
        }
        if height > 0 && is_page_text(text, style, follows_gap) {
            keep_the_rest(lines, style, builder)?;
            break;
        }
        follows_gap = text.is_empty();
        least_indentation = if follows_gap { least_indentation } else { least_indentation.min(lines.indentation()) };
        let row_width = rows.read(lines, |x, length| tree.add(x, y, length))?;
        y += 1;
        if row_width > 0 {
            (width, height) = (width.max(row_width), y);
        }
    }
    let margin = if style.has_spaces && height > 0 { least_indentation as i64 } else { 0 };
    let tree = tree.finish()?.moved_by(&Point::new(-margin, 0));
    // An empty world is saved as a single dot, so that case gets no warning.
    if tree.is_empty() && (width > 1 || height > 1) {
        builder.warn("the picture gives no cells, because a dot is a dead cell".into());
    }
    Ok(ParsedCells::live(tree, Anchor::Size { width: (width - margin) as u64, height: height as u64 }))
}

/// Whether a line is one of dblife's cursor movements, such as `5k10h@!`, which only places the pattern in its window.
pub(super) fn is_dblife_move(line: &str) -> bool {
    let moves = line.trim_end_matches('!').strip_suffix('@').unwrap_or("");
    moves.contains(['h', 'j', 'k', 'l']) && moves.chars().all(|c| c.is_ascii_digit() || "hjkl".contains(c))
}

/// Whether a line after some rows of cells is ordinary text, which ends the picture. `follows_gap` says whether a blank
/// line comes just before it. If not, it needs three letters that are not cells, or it is taken for a damaged row.
fn is_page_text(line: &str, style: RowStyle, follows_gap: bool) -> bool {
    let letters = || line.chars().filter(|c| c.is_alphabetic() && !"OoXxb".contains(*c)).count();
    !line.is_empty() && !style.is_row(line) && (follows_gap || letters() >= 3)
}

/// Keeps the current line and those after it as comments, up to any second picture.
fn keep_the_rest(lines: &mut Lines, style: RowStyle, builder: &mut WorldBuilder) -> Result<()> {
    builder
        .warn(format!("the text from line {} on is not part of the pattern and was kept as comments", lines.number()));
    loop {
        match lines.whole()? {
            "" => {}
            text if style.is_row(text) && text.len() > 1 => {
                builder.warn(format!("another picture starts on line {}; it was not read", lines.number()));
                return Ok(());
            }
            text => builder.add_comment(text)?,
        }
        if !lines.advance()? {
            return Ok(());
        }
    }
}

fn read_comment(text: &str, builder: &mut WorldBuilder) -> Result<()> {
    if let Some((label, rule)) = text.split_once([':', '='])
        && label.trim().eq_ignore_ascii_case("rule")
        && Rule::is_known(rule)
        && let Ok(rule) = rule.parse::<Rule>()
        && Some(rule) != builder.states.rule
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
        Some(area) => write_rows(export, &area, export.margin_before(&area.first()), ['O', '.', '.'], out),
        None => Ok(writeln!(out, ".")?),
    }
}
