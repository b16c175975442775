//! The outputs of a run: checking its files beforehand, saving its result, and printing it without flooding a terminal.

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};

use super::args::{RunArgs, is_stdout};
use super::csv::CsvWriter;
use crate::cli::output::{PlainStdout, SpareName, rescue_result, tell, warn};
use crate::cli::used_files::{self, UsedFile};
use crate::cli::wording::UsageError;
use crate::error::{Error, ErrorKind};
use crate::format::{self, Destination, Format, OutputFile};
use crate::memory::{Budget, ByteSize};
use crate::world::World;

/// The format of a rescued world. A compressed macrocell holds any world, and is usually the smallest file.
const SPARE_FORMAT: &str = "mc.gz";

/// The files of `-o` and `--csv`. They are checked before the run starts, so that neither overwrites an input or
/// another output.
pub(super) struct RunFiles {
    pub(super) result: Option<Destination>,
    pub(super) csv: Option<OutputFile>,
}

impl RunFiles {
    pub(super) fn new(args: &RunArgs) -> Result<Self> {
        if is_stdout(&args.csv) && (args.json || args.ascii.is_some() || is_stdout(&args.output)) {
            bail!(UsageError(
                "--csv - takes standard output, so it cannot go with --json, --ascii or -o -; give it a file".into()
            ));
        }
        let [result, csv] = [&args.output, &args.csv].map(|path| path.as_deref().filter(|_| !is_stdout(path)));
        let (result, csv) = (result.map(Destination::new).transpose()?, csv.map(CsvWriter::file).transpose()?);
        let (pattern, obstacles, stdout) = (args.world.pattern_file(), args.world.obstacle_file(), UsedFile::stdout());
        let saved = result.as_ref().and_then(|result| UsedFile::output("-o", &result.file));
        let table = csv.as_ref().and_then(|csv| UsedFile::output("--csv", csv));
        used_files::require_apart(table.as_ref(), &[&pattern, &obstacles, &stdout, &saved].map(Option::as_ref))?;
        // `-o` may overwrite the pattern, to advance that file in place.
        if !saved.as_ref().zip(pattern.as_ref()).is_some_and(|(saved, pattern)| saved.is_same(pattern)) {
            used_files::require_apart(saved.as_ref(), &[obstacles.as_ref()])?;
        }
        used_files::require_apart(saved.as_ref(), &[stdout.as_ref()])?;
        Ok(Self { result, csv })
    }

    /// Whether either file is really standard output, under a name such as `/dev/stdout`.
    pub(super) fn include_stdout(&self) -> bool {
        self.result.iter().map(|result| &result.file).chain(&self.csv).any(OutputFile::is_stdout)
    }
}

/// Saves or prints the world as `-o` asks, and rescues it if it cannot go there. `is_partial` says that the run stopped
/// early, in which case the user is told which generation was saved.
pub(super) fn write_result(
    world: &World,
    args: &RunArgs,
    file: Option<&Destination>,
    is_partial: bool,
    budget: Budget,
) -> crate::Result<()> {
    let Some(destination) = file else {
        if is_stdout(&args.output) {
            let printed = print(|out| format::write_within(world, Format::Rle, out, budget));
            let printed = printed.map(|written| written.warnings.iter().for_each(warn));
            return printed.or_else(|failure| rescue_world(&failure, world, budget));
        }
        return Ok(());
    };
    let path = destination.file.path();
    let save_in_place = || {
        save(world, destination, budget)?;
        if is_partial {
            tell(format_args!("saved generation {} to {}", world.generation(), path.display()));
        }
        Ok(())
    };
    save_in_place().or_else(|failure| match destination.file.replaced_file() {
        Some(_) => rescue_result(&failure, SpareName { stem: path, extension: SPARE_FORMAT }, |spare| match spare {
            Some(spare) => save(world, &Destination::new(spare)?, budget),
            None => save_in_place(),
        }),
        None => rescue_world(&failure, world, budget),
    })
}

/// Saves a world that could not be written to a stream. The stream is not tried again, as it may hold a part.
pub(super) fn rescue_world(failure: &Error, world: &World, budget: Budget) -> crate::Result<()> {
    rescue_result(failure, SpareName::unnamed(SPARE_FORMAT), |spare| match spare {
        Some(spare) => save(world, &Destination::new(spare)?, budget),
        None => Err(failure.clone()),
    })
}

fn save(world: &World, destination: &Destination, budget: Budget) -> crate::Result<()> {
    destination.save(world, budget).map(|written| written.warnings.iter().for_each(warn))
}

/// The most bytes of a result that are printed to a terminal. More would only scroll past, for minutes.
pub(super) const MOST_ON_TERMINAL: usize = 1 << 20;

/// Writes to standard output. A terminal gets all of the text, or none if it is too long.
pub(super) fn print<T>(write: impl FnOnce(&mut dyn Write) -> crate::Result<T>) -> crate::Result<T> {
    if !io::stdout().is_terminal() {
        return write(&mut PlainStdout);
    }
    let mut text = io::Cursor::new(vec![0; MOST_ON_TERMINAL].into_boxed_slice());
    // Writing to the buffer fails only when the buffer is full, so an I/O error means that the text is too long.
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
