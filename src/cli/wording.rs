//! Puts errors in the command line's terms, and suggests what a mistyped name was meant to be.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};
use crate::format::NO_SUCH_PATTERN;
use crate::format::library::closest;
use crate::gallery;

/// The error for arguments that parse but make no sense together. It exits with status 2, like clap's own errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct UsageError(pub(super) String);

/// Formats an error after the contexts that were added to it, joined by colons.
pub(super) fn of_error(error: &anyhow::Error) -> String {
    let causes = error.chain().map(|cause| cause.downcast_ref().map_or_else(|| cause.to_string(), of_library_error));
    causes.collect::<Vec<_>>().join(": ")
}

/// Formats a library error, with its remedies worded as flags.
pub(super) fn of_library_error(error: &Error) -> String {
    error.describe(|remedy| match remedy {
        Remedy::RaiseMemoryLimit => "raise --memory".into(),
        Remedy::LowerMemoryLimit => "lower --memory".into(),
        Remedy::SetGrid => "give it a size with --grid WxH".into(),
        Remedy::UseEngine(engines) => format!("use --engine {}", EngineKind::any_of(engines)),
        Remedy::GetRuleFile(name) => format!("add --rule {name} once, which downloads it"),
        Remedy::ShrinkWorld | Remedy::InstallDriver => remedy.to_string(),
    })
}

/// The error for a pattern that is not a file, a known name, an address, an apgcode or a Catagolue seed.
#[derive(Debug, thiserror::Error)]
#[error("{0}: {NO_SUCH_PATTERN}")]
pub(super) struct UnknownPattern(pub(super) String);

/// Returns the text that follows the message of an [`UnknownPattern`]: a similar command or pattern, if there is one.
pub(super) fn unknown_pattern_hint(typed: &str, commands: &[String]) -> String {
    match closest(typed, &with_gallery(commands)) {
        Some(command) if commands.iter().any(|known| known == command) => {
            format!("; did you mean the command {command}?")
        }
        Some(pattern) => format!("; did you mean {pattern}?"),
        None => "; `lifescope patterns` lists those".into(),
    }
}

/// Returns the command that a mistyped word was probably meant to be. Returns `None` if the word is a command already,
/// is a flag, or is closer to the name of a pattern.
pub(super) fn intended_command<'a>(typed: &str, commands: &'a [String]) -> Option<&'a str> {
    let names = with_gallery(commands);
    let meant = closest(typed, &names).filter(|meant| *meant != typed && !typed.starts_with('-'))?;
    commands.iter().map(String::as_str).find(|known| *known == meant)
}

/// The names of the commands, followed by those of the gallery's patterns.
fn with_gallery(commands: &[String]) -> Vec<String> {
    commands.iter().cloned().chain(gallery::all().map(|entry| entry.name.into())).collect()
}
