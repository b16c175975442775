//! Cuts a rule file into its sections, and reads the two that give the states' colours and names.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

use super::icon_section::{self, IconSection};
use super::{table_section, tree_section};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::rule::decision_tree::{CompileMemory, DecisionTree};
use crate::rule::family::Family;
use crate::rule::icons::IconSet;
use crate::rule::interned::Rule;
use crate::rule::states::{RED, YELLOW, gradient};
use crate::rule::tree_rule::{RuleFile, StateDisplay, TreeRule, forget_large_trees};

/// Returns the name on a line of the form `@RULE Name`, or `None` for any other line.
pub(crate) fn name_of_rule_file(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace();
    words.next().filter(|word| *word == "@RULE").and(words.next())
}

/// Finds the first section that has one of `titles`. Returns its title, and its lines with their line numbers.
fn section<'a>(
    text: &'a str,
    titles: &[&str],
) -> Option<(&'a str, impl Iterator<Item = (usize, &'a str)> + Clone + use<'a>)> {
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let title =
        lines.by_ref().filter_map(|(_, line)| line.split_whitespace().next()).find(|word| titles.contains(word))?;
    Some((title, lines.take_while(|(_, line)| !line.starts_with('@'))))
}

impl Rule {
    /// Reads a rule file whose lines end in LF. `shared` is the text of the `-shared.rule` file that Golly lets related
    /// rules have in common. If the rule's own file has no `@COLORS`, `@NAMES` or `@ICONS` section, that section is
    /// taken from there.
    pub(crate) fn from_file(text: &str, shared: Option<&str>, budget: Budget) -> Result<Self> {
        let name =
            text.lines().find_map(name_of_rule_file).ok_or_else(|| Error::invalid("there is no line @RULE Name"))?;
        if name.contains(|c: char| c == ':' || c.is_control()) {
            return Err(Error::invalid(format!("{} cannot be a rule's name", quoted(name))));
        }
        let (before, own) = text.split_at(text.find("@RULE").unwrap_or(0));
        let mut source = [own.trim_end(), "\n"].concat();
        for title in ["@COLORS", "@NAMES", "@ICONS"].into_iter().filter(|title| section(own, &[title]).is_none()) {
            if let Some((_, lines)) = shared.and_then(|shared| section(shared, &[title])) {
                source.extend([title].into_iter().chain(lines.map(|(_, line)| line)).flat_map(|line| ["\n", line]));
                source.truncate(source.trim_end().len());
                source.push('\n');
            }
        }
        let digest: [u8; 32] = Sha256::digest(&source).into();
        let known = rules_by_digest().get(&digest).copied();
        if let Some(known) = known
            && let Some(definition) = known.tree_rule()
        {
            return definition.tree_within(budget).map(|_| known);
        }
        forget_large_trees();
        let (tree, is_hexagonal) = compile(&source, before.matches('\n').count(), budget)?;
        let lines = |title| lines_of(&source, title);
        let (mut colours, names) = (colours(lines("@COLORS"), tree.states), names(lines("@NAMES"), tree.states));
        let IconSection { icons, fault } = icon_section::read(lines("@ICONS"), tree.states, is_hexagonal);
        // As in Golly, icons in full colour give the states their colours, unless the file gives those itself.
        if let Some(icons) = icons.as_ref().filter(|icons| !icons.is_tinted && section(&source, &["@COLORS"]).is_none())
        {
            (1..tree.states).for_each(|state| colours[state] = icons.mean_colour(state).unwrap_or(colours[state]));
        }
        let file = RuleFile::new(&source, |source, budget| Ok(compile(source, 0, budget)?.0), budget)?;
        let display = StateDisplay { colours, names, is_hexagonal, has_icons: icons.is_some(), icon_fault: fault };
        let rule = Self::new(Family::Tree(TreeRule::new(name, tree, display, Some((file, digest)))));
        rules_by_digest().insert(digest, rule);
        Ok(rule)
    }

    /// The icons of the rule's states, if its file has any. A rule's definition is never freed, so it does not hold
    /// them. They are read again from its text, and those of the last few rules are kept.
    pub(crate) fn icons(&self) -> Option<Arc<IconSet>> {
        const MOST_KEPT: usize = 4;
        static RECENT: Mutex<Vec<(Rule, Arc<IconSet>)>> = Mutex::new(Vec::new());
        let recent = || RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let definition = self.tree_rule().filter(|definition| definition.display.has_icons)?;
        if let Some((_, known)) = recent().iter().find(|(rule, _)| rule == self) {
            return Some(known.clone());
        }
        let (text, is_hexagonal) = (definition.file_text()?, definition.display.is_hexagonal);
        let icons = Arc::new(icon_section::read(lines_of(&text, "@ICONS"), definition.states, is_hexagonal).icons?);
        let mut recent = recent();
        recent.insert(0, (*self, icons.clone()));
        recent.truncate(MOST_KEPT);
        Some(icons)
    }

    /// A warning for the user, if some of the icons in the rule's file could not be read.
    pub(crate) fn icon_warning(&self) -> Option<String> {
        let fault = self.tree_rule()?.display.icon_fault.as_ref()?;
        Some(format!("some icons of {self} are left out: {fault}"))
    }
}

/// The lines of the section with this title, or none if there is no such section.
fn lines_of<'a>(text: &'a str, title: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    section(text, &[title]).into_iter().flat_map(|(_, lines)| lines).map(|(_, line)| line)
}

/// The rule files that have been read, by their SHA-256, so that reading one again does not store it twice.
fn rules_by_digest() -> MutexGuard<'static, BTreeMap<[u8; 32], Rule>> {
    static RULES: Mutex<BTreeMap<[u8; 32], Rule>> = Mutex::new(BTreeMap::new());
    RULES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Compiles a rule file to its tree, and says whether its neighbourhood is hexagonal. `lines_before` is added to the
/// line numbers in errors.
fn compile(source: &str, lines_before: usize, budget: Budget) -> Result<(DecisionTree, bool)> {
    let (title, lines) =
        section(source, &["@TABLE", "@TREE"]).ok_or_else(|| Error::invalid("there is no @TABLE or @TREE"))?;
    let (lines, mut memory) = (lines.map(|(number, line)| (lines_before + number, line)), CompileMemory::new(budget));
    memory.add(source.len())?;
    if title == "@TABLE" { table_section::read(lines, memory) } else { Ok((tree_section::read(lines, memory)?, false)) }
}

/// Reads a `@COLORS` section. A line is either a state and its colour, or the two ends of a gradient over all states
/// but 0.
fn colours<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<u32> {
    let mut colours = gradient(RED, YELLOW, states);
    let packed = |parts: &[u8]| parts.iter().fold(0, |colour, &part| colour << 8 | u32::from(part));
    for line in lines {
        let numbers: Vec<_> = line.split_whitespace().map_while(|word| word.parse::<u8>().ok()).collect();
        match numbers.len() {
            6.. => colours[1..].copy_from_slice(&gradient(packed(&numbers[..3]), packed(&numbers[3..6]), states)[1..]),
            4.. if usize::from(numbers[0]) < states => colours[usize::from(numbers[0])] = packed(&numbers[1..4]),
            _ => {}
        }
    }
    colours
}

/// Reads a `@NAMES` section, in which each line is a state and its name.
fn names<'a>(lines: impl Iterator<Item = &'a str>, states: usize) -> Vec<(u8, Box<str>)> {
    /// The most bytes that are kept of a state's name. Names are cut because they are never freed.
    const LONGEST: usize = 200;
    let mut names = BTreeMap::new();
    for (state, name) in lines.filter_map(|line| line.split_once(char::is_whitespace)) {
        if let Some(state) = state.parse().ok().filter(|&state: &u8| usize::from(state) < states) {
            let name = name.trim();
            names.insert(state, name[..name.floor_char_boundary(LONGEST)].into());
        }
    }
    names.into_iter().collect()
}
