//! What a mistyped name was probably meant to be.

use crate::format::library::{PATTERNS, plain};

const ALIKE: f64 = 0.8;
const LONGEST: usize = 60;

/// A pattern that is not a file, a built-in name or an apgcode.
#[derive(Debug, thiserror::Error)]
#[error("{0}: no such file, and it is not an apgcode or a built-in pattern")]
pub(super) struct UnknownPattern(pub(super) String);

/// What to add to the message of an [`UnknownPattern`].
pub(super) fn hint(typed: &str, commands: &[String]) -> String {
    match closest(typed, commands) {
        Some(command) if commands.iter().any(|known| known == command) => {
            format!("; did you mean the command {command}?")
        }
        Some(pattern) => format!("; did you mean {pattern}?"),
        None => "; `lifescope patterns` lists those".into(),
    }
}

/// Nothing if it is right already, or is more like a pattern.
pub(super) fn command<'a>(typed: &str, commands: &'a [String]) -> Option<&'a str> {
    closest(typed, commands)
        .filter(|meant| commands.iter().any(|known| known == meant) && *meant != typed && !typed.starts_with('-'))
}

fn closest<'a>(typed: &str, commands: &'a [String]) -> Option<&'a str> {
    let names = PATTERNS.iter().map(|pattern| pattern.name).chain(commands.iter().map(String::as_str));
    let typed = Some(plain(typed)).filter(|typed| (3..LONGEST).contains(&typed.len()))?;
    let score = |name: &str| strsim::jaro_winkler(&typed, name).max(if name.contains(&typed) { 0.85 } else { 0.0 });
    let scored = names.map(|name| (score(&plain(name)), name)).filter(|(score, _)| *score >= ALIKE);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}
