//! The long list of names that the Life community has given to rules, which is kept in `aliases.txt`.
//!
//! Some of the names differ only in case or spacing, and yet mean different rules. `Hex Life` is not `HexLife`, and
//! `BoatLife` is not `boatLife`. So a name is compared in three ways, from the strictest to the loosest.

use std::sync::LazyLock;

use super::names::{self, normalised};

/// One name of a rule.
pub(crate) struct Alias {
    pub(crate) name: &'static str,
    /// The rule as it is displayed, so that a rule's name can be found without parsing the whole list.
    pub(crate) notation: &'static str,
    normalised: String,
}

/// Every name in the list. Of a rule's several names, the one to show comes first.
pub(crate) fn aliases() -> &'static [Alias] {
    static ALIASES: LazyLock<Vec<Alias>> = LazyLock::new(|| {
        let mut aliases = Vec::new();
        let lines = include_str!("aliases.txt").lines().filter(|line| !line.starts_with('#'));
        for (notation, names) in lines.filter_map(|line| line.split_once(' ')) {
            aliases.extend(names.split(", ").map(|name| Alias { name, notation, normalised: normalised(name) }));
        }
        aliases
    });
    &ALIASES
}

/// Returns the notation of the rule that has this name. Returns `None` if there is none, or if the name is spelt so
/// loosely that it fits two rules.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    let (name, loose) = (name.trim(), normalised(name));
    let fitting: Vec<_> = aliases().iter().filter(|alias| alias.normalised == loose).collect();
    let exact = fitting.iter().find(|alias| alias.name == name);
    let in_other_case = || fitting.iter().find(|alias| alias.name.eq_ignore_ascii_case(name));
    let only = || fitting.first().filter(|_| fitting.len() == 1);
    let alias = exact.or_else(in_other_case).or_else(only);
    alias.map(|alias| alias.notation).or_else(|| names::look_up(names::AFTER_FILES, name))
}

/// Whether this text is one of the names, as opposed to a name and something after it.
pub(crate) fn is_alias(text: &str) -> bool {
    notation_of(text).is_some()
}
