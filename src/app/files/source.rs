//! The places that a world can come from, and how each is read.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::link::{Link, LinkRecipe};
use super::soup_recipe::SoupRecipe;
use crate::app::host::RecoveryDir;
use crate::app::session::job::JobControl;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::format::library::Pattern;
use crate::format::{self, Loaded, ReadOptions};
use crate::gallery::{FetchControl, Fetcher, GalleryEntry, RemotePattern, WebAddress};
use crate::memory::Budget;
use crate::platform::files::{self, File};
use crate::world::World;

pub(crate) enum WorldSource {
    File(PathBuf),
    BuiltIn(&'static Pattern),
    /// A pattern of the gallery or a web address that the user has asked for. It is downloaded with no further
    /// question.
    Remote(RemotePattern),
    Clipboard(Arc<String>),
    /// A world that is already in memory, such as a copy of another tab's.
    InMemory {
        world: Box<World>,
        name: String,
        engine: EngineKind,
    },
    Soup(SoupRecipe),
    Recovered(RecoveryDir),
    Link(Box<Link>),
}

impl WorldSource {
    /// The source for an entry of the gallery that the user has chosen.
    pub(crate) fn gallery(entry: &'static GalleryEntry) -> Self {
        Self::Remote(RemotePattern::Gallery(entry))
    }

    /// The source for pasted text, which is a link, the address of a file, or a pattern. The user cannot see what the
    /// clipboard holds, so an address is treated as a link to it, which asks before it downloads.
    pub(crate) fn of_text(text: String) -> Result<Self> {
        // A pattern that has lost its line breaks may start with an address, as its title.
        let is_address = WebAddress::looks_like(&text) && !text.trim().contains(char::is_whitespace);
        if !is_address && Link::fragment_of(&text).is_none() {
            return Ok(Self::Clipboard(text.into()));
        }
        Ok(match Self::of_address(text.trim())? {
            Self::Remote(_) => Self::Link(Box::new(Link::named(&text)?)),
            link => link,
        })
    }

    /// The source for a link, the address of a file or of a Catagolue soup, or the name of a pattern.
    pub(super) fn of_address(text: &str) -> Result<Self> {
        let link = match Link::fragment_of(text) {
            Some(fragment) => Link::parse(&fragment)?,
            None if format::is_name_or_code(text) => Link::named(text)?,
            None => {
                let unknown =
                    || Error::invalid("expected an address that starts with https://, or a name from the gallery");
                return RemotePattern::named(text)?.map(Self::Remote).ok_or_else(unknown);
            }
        };
        Ok(Self::Link(Box::new(link)))
    }

    /// The source for what the user gave in a dialog that asks for a file, where an address may be typed too.
    pub(super) fn of_chosen_path(path: PathBuf) -> Result<Self> {
        match path.to_str().filter(|text| WebAddress::looks_like(text)) {
            Some(address) => Self::of_address(address),
            None => Ok(Self::File(path)),
        }
    }

    fn remote(&self) -> Option<&RemotePattern> {
        match self {
            Self::Remote(pattern) => Some(pattern),
            Self::Link(link) => link.remote(),
            _ => None,
        }
    }

    /// The entry of the gallery that the world is, whether it was chosen or a link names it.
    pub(crate) fn entry(&self) -> Option<&'static GalleryEntry> {
        self.remote()?.entry()
    }

    pub(crate) fn name(&self) -> String {
        match self {
            Self::File(path) => path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned(),
            Self::BuiltIn(pattern) => pattern.name.into(),
            Self::Remote(pattern) => pattern.title(),
            Self::Clipboard(_) => "Clipboard".into(),
            Self::InMemory { name, .. } => name.clone(),
            Self::Soup(recipe) => recipe.name(),
            Self::Recovered(_) => "Recovered world".into(),
            Self::Link(link) => link.name(),
        }
    }

    /// The engine that was chosen together with the world, if any was.
    pub(crate) fn engine(&self) -> Option<EngineKind> {
        match self {
            Self::InMemory { engine, .. } => Some(*engine),
            Self::Soup(recipe) => Some(recipe.config.engine),
            Self::Link(link) => link.engine,
            _ => None,
        }
    }

    /// The command-line arguments that give the same world, or `None` if no arguments do.
    pub(crate) fn arguments(&self, rule_folders: &[PathBuf]) -> Option<Vec<String>> {
        let absolute = |path: &Path| std::path::absolute(path).ok()?.to_str().map(String::from);
        let mut arguments = match self {
            Self::File(path) => vec![absolute(path)?],
            Self::BuiltIn(pattern) => vec![pattern.name.into()],
            Self::Remote(pattern) => vec![pattern.argument()?],
            Self::Soup(recipe) => recipe.arguments()?,
            Self::Clipboard(_) | Self::InMemory { .. } | Self::Recovered(_) | Self::Link(_) => return None,
        };
        for folder in rule_folders {
            arguments.extend(["--rules".into(), absolute(folder)?]);
        }
        Some(arguments)
    }

    /// The recipe by which a link can give `world`, which was read from this source.
    pub(super) fn link_recipe(&self, world: &World, fetcher: &Fetcher) -> Option<LinkRecipe> {
        let named = |name: &str| Some(LinkRecipe::named(name, world.clone()));
        match self {
            Self::BuiltIn(pattern) => named(pattern.name),
            Self::Remote(pattern) => named(&pattern.argument()?),
            Self::Clipboard(text) if format::is_name_or_code(text.trim()) => named(text.trim()),
            Self::Soup(recipe) => LinkRecipe::of_soup(*recipe, world.clone(), fetcher),
            Self::Link(link) => link.link_recipe(world, fetcher),
            Self::File(_) | Self::Clipboard(_) | Self::InMemory { .. } | Self::Recovered(_) => None,
        }
    }

    /// Whether the world is a file at an address. Such a file is not cached and may change, so a page has to store a
    /// copy of its cells.
    #[cfg(browser)]
    pub(super) fn is_at_address(&self) -> bool {
        matches!(self.remote(), Some(RemotePattern::Address(_)))
    }

    pub(crate) fn read(
        &self,
        rule_folders: &[PathBuf],
        fetcher: &Fetcher,
        budget: Budget,
        control: &JobControl,
    ) -> Result<Loaded> {
        let fetch_control =
            FetchControl { cancel: &control.cancel, report: &|progress| control.set_download(progress) };
        let options = fetcher.supplying(ReadOptions { rule_folders: rule_folders.to_vec(), ..ReadOptions::default() });
        let file = |path: &Path| {
            let file = File::open(path).map_err(|error| Error::from(error).at(path.display()))?;
            control.total.store(files::length_of(&file), Ordering::Relaxed);
            format::read_within(ProgressReader { file, control }, &self.name(), &options.beside(path), budget)
        };
        match self {
            Self::File(path) => file(path),
            Self::Recovered(directory) => file(&directory.file()),
            Self::BuiltIn(pattern) => format::read_within(pattern.rle.as_bytes(), pattern.name, &options, budget),
            Self::Clipboard(text) if text.trim().is_empty() => Err(Error::invalid("there is no text on the clipboard")),
            Self::Clipboard(text) => format::read_within(text.as_bytes(), "the clipboard", &options, budget),
            Self::Remote(pattern) => pattern.read(fetcher, &options, budget, fetch_control),
            Self::Link(link) => link.read(fetcher, &options, budget, fetch_control),
            Self::Soup(recipe) => Ok(Loaded { world: recipe.world(budget)?, warnings: Vec::new() }),
            Self::InMemory { world, .. } => Ok(Loaded { world: World::clone(world), warnings: Vec::new() }),
        }
    }
}

/// Reads a file, reporting the bytes read as the job's progress, and fails once the job is cancelled.
struct ProgressReader<'a> {
    file: File,
    control: &'a JobControl,
}

impl Read for ProgressReader<'_> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if self.control.cancel.load(Ordering::Relaxed) {
            return Err(io::Error::other("cancelled"));
        }
        let count = self.file.read(bytes)?;
        self.control.done.fetch_add(count as u64, Ordering::Relaxed);
        Ok(count)
    }
}
