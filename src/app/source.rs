//! Where a world comes from, and its loading on another thread.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering;

use super::job::Control;
use super::recovery::Refuge;
use crate::engine::{EngineKind, Setup};
use crate::error::{Error, Result};
use crate::format::library::Pattern;
use crate::format::{self, Loaded, ReadOptions};
use crate::memory::Budget;
use crate::world::World;

pub(super) enum Source {
    File(PathBuf),
    BuiltIn(&'static Pattern),
    Clipboard(String),
    /// With its name and the engine that was chosen for it.
    Made(Box<World>, String, EngineKind),
    Recovered(Refuge),
}

impl Source {
    pub(super) fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            Self::BuiltIn(pattern) => pattern.name.into(),
            Self::Clipboard(_) => "Clipboard".into(),
            Self::Made(_, name, _) => name.clone(),
            Self::Recovered(_) => "Recovered world".into(),
        }
    }

    /// The engine that was named on the command line goes on to every world that it can run.
    pub(super) fn setup_for(&self, world: &World, setup: Setup) -> Setup {
        match *self {
            Self::Made(.., engine) => Setup { engine, ..setup },
            _ => setup.able_to_run(world.topology),
        }
    }

    pub(super) fn read(&self, budget: Budget, control: &Control) -> Result<Loaded> {
        let options = ReadOptions { memory: Some(budget.0), ..ReadOptions::default() };
        let file = |path: &Path| {
            let file = File::open(path).map_err(|error| Error::from(error).at(path.display()))?;
            control.total.store(file.metadata().map_or(0, |file| file.len()), Ordering::Relaxed);
            format::read(Watched { file, control }, &self.name(), &options)
        };
        match self {
            Self::File(path) => file(path),
            Self::Recovered(refuge) => file(&refuge.file()),
            Self::BuiltIn(pattern) => format::read(pattern.rle.as_bytes(), pattern.name, &options),
            Self::Clipboard(text) if text.trim().is_empty() => Err(Error::invalid("there is no text on the clipboard")),
            Self::Clipboard(text) => format::read(text.as_bytes(), "the clipboard", &options),
            Self::Made(world, ..) => Ok(Loaded { world: World::clone(world), warnings: Vec::new() }),
        }
    }
}

/// Counts what is read, and ends it when the job is cancelled.
struct Watched<'a> {
    file: File,
    control: &'a Control,
}

impl Read for Watched<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.control.cancel.load(Ordering::Relaxed) {
            return Err(io::Error::other("cancelled"));
        }
        let count = self.file.read(bytes)?;
        self.control.done.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
