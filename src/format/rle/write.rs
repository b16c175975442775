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
    // A reader lines the top-left cell up with the rule's blocks or triangles, and starts with the rule's even step, as
    // `format/alignment.rs` explains. So the rows may need an empty column before them, or an empty row above.
    let (x, y, width, height) = area.clone().map(|area| (area.x, area.y, area.width, area.height)).unwrap_or_default();
    let parity = export.world.spec().aligned_parity(export.world.generation());
    let margin = parity.map_or([0; 2], |parity| [x.bit(0) != parity.x, y.bit(0) != parity.y].map(i64::from));
    let (x, y, width, height) = (x - margin[0], y - margin[1], width + margin[0], height + margin[1]);
    let is_odd = export.world.generation().bit(0);
    let rule = if is_odd { export.rule.with_block_steps_exchanged() } else { export.rule };
    // Golly honours `#CXRLE` only as the first line. It is left out for a pattern at the origin of the plane at
    // generation 0, so that such a pattern is still centred when it is opened on a grid.
    if let Some(generation) = export.generation() {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
    } else if x.bits() + y.bits() > 0 || export.world.topology() != Topology::Unbounded {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    export.write_metadata(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", export.rule_text(rule))?;
    write_body(export, area.as_ref(), margin, "", out)?;
    if let Some(obstacles) = &export.obstacles_apart {
        write_body(obstacles, area.as_ref(), margin, OBSTACLE_MARK, out)?;
    }
    export.rule_file().map_or(Ok(()), |source| Ok(write!(out, "\n{source}")?))
}

/// Writes the cells and the closing `!`, starting each line with the prefix `mark`. `margin` is the number of
/// empty columns before `area`, and of empty rows above it.
fn write_body(export: &Export, area: Option<&Rect>, margin: [i64; 2], mark: &str, out: &mut impl Write) -> Result<()> {
    let has_two_states = export.rule.states() == 2;
    let mut line = LineWriter { out, mark, text: Vec::new() };
    let [mut x, mut y] = margin.map(|cells| -cells);
    let put_run = |run: CellRun| {
        if run.y > y {
            line.put(run.y - y, b"$")?;
            (x, y) = (-margin[0], run.y);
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
