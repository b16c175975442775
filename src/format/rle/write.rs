//! Writes RLE that Golly opens with the same cells in the same place.

use std::io::Write;

use crate::cells::tree::CellRun;
use crate::error::Result;
use crate::format::export::Export;

const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    let area = export.occupied_area();
    let (x, y, width, height) = area.clone().map(|area| (area.x, area.y, area.width, area.height)).unwrap_or_default();
    // Golly honours this only as the first line. Where it would say nothing it is left out, so that the pattern is
    // still centred when it is put on a grid.
    if let Some(generation) = export.generation() {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
    } else if x.bits() + y.bits() > 0 || export.world.topology().grid().is_some() {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    export.write_metadata(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", export.rule_text())?;

    let [dead, live] = if export.has_obstacles() { *b".A" } else { *b"bo" };
    let mut line = LineWriter { out, text: Vec::new() };
    let (mut x, mut y) = (0, 0);
    let put_run = |run: CellRun| {
        if run.y > y {
            line.put(run.y - y, b'$')?;
            (x, y) = (0, run.y);
        }
        line.put(run.x - x, dead)?;
        x = run.x + run.length;
        line.put(run.length, if run.is_obstacle { b'E' } else { live })
    };
    area.map_or(Ok(()), |area| export.for_each_run(&area, put_run))?;
    line.put(1, b'!')?;
    line.end_at(line.text.len())
}

struct LineWriter<'a, W> {
    out: &'a mut W,
    text: Vec<u8>,
}

impl<W: Write> LineWriter<'_, W> {
    fn put(&mut self, count: i64, symbol: u8) -> Result<()> {
        let before = self.text.len();
        match count {
            0 => return Ok(()),
            1 => {}
            2..=9 => self.text.push(b'0' + count as u8),
            _ => write!(self.text, "{count}")?,
        }
        self.text.push(symbol);
        if self.text.len() > LINE_LENGTH { self.end_at(before) } else { Ok(()) }
    }

    fn end_at(&mut self, length: usize) -> Result<()> {
        self.out.write_all(&self.text[..length])?;
        self.text.drain(..length);
        Ok(self.out.write_all(b"\n")?)
    }
}
