//! Reads a line of one of the community's databases of spaceships and oscillators.
//!
//! ```text
//! 5S and SOSSP:  population, rule, dx, dy, period, cells
//! gliders.db:    name:discoverer:least rule:greatest rule:period:dx:dy:width:height:cells
//! ```
//!
//! The cells are RLE. In gliders.db, a period such as `4/2` marks a ship that is its own mirror image half way through.

use super::lines::Lines;
use super::rle::{RleBody, is_spelt_as_cells};
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::error::{Error, Result};

/// The fields of one line. Those that its database lacks are empty.
#[derive(Default)]
struct DatabaseEntry<'a> {
    name: &'a str,
    discoverer: &'a str,
    rule: &'a str,
    greatest_rule: &'a str,
    period: u64,
    is_glide_symmetric: bool,
    /// How far the pattern moves in one period.
    shift: [i64; 2],
    /// The cells, and any remark after their `!`.
    cells: &'a str,
}

pub(super) fn is_entry(line: &str) -> bool {
    DatabaseEntry::parse(line).is_some()
}

/// Reads the first entry, and counts the others in order to say which was read.
pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let (cells, first) = loop {
        if !lines.advance()? {
            return Err(Error::invalid("there is no line of a database"));
        }
        if lines.text().starts_with('#') {
            builder.add_hash_comment(lines.whole()?)?;
        } else if let Some(entry) = DatabaseEntry::parse(lines.text()) {
            entry.describe(builder)?;
            let mut body = RleBody::new(builder.budget);
            body.read(entry.cells, &mut builder.states)?;
            break (body, lines.number());
        }
    };
    let cells = read_rest_of_cells(cells, lines, builder)?;
    let (mut entries, mut starts_line) = (1, !lines.continues());
    while lines.advance()? {
        entries += u64::from(starts_line && is_entry(lines.text()));
        starts_line = !lines.continues();
    }
    if entries > 1 {
        builder.warn(format!(
            "this database has {entries} patterns, and the one on line {first} was opened; to open another, give its \
             line alone"
        ));
    }
    Ok(cells)
}

/// Reads the cells that follow an entry's first line, if that was very long or has been wrapped.
fn read_rest_of_cells(mut body: RleBody, lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    while !body.has_ended() && lines.advance()? {
        if !is_spelt_as_cells(lines.text()) {
            let line = lines.take();
            lines.replay([line]);
            break;
        }
        body.read(lines.text(), &mut builder.states)?;
    }
    if !body.has_ended() {
        builder.warn("there is no closing \"!\", so the line may be cut off".into());
    }
    let (width, height) = body.extent();
    Ok(ParsedCells { trees: body.finish()?, anchor: Anchor::Size { width, height } })
}

impl<'a> DatabaseEntry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = Some(line.trim()).filter(|line| !line.starts_with('#'))?;
        // The cells end at a `!`, and any remark may follow. But a name may have a `!` too, so several are tried.
        let ends = line.match_indices('!').map(|(at, _)| at + 1).take(4).chain([line.len()]);
        ends.into_iter().find_map(|end| {
            let entry = Self::with_colons(&line[..end]).or_else(|| Self::with_commas(&line[..end]))?;
            let has_cells = is_spelt_as_cells(entry.cells) && entry.cells.contains(|c: char| !c.is_ascii_digit());
            let has_rule = entry.rule.contains(|c: char| c.is_ascii_alphabetic() || c == '/');
            (has_cells && has_rule).then(|| Self { cells: &line[end - entry.cells.len()..], ..entry })
        })
    }

    /// Reads a line of 5S. It is split from the end, because the rule may have commas of its own.
    fn with_commas(line: &'a str) -> Option<Self> {
        let [cells, period, dy, dx, start] = last_fields(line, ',')?;
        let (population, rule) = start.split_once(',')?;
        population.trim().parse::<u64>().ok()?;
        let (period, shift) = (period.parse().ok()?, [dx.parse().ok()?, dy.parse().ok()?]);
        Some(Self { rule: rule.trim(), period, shift, cells, ..Self::default() })
    }

    /// Reads a line of gliders.db. It is split from the end, because the name may have colons of its own.
    fn with_colons(line: &'a str) -> Option<Self> {
        let [cells, _height, _width, dy, dx, period, greatest_rule, rule, discoverer, name] = last_fields(line, ':')?;
        let (period, divisor) = period.split_once('/').unwrap_or((period, ""));
        let (period, shift) = (period.parse().ok()?, [dx.parse().ok()?, dy.parse().ok()?]);
        Some(Self { name, discoverer, rule, greatest_rule, period, is_glide_symmetric: divisor == "2", shift, cells })
    }

    /// Gives the builder the rule, and keeps the other fields as the pattern's name, author and comments.
    fn describe(&self, builder: &mut WorldBuilder) -> Result<()> {
        builder.set_rule(self.rule)?;
        let Self { period, shift: [dx, dy], .. } = *self;
        let is_square = builder.states.rule.is_none_or(|rule| !rule.is_hexagonal());
        let kind = match [dx.unsigned_abs(), dy.unsigned_abs()] {
            [0, 0] if period == 1 => "Still life".into(),
            [0, 0] => format!("Period {period} oscillator"),
            [0, cells] | [cells, 0] if is_square => format!("{} orthogonal spaceship", speed(cells, period)),
            [across, down] if is_square && across == down => format!("{} diagonal spaceship", speed(across, period)),
            _ => format!("({dx},{dy})c/{period} spaceship"),
        };
        builder.add_labelled_comment(&format!("Name: {}", if self.name.is_empty() { &kind } else { self.name }))?;
        if !self.discoverer.is_empty() {
            builder.add_labelled_comment(&format!("Author: {}", self.discoverer))?;
        }
        if [dx, dy] != [0, 0] {
            let symmetry = if self.is_glide_symmetric { ", glide symmetric" } else { "" };
            builder.add_comment(&format!("{kind} of period {period}{symmetry}."))?;
        } else if !self.name.is_empty() {
            builder.add_comment(&format!("{kind}."))?;
        }
        if !self.greatest_rule.is_empty() && self.greatest_rule != self.rule {
            builder.add_comment(&format!("It works in the rules from {} to {}.", self.rule, self.greatest_rule))?;
        }
        match self.cells.split_once('!').map(|(_, remark)| remark.trim_matches([',', ':', ' ', '\t'])) {
            None | Some("") => Ok(()),
            Some(remark) => builder.add_comment(remark),
        }
    }
}

/// Splits off the last fields of a line, the very last first, and trims them. The rest of the line comes last.
fn last_fields<const N: usize>(line: &str, separator: char) -> Option<[&str; N]> {
    line.rsplitn(N, separator).map(str::trim).collect::<Vec<_>>().try_into().ok()
}

/// Writes a speed as the databases list it, without reducing it, as in `2c/4`.
fn speed(cells: u64, period: u64) -> String {
    if cells == 1 { format!("c/{period}") } else { format!("{cells}c/{period}") }
}
