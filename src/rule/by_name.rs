//! Reads a rule that may be given by any of its names, and finds the name of a rule.
//!
//! The names fall into three groups, because rule files are looked for between them (`format/rule_search.rs`). They are
//! read by [`Rule::from_notation`], [`Rule::built_in`] and [`Rule::from_alias`], in that order.

use std::str::FromStr;

use super::aliases::{self, aliases};
use super::descriptions::RuleDescription;
use super::family::Suffix;
use super::interned::Rule;
use super::names::{FILES, OTHERS, lifeviewers_meaning, look_up, named_rules, normalised};
use crate::error::{Error, Result, quoted};
use crate::memory::Budget;

/// The rule file for LifeViewer's `none`, under which no cell changes.
const UNCHANGING: &str = include_str!("../../patterns/none.rule");

impl FromStr for Rule {
    type Err = Error;

    /// Reads any notation that Golly does, Catagolue's, most of LifeViewer's, or a common name. No rule file is looked
    /// for; [`format::find_rule`](crate::format::find_rule) does that.
    fn from_str(text: &str) -> Result<Self> {
        Self::from_notation(text)
            .or_else(|error| Self::from_later_name(text).unwrap_or_else(|| Err(with_similar_names(error, text, &[]))))
    }
}

impl Rule {
    /// Reads a name that any rule file overrides: an alias, an alias with a suffix, a suffix alone, which is Life's, a
    /// pair of rules with such a name in it, or `none`. Returns `None` for any other text.
    pub(crate) fn from_alias(text: &str) -> Option<Result<Self>> {
        let rule = match (aliases::notation_of(text), text.split_once('|')) {
            _ if text.trim().eq_ignore_ascii_case("none") => Self::from_file(UNCHANGING, None, Budget::UNLIMITED),
            (Some(notation), _) => Self::from_notation(notation),
            (None, Some((even, odd))) => Self::from_named_pair([even, odd])?,
            (None, None) => match split_suffix(text) {
                (base, Some(suffix)) if base.trim().is_empty() => Self::default().with_suffix(suffix),
                (base, Some(suffix)) => match aliases::notation_of(base).or_else(|| lifeviewers_meaning(base)) {
                    Some(notation) => Self::from_notation(notation).and_then(|base| base.with_suffix(suffix)),
                    None => Ok(Self::without_counts(base, suffix.name())?),
                },
                (base, None) => Ok(Self::without_counts(base, "")?),
            },
        };
        Some(rule.map_err(|error| error.at(format_args!("rule {}", quoted(text)))))
    }

    /// Whether a text would parse. This is much quicker than parsing it, whose error lists similar names.
    pub(crate) fn is_known(text: &str) -> bool {
        Self::from_notation(text).is_ok() || Self::from_later_name(text).is_some_and(|rule| rule.is_ok())
    }

    /// Reads a name that [`Self::from_notation`] does not know.
    fn from_later_name(text: &str) -> Option<Result<Self>> {
        Self::built_in(text).map(Ok).or_else(|| Self::from_alias(text))
    }

    /// Reads an alternating rule. Returns `None` unless a half is an alias.
    fn from_named_pair(halves: [&str; 2]) -> Option<Result<Self>> {
        let named = |half: &str| Some(half).filter(|half| !half.contains('|')).and_then(Self::from_alias);
        let [even, odd] = halves.map(|half| named(half).filter(|_| Self::from_notation(half).is_err()));
        even.as_ref().or(odd.as_ref())?;
        let spelt = |rule: Option<Result<Self>>, half: &str| match rule.transpose()? {
            Some(rule) if rule.has_file() => {
                Err(Error::unsupported(format!("{rule} cannot alternate with another rule")))
            }
            Some(rule) => Ok(rule.to_string()),
            None => Ok(half.into()),
        };
        let read = |even: String| Self::parse_notation(&format!("{even}|{}", spelt(odd, halves[1])?));
        Some(spelt(even, halves[0]).and_then(read))
    }

    /// Reads a rule such as `bsh`, which has a neighbourhood but no births, no survivals and no slash, and so looks
    /// like a name. Nothing lives under it, and people use it with History to draw diagrams.
    fn without_counts(text: &str, suffix: &str) -> Option<Self> {
        let text = text.trim().to_ascii_lowercase();
        let neighbours = ["bs", "sb", "b", "s"].into_iter().find_map(|marks| text.strip_prefix(marks))?;
        let is_neighbourhood = neighbours.len() <= 2 && neighbours.bytes().all(|letter| letter.is_ascii_alphabetic());
        is_neighbourhood.then(|| Self::from_notation(&format!("b/s{neighbours}{suffix}")).ok())?
    }

    /// The name that people know the rule by, such as `HighLife` or `GlideLifeHistory`. Returns `None` if it has none
    /// besides the text that it is displayed as.
    pub(crate) fn common_name(&self) -> Option<String> {
        let (whole, base) = (self.to_string(), self.without_suffix().to_string());
        let alias = |notation: &str| aliases().iter().find(|alias| alias.notation == notation).map(|alias| alias.name);
        let of_base = RuleDescription::of(*self).map(|description| description.name).or_else(|| alias(&base));
        let name = match of_base {
            Some(name) => format!("{name}{}", self.suffix().map_or("", Suffix::name)),
            None => alias(&whole)?.into(),
        };
        (!self.has_file() && name != whole).then_some(name)
    }

    /// If `name`, which was read as this rule, means another in LifeViewer, returns the notation of that one.
    pub(crate) fn otherwise_in_lifeviewer(&self, name: &str) -> Option<&'static str> {
        lifeviewers_meaning(split_suffix(name).0).filter(|other| *other != self.without_suffix().to_string())
    }
}

/// Splits a suffix such as `History` from the end of a text.
fn split_suffix(text: &str) -> (&str, Option<Suffix>) {
    let (text, lower) = (text.trim_end(), text.trim_end().to_ascii_lowercase());
    let split =
        |suffix: Suffix| Some((&text[..lower.strip_suffix(&suffix.name().to_lowercase())?.len()], Some(suffix)));
    Suffix::ALL.into_iter().find_map(split).unwrap_or((text, None))
}

/// Adds to the error for an unknown rule the names that `text` was probably meant to be, if there are any. `files` has
/// the names of rule files to consider too.
pub(crate) fn with_similar_names(error: Error, text: &str, files: &[String]) -> Error {
    let Some(typed) = text.split('|').find(|half| !text.contains('|') || !Rule::is_known(half)) else { return error };
    let (base, suffix) = split_suffix(typed);
    let mut names = similar_names(base, if suffix.is_some() { &[] } else { files });
    if let Some(suffix) = suffix {
        names.iter_mut().for_each(|name| *name += suffix.name());
        names.retain(|name| Rule::is_known(name));
    }
    match &names[..] {
        [] => error,
        [only] => error.followed_by(format_args!("did you mean {only}?")),
        [others @ .., last] => error.followed_by(format_args!("did you mean {} or {last}?", others.join(", "))),
    }
}

/// The few names that are most like `typed`, the likeliest first.
fn similar_names(typed: &str, files: &[String]) -> Vec<String> {
    /// The least similarity, from 0 to 1, of a name that is suggested.
    const ALIKE: f64 = 0.86;
    /// A name is left out if another is this much more similar.
    const LEAD: f64 = 0.03;
    const MOST_NAMES: usize = 3;
    const LONGEST: usize = 60;
    let typed = normalised(typed);
    if !(3..LONGEST).contains(&typed.len()) || typed.contains(['/', ',']) {
        return Vec::new();
    }
    let own = named_rules().flat_map(|(name, _, others)| [name].into_iter().chain(others.iter().copied()));
    let names = own.chain(Suffix::ALL.map(Suffix::name)).chain(aliases().iter().map(|alias| alias.name));
    // A file such as Golly's `BriansBrain` would only repeat a name.
    let files =
        files.iter().map(String::as_str).filter(|file| look_up(FILES, file).or(look_up(OTHERS, file)).is_none());
    let mut scored: Vec<(f64, &str)> = Vec::new();
    for name in names.chain(files) {
        let known = normalised(name);
        // Jaro-Winkler favours names that start alike, and overlooks a slip among the first letters of a short name.
        let is_one_slip = typed.len() > 3 && strsim::osa_distance(&typed, &known) == 1;
        let score = strsim::jaro_winkler(&typed, &known).max(if is_one_slip { 0.97 } else { 0.0 });
        if score >= ALIKE && scored.iter().all(|(_, other)| *other != name) {
            scored.insert(scored.partition_point(|(better, _)| *better >= score), (score, name));
        }
    }
    let close = scored.iter().take(MOST_NAMES).filter(|(score, _)| *score > scored[0].0 - LEAD);
    close.map(|(_, name)| name.to_string()).collect()
}
