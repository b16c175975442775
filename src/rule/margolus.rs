//! Margolus rules, which replace each block of 2 by 2 cells as a whole.
//!
//! The plane is cut into blocks in two ways, which take turns. In an even generation the top-left cell of each block
//! has even x and y, and in an odd generation it has odd x and y.

use std::fmt;

use crate::error::{Error, Result, quoted};

/// What each block becomes. A block is a number with a bit for each live cell: 1 for the top left, 2 for the top right,
/// 4 for the bottom left and 8 for the bottom right.
pub(crate) type BlockTable = [u8; 16];

const FULL: u8 = 15;

/// A Margolus rule, with its table as it is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct MargolusRule(BlockTable);

impl MargolusRule {
    /// Reads `m0,8,4,...` or MCell's `ms,d0;8;4;...`. Returns `None` if the text, which must be in lower case, is in
    /// neither notation.
    pub(super) fn parse(text: &str) -> Option<Result<Self>> {
        let numbers = text.strip_prefix("ms,d").or(text.strip_prefix('m'))?;
        let is_list = numbers.starts_with(|c: char| c.is_ascii_digit()) && numbers.contains([',', ';']);
        is_list.then(|| parse_table(numbers, "Margolus").and_then(Self::new))
    }

    fn new(table: BlockTable) -> Result<Self> {
        match table {
            [0, ..] | [FULL, .., 0] => Ok(Self(table)),
            _ => Err(Error::unsupported("a Margolus rule must start with 0, or else start with 15 and end with 0")),
        }
    }

    /// Whether empty blocks become full and full ones empty, so that the background is alive in odd generations.
    pub(super) fn flashes(self) -> bool {
        self.0[0] == FULL
    }

    /// The table with which engines step from an odd generation if `is_odd`, and otherwise from an even one. If the
    /// background flashes, cells are stored as their difference from it, so an empty block always stays empty.
    pub(crate) fn stored(self, is_odd: bool) -> BlockTable {
        std::array::from_fn(|block| match (self.flashes(), is_odd) {
            (false, _) => self.0[block],
            (true, false) => FULL - self.0[block],
            (true, true) => self.0[usize::from(FULL) - block],
        })
    }

    /// The rule whose [stored](Self::stored) tables are this one's, with the even and the odd one exchanged.
    pub(super) fn with_steps_exchanged(self) -> Self {
        if self.flashes() { Self(self.stored(true).map(|block| FULL - block)) } else { self }
    }

    /// The rule each of whose [stored](Self::stored) tables undoes this rule's for the same parity. Returns `None` if
    /// two blocks have the same successor.
    pub(super) fn inverse(self) -> Option<Self> {
        let mut table = [0; 16];
        for (block, earlier) in (0..).zip(&mut table) {
            *earlier = self.0.iter().position(|&later| later == block)? as u8;
        }
        Some(Self(table).with_steps_exchanged())
    }
}

/// Reads the 16 numbers of a table, which are separated by commas or semicolons. `family` names the rule in an error.
pub(super) fn parse_table(numbers: &str, family: &str) -> Result<[u8; 16]> {
    let entry = |text: &str| {
        let number = text.parse::<u8>().ok().filter(|&number| number <= FULL && !text.starts_with('+'));
        number.ok_or_else(|| Error::invalid(format!("a {family} rule has numbers from 0 to 15, not {}", quoted(text))))
    };
    let entries = numbers.split([',', ';']).map(entry).collect::<Result<Vec<u8>>>()?;
    entries[..].try_into().map_err(|_| Error::invalid(format!("a {family} rule has 16 numbers, not {}", entries.len())))
}

pub(super) fn spell_table(table: [u8; 16]) -> String {
    table.map(|entry| entry.to_string()).join(",")
}

impl fmt::Display for MargolusRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "M{}", spell_table(self.0))
    }
}
