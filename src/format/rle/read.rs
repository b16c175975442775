//! Reads an RLE file line by line: the `#` lines, the header, the cells, and the text after them.

use super::body::RleBody;
use super::header::{RleHeader, is_header};
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::error::{Error, Result, quoted};
use crate::format::lines::{Lines, split_mark};
use crate::format::rule_text::stated_rule;
use crate::format::state_planes::{OBSTACLE_MARK, StateReader};
use crate::format::world_builder::{Anchor, ParsedCells, WorldBuilder, big_number};
use crate::rule::{Rule, is_name, name_of_rule_file};
use crate::world::Topology;

/// The position and the rule that the `#` lines of an RLE file give.
#[derive(Default)]
struct Preamble {
    /// The position of the top-left corner, from a `#CXRLE` line.
    corner: Option<Point>,
    /// The position of the top-left corner from a `#P` or `#R` line, which `#CXRLE` overrides.
    old_style_corner: Option<Point>,
    rule: Option<String>,
}

pub(in crate::format) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut preamble = Preamble::default();
    let mut size = None;
    let mut body = RleBody::new(builder.budget);
    let mut mid_line = false;
    let mut rule_is_set = false;
    // The number of comments above the header, if there is one that gives the rule.
    let mut comments_above = None;
    while !body.has_ended() && lines.advance()? {
        let mut text = lines.text();
        let starts_line = !std::mem::replace(&mut mid_line, lines.continues());
        if starts_line && text.starts_with('#') {
            preamble.read(lines.whole()?, builder)?;
            continue;
        }
        if starts_line && !body.has_started() && is_header(text) {
            let header = RleHeader::parse(text)?;
            (size, text) = (header.size.or(size), header.body);
            if let Some(rule) = header.rule {
                builder.set_rule(rule)?;
                (rule_is_set, comments_above) = (true, Some(builder.metadata.comments.len()));
                if let Some(remark) = header.remark.filter(|_| is_name(rule)) {
                    let (remark, rule) = (quoted(remark), quoted(rule));
                    builder
                        .warn(format!("{remark} was taken for a remark, and not for part of the rule's name {rule}"));
                }
            }
        }
        if starts_line && name_of_rule_file(text).is_some() {
            let line = lines.take();
            lines.replay([line]);
            break;
        }
        if starts_line && is_prose(text, builder.states.has_two_states()) {
            builder.warn(format!("the words on line {} are not cells, and were kept as a comment", lines.number()));
            builder.add_comment(text)?;
            continue;
        }
        if !text.is_empty() && !std::mem::replace(&mut rule_is_set, true) {
            builder.set_rule(preamble.rule.as_deref().unwrap_or(""))?;
        }
        if !body.has_started() && has_history_symbols(text) {
            builder.presume_history();
        }
        body.read(text, &mut builder.states)?;
        if let Some((_, remark)) = text.split_once('!').filter(|(_, remark)| !remark.is_empty() && !lines.continues()) {
            builder.add_comment(remark.trim_ascii())?;
        }
    }
    if !rule_is_set {
        builder.set_rule(preamble.rule.as_deref().unwrap_or(""))?;
    }
    if !body.has_ended() {
        builder.warn("there is no closing \"!\", so the file may be cut off".into());
    }
    let (obstacles, extent) = (read_commentary(lines, builder)?, body.extent());
    builder.has_foreign_layout |= comments_above != Some(builder.metadata.comments.len());
    builder.set_rle_size(body.written_size());
    let mut trees = body.finish()?;
    trees.obstacles = obstacles.unwrap_or(trees.obstacles);
    let is_finite = builder.topology != Topology::Unbounded;
    Ok(match (preamble.corner.or(preamble.old_style_corner.filter(|_| !is_finite)), size) {
        (Some(corner), _) => ParsedCells { trees, anchor: Anchor::Corner(corner) },
        (None, Some((width, height))) => ParsedCells { trees, anchor: Anchor::Header { width, height } },
        (None, None) if preamble.rule.is_some_and(|rule| rule.contains(':')) => {
            ParsedCells { trees, anchor: Anchor::Corner(Point::default()) }
        }
        (None, None) => ParsedCells { trees, anchor: Anchor::Size { width: extent.0, height: extent.1 } },
    })
}

/// Whether a line of cells is written in the symbols of History's seven states, and not in those of two-state RLE.
fn has_history_symbols(text: &str) -> bool {
    let cells = text.split('!').next().unwrap_or(text);
    cells.contains(['.', 'A', 'C', 'D', 'E', 'F']) && cells.bytes().all(|byte| b"0123456789$. ABCDEF".contains(&byte))
}

/// Whether a line among the cells is ordinary words. Any lower-case letter can be a live cell, so words would otherwise
/// be read without complaint. A line is taken for words if it has no `$` and uses several letters besides RLE's usual
/// ones, unless it looks like multi-state cells, or has repeat counts and no spaces.
fn is_prose(text: &str, has_two_states: bool) -> bool {
    let cells = text.split('!').next().unwrap_or(text);
    let is_unusual = |byte: &u8| (b'a'..b'x').contains(byte) & (*byte != b'b') & (*byte != b'o');
    // This test runs on every line, so it is a fold with no early exit, which the compiler vectorises.
    if cells.contains('$') || !cells.bytes().fold(false, |found, byte| found | is_unusual(&byte)) {
        return false;
    }
    let unusual = cells.bytes().filter(is_unusual);
    let kinds = unusual.fold(0u32, |seen, letter| seen | 1 << (letter - b'a')).count_ones();
    let is_multi_state = (cells.contains('.') || (!has_two_states && cells.ends_with(|c: char| !c.is_lowercase())))
        && !cells.contains(' ');
    !is_multi_state
        && ((kinds >= 2 && cells.contains(' ')) || (kinds >= 3 && !cells.contains(|c: char| c.is_ascii_digit())))
}

/// Reads the text after the closing `!`, up to any second pattern: comments, embedded rule files and `#WALL` lines.
/// Returns the obstacles that the `#WALL` lines give, if there are any.
fn read_commentary(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<Option<Quadtree>> {
    let (mut obstacles, mut is_rule_file) = (None, false);
    while lines.advance()? {
        is_rule_file |= name_of_rule_file(lines.text()).is_some();
        if is_rule_file {
            builder.add_rule_line(lines.whole()?)?;
            continue;
        }
        if let Some(cells) = lines.text().strip_prefix(OBSTACLE_MARK) {
            obstacles
                .get_or_insert_with(|| RleBody::new(builder.budget))
                .read(cells, &mut StateReader::under(Rule::default()))?;
            continue;
        }
        let kept = match lines.whole() {
            Ok("") => Ok(()),
            Ok(text) if is_header(text) => {
                builder.warn(format!("a second pattern starts on line {}; only the first was read", lines.number()));
                break;
            }
            Ok(text) if text.starts_with('#') => builder.add_hash_comment(text),
            text => text.and_then(|text| builder.add_comment(text)),
        };
        if kept.is_err() {
            builder.warn("the text after the pattern is too long to keep as comments".into());
            break;
        }
    }
    if obstacles.as_ref().is_some_and(|body| !body.has_ended()) {
        builder.warn("the obstacles have no closing \"!\", so the file may be cut off".into());
    }
    obstacles.map(|body| Ok(body.finish()?.live)).transpose()
}

impl Preamble {
    fn read(&mut self, line: &str, builder: &mut WorldBuilder) -> Result<()> {
        let (mark, rest) = split_mark(line);
        match (mark.to_ascii_uppercase().as_str(), two_numbers(rest)) {
            ("#CXRLE", _) => self.read_extended(rest, builder)?,
            ("#P" | "#R", Some(corner)) => self.old_style_corner = Some(corner),
            _ => match stated_rule(line) {
                Some(rule) => self.rule = Some(rule.to_owned()),
                None => builder.add_hash_comment(line)?,
            },
        }
        Ok(())
    }

    /// Reads the `Pos=` and `Gen=` fields of a `#CXRLE` line.
    fn read_extended(&mut self, fields: &str, builder: &mut WorldBuilder) -> Result<()> {
        let fields = fields.to_ascii_lowercase();
        let value = |key: &str| {
            let after = fields.split_once(key)?.1.trim_start().trim_start_matches('=');
            Some(after.split(['p', 'g']).next().unwrap_or(after).trim().trim_end_matches(','))
        };
        if let Some(position) = value("pos") {
            let (x, y) = position.split_once(',').ok_or_else(|| Error::invalid("expected Pos=x,y after #CXRLE"))?;
            self.corner = Some(Point::new(big_number(x, "position")?, big_number(y, "position")?));
        }
        value("gen").map_or(Ok(()), |generation| builder.set_generation(generation))
    }
}

fn two_numbers(text: &str) -> Option<Point> {
    let (x, y) = text.trim().split_once([' ', '\t'])?;
    Some(Point::new(big_number(x, "position").ok()?, big_number(y, "position").ok()?))
}
