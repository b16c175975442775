//! Saving that never leaves a half-written file in place of a whole one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use flate2::write::GzEncoder;
use tempfile::NamedTempFile;

use super::Format;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::Budget;
use crate::world::World;

/// A path that was found to be writable, with the format that its name asks for.
pub(crate) struct Destination {
    shown: PathBuf,
    /// With links followed, so that saving replaces their target and not them.
    target: PathBuf,
    format: Format,
    gzip: bool,
    /// A device or a pipe, which cannot be replaced and is written directly.
    is_stream: bool,
    /// The file that is being written.
    unfinished: Mutex<PathBuf>,
}

impl Destination {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Self::checked(path).map_err(|error| error.at(format_args!("cannot save to {}", path.display())))
    }

    fn checked(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(Error::new(ErrorKind::Io, "it is a folder"));
        }
        let (format, gzip) = Format::named_by(path)?;
        let is_stream = existing.as_ref().is_some_and(|existing| !existing.is_file());
        let target = if is_stream { path.to_owned() } else { followed(path)? };
        let destination =
            Self { shown: path.to_owned(), target, format, gzip, is_stream, unfinished: Mutex::default() };
        if !is_stream {
            if existing.is_some() {
                File::options().append(true).open(path)?;
            }
            destination.scratch_file()?;
        }
        Ok(destination)
    }

    /// The same place as a compressed macrocell, for a world that the chosen format cannot hold.
    pub(crate) fn as_macrocell(&self) -> Result<Self> {
        let named = |suffix: String| self.shown.with_added_extension(suffix);
        let mut names = (1..).map(|nth| named(if nth == 1 { "mc.gz".into() } else { format!("{nth}.mc.gz") }));
        Self::new(&names.find(|path| !path.exists()).unwrap_or_default())
    }

    pub(crate) fn path(&self) -> &Path {
        &self.shown
    }

    pub(crate) fn save(&self, world: &World, budget: Budget) -> Result<Vec<String>> {
        self.replace(world, budget).map_err(|error| error.at(format_args!("cannot save to {}", self.shown.display())))
    }

    /// Removes what a save has written so far, for a process that is about to exit in the middle of it.
    pub(crate) fn abandon(&self) {
        // There is no such file unless a save is under way.
        let _ = fs::remove_file(&*self.unfinished.lock().unwrap_or_else(PoisonError::into_inner));
    }

    fn replace(&self, world: &World, budget: Budget) -> Result<Vec<String>> {
        if self.is_stream {
            return self.write(world, budget, &File::options().write(true).open(&self.target)?);
        }
        let scratch = self.scratch_file()?;
        *self.unfinished.lock().unwrap_or_else(PoisonError::into_inner) = scratch.path().to_owned();
        let warnings = self.write(world, budget, scratch.as_file())?;
        if let Ok(existing) = fs::metadata(&self.target) {
            scratch.as_file().set_permissions(existing.permissions())?;
        }
        scratch.as_file().sync_all()?;
        scratch.persist(&self.target).map_err(|error| error.error)?;
        Ok(warnings)
    }

    fn write(&self, world: &World, budget: Budget, mut file: &File) -> Result<Vec<String>> {
        if !self.gzip {
            return super::write_within(world, self.format, &mut file, budget);
        }
        let mut encoder = GzEncoder::new(file, flate2::Compression::new(3));
        let warnings = super::write_within(world, self.format, &mut encoder, budget)?;
        encoder.finish()?.flush()?;
        Ok(warnings)
    }

    /// Beside the target, because only a rename within one file system is atomic.
    fn scratch_file(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made by `create_new` so that it has the permissions of any new file, not a temporary file's private ones.
        tempfile::Builder::new().prefix(".lifescope-").suffix(".part").make_in(folder, |path| File::create_new(path))
    }
}

/// Follows links, also one whose target does not exist yet.
fn followed(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidInput) => {
                return Ok(path);
            }
            Err(_) if path.symlink_metadata().is_ok() => return Ok(path),
            Err(error) => return Err(error.into()),
        }
    }
    Err(Error::new(ErrorKind::Io, "its links go round in a circle"))
}
