//! A writer for output that is written as it is made, and so cannot be made again after a failure.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::rescue::{SpareName, report_move, rescue};
use crate::error::{Error, Result};

/// A file writer that continues in a spare file if a write fails late in a command, or waits for room if no spare file
/// can be written.
pub(in crate::cli) struct RescuingWriter {
    file: File,
    /// A handle that reads back what has been written, so that a spare file can get all of the output. `None` for a
    /// stream.
    reader: Option<File>,
    /// The words that begin the message about a failure, such as "cannot write standard output".
    context: String,
    /// The extension that a spare file is given.
    extension: &'static str,
    /// Whether only the program itself reads the file, so that the user need not be told if it moves.
    is_temporary: bool,
    /// The spare file that is being written, once a write has failed.
    spare: Option<PathBuf>,
}

impl RescuingWriter {
    /// Wraps a stream, which cannot be read back, so a spare file would get only the rest of the output.
    pub(in crate::cli) fn of_stream(file: File, context: &str, extension: &'static str) -> Self {
        Self { file, reader: None, context: context.into(), extension, is_temporary: false, spare: None }
    }

    /// Wraps the ordinary file at `path`, which can be read back, so a spare file would get all of the output.
    pub(in crate::cli) fn of_file(file: File, path: &Path, context: &str, extension: &'static str) -> Self {
        Self { reader: File::open(path).ok(), ..Self::of_stream(file, context, extension) }
    }

    /// Creates a temporary file in a folder. The file has no name, so nothing is left of it however the program ends.
    pub(in crate::cli) fn temporary(folder: &Path) -> Result<Self> {
        let context = format!("cannot write a temporary file in {}", folder.display());
        let file = tempfile::tempfile_in(folder).map_err(|error| Error::from(error).at(&context))?;
        Ok(Self { reader: Some(file.try_clone()?), is_temporary: true, ..Self::of_stream(file, &context, "part") })
    }

    /// Reads a temporary file from its start.
    pub(in crate::cli) fn read_back(&self) -> io::Result<File> {
        let mut file = self.file.try_clone()?;
        file.rewind().map(|()| file)
    }

    /// Tries again after a write has failed, in a spare file or once there is room. Returns how many bytes were
    /// written.
    fn write_after(&mut self, error: io::Error, bytes: &[u8]) -> Result<usize> {
        let (failure, mut count) = (Error::from(error).at(&self.context), bytes.len());
        let what = if self.reader.is_some() { "All of it goes" } else { "The rest goes" };
        let spare = rescue(&failure, SpareName::unnamed(self.extension), |spare| match spare {
            Some(spare) => Ok(self.move_to(spare, bytes)?),
            None => Ok(self.file.write(bytes).map(|written| count = written)?),
        })?;
        match spare {
            Some(spare) if self.is_temporary => drop(fs::remove_file(spare)),
            Some(spare) => {
                report_move(&failure, what, &spare);
                self.context = format!("cannot write {}", spare.display());
                self.spare.replace(spare).inspect(|earlier| drop(fs::remove_file(earlier)));
            }
            None => {}
        }
        Ok(count)
    }

    /// Copies the output so far to a spare file, appends `bytes`, and if both succeed, continues in that file.
    fn move_to(&mut self, spare: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = File::options().read(true).write(true).open(spare)?;
        if let Some(reader) = &mut self.reader {
            let copied = reader.rewind().and_then(|()| io::copy(reader, &mut file));
            // The reader may share its position in the file with the writer, so it is put back at the end even if the
            // copy failed.
            reader.seek(SeekFrom::End(0))?;
            copied?;
        }
        file.write_all(bytes)?;
        (self.reader, self.file) = (Some(file.try_clone()?), file);
        Ok(())
    }
}

impl Write for RescuingWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.file.write(bytes) {
            Err(error) if !matches!(error.kind(), io::ErrorKind::Interrupted | io::ErrorKind::BrokenPipe) => {
                self.write_after(error, bytes).map_err(io::Error::other)
            }
            outcome => outcome,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

#[test]
fn a_spare_file_gets_all_of_a_file_and_the_rest_of_a_stream() {
    let folder = tempfile::tempdir().unwrap();
    let (path, spare) = (folder.path().join("first"), folder.path().join("spare"));
    for (mut writer, expected) in [
        (RescuingWriter::temporary(folder.path()).unwrap(), "one two three"),
        (RescuingWriter::of_file(File::create(&path).unwrap(), &path, "", "txt"), "one two three"),
        (RescuingWriter::of_stream(tempfile::tempfile().unwrap(), "", "txt"), "two three"),
    ] {
        writer.write_all(b"one ").unwrap();
        File::create(&spare).unwrap();
        writer.move_to(&spare, b"two ").unwrap();
        writer.write_all(b"three").unwrap();
        assert_eq!(io::read_to_string(writer.read_back().unwrap()).unwrap(), expected);
    }
}
