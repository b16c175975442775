//! Puts errors in the command line's terms, and suggests what a mistyped name was meant to be.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};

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
        Remedy::ShrinkWorld | Remedy::InstallDriver => remedy.to_string(),
    })
}
