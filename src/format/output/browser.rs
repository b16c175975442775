//! Writes a file in a browser, which stores or downloads it only once it is complete.

use std::path::{Path, PathBuf};

use super::cannot_save;
use crate::error::Result;
use crate::platform::files::NewFile;

pub(crate) struct OutputFile(PathBuf);

impl OutputFile {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Ok(Self(path.to_owned()))
    }

    /// Calls `write` with an empty file and its path, and replaces the output file with the result. If `write` fails,
    /// the old file stays.
    pub(crate) fn replace<T>(&self, write: impl FnOnce(&NewFile, &Path) -> Result<T>) -> Result<T> {
        let file = NewFile::start();
        let outcome = write(&file, &self.0).map_err(|error| cannot_save(&self.0, error))?;
        file.finish(&self.0);
        Ok(outcome)
    }
}
