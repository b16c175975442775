//! Ending the process while a graphics driver may be compiling a kernel on another thread.

/// Ends the process with this status.
pub(super) fn exit(status: u8) -> ! {
    exit_if_compiling(status);
    std::process::exit(status.into())
}

/// A compile must not be waited for, and its driver might crash in the exit handlers, so they are skipped.
#[cfg(all(feature = "gpu", unix))]
pub(super) fn exit_if_compiling(status: u8) {
    if crate::gpu::pipelines::is_compiling() {
        signal_hook::low_level::exit(status.into());
    }
}

/// Windows ends the other threads before it runs a driver's exit handler.
#[cfg(not(all(feature = "gpu", unix)))]
pub(super) fn exit_if_compiling(_: u8) {}
