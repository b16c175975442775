//! Where a world is to be saved.

use std::io::Write;
use std::path::Path;

use flate2::write::GzEncoder;

use super::Format;
use super::atomic::{AtomicFile, cannot_save};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

/// A path that was found to be writable, with the format that its name asks for.
pub(crate) struct Destination {
    pub(crate) file: AtomicFile,
    format: Format,
    gzip: bool,
}

impl Destination {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let file = AtomicFile::new(path)?;
        let (format, gzip) = Format::named_by(path).map_err(|error| cannot_save(path, error))?;
        Ok(Self { file, format, gzip })
    }

    /// The same place as a compressed macrocell, for a world that the chosen format cannot hold.
    pub(crate) fn as_macrocell(&self) -> Result<Self> {
        let named = |suffix: String| self.file.path().with_added_extension(suffix);
        let mut names = (1..).map(|nth| named(if nth == 1 { "mc.gz".into() } else { format!("{nth}.mc.gz") }));
        Self::new(&names.find(|path| !path.exists()).unwrap_or_default())
    }

    /// Returns warnings about what the format could not hold.
    pub(crate) fn save(&self, world: &World, budget: Budget) -> Result<Vec<String>> {
        self.file.replace(|mut file, _| {
            if !self.gzip {
                return super::write_within(world, self.format, &mut file, budget);
            }
            let mut encoder = GzEncoder::new(file, flate2::Compression::new(3));
            let warnings = super::write_within(world, self.format, &mut encoder, budget)?;
            encoder.finish()?.flush()?;
            Ok(warnings)
        })
    }
}
