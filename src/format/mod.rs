//! Pattern files: bytes to a [`World`] and back.
//!
//! Reading tells the format from the content: RLE, macrocell, plaintext, Life 1.05 and 1.06, Vaca, apgcodes, PNG,
//! and gzip of any of them.
//!
//! ```
//! use lifescope::format::{self, Format, ReadOptions};
//!
//! let glider = format::read("xq4_153".as_bytes(), "glider", &ReadOptions::default())?.world;
//! let mut text = Vec::new();
//! format::write(&glider, Format::Rle, &mut text)?;
//! assert!(text.ends_with(b"3o$2bo$bo!\n"));
//! # Ok::<(), lifescope::Error>(())
//! ```

mod apgcode;
mod atomic;
mod bytes;
mod destination;
mod detect;
mod draft;
pub(crate) mod library;
mod life;
mod lines;
mod macrocell;
mod picture;
mod picture_rows;
mod plaintext;
mod rle;
mod source;
mod states;
#[cfg(test)]
mod tests;
mod vaca;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

pub(crate) use self::apgcode::looks_like as is_apgcode;
pub(crate) use self::atomic::AtomicFile;
use self::bytes::Content;
pub(crate) use self::destination::Destination;
use self::detect::Syntax;
use self::draft::Draft;
use self::lines::Lines;
use self::source::Source;
use crate::error::{Error, Result, quoted};
use crate::limits::FILE_BYTES;
use crate::memory::Budget;
use crate::world::{Rule, Topology, World};

/// The endings that pattern files usually have. Reading does not depend on them.
pub(crate) const EXTENSIONS: [&str; 7] = ["rle", "mc", "cells", "lif", "life", "vaca", "gz"];

/// A format that can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`). It keeps everything.
    Rle,
    /// Golly's quadtree format (`.mc`). It keeps everything, at any size.
    Macrocell,
    /// Rows of `.` and `O` (`.cells`).
    Plaintext,
    /// A list of coordinates (`.lif`).
    Life106,
    /// The size, then rows of `.` and `X` (`.vaca`).
    Vaca,
}

impl Format {
    /// The format that a file name asks for, and whether it is gzipped.
    fn named_by(path: &Path) -> Result<(Self, bool)> {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let unpacked = name.strip_suffix(".gz").unwrap_or(&name);
        let format = match unpacked.rsplit_once('.').map_or("", |(_, extension)| extension) {
            "rle" | "txt" | "" => Self::Rle,
            "mc" => Self::Macrocell,
            "cells" => Self::Plaintext,
            "lif" | "life" => Self::Life106,
            "vaca" => Self::Vaca,
            other => {
                return Err(Error::invalid(format!(
                    "no format has the extension {}; use .rle, .mc, .cells, .lif or .vaca, with .gz to compress",
                    quoted(other)
                )));
            }
        };
        Ok((format, unpacked != name))
    }
}

impl std::fmt::Display for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Rle => "RLE",
            Self::Macrocell => "macrocell",
            Self::Plaintext => "plaintext",
            Self::Life106 => "Life 1.06",
            Self::Vaca => "Vaca",
        })
    }
}

/// Choices that override a file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule.
    pub rule: Option<Rule>,
    /// Replaces the file's grid. A pattern without a position of its own is centred on it.
    pub topology: Option<Topology>,
    /// Bytes of memory for the pattern; by default half of what the machine or container has.
    pub memory: Option<u64>,
}

impl ReadOptions {
    fn budget(&self) -> Budget {
        self.memory.map(Budget).unwrap_or_default()
    }
}

/// A world that was read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The world.
    pub world: World,
    /// What its user should know, such as that cells lay outside the grid.
    pub warnings: Vec<String>,
}

/// A rule as files give it, with any family and grid suffixes.
pub(crate) fn parse_rule(text: &str) -> Result<(Rule, Option<Topology>)> {
    let (rule, _, grid) = draft::split_rule(text);
    Ok((rule.parse()?, grid.map(Topology::from_suffix).transpose()?))
}

/// Reads a pattern file.
pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Loaded> {
    let name = path.as_ref().display().to_string();
    let file = File::open(path).map_err(|error| Error::from(error).at(&name))?;
    read(file, &name, options)
}

/// Reads a pattern in any format. Errors and warnings start with `name`.
pub fn read(input: impl Read, name: &str, options: &ReadOptions) -> Result<Loaded> {
    let at_file = |error: Error| error.at(name);
    let mut draft = Draft::new(options);
    let cells = match bytes::unwrap(Box::new(input)).map_err(at_file)? {
        Content::Picture(stream) => picture::read(stream, &mut draft).map_err(at_file)?,
        Content::Text(stream) => {
            let mut lines = Lines::new(stream);
            let reader = match detect::detect(&mut lines, &mut draft).map_err(at_file)? {
                Syntax::Rle => rle::read,
                Syntax::Macrocell => macrocell::read,
                Syntax::Plaintext => plaintext::read,
                Syntax::Life => life::read,
                Syntax::Vaca => vaca::read,
                Syntax::Apgcode => apgcode::read,
            };
            let cells =
                reader(&mut lines, &mut draft).map_err(|error| error.at(format_args!("{name}:{}", lines.number())))?;
            lines.drain().map_err(at_file)?;
            cells
        }
    };
    let mut loaded = draft.finish(cells).map_err(at_file)?;
    loaded.warnings.iter_mut().for_each(|warning| *warning = format!("{name}: {warning}"));
    Ok(loaded)
}

/// Saves in the format that the extension names, gzipped if `.gz` follows. Whatever goes wrong, a file that was
/// there stays whole. Returns warnings about what the format could not hold.
pub fn save(world: &World, path: impl AsRef<Path>) -> Result<Vec<String>> {
    Destination::new(path.as_ref())?.save(world, Budget::default())
}

/// Writes a world, and returns warnings about what the format could not hold.
pub fn write(world: &World, format: Format, mut out: impl Write) -> Result<Vec<String>> {
    write_within(world, format, &mut out, Budget::default())
}

pub(crate) fn write_within(world: &World, format: Format, out: &mut dyn Write, budget: Budget) -> Result<Vec<String>> {
    let mut source = Source::new(world, budget)?;
    let warnings = source.adapt_to(format);
    source.check_size(format)?;
    let mut out = BufWriter::with_capacity(1 << 16, Readable { out, format, left: FILE_BYTES });
    match format {
        Format::Rle => rle::write(&source, &mut out)?,
        Format::Macrocell => macrocell::write(&source, &mut out)?,
        Format::Plaintext => plaintext::write(&source, &mut out)?,
        Format::Life106 => life::write(&source, &mut out)?,
        Format::Vaca => vaca::write(&source, &mut out)?,
    }
    out.flush()?;
    Ok(warnings)
}

/// Prints a finite world whole, or what is occupied of the plane, with symbols for live, dead and obstacle.
pub(crate) fn write_ascii(world: &World, symbols: [char; 3], out: &mut dyn Write, budget: Budget) -> Result<()> {
    let source = Source::new(world, budget)?;
    let mut out = BufWriter::new(out);
    if let Some(area) = source.shown_area() {
        picture_rows::write_rows(&source, &area, symbols, &mut out)?;
    }
    Ok(out.flush()?)
}

/// Stops a file from growing past the size that can be read back.
struct Readable<'a> {
    out: &'a mut dyn Write,
    format: Format,
    left: u64,
}

impl Write for Readable<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() as u64 > self.left {
            let flat = self.format != Format::Macrocell;
            return Err(io::Error::other(if flat { source::too_large_for(self.format) } else { bytes::too_long() }));
        }
        let count = self.out.write(bytes)?;
        self.left -= count as u64;
        Ok(count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
