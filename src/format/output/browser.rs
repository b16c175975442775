//! Writing a file that a browser stores or downloads, once it is whole.

use std::path::{Path, PathBuf};

use super::paths::cannot_save;
use crate::error::Result;
use crate::platform::files::NewFile;

pub(crate) struct OutputFile(PathBuf);

impl OutputFile {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Ok(Self(path.to_owned()))
    }

    /// Puts what `write` writes in place of the file, unless that fails. It is given an empty file and its path.
    pub(crate) fn replace<T>(&self, write: impl FnOnce(&NewFile, &Path) -> Result<T>) -> Result<T> {
        let file = NewFile::start();
        let outcome = write(&file, &self.0).map_err(|error| cannot_save(&self.0, error))?;
        file.finish(&self.0);
        Ok(outcome)
    }
}
