//! The entry points for writing a world: to a stream, to memory or to a path, in any format that can be written.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;

use super::export::{self, Export};
use super::kind::Format;
use super::output::{OutputFile, cannot_save};
use super::rule_search::RuleSearch;
use super::{bytes, life_1x, macrocell, plaintext, rle, script, vaca};
use crate::error::Result;
use crate::limits::FILE_BYTES;
use crate::memory::Budget;
use crate::platform::threads;
use crate::world::World;

/// Writes a world, and returns warnings about what the format could not hold.
pub fn write(world: &World, format: Format, mut out: impl Write) -> Result<Vec<String>> {
    write_within(world, format, &mut out, Budget::default()).map(|written| written.warnings)
}

/// The outcome of writing a world.
pub(crate) struct Written {
    pub(crate) warnings: Vec<String>,
    /// Whether lifescope can read all of the world back from the file. If so, any warnings are only about Golly.
    pub(crate) is_whole: bool,
}

/// Like [`write()`], within a memory budget.
pub(crate) fn write_within(world: &World, format: Format, out: &mut dyn Write, budget: Budget) -> Result<Written> {
    write_export(Export::new(world, budget)?, format, out)
}

fn write_export(mut export: Export, format: Format, out: &mut dyn Write) -> Result<Written> {
    let mut warnings = export.adapt_to(format)?;
    let obstacles_apart = export.place_obstacles();
    warnings.extend(script::add_paste_script(&mut export, format)?);
    let is_whole = warnings.is_empty();
    warnings.extend(obstacles_apart);
    warnings.extend(export.unreadable_by_golly(format));
    export.check_size(format)?;
    let mut out = BufWriter::with_capacity(1 << 16, LimitedWriter { out, format, left: FILE_BYTES });
    match format {
        Format::Rle => rle::write(&export, &mut out)?,
        Format::Macrocell => macrocell::write(&export, &mut out)?,
        Format::Plaintext => plaintext::write(&export, &mut out)?,
        Format::Life106 => life_1x::write(&export, &mut out)?,
        Format::Vaca => vaca::write(&export, &mut out)?,
    }
    out.flush()?;
    Ok(Written { warnings, is_whole })
}

/// Writes a world to memory, plain or gzipped, and returns the bytes and the warnings. Returns `None` if the file would
/// be longer than `most_bytes`, or cannot be written.
pub(crate) fn write_bounded(
    world: &World,
    format: Format,
    is_gzipped: bool,
    most_bytes: usize,
    budget: Budget,
) -> Option<(Vec<u8>, Vec<String>)> {
    let mut bytes = Vec::new();
    let mut out = LimitedWriter { out: &mut bytes, format, left: most_bytes as u64 };
    let written = if is_gzipped {
        let mut encoder = GzEncoder::new(out, flate2::Compression::default());
        let written = write_within(world, format, &mut encoder, budget).ok()?;
        encoder.finish().ok().and(Some(written))?
    } else {
        write_within(world, format, &mut out, budget).ok()?
    };
    Some((bytes, written.warnings))
}

/// Like [`write_bounded`], for text that is to be pasted. A rule file that both lifescope and Golly have is left out,
/// unless its name would find another file in `rule_folders` or the user's other folders.
pub(crate) fn write_for_pasting(
    world: &World,
    format: Format,
    rule_folders: &[PathBuf],
    most_bytes: usize,
    budget: Budget,
) -> Option<(String, Vec<String>)> {
    let (rule, mut bytes) = (world.rule(), Vec::new());
    let is_name_enough = rule.has_well_known_file()
        && RuleSearch::new(rule_folders, budget).find(&rule.to_string()).is_ok_and(|found| found == rule);
    let mut export = Export::new(world, budget).ok()?;
    export.includes_rule_file = !is_name_enough;
    let out = &mut LimitedWriter { out: &mut bytes, format, left: most_bytes as u64 };
    let written = write_export(export, format, out).ok()?;
    Some((String::from_utf8(bytes).ok()?, written.warnings))
}

/// Prints a world with one character a cell: the whole of a finite grid, or else the rectangle around the cells.
/// `symbols` are those for a live cell, a dead cell and an obstacle.
pub(crate) fn write_ascii(world: &World, symbols: [char; 3], out: &mut dyn Write, budget: Budget) -> Result<()> {
    let export = Export::new(world, budget)?;
    let mut out = BufWriter::new(out);
    if let Some(area) = export.shown_area() {
        super::picture_rows::write_rows(&export, &area, [0; 2], symbols, &mut out)?;
    }
    Ok(out.flush()?)
}

/// A writer that fails once more than `left` bytes are written, so that a file cannot grow too large to be read back.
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

/// A path that was found to be writable, with the format that its name asks for.
pub(crate) struct Destination {
    pub(crate) file: OutputFile,
    format: Format,
    gzip: bool,
}

impl Destination {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let file = OutputFile::new(path)?;
        let (format, gzip) = Format::named_by(path).map_err(|error| cannot_save(path, error))?;
        Ok(Self { file, format, gzip })
    }

    pub(crate) fn save(&self, world: &World, budget: Budget) -> Result<Written> {
        self.file.replace(|mut file, _| {
            if !self.gzip {
                return write_within(world, self.format, &mut file, budget);
            }
            let mut encoder = GzEncoder::new(file, flate2::Compression::new(3));
            let written = write_within(world, self.format, &mut encoder, budget)?;
            encoder.finish()?.flush()?;
            Ok(written)
        })
    }
}

/// Saves a world in the format that the path's extension names, gzipped if `.gz` follows. If anything goes wrong, an
/// existing file is left as it was. Returns warnings about what the format could not hold.
pub fn save(world: &World, path: impl AsRef<Path>) -> Result<Vec<String>> {
    Destination::new(path.as_ref())?.save(world, Budget::default()).map(|written| written.warnings)
}
