//! Standard output and standard error, which may be pipes that close early.

use std::fmt::Display;
use std::io::{self, Write};

/// Standard output. When its reader has seen enough, the program ends quietly, so files must be saved first.
pub(super) struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(end_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(end_if_closed)
    }
}

fn end_if_closed(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        super::exit::exit(0);
    }
}

/// Writes a line to standard error. Text from a file cannot send commands to the terminal.
pub(super) fn tell(message: impl Display) {
    let text = message.to_string().replace(|c: char| c.is_control() && c != '\n', "\u{fffd}");
    // There is nowhere left to report that this failed.
    let _ = writeln!(io::stderr(), "{text}");
}

pub(super) fn warn(warning: impl Display) {
    tell(format_args!("warning: {warning}"));
}
