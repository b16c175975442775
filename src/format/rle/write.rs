//! Writes RLE that Golly opens with the same cells in the same place.

use std::io::Write;

use crate::cells::Rect;
use crate::cells::tree::CellRun;
use crate::error::Result;
use crate::format::export::Export;
use crate::format::state_planes::OBSTACLE_MARK;
use crate::world::Topology;

const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    let area = export.occupied_area();
    let (x, y, width, height) = area.clone().map(|area| (area.x, area.y, area.width, area.height)).unwrap_or_default();
    // Golly honours `#CXRLE` only as the first line. It is left out for a pattern at the origin of the plane at
    // generation 0, so that such a pattern is still centred when it is opened on a grid.
    if let Some(generation) = export.generation() {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
    } else if x.bits() + y.bits() > 0 || export.world.topology() != Topology::Unbounded {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    export.write_metadata(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", export.rule_text())?;
    write_body(export, area.as_ref(), "", out)?;
    if let Some(obstacles) = &export.obstacles_apart {
        write_body(obstacles, area.as_ref(), OBSTACLE_MARK, out)?;
    }
    export.rule_file().map_or(Ok(()), |source| Ok(write!(out, "\n{source}")?))
}

/// Writes the cells and the closing `!`, starting each line with the prefix `mark`.
fn write_body(export: &Export, area: Option<&Rect>, mark: &str, out: &mut impl Write) -> Result<()> {
    let has_two_states = export.rule.states() == 2;
    let mut line = LineWriter { out, mark, text: Vec::new() };
    let (mut x, mut y) = (0, 0);
    let put_run = |run: CellRun| {
        if run.y > y {
            line.put(run.y - y, b"$")?;
            (x, y) = (0, run.y);
        }
        line.put(run.x - x, if has_two_states { b"b" } else { b"." })?;
        x = run.x + run.length;
        if has_two_states {
            return line.put(run.length, b"o");
        }
        match export.state_of(run.code, run.is_obstacle()) - 1 {
            from_a @ ..24 => line.put(run.length, &[b'A' + from_a]),
            from_a => line.put(run.length, &[b'o' + from_a / 24, b'A' + from_a % 24]),
        }
    };
    area.map_or(Ok(()), |area| export.for_each_run(area, put_run))?;
    line.put(1, b"!")?;
    line.end_at(line.text.len())
}

/// Collects runs into lines of at most [`LINE_LENGTH`] characters, without breaking a run.
struct LineWriter<'a, W> {
    out: &'a mut W,
    mark: &'a str,
    text: Vec<u8>,
}

impl<W: Write> LineWriter<'_, W> {
    #[inline]
    fn put(&mut self, count: i64, symbol: &[u8]) -> Result<()> {
        let before = self.text.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.text.push(b'0' + count as u8),
            _ => write!(self.text, "{count}")?,
        }
        self.text.extend_from_slice(symbol);
        if self.text.len() > LINE_LENGTH { self.end_at(before) } else { Ok(()) }
    }

    /// Writes the first `length` bytes that have been collected as a line, and keeps the rest for the next line.
    fn end_at(&mut self, length: usize) -> Result<()> {
        self.out.write_all(self.mark.as_bytes())?;
        self.out.write_all(&self.text[..length])?;
        self.text.drain(..length);
        Ok(self.out.write_all(b"\n")?)
    }
}
