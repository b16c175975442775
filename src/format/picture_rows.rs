//! Rows drawn with one character a cell, as plaintext, Vaca and Life 1.05 have them.

use std::io::Write;

use super::export::{Export, picture_size};
use super::lines::Lines;
use crate::cells::Rect;
use crate::error::{Error, Result};

fn is_live(symbol: char) -> bool {
    matches!(symbol, 'O' | 'o' | '*' | 'X' | 'x')
}

/// Whether a line is mostly cells, so that a stray character in it is an error and does not make it a title.
pub(super) fn looks_like(line: &str) -> bool {
    let cells = line.chars().filter(|&symbol| symbol == '.' || is_live(symbol)).count();
    let is_counted = line.contains(['$', '!']) || line.contains(|c: char| ('1'..='9').contains(&c) || c == 'b');
    cells > 0
        && (cells + line.matches(' ').count() == line.len()
            || (line.contains('.') && !is_counted && 2 * cells >= line.len()))
}

/// Reads rows, and watches for spaces that stand for dead cells, which would pass for indentation.
#[derive(Default)]
pub(super) struct RowReader {
    indentation: Option<usize>,
    saw_dot: bool,
}

impl RowReader {
    /// Reads the current line to its end, giving `live` the start and length of each run. Returns the row's width.
    pub(super) fn read(&mut self, lines: &mut Lines, mut live: impl FnMut(i64, i64) -> Result<()>) -> Result<i64> {
        self.saw_dot = self.saw_dot || lines.text().contains('.');
        if !self.saw_dot
            && !lines.text().is_empty()
            && *self.indentation.get_or_insert(lines.indentation()) != lines.indentation()
        {
            return Err(Error::invalid(
                "the rows are indented unevenly; if the spaces are dead cells, replace them with dots",
            ));
        }
        let mut x = 0;
        loop {
            let text = lines.text();
            if let Some(stray) = text.chars().find(|&symbol| symbol != '.' && !is_live(symbol)) {
                return Err(Error::invalid(format!(
                    "unexpected {stray:?} in a row: . is dead, and O, * and X are live"
                )));
            }
            for run in text.as_bytes().chunk_by(|a, b| a == b) {
                if run[0] != b'.' {
                    live(x, run.len() as i64)?;
                }
                x += run.len() as i64;
            }
            if !lines.continues() || !lines.advance()? {
                return Ok(x);
            }
        }
    }
}

/// Writes every cell of `area` as one of the live, dead and obstacle symbols.
pub(super) fn write_rows(export: &Export, area: &Rect, symbols: [char; 3], out: &mut impl Write) -> Result<()> {
    let (width, height) = picture_size(area)?;
    let mut writer =
        RowWriter { out, width, symbols: symbols.map(|symbol| symbol.to_string().repeat(CHUNK)), x: 0, y: 0 };
    export.for_each_run(area, |run| {
        writer.move_to(run.x, run.y)?;
        writer.repeat(if run.is_obstacle { 2 } else { 0 }, run.length)
    })?;
    writer.move_to(0, height)
}

const CHUNK: usize = 256;

struct RowWriter<'a, W> {
    out: &'a mut W,
    width: i64,
    /// Each symbol [`CHUNK`] times over.
    symbols: [String; 3],
    x: i64,
    y: i64,
}

impl<W: Write> RowWriter<'_, W> {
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
