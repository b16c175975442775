//! Parses rule strings as pattern files give them, with an optional grid after a colon.

use std::path::PathBuf;

use super::rule_search::RuleSearch;
use crate::cells::Grid;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::Topology;

/// Parses a rule as files give it: anything that [`find_rule`](super::find_rule) accepts, and then an optional topology
/// after a colon.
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

/// The result of parsing a rule string that a user has given.
pub(crate) struct ChosenRule {
    pub(crate) rule: Rule,
    pub(crate) topology: Option<Topology>,
    /// A warning for the user, if the name also stands for another rule, or the rule's file has bad icons.
    pub(crate) warning: Option<String>,
}

/// Like [`parse_rule`], but also returns any warning, and compiles a rule file within `budget`.
pub(crate) fn choose_rule(text: &str, folders: &[PathBuf], budget: Budget) -> Result<ChosenRule> {
    let ((name, grid), search) = (split_rule(text), RuleSearch::new(folders, budget));
    let rule = search.find(name)?;
    let topology = grid.map(|grid| with_room_for(rule, grid.parse()?)).transpose()?;
    Ok(ChosenRule { rule, topology, warning: search.other_meaning(name, rule).or(rule.icon_warning()) })
}

/// Splits a rule string at its colon into the rule and the grid's suffix, if it has one.
pub(super) fn split_rule(text: &str) -> (&str, Option<&str>) {
    text.split_once(':').map_or((text.trim(), None), |(rule, grid)| (rule.trim(), Some(grid)))
}

/// Enlarges the grid of a Larger than Life or HROT rule as Golly does, so that each side is at least twice the range.
/// Even a side written as 0, which otherwise means infinite, gets that length. Under other rules the topology is
/// unchanged.
pub(super) fn with_room_for(rule: Rule, topology: Topology) -> Result<Topology> {
    let [width, height] = topology.sides().map(|side| side.unwrap_or(0).max(2 * rule.reach()).into());
    match (rule.capabilities().has_long_range_limits, topology) {
        (true, Topology::Torus(_) | Topology::Tube(_)) => Grid::new(width, height).map(Topology::Torus),
        (true, Topology::Bounded(_) | Topology::Strip(_)) => Grid::new(width, height).map(Topology::Bounded),
        _ => Ok(topology),
    }
}

/// Returns the rule on a line such as `#R 23/3` or `#Rule: HighLife`. Returns `None` for any other line, and for
/// several words that are not a rule, which are a comment.
pub(super) fn stated_rule(line: &str) -> Option<&str> {
    let is_remark = |text: &str| {
        let (rule, grid) = split_rule(text);
        let is_rule = || rule.parse::<Rule>().is_ok() && grid.is_none_or(|grid| grid.parse::<Topology>().is_ok());
        text.contains(' ') && !text.contains('/') && !is_rule()
    };
    after_rule_mark(line).filter(|text| !is_remark(text))
}

/// Returns the text after `#R`, `#Rule` or `#Rules`, if the line starts with one of them.
pub(super) fn after_rule_mark(line: &str) -> Option<&str> {
    let (mark, rest) = line.split_at(line[1..].find(|c: char| !c.is_ascii_alphabetic())? + 1);
    let is_mark = ["#r", "#rule", "#rules"].contains(&mark.to_ascii_lowercase().as_str());
    is_mark.then(|| rest.trim_start_matches([' ', '\t', ':', '=']))
}
