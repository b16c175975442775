//! The user's settings, and how they are loaded from and saved to `settings.json`.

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
use crate::rule::{Rule, SoupSettings, suited_soup};

/// The longest side of the brush, in cells.
pub(crate) const LARGEST_BRUSH: u32 = 1024;
/// The longest side of a soup on the plane, in cells.
pub(crate) const LARGEST_SOUP: u32 = 1 << 16;
/// The length of the list of recent files.
const MOST_RECENT: usize = 10;

/// The contents of `settings.json`. Keys are only ever added: a missing key takes its default, and an unknown key is
/// kept, so that releases can share the file.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    version: u32,
    pub(crate) palette: String,
    /// The name of the view mode.
    pub(crate) view: String,
    pub(crate) stop_when_settled: bool,
    pub(crate) minimap: bool,
    pub(crate) legend: bool,
    /// Whether History and the rules with dying states have Golly's colours instead of the palette's.
    pub(crate) golly_colours: bool,
    /// Whether cells are drawn as the icons of their rule's file, if it has any.
    pub(crate) icons: bool,
    pub(crate) trails: bool,
    /// Whether successive frames are blended, so that oscillators do not strobe.
    pub(crate) calm: bool,
    pub(crate) labels: bool,
    pub(crate) object_names: bool,
    /// The side of the brush, in cells.
    pub(crate) brush: u32,
    /// The density of Random fill.
    pub(crate) fill_percent: f64,
    /// The density of a new soup.
    soup_percent: f64,
    /// The side of a new soup in cells. It applies only along an axis on which the world has no edges.
    soup_side: u32,
    /// Whether a new soup keeps its side on a grid too.
    soup_patch: bool,
    /// The rule for which the user chose the soup's density and side. Any other named rule gets a soup that suits it.
    soup_rule: String,
    pub(crate) symmetry: String,
    /// Whether choosing a named rule replaces a running soup with one that suits the rule.
    pub(crate) rule_refills: bool,
    /// Whether choosing a rule also takes the world back to its first generation.
    pub(crate) rule_restarts: bool,
    /// Whether the library panel is open.
    pub(crate) library: bool,
    /// Whether the library shows its page for the gallery, instead of the one for built-in patterns and files.
    pub(crate) gallery: bool,
    /// The name of the panel that is open on the right.
    pub(crate) panel: Option<String>,
    /// The name of the panel that is open under the first.
    pub(crate) second_panel: Option<String>,
    /// The share of the height that the first panel has when two are open.
    pub(crate) panel_share: f64,
    /// The user's own folder of patterns, which the library lists.
    pub(crate) pattern_folder: Option<PathBuf>,
    /// The files that were last opened or saved, the newest first.
    pub(crate) recent: Vec<PathBuf>,
    /// Whether to ask for paths with the system's file dialogs instead of our own.
    pub(crate) native_dialogs: bool,
    /// The user's changes to the keyboard shortcuts, which `Keymap` reads. Any JSON is accepted here, so that a mistake
    /// in it costs no other setting.
    pub(crate) keys: Value,
    /// Whether the welcome is shown over the demonstration, which it is until the user dismisses it.
    pub(crate) welcome: bool,
    /// The keys that this release does not know, which are written back unchanged.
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
            legend: true,
            golly_colours: false,
            icons: true,
            trails: false,
            calm: false,
            labels: true,
            object_names: true,
            brush: 1,
            fill_percent: 40.0,
            soup_percent: 35.0,
            soup_side: 64,
            soup_patch: false,
            soup_rule: Rule::default().to_string(),
            rule_refills: true,
            symmetry: Symmetry::NONE.to_string(),
            rule_restarts: false,
            library: false,
            gallery: true,
            panel: None,
            second_panel: None,
            panel_share: 0.5,
            pattern_folder: None,
            recent: Vec::new(),
            native_dialogs: true,
            keys: Map::new().into(),
            welcome: true,
            unknown: Default::default(),
        }
    }
}

impl Settings {
    /// Reads the settings, or gives the defaults if there is no file. A file that cannot be parsed is moved aside, so
    /// that the next save does not destroy it.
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

    /// Saves only the settings that differ from `before`, because other windows save their changes to the same file.
    #[cfg(not(browser))]
    pub(crate) fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let stored = Self::load(path).unwrap_or_else(|_| before.clone());
        let (recent, mut changes) = (self.recent_over(before, &stored.recent), self.changes_since(before)?);
        changes.remove("recent");
        let mut merged = Self { recent, ..stored }.to_json()?;
        changes.into_iter().for_each(|(key, change)| apply_change(merged.entry(key).or_insert(Value::Null), change));
        let text = serde_json::to_vec_pretty(&merged).map_err(std::io::Error::from)?;
        path.parent().map(files::create_dir_all).transpose().map_err(|error| Error::from(error).at(path.display()))?;
        OutputFile::new(path)?.replace(|mut file, _| Ok(std::io::Write::write_all(&mut file, &text)?))
    }

    /// Saves only the settings that differ from `before`, because other pages save their changes to the same file.
    #[cfg(browser)]
    pub(crate) fn save_changes(&self, before: &Self, path: &Path) -> Result<()> {
        let mut changes = self.changes_since(before)?;
        changes.insert("version".into(), self.version.into());
        files::merge_json(path, &Value::Object(changes).to_string());
        Ok(())
    }

    /// Merges two lists of recent files: first the files that this window has used since `before`, then the rest of the
    /// `stored` list.
    #[cfg(not(browser))]
    fn recent_over(&self, before: &Self, stored: &[PathBuf]) -> Vec<PathBuf> {
        // Using a file moves it to the front of the list. So the files that have not been used since `before` are the
        // longest tail of the list that is still in its old order.
        let is_old = |tail: &[PathBuf]| {
            let mut old = before.recent.iter();
            tail.iter().all(|path| old.any(|known| known == path))
        };
        let used = &self.recent[..(0..self.recent.len()).take_while(|&at| !is_old(&self.recent[at..])).count()];
        let others = stored.iter().filter(|path| !used.contains(path));
        used.iter().chain(others).take(MOST_RECENT).cloned().collect()
    }

    fn changes_since(&self, before: &Self) -> Result<Map<String, Value>> {
        Ok(differences(self.to_json()?, &before.to_json()?))
    }

    fn to_json(&self) -> Result<Map<String, Value>> {
        // JSON cannot hold a path that is not Unicode.
        let mut kept = self.clone();
        kept.recent.retain(|path| path.to_str().is_some());
        kept.pattern_folder.take_if(|path| path.to_str().is_none());
        Ok(serde_json::to_value(kept).and_then(serde_json::from_value).map_err(std::io::Error::from)?)
    }

    pub(crate) fn palette(&self) -> &'static Palette {
        Palette::named(&self.palette).unwrap_or(&Palette::DARK).with_golly_colours(self.golly_colours)
    }

    pub(crate) fn view_mode(&self) -> ViewMode {
        ViewMode::named(&self.view).unwrap_or_default()
    }

    /// The soup to make under `rule`: the one that suits a named rule, unless the user has chosen another for it.
    pub(crate) fn soup_for(&self, rule: Rule) -> SoupSettings {
        let chosen = SoupSettings { percent: self.soup_percent, side: self.soup_side, is_patch: self.soup_patch };
        suited_soup(rule).filter(|_| self.soup_rule != rule.without_suffix().to_string()).unwrap_or(chosen)
    }

    pub(crate) fn choose_soup(&mut self, soup: SoupSettings, rule: Rule) {
        if soup != self.soup_for(rule) {
            (self.soup_percent, self.soup_side, self.soup_patch) = (soup.percent, soup.side, soup.is_patch);
            self.soup_rule = rule.without_suffix().to_string();
        }
    }

    /// Whether a running soup is to be replaced when the user chooses `rule`.
    pub(crate) fn refills_for(&self, rule: Rule) -> bool {
        self.rule_refills && !self.rule_restarts && suited_soup(rule).is_some() && rule == rule.without_suffix()
    }

    pub(crate) fn symmetry(&self) -> Symmetry {
        self.symmetry.parse().unwrap_or_default()
    }

    pub(crate) fn add_recent(&mut self, path: &Path) {
        // A page cannot open a file again by its path, so it keeps no list of recent files.
        if cfg!(browser) {
            return;
        }
        let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

/// The entries in which `after` differs from `before`. An entry that is an object in both, as `keys` is, gives only its
/// own differences, and an entry that has gone is null.
fn differences(mut after: Map<String, Value>, before: &Map<String, Value>) -> Map<String, Value> {
    for (key, old) in before {
        match (after.entry(key).or_insert(Value::Null), old) {
            (new, old) if new == old => drop(after.remove(key)),
            (Value::Object(new), Value::Object(old)) => *new = differences(std::mem::take(new), old),
            _ => {}
        }
    }
    after
}

/// Applies one of the [`differences`] to a stored setting. In a browser, `mergeJson` in `web/src/worker/store.ts` does.
#[cfg(not(browser))]
fn apply_change(stored: &mut Value, change: Value) {
    *stored = match change {
        Value::Object(entries) => {
            let mut merged = stored.as_object().cloned().unwrap_or_default();
            merged.extend(entries);
            merged.retain(|_, value| !value.is_null());
            merged.into()
        }
        other => other,
    };
}
