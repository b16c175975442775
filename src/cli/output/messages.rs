//! Messages on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Writes a line to standard error. Control characters are replaced, so that text from a file cannot send commands to
/// the terminal.
pub(in crate::cli) fn tell(message: impl Display) {
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{text}");
}

pub(in crate::cli) fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}
