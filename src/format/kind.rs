//! The formats that can be written, and the file names that ask for them.

use std::path::Path;

use crate::error::{Error, Result, quoted};

/// The extensions that pattern files usually have. The reader does not depend on them.
pub(crate) const EXTENSIONS: [&str; 10] = ["rle", "mc", "cells", "lif", "life", "l", "mcl", "vaca", "gz", "zip"];

/// A format that can be written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Run-length encoding (`.rle`), which keeps everything about a world.
    Rle,
    /// Golly's quadtree format (`.mc`), which keeps everything about a world of any size.
    Macrocell,
    /// Plaintext (`.cells`), which has rows of `.` and `O`.
    Plaintext,
    /// Life 1.06 (`.lif`), which lists the coordinates of the live cells.
    Life106,
    /// Vaca (`.vaca`), which has the size and then rows of `.` and `X`.
    Vaca,
}

impl Format {
    /// Whether the format can hold all the states, the obstacles, the rule, the grid, the position and the generation.
    pub(super) fn keeps_everything(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Returns the format that a file name's extension asks for, and whether the name ends in `.gz`.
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
