//! Reads and writes the rule strings of every family.
//!
//! A string in an unsupported notation is refused with the name of that notation. A rule is written in the simplest
//! notation that can express it, which is its canonical name.

use std::fmt;
use std::str::FromStr;

use super::binary::{BinaryRule, Neighbours};
use super::binary_notation::{
    SpeltRule, map_digits, parse_birth_survival, parse_map, parse_plain_map, spell_map, spell_sides,
};
use super::family::{Family, Suffix};
use super::interned::Rule;
use super::range::RangeRule;
use super::{names, von_neumann};
use crate::error::{Error, Result, quoted};
use crate::limits::{RULE_CHARACTERS, STATES};
use crate::memory::Budget;

impl FromStr for Rule {
    type Err = Error;

    /// Reads any notation that Golly does, Catagolue's, isotropic hexagonal letters, or a common name. No rule file
    /// is looked for; [`format::find_rule`](crate::format::find_rule) does that.
    fn from_str(text: &str) -> Result<Self> {
        Self::from_notation(text).or_else(|error| Self::built_in(text).ok_or(error))
    }
}

impl Rule {
    /// Reads a notation, or the name of a two-state rule or of one of von Neumann's.
    pub(crate) fn from_notation(text: &str) -> Result<Self> {
        let outcome = match text.len() {
            ..=RULE_CHARACTERS => parse(&text.replace(char::is_whitespace, "")),
            _ => Err(Error::too_large(format!("it is too long: the limit is {RULE_CHARACTERS} characters"))),
        };
        outcome.map_err(|error| error.at(format_args!("rule {}", quoted(text))))
    }

    /// Finds a Generations or Larger than Life rule, or a built-in rule file, by its name. This is separate from
    /// [`Self::from_notation`] so that a user's rule file of the same name can be tried in between.
    pub(crate) fn built_in(name: &str) -> Option<Self> {
        let spelt = names::look_up(names::OTHERS, name).and_then(|notation| parse(notation).ok());
        spelt.or_else(|| Self::from_file(names::look_up(names::FILES, name)?, None, Budget::UNLIMITED).ok())
    }
}

/// Whether a text that did not parse as a rule was meant as a name, and not as a notation.
pub(crate) fn is_name(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    let is_numbered = |prefix: &str| text.strip_prefix(prefix).is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_long_map = map_digits(&text).is_some_and(|digits| digits.len() > 20 || digits.len() < 7);
    text.starts_with(char::is_alphabetic)
        && !(text.contains(['/', ',', '|'])
            || is_long_map
            || ["b", "s", "bs", "g", "r", "w"].into_iter().any(is_numbered))
}

/// Reads a rule string from which whitespace has been removed.
fn parse(text: &str) -> Result<Rule> {
    let lower = text.to_ascii_lowercase();
    if let Some(notation) = unsupported_notation(&lower) {
        return Err(Error::unsupported(format!("{notation} rules are not supported")));
    }
    if let Some(rule) = von_neumann::named(text) {
        return Ok(Rule::new(Family::Tree(rule)));
    }
    for suffix in Suffix::ALL {
        if let Some(base @ 1..) = lower.strip_suffix(&suffix.name().to_ascii_lowercase()).map(str::len) {
            return parse_binary(&text[..base]).and_then(|(base, neighbours)| Rule::extended(base, neighbours, suffix));
        }
    }
    if RangeRule::is_notation(&lower) {
        return RangeRule::parse(&lower).map(|range| Rule::new(Family::Range(range)));
    }
    if let Some(digits) = lower.strip_prefix('w').filter(|digits| is_number(digits)) {
        let number = digits.parse().ok().filter(|number: &u8| number.is_multiple_of(2));
        let number = number.ok_or_else(|| Error::invalid("a one-dimensional rule has an even number from 0 to 254"))?;
        return Ok(Rule::new(Family::Binary(BinaryRule::wolfram(number))));
    }
    let Some((base, states)) = split_generations(text) else {
        let rule = map_digits(text).map_or_else(|| parse_binary(text).map(|(rule, _)| rule), parse_plain_map)?;
        return Ok(Rule::new(Family::Binary(rule)));
    };
    match (parse_binary(&base)?.0, states.parse()) {
        (base, Ok(2)) => Ok(Rule::new(Family::Binary(base))),
        (base, _) if base.lives(0) => Err(Error::unsupported("a Generations rule cannot have B0")),
        (base, Ok(states @ 3..=STATES)) => Ok(Rule::new(Family::Generations { base, states })),
        _ => Err(Error::invalid(format!("a Generations rule has from 2 to {STATES} states"))),
    }
}

/// Reads a two-state rule from a MAP string, a name, or births and survivals.
fn parse_binary(text: &str) -> Result<SpeltRule> {
    if let Some(digits) = map_digits(text) {
        return parse_map(digits);
    }
    let lower = text.to_ascii_lowercase();
    match (names::look_up(names::TWO_STATE, text), lower.strip_prefix("life")) {
        (Some(notation), _) => parse_birth_survival(&notation.to_ascii_lowercase()),
        (_, Some(neighbours @ ("h" | "v"))) => parse_birth_survival(&format!("b3/s23{neighbours}")),
        _ if is_name(text) && !matches!(lower.as_str(), "b" | "s" | "bs") => {
            Err(Error::unsupported("no built-in rule has this name"))
        }
        _ => parse_birth_survival(&lower),
    }
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Splits a Generations rule string into its two-state rule and its number of states. The forms are `345/2/4`,
/// `B2/S345/C4`, `b2s345g4`, `g4b2s345` and `MAP.../4`. Returns `None` for any other text.
fn split_generations(text: &str) -> Option<(String, String)> {
    if map_digits(text).is_some() {
        let (base, states) =
            text.rsplit_once('/').filter(|(base, states)| is_number(states) && parse_binary(base).is_ok())?;
        return Some((base.into(), states.into()));
    }
    let text = text.to_ascii_lowercase();
    if let Some((states, base)) = text.strip_prefix('g').and_then(|rest| rest.split_once('b')) {
        return is_number(states).then(|| (format!("b{base}"), states.trim_end_matches('/').into()));
    }
    let neighbours =
        [Neighbours::HEXAGONAL, Neighbours::VON_NEUMANN].map(|neighbours| neighbours.suffix.to_ascii_lowercase());
    let neighbours = neighbours.into_iter().find(|suffix| text.ends_with(suffix)).unwrap_or_default();
    let rest = &text[..text.len() - neighbours.len()];
    let (base, states) = match rest.matches(['/', '_']).count() {
        2 => rest.rsplit_once(['/', '_']).map(|(base, states)| (base, states.trim_start_matches(['c', 'g'])))?,
        _ => rest.split_once('g').filter(|(base, _)| base.starts_with('b') && !is_name(base))?,
    };
    is_number(states).then(|| (format!("{base}{neighbours}"), states.into()))
}

/// The name of a text's notation, if it is one that is recognised but not supported. The text must be in lower case.
fn unsupported_notation(text: &str) -> Option<&'static str> {
    let is_counts = text.starts_with(|c: char| c.is_ascii_digit() || "bsg/".contains(c)) && !is_name(text);
    let is_triangular = ["l", "le", "lv", "li", "lo"].iter().any(|suffix| text.ends_with(suffix));
    let is_margolus = ["m", "ms,d"]
        .iter()
        .filter_map(|prefix| text.strip_prefix(prefix))
        .any(|blocks| blocks.starts_with(|c: char| c.is_ascii_digit()) && blocks.contains([',', ';']));
    match () {
        () if text.contains('|') => Some("alternating"),
        () if is_margolus => Some("Margolus"),
        () if is_counts && is_triangular && !RangeRule::is_notation(text) => Some("triangular"),
        () if is_counts && text.ends_with("ht") => Some("hexagonal tripod"),
        () => None,
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelt(true))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

impl Rule {
    /// The rule string to write in a file. Golly refuses hexagonal letters, so a rule that needs them becomes a MAP
    /// string.
    pub(crate) fn spelt_for_golly(&self) -> String {
        self.spelt(false)
    }

    fn spelt(&self, allows_hexagonal_letters: bool) -> String {
        // A neighbourhood in which counts alone express the rule is preferred to one that needs letters.
        let sides = |rule: &BinaryRule, choices: &[Neighbours]| {
            let counted = choices.iter().filter(|&&neighbours| rule.counts_of(neighbours).is_some());
            let lettered = choices.iter().filter(|&&choice| allows_hexagonal_letters || choice == Neighbours::MOORE);
            counted.chain(lettered).find_map(|&neighbours| Some((spell_sides(rule, neighbours)?, neighbours.suffix)))
        };
        let birth_survival = |([birth, survival], suffix): ([String; 2], &str)| format!("B{birth}/S{survival}{suffix}");
        match self.family() {
            Family::Binary(rule) => {
                let wolfram = || (0..=u8::MAX).step_by(2).find(|&number| BinaryRule::wolfram(number) == *rule);
                let named =
                    sides(rule, &Neighbours::ALL).map(birth_survival).or_else(|| Some(format!("W{}", wolfram()?)));
                named.unwrap_or_else(|| spell_map(rule, Neighbours::MOORE))
            }
            Family::Generations { base, states } => match sides(base, &Neighbours::ALL) {
                Some(([birth, survival], suffix)) => format!("{survival}/{birth}/{states}{suffix}"),
                None => format!("{}/{states}", spell_map(base, Neighbours::MOORE)),
            },
            Family::Extended { base, suffix: suffix @ (Suffix::History | Suffix::Super), .. }
                if *base == BinaryRule::default() =>
            {
                format!("Life{}", suffix.name())
            }
            Family::Extended { base, neighbours, suffix } => {
                sides(base, &[*neighbours]).map_or_else(|| spell_map(base, *neighbours), birth_survival) + suffix.name()
            }
            Family::Range(range) => range.to_string(),
            Family::Tree(rule) => rule.name.clone(),
        }
    }
}
