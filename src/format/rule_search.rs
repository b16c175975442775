//! Finds the rule that a text stands for: a notation such as `B3/S23`, a built-in name, or the name of a rule file.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::bytes::{self, FileContent};
use super::comments::is_control;
use super::lines::Lines;
use super::read_options::RuleSupplier;
use crate::error::{Error, Remedy, Result, quoted};
use crate::limits::RULE_FILE_BYTES;
use crate::memory::{Budget, ByteSize, Lease};
use crate::platform::files::{self, File};
use crate::platform::folders;
use crate::rule::{GOLLYS_RULES, Rule, family_in_caviewer, is_name, normalised, with_similar_names};

const FOLDERS_VARIABLE: &str = "LIFESCOPE_RULES";

/// Reads a rule in any notation, or finds it by name.
///
/// The file `Name.rule` is looked for in `folders`, then in the folders that the environment variable `LIFESCOPE_RULES`
/// lists, in the user's own folder of rules, and in those of an installed Golly.
///
/// ```
/// assert_eq!(lifescope::format::find_rule("WireWorld", &[])?.states(), 4);
/// # Ok::<(), lifescope::Error>(())
/// ```
pub fn find_rule(text: &str, folders: &[PathBuf]) -> Result<Rule> {
    RuleSearch::new(folders, Budget::default()).find(text)
}

/// The places in which to look for a rule: the rule files that came with a pattern, and folders on the disk.
pub(super) struct RuleSearch {
    /// The names and texts of the rule files that came with a pattern.
    attached: Vec<(String, String)>,
    /// Counts the texts in `attached` against the memory budget.
    lease: Lease,
    folders: Vec<PathBuf>,
    supplier: Option<Arc<dyn RuleSupplier>>,
    budget: Budget,
}

impl RuleSearch {
    pub(super) fn new(folders: &[PathBuf], budget: Budget) -> Self {
        /// The memory that attached rule files may take however low the memory limit is.
        const LEAST_BYTES: u64 = 1 << 20;
        let lease = budget.with_limit(budget.limit().max(LEAST_BYTES)).lease();
        Self { attached: Vec::new(), lease, folders: folders.to_vec(), supplier: None, budget }
    }

    pub(super) fn with_supplier(self, supplier: Option<Arc<dyn RuleSupplier>>) -> Self {
        Self { supplier, ..self }
    }

    /// Adds a rule file that came with a pattern.
    pub(super) fn attach(&mut self, name: &str, text: String) -> Result<()> {
        self.attached.push((name.to_owned(), text));
        self.count_attached()
    }

    pub(super) fn attached_files(&self) -> usize {
        self.attached.len()
    }

    /// Adds a line to the rule file that was attached last.
    pub(super) fn extend_attached(&mut self, line: &str) -> Result<()> {
        self.attached.last_mut().map_or(Ok(()), |(_, text)| add_rule_line(text, line))?;
        self.count_attached()
    }

    fn count_attached(&mut self) -> Result<()> {
        self.lease.grow_to(self.attached.iter().map(|(_, text)| text.len() as u64).sum())
    }

    pub(super) fn attached_text(&self, name: &str) -> Option<&str> {
        self.attached.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, text)| text.as_str())
    }

    /// Finds a rule by trying, in order: attached rule files, notations, the user's folders, built-in rules,
    /// Golly's folders, aliases, and the supplier.
    pub(super) fn find(&self, name: &str) -> Result<Rule> {
        let name = match name.strip_suffix(".rule") {
            Some(stem) if stem.contains(['/', '\\']) => {
                let advice = "give the name alone, and add its folder to those that are searched for rule files";
                return Err(Error::invalid(format!("rule {} is a path: {advice}", quoted(name))));
            }
            stem => stem.unwrap_or(name),
        };
        if let Some(text) = self.attached_text(name) {
            let shared = shared_rule_name(name).and_then(|shared| self.attached_text(&shared));
            return Rule::from_file(text, shared, self.budget)
                .map_err(|error| error.at(format_args!("@RULE {}", quoted(name))));
        }
        let error = match Rule::from_notation(name) {
            Ok(rule) => return Ok(rule),
            Err(error) => error,
        };
        let users = users_folders(&self.folders);
        if let Some(found) = self.read_from(name, &users).or_else(|| Rule::built_in(name).map(Ok)) {
            return found;
        }
        let gollys = gollys_folders();
        if let Some(found) = self.read_from(name, &gollys).or_else(|| Rule::from_alias(name)) {
            return found;
        }
        let has_golly = !gollys.is_empty();
        let folders = [users, gollys].concat();
        let (supplied, loose) = (self.supplier.as_ref().map_or(GOLLYS_RULES.into(), |it| it.names()), normalised(name));
        // One of Golly's rules is found under any spelling, such as "Langton's loops" for `Langtons-Loops`.
        let Some(&proper) = supplied.iter().find(|known| normalised(known) == loose) else {
            let error = if is_name(name) { no_file(name, &folders, has_golly) } else { error };
            let files = [rule_file_names(&self.folders), supplied.into_iter().map(String::from).collect()].concat();
            return Err(with_similar_names(error, name, &files));
        };
        let supply = || self.supplier.as_ref()?.rule(proper, self.budget).transpose();
        let missing = || Err(no_file(proper, &folders, has_golly).with_remedy(Remedy::GetRuleFile(proper)));
        self.read_from(proper, &folders).or_else(supply).unwrap_or_else(missing)
    }

    /// Reads a rule's file from the first of `folders` that has it. Returns `None` if none does.
    fn read_from(&self, name: &str, folders: &[PathBuf]) -> Option<Result<Rule>> {
        let path = file_of(name, folders)?;
        let shared = shared_rule_name(name).and_then(|shared| read_file(&file_of(&shared, folders)?).ok());
        let rule = read_file(&path).and_then(|text| Rule::from_file(&text, shared.as_deref(), self.budget));
        Some(rule.map_err(|error| error.at(path.display())))
    }

    /// Returns a warning if `name`, which was resolved to the built-in `rule`, means another rule in LifeViewer, in
    /// CAViewer or in one of the user's rule files.
    pub(super) fn other_meaning(&self, name: &str, rule: Rule) -> Option<String> {
        if rule.has_file() {
            return None;
        }
        if let Some(family) = name.split('|').find_map(|half| family_in_caviewer(half.trim())) {
            return Some(format!("{} was taken as {rule}, but in CAViewer it is a {family} rule", quoted(name)));
        }
        let taken = format!("the name {} was taken as {rule}", quoted(name));
        if let Some(other) = rule.otherwise_in_lifeviewer(name) {
            return Some(format!("{taken}, but in LifeViewer it is {other}; write the rule out to choose"));
        }
        // A built-in name of a two-state rule wins over a rule file of that name, although Golly would run the file.
        let path = file_of(name, &users_folders(&self.folders)).filter(|_| is_name(name) && rule.states() == 2)?;
        let other = Rule::from_file(&read_file(&path).ok()?, None, self.budget).ok()?;
        (other.two_state_table() != rule.two_state_table())
            .then(|| format!("{taken}, but {} is another rule; rename that to use it", path.display()))
    }
}

/// The error for a name that is not built in, and whose file is in none of `folders`.
fn no_file(name: &str, folders: &[PathBuf], has_golly: bool) -> Error {
    let file = quoted(&file_name(name));
    let places: Vec<String> = folders.iter().map(|folder| folder.display().to_string()).collect();
    let absence = match has_golly {
        _ if cfg!(browser) => format!("the page has not been given the file {file}"),
        true => format!("there is no file {file} in {}", places.join(", ")),
        false => format!("there is no file {file} in {}, and Golly is not installed", places.join(", ")),
    };
    Error::unsupported(format!("rule {}: no built-in rule has this name, and {absence}", quoted(name)))
}

/// The folders of rule files that the user controls: `first`, those in `LIFESCOPE_RULES`, and the user's own folder.
fn users_folders(first: &[PathBuf]) -> Vec<PathBuf> {
    let listed: Vec<_> = std::env::var_os(FOLDERS_VARIABLE).iter().flat_map(std::env::split_paths).collect();
    let listed = listed.into_iter().filter(|folder| !folder.as_os_str().is_empty());
    first.iter().cloned().chain(listed).chain(folders::rules()).collect()
}

fn gollys_folders() -> Vec<PathBuf> {
    folders::golly_user_rules().filter(|folder| folder.is_dir()).into_iter().chain(folders::in_golly("Rules")).collect()
}

/// Lists the names of the rule files that [`find_rule`] can find, in alphabetical order.
pub(crate) fn rule_file_names(folders: &[PathBuf]) -> Vec<String> {
    const MOST_ENTRIES: usize = 20_000;
    let folders = users_folders(folders).into_iter().chain(gollys_folders());
    let entries = folders.flat_map(|folder| files::names_in(&folder).take(MOST_ENTRIES));
    let name = |entry: String| Some(entry.strip_suffix(".rule")?.to_owned());
    let mut names: Vec<_> = entries.filter_map(name).filter(|name| !name.ends_with("-shared")).collect();
    names.sort_by_cached_key(|name| (name.to_lowercase(), name.clone()));
    names.dedup();
    names
}

/// The name of the file `Foo-shared.rule`, without its extension, in which Golly keeps the colours and icons that
/// `Foo-x` and `Foo-y` share.
pub(crate) fn shared_rule_name(rule: &str) -> Option<String> {
    rule.rsplit_once('-').map(|(stem, _)| format!("{stem}-shared"))
}

/// The file name for a rule. Path separators are replaced, so that a rule's name cannot lead out of a folder.
fn file_name(rule: &str) -> String {
    rule.replace(['/', '\\', ':'], "_") + ".rule"
}

fn file_of(rule: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    folders.iter().map(|folder| folder.join(file_name(rule))).find(|path| files::is_file(path))
}

pub(crate) fn read_file(path: &Path) -> Result<String> {
    read_rule_text(File::open(path)?)
}

/// Reads a rule file's text, with each line trimmed and cleared of control characters.
pub(crate) fn read_rule_text(input: impl Read) -> Result<String> {
    let FileContent::Text(stream) = bytes::unwrap(Box::new(input))? else {
        return Err(Error::invalid("a rule file is text"));
    };
    let (mut lines, mut text) = (Lines::new(stream), String::new());
    while lines.advance()? {
        add_rule_line(&mut text, lines.whole()?)?;
    }
    Ok(text)
}

fn add_rule_line(text: &mut String, line: &str) -> Result<()> {
    if text.len() + line.len() >= RULE_FILE_BYTES {
        return Err(Error::too_large(format!(
            "the rule file is too large: the limit is {}",
            ByteSize(RULE_FILE_BYTES as u64)
        )));
    }
    // Control characters are removed, because this text is saved with each pattern and could command a terminal that
    // shows it.
    text.extend([line.replace(is_control, "").trim(), "\n"]);
    Ok(())
}
