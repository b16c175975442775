//! Keeps a large result from flooding a terminal.

use std::io::{self, IsTerminal, Write};

use crate::cli::output::PlainStdout;
use crate::error::{Error, ErrorKind, Result};
use crate::memory::ByteSize;

/// The most bytes of a result that are printed to a terminal. More would only scroll past, for minutes.
pub(super) const MOST_ON_TERMINAL: usize = 1 << 20;

/// Writes to standard output. A terminal gets all of the text, or none if it is too long.
pub(super) fn print<T>(write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    if !io::stdout().is_terminal() {
        return write(&mut PlainStdout);
    }
    let mut text = io::Cursor::new(vec![0; MOST_ON_TERMINAL].into_boxed_slice());
    // Writing to memory fails only when that is full.
    let outcome = write(&mut text)
        .map_err(|error| if error.kind() == ErrorKind::Io { too_long_for_terminal() } else { error })?;
    PlainStdout.write_all(&text.get_ref()[..text.position() as usize])?;
    Ok(outcome)
}

pub(super) fn too_long_for_terminal() -> Error {
    Error::too_large(format!(
        "the result is too long for a terminal (the limit is {}); send it to a file, or add | less or | cat",
        ByteSize(MOST_ON_TERMINAL as u64)
    ))
}
