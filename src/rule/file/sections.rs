//! Cuts a rule file into its sections, and reads the two that give the states' colours and names.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sha2::{Digest, Sha256};

use super::{table_section, tree_section};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::rule::decision_tree::{CompileMemory, DecisionTree};
use crate::rule::family::Family;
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
    /// rules have in common. If the rule's own file has no `@COLORS` or `@NAMES` section, that section is taken from
    /// there.
    pub(crate) fn from_file(text: &str, shared: Option<&str>, budget: Budget) -> Result<Self> {
        let name =
            text.lines().find_map(name_of_rule_file).ok_or_else(|| Error::invalid("there is no line @RULE Name"))?;
        if name.contains(|c: char| c == ':' || c.is_control()) {
            return Err(Error::invalid(format!("{} cannot be a rule's name", quoted(name))));
        }
        let (before, own) = text.split_at(text.find("@RULE").unwrap_or(0));
        let mut source = [own.trim_end(), "\n"].concat();
        for title in ["@COLORS", "@NAMES"].into_iter().filter(|title| section(own, &[title]).is_none()) {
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
        let lines =
            |title: &str| section(&source, &[title]).into_iter().flat_map(|(_, lines)| lines).map(|(_, line)| line);
        let (colours, names) = (colours(lines("@COLORS"), tree.states), names(lines("@NAMES"), tree.states));
        let file = RuleFile::new(&source, |source, budget| Ok(compile(source, 0, budget)?.0), budget)?;
        let display = StateDisplay { colours, names, is_hexagonal };
        let rule = Self::new(Family::Tree(TreeRule::new(name, tree, display, Some((file, digest)))));
        rules_by_digest().insert(digest, rule);
        Ok(rule)
    }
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
