//! The writer for `run --csv`, which records the population over time as the run goes.

use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Duration;

use crate::cli::output::RescuingWriter;
use crate::engine::Simulation;
use crate::error::{Error, Result};
use crate::format::OutputFile;
use crate::platform::Instant;

pub(super) struct CsvWriter {
    /// The output, or `None` once its reader has closed the pipe.
    out: Option<BufWriter<RescuingWriter>>,
    flushed: Instant,
}

impl CsvWriter {
    pub(super) fn file(path: &Path) -> Result<OutputFile> {
        OutputFile::unchecked(path).map_err(|error| error.at(cannot_write(path)))
    }

    /// Opens `file`, or else standard output, and writes the heading.
    pub(super) fn create(file: Option<&OutputFile>) -> Result<Self> {
        let name = cannot_write(file.map_or(Path::new("standard output"), OutputFile::path));
        let opened = file.map_or_else(|| same_file::Handle::stdout()?.as_file().try_clone(), OutputFile::open);
        let opened = opened.map_err(|error| Error::from(error).at(&name))?;
        let out = match file.and_then(OutputFile::replaced_file) {
            Some(path) => RescuingWriter::of_file(opened, path, &name, "csv"),
            None => RescuingWriter::of_stream(opened, &name, "csv"),
        };
        let mut csv = Self { out: Some(BufWriter::with_capacity(1 << 16, out)), flushed: Instant::now() };
        csv.write(|out| writeln!(out, "generation,population"))?;
        csv.flush().map(|()| csv)
    }

    /// Whether the reader has closed the pipe, as `head` does once it has seen enough.
    pub(super) fn is_closed(&self) -> bool {
        self.out.is_none()
    }

    pub(super) fn record(&mut self, simulation: &Simulation) -> Result<()> {
        if self.is_closed() {
            return Ok(());
        }
        let population = simulation.census()?.population;
        self.write(|out| writeln!(out, "{},{population}", simulation.generation()))
    }

    /// Writes a row for each population. Their generations start at `first` and are `every` apart.
    pub(super) fn record_all(
        &mut self,
        first: u64,
        every: usize,
        populations: impl Iterator<Item = u64>,
    ) -> Result<()> {
        let mut digits = itoa::Buffer::new();
        self.write(|out| {
            for (population, generation) in populations.zip((first..).step_by(every)) {
                out.write_all(digits.format(generation).as_bytes())?;
                out.write_all(b",")?;
                out.write_all(digits.format(population).as_bytes())?;
                out.write_all(b"\n")?;
            }
            out.flush()
        })
    }

    /// Flushes the rows at most 20 times a second. Flushing each row would cost more than stepping a small world does.
    pub(super) fn flush_now_and_then(&mut self) -> Result<()> {
        const PERIOD: Duration = Duration::from_millis(50);
        if self.flushed.elapsed() >= PERIOD { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.write(Write::flush)
    }

    fn write(&mut self, write: impl FnOnce(&mut BufWriter<RescuingWriter>) -> io::Result<()>) -> Result<()> {
        match self.out.as_mut().map_or(Ok(()), write) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => self.out = None,
            outcome => outcome?,
        }
        Ok(())
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
