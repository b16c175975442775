//! Catches the signals that ask the process to end, such as Ctrl-C, so that it can finish cleanly.

use crate::error::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Signal {
    /// SIGINT, or Ctrl-C on Windows.
    Interrupt,
    /// SIGTERM, which `kill` sends by default.
    #[cfg(unix)]
    Terminate,
    /// SIGHUP, which means that the terminal has closed.
    #[cfg(unix)]
    Hangup,
}

/// Makes SIGINT, SIGTERM and SIGHUP call `handler` on another thread, instead of ending the process.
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

/// Makes Ctrl-C call `handler` on another thread, instead of ending the process.
#[cfg(not(unix))]
pub(crate) fn catch(mut handler: impl FnMut(Signal) + Send + 'static) -> Result<()> {
    Ok(ctrlc::set_handler(move || handler(Signal::Interrupt)).map_err(std::io::Error::other)?)
}

/// Whether the process may have been started by `nohup`. If so, SIGHUP must stay ignored rather than be caught.
///
/// Only Linux lists the ignored signals. Other systems go by whether standard error is not a terminal, because `nohup`
/// redirects it.
#[cfg(unix)]
fn may_ignore_hangup() -> bool {
    use std::io::IsTerminal;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let ignored = status.lines().find_map(|line| u128::from_str_radix(line.strip_prefix("SigIgn:")?.trim(), 16).ok());
    ignored.map_or(!std::io::stderr().is_terminal(), |mask| mask >> (signal_hook::consts::SIGHUP - 1) & 1 == 1)
}
