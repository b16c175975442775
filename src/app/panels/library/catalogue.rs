//! Finds the patterns that the library lists: the built-in ones, the user's own and Golly's.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use walkdir::{DirEntry, WalkDir};

use crate::app::files::rule_samples::preview_world;
use crate::app::files::source::WorldSource;
use crate::engine_kind::EngineKind;
use crate::format::library::{PATTERNS, Pattern};
use crate::format::{self, EXTENSIONS};
use crate::platform::folders;
use crate::rule::Rule;
use crate::world::Metadata;

const MOST_FILES: usize = 10_000;
/// The number of levels of folders that are searched for patterns.
const DEEPEST: usize = 6;

/// The place that a listed pattern is read from. It is also the key of the pattern's thumbnail.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum PatternOrigin {
    /// A built-in pattern, by its index in [`PATTERNS`].
    BuiltIn(usize),
    File(PathBuf),
    /// An object from a census, with the rule that it was found under.
    Apgcode(String, Rule),
    /// The small world that shows what the rule of this name does.
    RulePreview(&'static str),
}

pub(crate) struct LibraryEntry {
    pub(crate) origin: PatternOrigin,
    pub(crate) title: String,
    /// A built-in pattern's comments, or the subfolder that a file is in. A file's comments are read only when its
    /// thumbnail is made.
    pub(crate) description: String,
}

pub(crate) struct Category {
    pub(crate) title: String,
    pub(crate) entries: Vec<LibraryEntry>,
    pub(super) starts_open: bool,
}

pub(super) fn built_in() -> Vec<Category> {
    let entry = |(at, pattern): &(usize, &Pattern)| {
        let metadata = pattern.world().map(|world| world.metadata().clone()).unwrap_or_default();
        LibraryEntry {
            origin: PatternOrigin::BuiltIn(*at),
            description: description(&metadata),
            title: metadata.name.unwrap_or_default(),
        }
    };
    let patterns: Vec<_> = PATTERNS.iter().enumerate().collect();
    let categories = patterns.chunk_by(|a, b| a.1.category == b.1.category);
    categories
        .map(|category| Category {
            title: category[0].1.category.into(),
            entries: category.iter().map(entry).collect(),
            starts_open: true,
        })
        .collect()
}

/// Lists the patterns in the user's folder, and in Golly's collection if Golly is installed.
pub(super) fn on_disk(users: Option<&Path>) -> Vec<Category> {
    let entries = folders::in_golly("Patterns").into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut golly: Vec<_> = entries
        .map(|entry| (format!("Golly: {}", entry.file_name().display()), entry.path()))
        .filter(|(_, path)| path.is_dir())
        .collect();
    golly.sort();
    let category = |(title, folder): (String, PathBuf)| {
        let mut files = pattern_files(&folder);
        files.sort();
        let entry = |path: PathBuf| LibraryEntry {
            title: path.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            description: path
                .parent()
                .and_then(|parent| parent.strip_prefix(&folder).ok())
                .unwrap_or(Path::new(""))
                .display()
                .to_string(),
            origin: PatternOrigin::File(path),
        };
        Category { starts_open: Some(&*folder) == users, title, entries: files.into_iter().map(entry).collect() }
    };
    users.map(|folder| ("Your folder".to_owned(), folder.to_owned())).into_iter().chain(golly).map(category).collect()
}

fn pattern_files(folder: &Path) -> Vec<PathBuf> {
    let is_visible = |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let is_known = |extension: &OsStr| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known));
    let paths =
        WalkDir::new(folder).max_depth(DEEPEST).into_iter().filter_entry(is_visible).flatten().map(DirEntry::into_path);
    paths.filter(|path| path.extension().is_some_and(is_known) && path.is_file()).take(MOST_FILES).collect()
}

/// A pattern's comments and author as one short paragraph.
pub(crate) fn description(metadata: &Metadata) -> String {
    const LONGEST: usize = 600;
    let credit = metadata.author.iter().map(|author| format!("({author})"));
    let words: Vec<_> = metadata.comments.iter().map(|line| line.trim().to_owned()).chain(credit).collect();
    words.join(" ").chars().take(LONGEST).collect()
}

impl PatternOrigin {
    pub(crate) fn source(&self) -> WorldSource {
        match self {
            Self::BuiltIn(at) => WorldSource::BuiltIn(&PATTERNS[*at]),
            Self::File(path) => WorldSource::File(path.clone()),
            Self::RulePreview(name) => {
                let world = Box::new(preview_world(name).unwrap_or_default());
                WorldSource::InMemory { world, name: name.to_string(), engine: EngineKind::Auto }
            }
            Self::Apgcode(apgcode, rule) if format::is_apgcode_without_rule(apgcode) => {
                WorldSource::Clipboard(Arc::new(format!("{apgcode}/{rule}")))
            }
            Self::Apgcode(apgcode, _) => WorldSource::Clipboard(Arc::new(apgcode.clone())),
        }
    }
}

#[test]
fn an_object_of_a_generations_census_is_read_under_its_rule() {
    let source = PatternOrigin::Apgcode("xq1_03_3".into(), "/2/3".parse().unwrap()).source();
    let WorldSource::Clipboard(text) = source else { panic!("an apgcode is read as text") };
    let world = format::read(text.as_bytes(), "row", &Default::default()).unwrap().world;
    assert_eq!([0, 1].map(|x| world.state(x, 0).unwrap()), [2, 1]);
}
