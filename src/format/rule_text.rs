//! A rule as files spell it, with its grid.

use std::path::PathBuf;

use super::rule_search::RuleSearch;
use crate::cells::Grid;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::Topology;

/// Reads a rule as files give it: what [`find_rule`](super::find_rule) takes, and then any topology after a colon.
///
/// ```
/// let (rule, topology) = lifescope::format::parse_rule("HighLife:T64,32", &[])?;
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!(topology, Some("T64,32".parse()?));
/// # Ok::<(), lifescope::Error>(())
/// ```
pub fn parse_rule(text: &str, folders: &[PathBuf]) -> Result<(Rule, Option<Topology>)> {
    choose_rule(text, folders, Budget::default()).map(|chosen| (chosen.rule, chosen.topology))
}

/// A rule string that a user has given.
pub(crate) struct ChosenRule {
    pub(crate) rule: Rule,
    pub(crate) topology: Option<Topology>,
    /// Present if the name also stands for another rule.
    pub(crate) warning: Option<String>,
}

/// Like [`parse_rule`], with any warning, and with a budget for a rule file.
pub(crate) fn choose_rule(text: &str, folders: &[PathBuf], budget: Budget) -> Result<ChosenRule> {
    let ((name, grid), search) = (split_rule(text), RuleSearch::new(folders, budget));
    let rule = search.find(name)?;
    let topology = grid.map(|grid| with_room_for(rule, grid.parse()?)).transpose()?;
    Ok(ChosenRule { rule, topology, warning: search.other_meaning(name, rule) })
}

/// The rule proper, and what follows the colon.
pub(super) fn split_rule(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text.trim(), None), |(rule, grid)| (rule.trim(), Some(grid)))
}

/// As in Golly, a side in the suffix of a long-range rule is at least twice the range, even if it is written as 0.
pub(super) fn with_room_for(rule: Rule, topology: Topology) -> Result<Topology> {
    let [width, height] = topology.sides().map(|side| side.unwrap_or(0).max(2 * rule.reach()).into());
    match (rule.capabilities().has_long_range_limits, topology) {
        (true, Topology::Torus(_) | Topology::Tube(_)) => Grid::new(width, height).map(Topology::Torus),
        (true, Topology::Bounded(_) | Topology::Strip(_)) => Grid::new(width, height).map(Topology::Bounded),
        _ => Ok(topology),
    }
}

/// The rule on a line such as `#R 23/3` or `#Rule: HighLife`. Several words that are no rule are a remark.
pub(super) fn stated_rule(line: &str) -> Option<&str> {
    let is_remark = |text: &str| {
        let (rule, grid) = split_rule(text);
        let is_rule = || rule.parse::<Rule>().is_ok() && grid.is_none_or(|grid| grid.parse::<Topology>().is_ok());
        text.contains(' ') && !text.contains('/') && !is_rule()
    };
    after_rule_mark(line).filter(|text| !is_remark(text))
}

/// What follows `#R`, `#Rule` or `#Rules`, if the line starts with one of them.
pub(super) fn after_rule_mark(line: &str) -> Option<&str> {
    let (mark, rest) = line.split_at(line[1..].find(|c: char| !c.is_ascii_alphabetic())? + 1);
    let is_mark = ["#r", "#rule", "#rules"].contains(&mark.to_ascii_lowercase().as_str());
    is_mark.then(|| rest.trim_start_matches([' ', '\t', ':', '=']))
}
