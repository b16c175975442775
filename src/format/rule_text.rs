//! Parses rule strings as pattern files give them, with an optional grid after a colon.

use std::path::PathBuf;

use super::read_options::ReadOptions;
use super::rule_search::RuleSearch;
use crate::cells::Grid;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::{Rule, is_alias};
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
    let options = ReadOptions { rule_folders: folders.to_vec(), ..ReadOptions::default() };
    choose_rule(text, &options, Budget::default()).map(|chosen| (chosen.rule, chosen.topology))
}

/// The result of parsing a rule string that a user has given.
pub(crate) struct ChosenRule {
    pub(crate) rule: Rule,
    pub(crate) topology: Option<Topology>,
    /// A warning for the user, if the name also stands for another rule, or the rule's file has bad icons.
    pub(crate) warning: Option<String>,
}

/// Like [`parse_rule`], but also returns any warning, and compiles a rule file within `budget`.
pub(crate) fn choose_rule(text: &str, options: &ReadOptions, budget: Budget) -> Result<ChosenRule> {
    let (name, grid) = split_rule(text);
    let search = RuleSearch::new(&options.rule_folders, budget).with_supplier(options.rule_supplier.clone());
    let rule = search.find(name)?;
    let topology = grid.map(|grid| with_room_for(rule, grid.parse()?)).transpose()?;
    Ok(ChosenRule { rule, topology, warning: search.other_meaning(name, rule).or(rule.icon_warning()) })
}

/// Splits a rule string at its colon into the rule and the grid's suffix, if it has one.
pub(crate) fn split_rule(text: &str) -> (&str, Option<&str>) {
    let mut ends = text.match_indices(':').map(|(at, _)| at).chain([text.len()]);
    let first = ends.next().unwrap_or(text.len());
    // A name may have a colon of its own, as "9:43 at Knight" does.
    let end = ends.next().filter(|&second| is_alias(&text[..second])).unwrap_or(first);
    (text[..end].trim(), text.get(end + 1..))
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
        let is_rule = || Rule::is_known(rule) && grid.is_none_or(|grid| grid.parse::<Topology>().is_ok());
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
