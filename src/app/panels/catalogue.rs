//! The patterns that the library lists, and their thumbnails.

use std::fs;
use std::path::{Path, PathBuf};

use crate::app::job::Control;
use crate::app::source::Source;
use crate::engine::Scene;
use crate::error::{Error, Result};
use crate::format::EXTENSIONS;
use crate::format::library::{PATTERNS, Pattern};
use crate::memory::Budget;
use crate::render::{Image, Palette, Shot, Studio};
use crate::view::Camera;
use crate::world::{Layers, Metadata, Topology};

const MOST_FILES: usize = 10_000;
const DEEPEST: u32 = 5;
/// Browsing must stay cheap, so larger files have no thumbnail.
const LARGEST_PREVIEWED: u64 = 4 << 20;
const PREVIEW_BUDGET: Budget = Budget(256 << 20);
/// The parts of Golly's collection whose rules are run here.
const GOLLY_FOLDERS: [&str; 4] = ["Life", "HashLife", "Life-Like", "Non-Totalistic"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    BuiltIn(usize),
    File(PathBuf),
}

pub(super) struct Entry {
    pub(super) origin: Origin,
    pub(super) title: String,
    /// A file's is known only once it has been previewed.
    pub(super) description: String,
}

/// A square picture, and what the pattern says about itself.
pub(super) type Preview = (Image, String);

pub(super) struct Shelf {
    pub(super) title: String,
    pub(super) entries: Vec<Entry>,
    pub(super) starts_open: bool,
}

pub(super) fn built_in() -> Vec<Shelf> {
    let entry = |(at, pattern): &(usize, &Pattern)| {
        let metadata = pattern.world().map(|world| world.metadata).unwrap_or_default();
        Entry {
            origin: Origin::BuiltIn(*at),
            description: description(&metadata),
            title: metadata.name.unwrap_or_default(),
        }
    };
    let patterns: Vec<_> = PATTERNS.iter().enumerate().collect();
    let shelves = patterns.chunk_by(|a, b| a.1.shelf == b.1.shelf);
    shelves
        .map(|shelf| Shelf {
            title: shelf[0].1.shelf.into(),
            entries: shelf.iter().map(entry).collect(),
            starts_open: true,
        })
        .collect()
}

/// The user's folder, and Golly's collection if it is installed.
pub(super) fn on_disk(users: Option<&Path>) -> Vec<Shelf> {
    let golly = golly_patterns()
        .into_iter()
        .flat_map(|root| GOLLY_FOLDERS.map(|name| (format!("Golly: {name}"), root.join(name))));
    let shelf = |(title, folder): (String, PathBuf)| {
        let mut files = Vec::new();
        gather(&folder, DEEPEST, &mut files);
        files.sort();
        let entry = |path: PathBuf| Entry {
            title: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            description: path
                .parent()
                .and_then(|parent| parent.strip_prefix(&folder).ok())
                .unwrap_or(Path::new(""))
                .display()
                .to_string(),
            origin: Origin::File(path),
        };
        Shelf { starts_open: Some(&*folder) == users, title, entries: files.into_iter().map(entry).collect() }
    };
    users.map(|folder| ("Your folder".to_owned(), folder.to_owned())).into_iter().chain(golly).map(shelf).collect()
}

/// Where packages put it, or a folder such as `golly-4.3-mac` that was unpacked in a usual place.
fn golly_patterns() -> Option<PathBuf> {
    let system = ["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(|folder| Some(PathBuf::from(folder)));
    let places =
        system.into_iter().chain([std::env::var_os("ProgramFiles").map(PathBuf::from), dirs::home_dir()]).flatten();
    let entries = places.flat_map(fs::read_dir).flatten().flatten();
    let installed = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"));
    installed.map(|entry| entry.path().join("Patterns")).find(|patterns| patterns.is_dir())
}

fn gather(folder: &Path, depth: u32, files: &mut Vec<PathBuf>) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let (path, is_hidden) = (entry.path(), entry.file_name().to_string_lossy().starts_with('.'));
        let is_pattern = || {
            path.extension()
                .is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
        };
        match entry.file_type() {
            _ if is_hidden || files.len() >= MOST_FILES => {}
            Ok(kind) if kind.is_dir() && depth > 0 => gather(&path, depth - 1, files),
            _ if is_pattern() && path.is_file() => files.push(path),
            _ => {}
        }
    }
}

fn description(metadata: &Metadata) -> String {
    const LONGEST: usize = 600;
    let credit = metadata.author.iter().map(|author| format!("({author})"));
    let words: Vec<_> = metadata.comments.iter().map(|line| line.trim().to_owned()).chain(credit).collect();
    words.join(" ").chars().take(LONGEST).collect()
}

impl Origin {
    pub(super) fn source(&self) -> Source {
        match self {
            Self::BuiltIn(at) => Source::BuiltIn(&PATTERNS[*at]),
            Self::File(path) => Source::File(path.clone()),
        }
    }

    pub(super) fn preview(&self, side: u32, palette: &Palette, control: &Control) -> Result<Preview> {
        if matches!(self, Self::File(path) if path.metadata().is_ok_and(|file| file.len() > LARGEST_PREVIEWED)) {
            return Err(Error::too_large("Too large for a preview"));
        }
        let world = self.source().read(PREVIEW_BUDGET, control)?.world;
        let layers = Layers::from(world.layers.to_trees(PREVIEW_BUDGET)?);
        let (census, topology) = (layers.census(PREVIEW_BUDGET)?, Topology::Unbounded);
        let (shown @ (scene, census), versions) = (&(Scene::from(layers), census), &Default::default());
        let subject = Camera::subject(census.bounds.clone(), scene.fixed_area(topology));
        let camera = &Camera::fitted(&subject, [f64::from(side) * 0.92; 2], -(f64::from(side) / 8.0).log2());
        // Lines are left out as if the points were very small.
        let shot = Shot { pixel_ratio: 8.0, ..Shot::filling([side; 2], shown, versions, topology, camera, palette) };
        Ok((Studio::default().shoot(&shot)?, description(&world.metadata)))
    }
}
