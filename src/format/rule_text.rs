//! A rule as files spell it, with its family and its grid.

use super::states::Family;
#[cfg(any(feature = "window", feature = "cli"))]
use crate::error::Result;
use crate::rule::Rule;
#[cfg(any(feature = "window", feature = "cli"))]
use crate::world::Topology;

/// A rule as files give it, with any family and grid suffixes.
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) fn parse_rule(text: &str) -> Result<(Rule, Option<Topology>)> {
    let (rule, _, grid) = split_rule(text);
    Ok((rule.parse()?, grid.map(Topology::from_suffix).transpose()?))
}

/// The rule proper, its family, and what follows the colon.
pub(super) fn split_rule(text: &str) -> (&str, Family, Option<&str>) {
    let (rule, grid) = text.split_once(':').map_or((text, None), |(rule, grid)| (rule, Some(grid)));
    let (rule, family) = Family::split(rule.trim());
    (rule, family, grid)
}

/// The rule on a line such as `#R 23/3` or `#Rule: HighLife`. Several words that are no rule are a remark.
pub(super) fn stated_rule(line: &str) -> Option<&str> {
    let (mark, rest) = line.split_at(line[1..].find(|c: char| !c.is_ascii_alphabetic())? + 1);
    let rule = rest.trim_start_matches([' ', '\t', ':', '=']);
    let is_remark = rule.contains(' ') && !rule.contains('/') && rule.parse::<Rule>().is_err();
    (["#r", "#rule", "#rules"].contains(&mark.to_ascii_lowercase().as_str()) && !is_remark).then_some(rule)
}
