//! Ending the process while a graphics driver may be compiling a kernel on another thread.

/// Ends the process with this status, without waiting for a kernel that is being compiled.
pub(super) fn exit(status: u8) -> ! {
    exit_if_compiling(status);
    std::process::exit(status.into())
}

/// Ends the process at once if a kernel is being compiled, and otherwise returns. The compile could take seconds, and
/// its driver might crash in the exit handlers, so those are skipped.
#[cfg(all(feature = "gpu", unix))]
pub(super) fn exit_if_compiling(status: u8) {
    if crate::gpu::pipelines::is_compiling() {
        signal_hook::low_level::exit(status.into());
    }
}

/// Does nothing. Either the build compiles no kernels, or it is for Windows, which ends the other threads before it
/// runs a driver's exit handler.
#[cfg(not(all(feature = "gpu", unix)))]
pub(super) fn exit_if_compiling(_: u8) {}
