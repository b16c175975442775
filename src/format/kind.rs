//! The formats that can be written, and the file names that ask for them.

use std::path::Path;

use crate::error::{Error, Result, quoted};

/// The endings that pattern files usually have. Reading does not depend on them.
pub(crate) const EXTENSIONS: [&str; 10] = ["rle", "mc", "cells", "lif", "life", "l", "mcl", "vaca", "gz", "zip"];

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
    pub(super) fn keeps_everything(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// The format that a file name asks for, and whether it is gzipped.
    pub(crate) fn named_by(path: &Path) -> Result<(Self, bool)> {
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
