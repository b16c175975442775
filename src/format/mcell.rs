//! Mirek Wójtowicz's MCell format (`.mcl`), which is read but not written.

use std::collections::BTreeSet;

use super::lines::{Lines, split_mark};
use super::rle::RleBody;
use super::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::error::{Error, Result, quoted};
use crate::limits::RULE_CHARACTERS;
use crate::rule::is_name;
use crate::world::named_states;

/// The `#RULE` text that stands for LifeHistory in an MCell file, which spells that rule out as a table. If more
/// numbers follow this text, the file uses an older numbering of LifeHistory's states.
const HISTORY_TABLE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

/// The settings from the lines of an MCell file that come before the cells.
#[derive(Default)]
struct McellHeader {
    game: String,
    /// The text of the `#RULE` lines. A long rule is spread over several of them.
    rule: String,
    golly_rule: Option<String>,
    board: Option<[u32; 2]>,
    wraps: bool,
}

impl McellHeader {
    fn is_old_history(&self) -> bool {
        self.golly_rule.is_none() && self.rule.strip_prefix(HISTORY_TABLE).is_some_and(|rest| rest.starts_with(','))
    }

    /// Gives the builder the rule and the board, and returns the number of states.
    fn apply(&self, builder: &mut WorldBuilder) -> Result<u32> {
        let is_known_game =
            ["", "life", "generations", "larger than life", "margolus"].contains(&self.game.to_lowercase().as_str());
        let rule = match &self.golly_rule {
            Some(rule) => rule,
            None if self.rule.starts_with(HISTORY_TABLE) => "LifeHistory",
            None if is_known_game || is_name(&self.rule) => &self.rule,
            None => {
                return Err(Error::unsupported(format!(
                    "the rules of MCell's game {} are not supported",
                    quoted(&self.game)
                )));
            }
        };
        match self.board.filter(|_| !rule.contains(':')) {
            Some([width, height]) => {
                builder.set_rule(&format!("{rule}:{}{width},{height}", if self.wraps { 'T' } else { 'P' }))?
            }
            None => builder.set_rule(rule)?,
        }
        // If the rule is not found, any state is allowed here. The error is reported when the file ends, unless the
        // options replace the rule.
        Ok(builder.find_rule().map_or(256, |rule| rule.states()))
    }
}

pub(super) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let (mut header, mut body, mut states) = (McellHeader::default(), RleBody::new(builder.budget), None);
    let mut surplus = BTreeSet::new();
    while lines.advance()? {
        let (mark, rest) = split_mark(lines.whole()?);
        let rest = rest.trim();
        match mark.to_ascii_uppercase().as_str() {
            "#GAME" => header.game = rest.into(),
            "#RULE"
                if header.rule.is_empty() || (header.rule.ends_with(',') && header.rule.len() < RULE_CHARACTERS) =>
            {
                header.rule += rest
            }
            "#GOLLY" if header.golly_rule.is_none() => header.golly_rule = Some(rest.into()),
            "#BOARD" => header.board = Some(board(rest)?),
            "#WRAP" => header.wraps = rest == "1",
            "#D" => builder.add_labelled_comment(rest)?,
            "#L" => {
                let count = *states.insert(states.map_or_else(|| header.apply(builder), Ok)?);
                read_cells(rest, &mut body, count, header.is_old_history(), &mut surplus, builder)?;
            }
            _ => {}
        }
    }
    states.map_or_else(|| header.apply(builder), Ok)?;
    if let Some(named) = named_states(&Vec::from_iter(surplus)) {
        builder.warn(format!("the rule lacks {named}, so as in Golly those cells became state 1"));
    }
    let trees = body.finish()?;
    // MCell gives no position, so the cells are centred on the board.
    let corner =
        Rect::around(trees.iter().map(|tree| tree.bounds())).zip(builder.topology.grid()).map(|(cells, grid)| {
            grid.corner()
                .plus(&Point::new((grid.width + 1u32 - cells.width) >> 1, (grid.height + 1u32 - cells.height) >> 1))
        });
    Ok(ParsedCells { trees, anchor: Anchor::Corner(corner.unwrap_or_default()) })
}

fn board(text: &str) -> Result<[u32; 2]> {
    let sides = text
        .split_once(['x', 'X'])
        .and_then(|(width, height)| Some([width.trim().parse().ok()?, height.trim().parse().ok()?]));
    sides.ok_or_else(|| {
        Error::invalid(format!("expected a width and a height, as in #BOARD 80x60, found {}", quoted(text)))
    })
}

/// Reads the cells on one `#L` line. They are written as in RLE, except that a letter from `a` to `j` adds 24, 48 and
/// so on to the state that follows. A state that the rule lacks is read as 1, and is added to `surplus`. If
/// `is_old_history` is true, the states are converted from an older numbering of LifeHistory's.
fn read_cells(
    text: &str,
    body: &mut RleBody,
    states: u32,
    is_old_history: bool,
    surplus: &mut BTreeSet<u32>,
    builder: &mut WorldBuilder,
) -> Result<()> {
    let mut high = 0;
    for symbol in text.trim_end_matches(|c: char| c.is_ascii_digit()).split_inclusive(|_| true) {
        match symbol.as_bytes()[0] {
            letter @ b'a'..=b'j' => high = 24 * u32::from(letter - b'a' + 1),
            letter @ b'A'..=b'X' => {
                let state = match (std::mem::take(&mut high) + u32::from(letter - b'@'), is_old_history) {
                    (3, true) => 5,
                    (5, true) => 3,
                    (8, true) => 4,
                    (state, _) => state,
                };
                if state >= states {
                    surplus.insert(state);
                }
                body.put(if state < states { state } else { 1 }, &mut builder.states)?;
            }
            b'0'..=b'9' | b'.' | b'$' | b' ' => body.read(symbol, &mut builder.states)?,
            _ => {
                return Err(Error::invalid(format!(
                    "unexpected {symbol:?} in MCell's cells, which have counts, ., A to X and $"
                )));
            }
        }
    }
    Ok(())
}
