//! The files that a run writes, and the saving of its result.

use anyhow::{Result, bail};

use super::args::{RunArgs, is_stdout};
use super::csv::CsvWriter;
use super::terminal::print;
use crate::cli::output::{tell, warn};
use crate::cli::paths::{self, UsedFile};
use crate::cli::wording::{self, UsageError};
use crate::error::ErrorKind;
use crate::format::{self, Destination, Format, OutputFile};
use crate::memory::Budget;
use crate::world::World;

/// Checked before the run starts, so that none overwrites an input or another output.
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
        paths::require_apart(table.as_ref(), &[&pattern, &obstacles, &stdout, &saved].map(Option::as_ref))?;
        // `-o` may overwrite the pattern, to advance that file in place.
        if !saved.as_ref().zip(pattern.as_ref()).is_some_and(|(saved, pattern)| saved.is_same(pattern)) {
            paths::require_apart(saved.as_ref(), &[obstacles.as_ref()])?;
        }
        paths::require_apart(saved.as_ref(), &[stdout.as_ref()])?;
        Ok(Self { result, csv })
    }

    pub(super) fn include_stdout(&self) -> bool {
        self.result.iter().map(|result| &result.file).chain(&self.csv).any(OutputFile::is_stdout)
    }
}

/// Does what `-o` asks.
pub(super) fn write_result(
    world: &World,
    args: &RunArgs,
    file: Option<&Destination>,
    is_partial: bool,
    budget: Budget,
) -> crate::Result<()> {
    if let Some(destination) = file {
        destination.save(world, budget)?.warnings.iter().for_each(warn);
        if is_partial {
            tell(format_args!("saved generation {} to {}", world.generation(), destination.file.path().display()));
        }
    } else if is_stdout(&args.output) {
        print(|out| format::write_within(world, Format::Rle, out, budget))?.warnings.iter().for_each(warn);
    }
    Ok(())
}

/// If a result was too large for where it was to go, saves `world` as macrocell and says so in the error.
pub(super) fn rescue_if_too_large(
    outcome: crate::Result<()>,
    world: Option<&World>,
    instead_of: Option<&Destination>,
    budget: Budget,
) -> Result<()> {
    match (outcome, world) {
        (Err(error), Some(world)) if error.kind() == ErrorKind::TooLarge => {
            let rescue = Destination::spare_macrocell(instead_of)?;
            rescue.save(world, budget)?.warnings.iter().for_each(warn);
            bail!("{}. It was saved to {} instead", wording::of_library_error(&error), rescue.file.path().display())
        }
        (outcome, _) => Ok(outcome?),
    }
}
