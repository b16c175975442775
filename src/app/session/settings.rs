//! What is remembered from one start to the next, and where.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cells::Symmetry;
use crate::error::{Error, Result};
#[cfg(not(browser))]
use crate::format::OutputFile;
use crate::platform::files::{self, File};
use crate::render::{Palette, ViewMode};

pub(crate) const LARGEST_BRUSH: u32 = 1024;
pub(crate) const LARGEST_SOUP: u32 = 1 << 16;
const MOST_RECENT: usize = 10;

/// Keys are only ever added. One that is missing takes its default, and one that is unknown is kept.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) palette: String,
    pub(crate) view: String,
    pub(crate) stop_when_settled: bool,
    pub(crate) minimap: bool,
    pub(crate) trails: bool,
    pub(crate) calm: bool,
    pub(crate) labels: bool,
    pub(crate) object_names: bool,
    pub(crate) brush: u32,
    pub(crate) fill_percent: f64,
    /// For a new soup. Its side counts only where the world has no edges.
    pub(crate) soup_percent: f64,
    pub(crate) soup_side: u32,
    pub(crate) symmetry: String,
    /// Whether choosing a rule goes back to the start.
    pub(crate) rule_restarts: bool,
    pub(crate) library: bool,
    /// The name of the panel that is open on the right.
    pub(crate) panel: Option<String>,
    pub(crate) pattern_folder: Option<PathBuf>,
    /// The newest first.
    pub(crate) recent: Vec<PathBuf>,
    pub(crate) native_dialogs: bool,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            version: 1,
            palette: Palette::DARK.name.into(),
            view: ViewMode::default().name().into(),
            stop_when_settled: false,
            minimap: true,
            trails: false,
            calm: false,
            labels: true,
            object_names: true,
            brush: 1,
            fill_percent: 40.0,
            soup_percent: 35.0,
            soup_side: 64,
            symmetry: Symmetry::NONE.name.into(),
            rule_restarts: false,
            library: false,
            panel: None,
            pattern_folder: None,
            recent: Vec::new(),
            native_dialogs: true,
            unknown: Default::default(),
        }
    }
}

impl Settings {
    /// A file that cannot be understood is moved aside, so that saving does not destroy it.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let mut text = Vec::new();
        match File::open(path).and_then(|mut file| file.read_to_end(&mut text)) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Self::default()),
            outcome => outcome.map_err(|error| Error::from(error).at(path.display()))?,
        };
        let settings: Self = serde_json::from_slice(text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&text))
            .or_else(|error| {
                let aside = path.with_added_extension("broken");
                files::rename(path, &aside)?;
                Err(Error::invalid(format!(
                    "the settings could not be read ({error}), and were moved to {}",
                    aside.display()
                )))
            })?;
        Ok(Self {
            brush: settings.brush.clamp(1, LARGEST_BRUSH),
            fill_percent: settings.fill_percent.clamp(0.0, 100.0),
            soup_percent: settings.soup_percent.clamp(0.0, 100.0),
            soup_side: settings.soup_side.clamp(1, LARGEST_SOUP),
            ..settings
        })
    }

    /// Saves only what differs from `before`, because other windows save their changes to the same file.
    #[cfg(not(browser))]
    pub(crate) fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let stored = Self::load(path).unwrap_or_else(|_| before.clone());
        let (recent, mut changes) = (self.recent_over(before, &stored.recent), self.changes_since(before)?);
        changes.remove("recent");
        let mut merged = Self { recent, ..stored }.to_json()?;
        merged.extend(changes);
        let text = serde_json::to_vec_pretty(&merged).map_err(std::io::Error::from)?;
        path.parent().map(files::create_dir_all).transpose().map_err(|error| Error::from(error).at(path.display()))?;
        OutputFile::new(path)?.replace(|mut file, _| Ok(std::io::Write::write_all(&mut file, &text)?))
    }

    /// Saves only what differs from `before`, because other pages save their changes to the same file.
    #[cfg(browser)]
    pub(crate) fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let mut changes = self.changes_since(before)?;
        changes.insert("version".into(), self.version.into());
        files::merge_json(path, &Value::Object(changes).to_string());
        Ok(())
    }

    /// The files that have been used since `before`, and then those of the `stored` list.
    #[cfg(not(browser))]
    fn recent_over(&self, before: &Self, stored: &[PathBuf]) -> Vec<PathBuf> {
        // Files that have not been used again are at the end, in their old order.
        let is_old = |tail: &[PathBuf]| {
            let mut old = before.recent.iter();
            tail.iter().all(|path| old.any(|known| known == path))
        };
        let used = &self.recent[..(0..self.recent.len()).take_while(|&at| !is_old(&self.recent[at..])).count()];
        let others = stored.iter().filter(|path| !used.contains(path));
        used.iter().chain(others).take(MOST_RECENT).cloned().collect()
    }

    fn changes_since(&self, before: &Self) -> Result<Map<String, Value>> {
        let (mut changes, before) = (self.to_json()?, before.to_json()?);
        changes.retain(|key, value| before.get(key) != Some(value));
        Ok(changes)
    }

    fn to_json(&self) -> Result<Map<String, Value>> {
        // JSON cannot hold a path that is not Unicode.
        let mut kept = self.clone();
        kept.recent.retain(|path| path.to_str().is_some());
        kept.pattern_folder.take_if(|path| path.to_str().is_none());
        Ok(serde_json::to_value(kept).and_then(serde_json::from_value).map_err(std::io::Error::from)?)
    }

    pub(crate) fn palette(&self) -> &'static Palette {
        Palette::named(&self.palette).unwrap_or(&Palette::DARK)
    }

    pub(crate) fn view_mode(&self) -> ViewMode {
        ViewMode::named(&self.view).unwrap_or_default()
    }

    pub(crate) fn symmetry(&self) -> Symmetry {
        self.symmetry.parse().unwrap_or_default()
    }

    pub(crate) fn add_recent(&mut self, path: &Path) {
        // A page cannot open a file again by itself.
        if cfg!(browser) {
            return;
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}
