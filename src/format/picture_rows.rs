//! Reads and writes rows that are drawn with one character a cell, as in plaintext, Vaca and Life 1.05.

use std::io::Write;

use super::export::{Export, picture_size};
use super::lines::Lines;
use crate::cells::Rect;
use crate::error::{Error, Result};
use crate::limits::FLAT_COORDINATE;

/// How the rows of one file are drawn.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct RowStyle {
    /// Whether spaces are dead cells, and not indentation.
    pub(super) has_spaces: bool,
    /// Whether spaces only separate the cells, as in `. O .`.
    pub(super) has_separators: bool,
    /// Whether `#` is a live cell, rather than only the start of a comment.
    pub(super) has_hashes: bool,
    /// Whether a cell may be preceded by a repeat count, as in dblife.
    pub(super) has_counts: bool,
    /// Whether `b` is a dead cell, as in RLE.
    pub(super) has_letters: bool,
}

impl RowStyle {
    fn is_live(self, symbol: char) -> bool {
        matches!(symbol, 'O' | 'o' | '*' | 'X' | 'x' | '@' | '█' | '■' | '●') || (symbol == '#' && self.has_hashes)
    }

    fn is_dead(self, symbol: char) -> bool {
        matches!(symbol, '.' | '·' | '□') || (symbol == ' ' && self.has_spaces) || (symbol == 'b' && self.has_letters)
    }

    fn is_cell(self, symbol: char) -> bool {
        self.is_live(symbol) || self.is_dead(symbol) || (symbol.is_ascii_digit() && self.has_counts)
    }

    /// Whether a line consists mostly of cells. A row with a stray character still counts, so that it gives an error
    /// instead of being taken for a title.
    pub(super) fn is_row(self, line: &str) -> bool {
        let (cells, length) =
            (line.chars().filter(|&symbol| self.is_cell(symbol) && symbol != ' ').count(), line.chars().count());
        let is_rle = line.contains(['$', '!'])
            || line.contains(|c: char| (('1'..='9').contains(&c) || c == 'b') && !self.is_cell(c));
        line.contains(|symbol| self.is_live(symbol) || self.is_dead(symbol))
            && (cells + line.matches(' ').count() == length
                || (line.contains('.') && !line.starts_with('#') && !is_rle && 2 * cells >= length))
    }
}

/// Reads rows that are drawn with one character a cell. If rows are indented unevenly before any dead cell has been
/// seen, it gives an error, because their spaces may be meant as dead cells.
#[derive(Default)]
pub(super) struct RowReader {
    style: RowStyle,
    indentation: Option<usize>,
    saw_dot: bool,
}

impl RowReader {
    pub(super) fn new(style: RowStyle) -> Self {
        Self { style, ..Self::default() }
    }

    /// Reads the current line to its end, and calls `live` with the first column and the length of each run of live
    /// cells. Returns the row's width.
    pub(super) fn read(&mut self, lines: &mut Lines, mut live: impl FnMut(i64, i64) -> Result<()>) -> Result<i64> {
        let style = self.style;
        self.saw_dot = self.saw_dot || lines.text().contains(|symbol| style.is_dead(symbol));
        if !(self.saw_dot || style.has_spaces || lines.text().is_empty())
            && *self.indentation.get_or_insert(lines.indentation()) != lines.indentation()
        {
            return Err(Error::invalid(
                "the rows are indented unevenly; if the spaces are dead cells, replace them with dots",
            ));
        }
        let mut x = if style.has_spaces && !lines.text().is_empty() { lines.indentation() as i64 } else { 0 };
        let (mut count, mut run_start) = (0i64, None);
        loop {
            for symbol in lines.text().chars() {
                if style.is_live(symbol) {
                    run_start.get_or_insert(x);
                } else if style.is_dead(symbol) {
                    run_start.take().map_or(Ok(()), |start| live(start, x - start))?;
                } else if symbol == ' ' && style.has_separators {
                    continue;
                } else if let Some(digit) = symbol.to_digit(10).filter(|_| style.has_counts) {
                    count = (10 * count + i64::from(digit)).min(FLAT_COORDINATE / 4);
                    continue;
                } else {
                    return Err(Error::invalid(format!(
                        "unexpected {symbol:?} in a row: . is dead, and O, * and X are live"
                    )));
                }
                x += std::mem::take(&mut count).max(1);
                if x >= FLAT_COORDINATE / 4 {
                    return Err(Error::too_large("the run count is too large: a row reaches at most 2^58 cells"));
                }
            }
            if !lines.continues() || !lines.advance()? {
                return run_start.map_or(Ok(()), |start| live(start, x - start)).map(|()| x);
            }
        }
    }
}

/// Writes every cell of `area` as one character. `symbols` are those for a live cell, a dead cell and an obstacle.
/// `margin` is the number of empty columns to write before the area, and of empty rows above it.
pub(super) fn write_rows(
    export: &Export,
    area: &Rect,
    margin: [i64; 2],
    symbols: [char; 3],
    out: &mut impl Write,
) -> Result<()> {
    let (width, height) = picture_size(area)?;
    let (width, height) = (width + margin[0], height + margin[1]);
    let mut writer =
        RowWriter { out, width, symbols: symbols.map(|symbol| symbol.to_string().repeat(CHUNK)), x: 0, y: 0 };
    export.for_each_run(area, |run| {
        writer.move_to(run.x + margin[0], run.y + margin[1])?;
        writer.repeat(if run.is_obstacle() { 2 } else { usize::from(run.code % 2 == 0) }, run.length)
    })?;
    writer.move_to(0, height)
}

/// The most copies of a symbol that are written in one call.
const CHUNK: usize = 256;

struct RowWriter<'a, W> {
    out: &'a mut W,
    width: i64,
    /// The symbols for live, dead and obstacle, each repeated [`CHUNK`] times.
    symbols: [String; 3],
    x: i64,
    y: i64,
}

impl<W: Write> RowWriter<'_, W> {
    /// Writes dead cells and line breaks up to the cell (`x`, `y`).
    fn move_to(&mut self, x: i64, y: i64) -> Result<()> {
        while self.y < y {
            self.repeat(1, self.width - self.x)?;
            self.out.write_all(b"\n")?;
            (self.x, self.y) = (0, self.y + 1);
        }
        self.repeat(1, x - self.x)
    }

    fn repeat(&mut self, symbol: usize, count: i64) -> Result<()> {
        let chunk = self.symbols[symbol].as_bytes();
        for done in (0..count).step_by(CHUNK) {
            self.out.write_all(&chunk[..chunk.len() / CHUNK * CHUNK.min((count - done) as usize)])?;
        }
        self.x += count;
        Ok(())
    }
}
