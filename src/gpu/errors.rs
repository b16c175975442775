//! Turns wgpu's errors and the loss of a device into this library's errors, with remedies.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};

pub(super) fn translate(error: wgpu::Error) -> Error {
    match error {
        wgpu::Error::OutOfMemory { .. } => Error::out_of_memory("the graphics device is out of memory")
            .with_remedy(Remedy::ShrinkWorld)
            .with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])),
        other => Error::device(format!("the graphics device failed: {other}")),
    }
}

/// Returns the error for a lost device. `detail` is appended to the message unchanged.
pub(super) fn lost(detail: &str) -> Error {
    Error::device(format!("the graphics device was lost{detail}")).with_remedy(Remedy::UseEngine(&[EngineKind::Cpu]))
}
