//! What a mistyped name was probably meant to be.

use crate::format::NO_SUCH_PATTERN;
use crate::format::library::closest;

/// A pattern that is not a file, a built-in name, an apgcode or a Catagolue seed.
#[derive(Debug, thiserror::Error)]
#[error("{0}: {NO_SUCH_PATTERN}")]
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
