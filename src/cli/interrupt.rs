//! Ctrl-C. The first asks the command to stop in good order, and a second ends the program at once.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;

const INTERRUPTED: u8 = 130;
pub(super) static CANCEL: AtomicBool = AtomicBool::new(false);

/// Until this is called, Ctrl-C simply ends the program.
pub(super) fn catch(on_first: impl Fn() + Send + 'static, before_exit: impl Fn() + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || {
        if CANCEL.swap(true, Ordering::Relaxed) {
            before_exit();
            std::process::exit(INTERRUPTED.into());
        }
        on_first();
    })?)
}

pub(super) fn has_come() -> bool {
    CANCEL.load(Ordering::Relaxed)
}

/// The status of a command that has met no error.
pub(super) fn exit_code() -> ExitCode {
    ExitCode::from(if has_come() { INTERRUPTED } else { 0 })
}
