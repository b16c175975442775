//! Writes RLE that Golly opens with the same cells in the same place.

use std::io::Write;

use num_traits::ToPrimitive;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::CellRun;
use crate::error::Result;
use crate::format::alignment::ViewerPlacement;
use crate::format::export::Export;
use crate::format::state_planes::OBSTACLE_MARK;
use crate::world::Topology;

const LINE_LENGTH: usize = 70;

pub(in crate::format) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    let area = export.occupied_area();
    let (x, y, width, height) = area.clone().map(|area| (area.x, area.y, area.width, area.height)).unwrap_or_default();
    let margin = export.margin_before(&corner_of(export));
    let (x, y, width, height) = (x - margin[0], y - margin[1], width + margin[0], height + margin[1]);
    let is_odd = export.world.generation().bit(0);
    let rule = if is_odd { export.rule.with_steps_exchanged() } else { export.rule };
    // Golly honours `#CXRLE` only as the first line. It is left out for a pattern at the origin of the plane at
    // generation 0, so that such a pattern is still centred when it is opened on a grid.
    if let Some(generation) = export.generation() {
        writeln!(out, "#CXRLE Pos={x},{y} Gen={generation}")?;
    } else if x.bits() + y.bits() > 0 || export.world.topology() != Topology::Unbounded {
        writeln!(out, "#CXRLE Pos={x},{y}")?;
    }
    export.write_metadata(out, ["#N ", "#O ", "#C "])?;
    writeln!(out, "x = {width}, y = {height}, rule = {}", export.rule_text(rule))?;
    write_body(export, area.as_ref(), BodyPadding { margin, least_size: [0; 2] }, "", out)?;
    if let Some(obstacles) = &export.obstacles_apart {
        write_body(obstacles, area.as_ref(), BodyPadding { margin, least_size: [0; 2] }, OBSTACLE_MARK, out)?;
    }
    export.rule_file().map_or(Ok(()), |source| Ok(write!(out, "\n{source}")?))
}

/// The cell from which the positions of a script will count, when the file that [`write()`] writes is read.
pub(in crate::format) fn script_origin(export: &Export) -> Point {
    let [left, top] = export.margin_before(&corner_of(export));
    let corner = corner_of(export).minus(&Point::new(left, top));
    let written = export.written_area().map(|cells| Rect::spanning(corner.clone(), &cells.last()));
    let size = written.map_or([1, 1], |own| [own.width, own.height].map(|side| side.to_u64().unwrap_or(u64::MAX)));
    let has_grid = export.world.topology() != Topology::Unbounded;
    ViewerPlacement { stated: corner.clone(), size, has_grid }.script_origin(&corner, export.rule)
}

/// Writes only the cells, with enough dead ones that their [size](super::RleBody::written_size) is that of `area`.
pub(in crate::format) fn write_rectangle(export: &Export, area: &Rect, out: &mut impl Write) -> Result<()> {
    let is_wide_enough = export.occupied_area().is_some_and(|cells| cells.last().x == area.last().x);
    let [width, height] = [&area.width, &area.height].map(|side| side.to_i64().unwrap_or(0));
    let least_size = [if is_wide_enough { 0 } else { width }, height];
    write_body(export, Some(area), BodyPadding { margin: [0; 2], least_size }, "", out)
}

fn corner_of(export: &Export) -> Point {
    export.occupied_area().map(|area| area.first()).unwrap_or_default()
}

/// The dead cells to write around an area's cells.
struct BodyPadding {
    /// The number of empty columns before the area, and of empty rows above it.
    margin: [i64; 2],
    /// The width and height that the area is made up to, on its right and below.
    least_size: [i64; 2],
}

/// Writes the cells and the closing `!`, starting each line with the prefix `mark`.
fn write_body(
    export: &Export,
    area: Option<&Rect>,
    BodyPadding { margin, least_size }: BodyPadding,
    mark: &str,
    out: &mut impl Write,
) -> Result<()> {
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
    if least_size != [0; 2] {
        let rows = least_size[1] - 1 - y;
        line.put(rows, b"$")?;
        line.put((least_size[0] - if rows > 0 { 0 } else { x }).max(0), if has_two_states { b"b" } else { b"." })?;
    }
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
