//! What a mistyped name was probably meant to be.

use crate::format::NO_SUCH_PATTERN;
use crate::format::library::closest;

/// The error for a pattern that is not a file, a built-in name, an apgcode or a Catagolue seed.
#[derive(Debug, thiserror::Error)]
#[error("{0}: {NO_SUCH_PATTERN}")]
pub(super) struct UnknownPattern(pub(super) String);

/// Returns the text that follows the message of an [`UnknownPattern`]: a similar command or pattern, if there is one.
pub(super) fn hint(typed: &str, commands: &[String]) -> String {
    match closest(typed, commands) {
        Some(command) if commands.iter().any(|known| known == command) => {
            format!("; did you mean the command {command}?")
        }
        Some(pattern) => format!("; did you mean {pattern}?"),
        None => "; `lifescope patterns` lists those".into(),
    }
}

/// Returns the command that a mistyped word was probably meant to be. Returns `None` if the word is a command already,
/// is a flag, or is closer to the name of a pattern.
pub(super) fn command<'a>(typed: &str, commands: &'a [String]) -> Option<&'a str> {
    closest(typed, commands)
        .filter(|meant| commands.iter().any(|known| known == meant) && *meant != typed && !typed.starts_with('-'))
}
