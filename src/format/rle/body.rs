//! Parses the cells of an RLE file: its counts and symbols, which may be broken into lines anywhere.

use crate::cells::Planes;
use crate::cells::tree::{Quadtree, RowBuilder};
use crate::error::{Error, Result};
use crate::format::state_planes::StateReader;
use crate::limits::FLAT_COORDINATE;
use crate::memory::Budget;

/// A parser for the cells of RLE, which is fed one piece of text at a time and builds a tree for each plane.
pub(in crate::format) struct RleBody {
    rows: Planes<RowBuilder>,
    budget: Budget,
    x: i64,
    y: i64,
    extent: (u64, u64),
    /// The length of the longest row that has ended, with any dead cells that are written at its end.
    widest: i64,
    /// The repeat count that has been read for the next symbol.
    count: Option<i64>,
    /// A letter from `p` to `y` whose meaning depends on the next symbol. Before a capital it starts a two-letter state
    /// such as `pA`, and otherwise it is a live cell.
    prefix: Option<u8>,
    /// Whether a letter such as `B` or `O` has been read as a capital form of `b` or `o`. A two-state rule allows that,
    /// but not in a file that also has multi-state symbols such as `A` and `.`.
    saw_capitals: bool,
    /// Whether a multi-state symbol, such as `A` or `.`, has been read.
    saw_state_letters: bool,
    started: bool,
    ended: bool,
}

impl RleBody {
    pub(in crate::format) fn new(budget: Budget) -> Self {
        Self {
            rows: Planes::new(RowBuilder::new(budget), RowBuilder::new(budget)),
            budget,
            x: 0,
            y: 0,
            extent: (0, 0),
            widest: 0,
            count: None,
            prefix: None,
            saw_capitals: false,
            saw_state_letters: false,
            started: false,
            ended: false,
        }
    }

    pub(super) fn has_started(&self) -> bool {
        self.started
    }

    pub(in crate::format) fn has_ended(&self) -> bool {
        self.ended
    }

    /// The width and height from the pattern's corner to its furthest cells so far.
    pub(in crate::format) fn extent(&self) -> (u64, u64) {
        self.extent
    }

    /// The width and height of all that has been read, dead cells and empty rows included. This is the size that
    /// LifeViewer gives a pattern, whatever its header says. Text with no cells at all counts as one dead cell.
    pub(in crate::format) fn written_size(&self) -> [u64; 2] {
        match self.widest.max(self.x + self.prefix.map_or(0, |_| self.count.unwrap_or(1))) {
            0 => [1, 1],
            width => [width as u64, self.y as u64 + 1],
        }
    }

    pub(in crate::format) fn read(&mut self, text: &str, states: &mut StateReader) -> Result<()> {
        self.started |= !text.is_empty();
        for (at, symbol) in text.bytes().enumerate() {
            if let Some(prefix) = self.prefix.take() {
                if (b'A'..=b'X').contains(&symbol) {
                    self.put(24 * u32::from(prefix - b'o') + u32::from(symbol - b'@'), states)?;
                    continue;
                }
                self.put_live()?;
            }
            match symbol {
                b'0'..=b'9' => self.add_digit(symbol - b'0')?,
                b'b' => self.x = self.advanced(self.x)?,
                b'o' => self.put_live()?,
                b'$' => (self.widest, self.x, self.y) = (self.widest.max(self.x), 0, self.advanced(self.y)?),
                b' ' | b'\t' => {}
                b'!' => {
                    self.ended = true;
                    break;
                }
                b'.' | b'A'..=b'Z' => self.put_state(symbol, states)?,
                b'p'..=b'y' => self.prefix = Some(symbol),
                b'a'..=b'z' if states.has_two_states() => self.put_live()?,
                b'a'..=b'n' => self.put_state(symbol.to_ascii_uppercase(), states)?,
                _ => {
                    let found = text.get(at..).and_then(|rest| rest.chars().next()).unwrap_or_default();
                    return Err(Error::invalid(format!(
                        "unexpected {found:?} in RLE, which has counts, b, o, $ and !"
                    )));
                }
            }
        }
        Ok(())
    }

    fn add_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0).saturating_mul(10).saturating_add(digit.into());
        self.count = Some(count);
        if count < FLAT_COORDINATE { Ok(()) } else { Err(too_far()) }
    }

    /// Adds a run whose symbol is `.` or a capital letter.
    fn put_state(&mut self, symbol: u8, states: &mut StateReader) -> Result<()> {
        let state = if symbol == b'.' { 0 } else { u32::from(symbol - b'@') };
        let is_capital = states.has_two_states() && matches!(symbol, b'B' | b'O' | b'X' | b'Y' | b'Z');
        *(if is_capital { &mut self.saw_capitals } else { &mut self.saw_state_letters }) = true;
        match (is_capital, self.saw_capitals && self.saw_state_letters) {
            (true, false) => self.put((symbol != b'B').into(), states),
            (false, true) if state < 2 => {
                Err(Error::unsupported("the cells have several states, but the rule has two"))
            }
            _ => self.put(state, states),
        }
    }

    /// Moves the cursor past a run of cells whose length is the repeat count just read, and extends the pattern's size
    /// to include it. Returns the run's first column.
    #[inline]
    fn occupy(&mut self) -> Result<i64> {
        let (start, end) = (self.x, self.advanced(self.x)?);
        (self.x, self.extent) = (end, (self.extent.0.max(end as u64), self.y as u64 + 1));
        Ok(start)
    }

    /// Adds a run of state 1, which is only in the first plane under every rule.
    #[inline]
    fn put_live(&mut self) -> Result<()> {
        let start = self.occupy()?;
        self.rows.live.add(start, self.y, self.x - start)
    }

    /// Adds a run of cells in `state`, whose length is the repeat count just read.
    pub(in crate::format) fn put(&mut self, state: u32, states: &mut StateReader) -> Result<()> {
        match state {
            0 => self.advanced(self.x).map(|end| self.x = end),
            1 => self.put_live(),
            _ => {
                let (start, end, y, budget) = (self.occupy()?, self.x, self.y, self.budget);
                states.spread(state, &mut self.rows, || RowBuilder::new(budget), |rows| rows.add(start, y, end - start))
            }
        }
    }

    /// Consumes the repeat count just read, which is 1 if there was none, and returns `from` plus that count.
    #[inline]
    fn advanced(&mut self, from: i64) -> Result<i64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::invalid("a run count of 0 has no agreed meaning")),
            count if from + count >= FLAT_COORDINATE => Err(too_far()),
            count => Ok(from + count),
        }
    }

    pub(in crate::format) fn finish(mut self) -> Result<Planes<Quadtree>> {
        if self.prefix.is_some() {
            self.put_live()?;
        }
        if self.count.is_some() && !self.ended {
            return Err(Error::invalid("the file is cut off in the middle of a run"));
        }
        self.rows.try_map(RowBuilder::finish)
    }
}

/// Whether a text has only digits and the usual symbols of RLE, and so is unlikely to be an ordinary word.
pub(in crate::format) fn is_spelt_as_cells(text: &str) -> bool {
    text.bytes().enumerate().all(|(at, symbol)| match symbol {
        b'0'..=b'9' | b'b' | b'o' | b'.' | b'$' | b'!' | b'A'..=b'X' | b'x'..=b'z' => true,
        b'p'..=b'w' => matches!(text.as_bytes().get(at + 1), None | Some(b'A'..=b'X')),
        _ => false,
    })
}

fn too_far() -> Error {
    Error::too_large("the run count is too large: RLE reaches at most 2^60 cells from its corner")
}
