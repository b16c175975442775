//! Errors in the command line's terms.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};

/// Arguments that make no sense together, found after parsing. They exit like clap's own errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct UsageError(pub(super) String);

/// The error after all that it was given as context.
pub(super) fn of_error(error: &anyhow::Error) -> String {
    let causes = error.chain().map(|cause| cause.downcast_ref().map_or_else(|| cause.to_string(), of_library_error));
    causes.collect::<Vec<_>>().join(": ")
}

pub(super) fn of_library_error(error: &Error) -> String {
    error.describe(|remedy| match remedy {
        Remedy::RaiseMemoryLimit => "raise --memory".into(),
        Remedy::LowerMemoryLimit => "lower --memory".into(),
        Remedy::SetGrid => "give it a size with --grid WxH".into(),
        Remedy::UseEngine(engines) => format!("use --engine {}", EngineKind::any_of(engines)),
        Remedy::ShrinkWorld | Remedy::InstallDriver => remedy.to_string(),
    })
}
