//! `run --csv`: the population over time, written as the run goes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use super::output::Results;
use crate::engine::Simulation;
use crate::error::{Error, Result};

pub(super) struct Populations {
    out: BufWriter<Box<dyn Write>>,
    name: String,
    flushed: Instant,
}

impl Populations {
    pub(super) fn create(path: &Path) -> Result<Self> {
        let name = format!("cannot write {}", path.display());
        let out: Box<dyn Write> = match path == Path::new("-") {
            true => Box::new(Results),
            false => Box::new(File::create(path).map_err(|error| Error::from(error).at(&name))?),
        };
        let mut table = Self { out: BufWriter::new(out), name, flushed: Instant::now() };
        writeln!(table.out, "generation,population")?;
        table.flush().map(|()| table)
    }

    pub(super) fn record(&mut self, simulation: &Simulation) -> Result<()> {
        let population = simulation.census()?.population;
        writeln!(self.out, "{},{population}", simulation.generation())
            .map_err(|error| Error::from(error).at(&self.name))
    }

    /// A row at a time would cost more than stepping a small world does.
    pub(super) fn flush_now_and_then(&mut self) -> Result<()> {
        const PERIOD: Duration = Duration::from_millis(50);
        if self.flushed.elapsed() >= PERIOD { self.flush() } else { Ok(()) }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        self.flushed = Instant::now();
        self.out.flush().map_err(|error| Error::from(error).at(&self.name))
    }
}
