//! What a mistyped name was probably meant to be.

use clap::CommandFactory;

use super::args::Args;
use crate::format::library::{PATTERNS, plain};

const ALIKE: f64 = 0.8;
const LONGEST: usize = 60;

pub(super) fn pattern_or_command(typed: &str) -> Option<String> {
    let program = Args::command();
    let best = closest(
        typed,
        PATTERNS.iter().map(|pattern| pattern.name).chain(program.get_subcommands().map(clap::Command::get_name)),
    )?;
    Some(if program.find_subcommand(best).is_some() { format!("the command {best}") } else { best.into() })
}

/// Nothing if it is right already, or is more like a pattern.
pub(super) fn command(typed: &str) -> Option<String> {
    let meant = pattern_or_command(typed)?.strip_prefix("the command ")?.to_owned();
    (meant != typed && !typed.starts_with('-')).then_some(meant)
}

fn closest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let typed = Some(plain(typed)).filter(|typed| (3..LONGEST).contains(&typed.len()))?;
    let score = |name: &str| strsim::jaro_winkler(&typed, name).max(if name.contains(&typed) { 0.85 } else { 0.0 });
    let scored = names.map(|name| (score(&plain(name)), name)).filter(|(score, _)| *score >= ALIKE);
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, name)| name)
}
