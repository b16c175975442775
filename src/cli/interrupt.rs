//! Ctrl-C, SIGTERM and SIGHUP. The first asks the command to stop in good order, and a deliberate second one ends it.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use crate::error::{Error, ErrorKind, Result};
use crate::format;
use crate::platform::Instant;
use crate::platform::signals::{self, Signal};

const INTERRUPTED: u8 = 130;
/// `timeout` and systemd each send two signals together, which are one request.
#[cfg(unix)]
const SAME_REQUEST: Duration = Duration::from_secs(1);
pub(super) static CANCEL: AtomicBool = AtomicBool::new(false);

/// Until this is called, a signal simply ends the program.
pub(super) fn catch(on_first: impl Fn() + Send + 'static) -> Result<()> {
    let mut first: Option<Instant> = None;
    signals::catch(move |signal| {
        let Some(first) = first else {
            first = Some(Instant::now());
            CANCEL.store(true, Ordering::Relaxed);
            return on_first();
        };
        if forces_exit(signal, first.elapsed()) {
            format::abandon_unfinished_files();
            super::exit::exit(INTERRUPTED);
        }
    })
}

/// Whether a later signal means "do not wait for the save".
#[cfg(unix)]
fn forces_exit(signal: Signal, since_first: Duration) -> bool {
    match signal {
        Signal::Interrupt => true,
        Signal::Terminate => since_first > SAME_REQUEST,
        // The terminal and the shell each send one, and neither is from the user.
        Signal::Hangup => false,
    }
}

#[cfg(not(unix))]
fn forces_exit(Signal::Interrupt: Signal, _: Duration) -> bool {
    true
}

pub(super) fn is_requested() -> bool {
    CANCEL.load(Ordering::Relaxed)
}

/// Absent if the work ended because it was interrupted, which is no error.
pub(super) fn unless_interrupted<T>(outcome: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    match outcome {
        Err(error) if error.downcast_ref().is_some_and(|error: &Error| error.kind() == ErrorKind::Cancelled) => {
            Ok(None)
        }
        outcome => outcome.map(Some),
    }
}

/// The status of a command that has met no error.
pub(super) fn exit_code() -> ExitCode {
    ExitCode::from(if is_requested() { INTERRUPTED } else { 0 })
}
