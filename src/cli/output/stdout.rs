//! Standard output, which may be a pipe that closes early or a file on a disk that fills up.

use std::fs::File;
use std::io::{self, IsTerminal, LineWriter, Write};
use std::sync::{LazyLock, Mutex, PoisonError};

use super::rescuing_writer::RescuingWriter;
use crate::cli::exit::exit;

/// Standard output. If its reader closes the pipe, as `head` does, the program ends quietly, so files must be saved
/// first. If a write fails late in a command, the rest of the output is rescued.
pub(in crate::cli) struct Stdout;

impl Stdout {
    fn with<T>(write: impl FnOnce(&mut dyn Write) -> io::Result<T>) -> io::Result<T> {
        static REDIRECTED: LazyLock<Option<Mutex<LineWriter<RescuingWriter>>>> = LazyLock::new(|| {
            let writer = RescuingWriter::of_stream(redirected()?, "cannot write standard output", "txt");
            Some(LineWriter::new(writer).into())
        });
        let outcome = match &*REDIRECTED {
            Some(writer) => write(&mut *writer.lock().unwrap_or_else(PoisonError::into_inner)),
            None => write(&mut io::stdout()),
        };
        outcome.inspect_err(end_if_closed)
    }
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        Self::with(|out| out.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Self::with(|out| out.flush())
    }
}

/// Standard output like [`Stdout`], except that a failed write is an error. It is for a caller that can rescue its
/// whole result.
pub(in crate::cli) struct PlainStdout;

impl Write for PlainStdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        io::stdout().write(bytes).inspect_err(end_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush().inspect_err(end_if_closed)
    }
}

/// Opens standard output without the standard library's buffer, which would hide how much of a failed write was made.
/// Returns `None` for a terminal, because on Windows the standard library must convert the text.
fn redirected() -> Option<File> {
    same_file::Handle::stdout().ok()?.as_file().try_clone().ok().filter(|file| !file.is_terminal())
}

fn end_if_closed(error: &io::Error) {
    if error.kind() == io::ErrorKind::BrokenPipe {
        exit(0);
    }
}
