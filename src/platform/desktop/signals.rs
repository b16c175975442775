//! Requests from outside to end the process.

use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// Ctrl-C.
    Interrupt,
    /// SIGTERM.
    #[cfg(unix)]
    Terminate,
    /// SIGHUP: the terminal has gone.
    #[cfg(unix)]
    Hangup,
}

/// From now on a signal does not end the process, but calls `handler` on another thread.
#[cfg(unix)]
pub(crate) fn catch(mut handler: impl FnMut(Signal) + Send + 'static) -> Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let caught = [SIGTERM].into_iter().chain((!may_ignore_hangup()).then_some(SIGHUP)).chain([SIGINT]);
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    let listen = move || {
        for number in &mut signals {
            handler(match number {
                SIGINT => Signal::Interrupt,
                SIGHUP => Signal::Hangup,
                _ => Signal::Terminate,
            });
        }
    };
    super::threads::spawn("signals", listen).map(drop)
}

/// From now on Ctrl-C does not end the process, but calls `handler` on another thread.
#[cfg(not(unix))]
pub(crate) fn catch(mut handler: impl FnMut(Signal) + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || handler(Signal::Interrupt)).map_err(std::io::Error::other)?)
}

/// Whether the process may have been started by `nohup`, whose purpose catching SIGHUP would defeat.
/// Only Linux says which signals are ignored. Elsewhere the sign is that `nohup` takes the terminal away.
#[cfg(unix)]
fn may_ignore_hangup() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or(!std::io::stderr().is_terminal(), |mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1)
}
