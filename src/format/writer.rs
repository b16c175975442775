//! Writes a world in any format.

use std::io::{self, BufWriter, Write};

use super::export::{self, Export};
use super::kind::Format;
use super::{bytes, life, macrocell, plaintext, rle, vaca};
use crate::error::Result;
use crate::limits::FILE_BYTES;
use crate::memory::Budget;
use crate::platform::threads;
use crate::world::World;

/// Writes a world, and returns warnings about what the format could not hold.
pub fn write(world: &World, format: Format, mut out: impl Write) -> Result<Vec<String>> {
    write_within(world, format, &mut out, Budget::default()).map(|written| written.warnings)
}

pub(crate) struct Written {
    pub(crate) warnings: Vec<String>,
    /// Whether reading the file gives all of the world back, whatever the warnings.
    pub(crate) is_whole: bool,
}

pub(crate) fn write_within(world: &World, format: Format, out: &mut dyn Write, budget: Budget) -> Result<Written> {
    let mut export = Export::new(world, budget)?;
    let mut warnings = export.adapt_to(format)?;
    let is_whole = warnings.is_empty();
    warnings.extend(export.place_obstacles());
    warnings.extend(export.unreadable_by_golly(format));
    export.check_size(format)?;
    let mut out = BufWriter::with_capacity(1 << 16, LimitedWriter { out, format, left: FILE_BYTES });
    match format {
        Format::Rle => rle::write(&export, &mut out)?,
        Format::Macrocell => macrocell::write(&export, &mut out)?,
        Format::Plaintext => plaintext::write(&export, &mut out)?,
        Format::Life106 => life::write(&export, &mut out)?,
        Format::Vaca => vaca::write(&export, &mut out)?,
    }
    out.flush()?;
    Ok(Written { warnings, is_whole })
}

/// The file in memory, plain or gzipped, and its warnings. Absent if it would be longer than `most_bytes`.
pub(crate) fn write_bounded(
    world: &World,
    (format, is_gzipped): (Format, bool),
    most_bytes: usize,
    budget: Budget,
) -> Option<(Vec<u8>, Vec<String>)> {
    let mut bytes = Vec::new();
    let mut out = LimitedWriter { out: &mut bytes, format, left: most_bytes as u64 };
    let written = if is_gzipped {
        let mut encoder = flate2::write::GzEncoder::new(out, flate2::Compression::default());
        let written = write_within(world, format, &mut encoder, budget).ok()?;
        encoder.finish().ok().and(Some(written))?
    } else {
        write_within(world, format, &mut out, budget).ok()?
    };
    Some((bytes, written.warnings))
}

/// Prints a finite world whole, or what is occupied of the plane, with symbols for live, dead and obstacle.
pub(crate) fn write_ascii(world: &World, symbols: [char; 3], out: &mut dyn Write, budget: Budget) -> Result<()> {
    let export = Export::new(world, budget)?;
    let mut out = BufWriter::new(out);
    if let Some(area) = export.shown_area() {
        super::picture_rows::write_rows(&export, &area, symbols, &mut out)?;
    }
    Ok(out.flush()?)
}

/// Stops a file from growing past the size that can be read back.
struct LimitedWriter<'a> {
    out: &'a mut dyn Write,
    format: Format,
    left: u64,
}

impl Write for LimitedWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.left {
            let is_flat = self.format != Format::Macrocell;
            return Err(io::Error::other(if is_flat { export::too_large_for(self.format) } else { bytes::too_long() }));
        }
        threads::give_way();
        let count = self.out.write(bytes)?;
        self.left -= count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
