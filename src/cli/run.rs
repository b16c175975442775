//! `lifescope run`: steps a world, and keeps what it reached however the run ends.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::Args;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::csv::CsvWriter;
use super::interrupt::{self, CANCEL};
use super::output::{Progress, Stdout, tell, warn};
use super::paths::{self, UsedFile};
use super::seeds::{self, SeedArgs, SeedLine};
use super::values;
use super::wording::{self, UsageError};
use super::world_args::{EngineArgs, WorldArgs};
use crate::analysis::Report;
use crate::engine::{Purpose, Setup, Simulation};
use crate::error::{Error, ErrorKind};
use crate::format::{self, Destination, Format, OutputFile};
use crate::memory::{Budget, ByteSize};
use crate::numbers::parse_count;
use crate::platform::Instant;
use crate::world::World;

#[derive(Args)]
pub(super) struct RunArgs {
    /// Steps after loading: 1000, 1_000, 1e12 or 2^200; 0 converts a file
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: BigUint,
    /// Save the result as .rle, .mc, .cells, .lif or .vaca, with .gz to compress; - writes RLE to standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "seeds")]
    output: Option<PathBuf>,
    /// Print the result, with three characters for live, dead and obstacle [default: O.#]
    #[arg(long, value_name = "CHARS", num_args = 0..=1, require_equals = true, default_missing_value = "O.#", value_parser = values::symbols,
          conflicts_with = "seeds")]
    ascii: Option<[char; 3]>,
    /// Print the statistics as one JSON object, or one line of JSON for each seed
    #[arg(long)]
    json: bool,
    /// Write the population over time as it runs; - is standard output
    #[arg(long, value_name = "FILE", conflicts_with = "seeds")]
    csv: Option<PathBuf>,
    /// Generations between the rows of --csv
    #[arg(long, value_name = "K", default_value = "1", requires = "csv", value_parser = values::positive_count)]
    every: BigUint,
    #[command(flatten)]
    seeds: SeedArgs,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

/// More than this would only scroll past, for minutes.
const MOST_ON_TERMINAL: usize = 1 << 20;
/// A result that took this long is not thrown away because it is too large for where it was to go.
const WORTH_KEEPING: Duration = Duration::from_secs(5);
const STDOUT: &str = "-";

/// The files that a run writes, found to be apart before it starts.
struct RunFiles {
    result: Option<Destination>,
    csv: Option<OutputFile>,
}

impl RunFiles {
    fn new(args: &RunArgs) -> Result<Self> {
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

    fn use_stdout(&self) -> bool {
        self.result.iter().map(|result| &result.file).chain(&self.csv).any(OutputFile::is_stdout)
    }
}

fn is_stdout(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new(STDOUT))
}

pub(super) fn run(args: &RunArgs) -> Result<ExitCode> {
    let files = RunFiles::new(args)?;
    let purpose = if args.generations == BigUint::ZERO { Purpose::Convert } else { Purpose::Run };
    let setup = Setup {
        purpose,
        expected_generations: args.generations.to_f64().filter(|_| args.csv.is_none()),
        ..args.engine.setup()
    };
    if let Some(seeds) = args.seeds.seeds.clone() {
        return seeds::print_each(&args.world, seeds, &setup, |world, setup| run_one_seed(args, &world, setup));
    }
    let mut simulation = args.world.start(&setup)?;
    if let (Some(_), Some(grid)) = (args.ascii, simulation.spec().topology.grid())
        && grid.cells() > MOST_ON_TERMINAL as u64
        && io::stdout().is_terminal()
    {
        bail!(too_long_for_terminal());
    }
    // Before signals are caught, because opening a named pipe waits for its reader.
    let mut csv = args.csv.as_ref().map(|_| CsvWriter::create(files.csv.as_ref())).transpose()?;
    let will_save = files.result.is_some();
    interrupt::catch(move || {
        if will_save {
            tell("\nsaving before stopping; Ctrl-C again quits without saving");
        }
    })?;

    let (start, mut time) = (simulation.generation().clone(), Duration::ZERO);
    let outcome = step(&mut simulation, args, csv.as_mut(), &mut time);
    let left = &start + &args.generations - simulation.generation();
    let stopped = format!("stopped at generation {}, with {left} to go", simulation.generation());
    match &outcome {
        Err(error) if error.kind() == ErrorKind::Device => return outcome.map(|()| ExitCode::FAILURE).context(stopped),
        Ok(()) if is_only_output_closed(args, csv.as_ref()) => return Ok(interrupt::exit_code()),
        _ if left != BigUint::ZERO => tell(&stopped),
        _ => {}
    }

    let report = outcome.and_then(|()| Report::new(&mut simulation, time));
    let world = (args.output.is_some() || args.ascii.is_some()).then(|| simulation.into_world()).transpose()?;
    let is_worth_keeping = time >= WORTH_KEEPING || interrupt::is_requested();
    if let Some(world) = &world {
        let written = write_result(world, args, files.result.as_ref(), left != BigUint::ZERO, setup.budget);
        rescue_if_too_large(written, Some(world).filter(|_| is_worth_keeping), files.result.as_ref(), setup.budget)?;
    }
    let report = report?;
    let drawn = match (args.ascii, &world) {
        (Some(symbols), Some(world)) => print(|out| format::write_ascii(world, symbols, out, setup.budget)),
        _ => Ok(()),
    };
    let is_stdout_taken = is_stdout(&args.output) || is_stdout(&args.csv) || args.ascii.is_some() || files.use_stdout();
    match (args.json, is_stdout_taken) {
        (true, _) => writeln!(Stdout, "{}", report.json())?,
        (false, true) => tell(report.text(&start)),
        (false, false) => writeln!(Stdout, "{}", report.text(&start))?,
    }
    rescue_if_too_large(
        drawn,
        world.as_ref().filter(|_| is_worth_keeping && args.output.is_none()),
        None,
        setup.budget,
    )?;
    Ok(interrupt::exit_code())
}

fn run_one_seed(args: &RunArgs, world: &World, setup: &Setup) -> crate::Result<SeedLine> {
    let (mut simulation, started) = (Simulation::with_setup(world, setup)?, Instant::now());
    simulation.advance_with(args.generations.clone(), &CANCEL, |_| {})?;
    Error::if_cancelled(&CANCEL)?;
    let report = Report::new(&mut simulation, started.elapsed())?;
    Ok(if args.json { SeedLine::Json(report.json()) } else { SeedLine::Text(report.line()) })
}

/// Whether the reader of the rows has gone, and they were all that the run was for.
fn is_only_output_closed(args: &RunArgs, csv: Option<&CsvWriter>) -> bool {
    csv.is_some_and(CsvWriter::is_closed) && args.output.is_none() && args.ascii.is_none() && !args.json
}

/// Adds to `time` only what the stepping takes.
fn step(
    simulation: &mut Simulation,
    args: &RunArgs,
    mut csv: Option<&mut CsvWriter>,
    time: &mut Duration,
) -> crate::Result<()> {
    let progress = Progress::new("generation", simulation.generation(), &args.generations);
    let goal = simulation.generation() + &args.generations;
    csv.iter_mut().try_for_each(|csv| csv.record(simulation))?;
    while *simulation.generation() < goal && !interrupt::is_requested() && !is_only_output_closed(args, csv.as_deref())
    {
        if let Some(csv) = csv.as_mut().filter(|csv| !csv.is_closed())
            && step_counting(simulation, (&goal, &args.every), csv, time)?
        {
            progress.show(simulation.generation());
            continue;
        }
        let stride = if csv.as_ref().is_some_and(|csv| !csv.is_closed()) { &args.every } else { &args.generations };
        let (before, started, mut written) = (simulation.generation().clone(), Instant::now(), Ok(()));
        let outcome = simulation.advance_with((&goal - &before).min(stride.clone()), &CANCEL, |generation| {
            progress.show(generation);
            written = written.clone().and(csv.iter_mut().try_for_each(|csv| csv.flush_now_and_then()));
        });
        *time += started.elapsed();
        outcome.and(written)?;
        csv.iter_mut().filter(|_| *simulation.generation() > before).try_for_each(|csv| csv.record(simulation))?;
    }
    csv.map_or(Ok(()), CsvWriter::flush)
}

/// Writes many rows from one request, if they are close together and the engine can count as it goes.
fn step_counting(
    simulation: &mut Simulation,
    (goal, every): (&BigUint, &BigUint),
    csv: &mut CsvWriter,
    time: &mut Duration,
) -> crate::Result<bool> {
    const MOST_GENERATIONS: u32 = 60_000;
    const PERIOD: Duration = Duration::from_millis(50);
    let (Some(first), Some(goal), Some(every @ ..=6)) =
        (simulation.generation().to_u64(), goal.to_u64(), every.to_usize())
    else {
        return Ok(false);
    };
    let (mut populations, started, mut outcome) = (Vec::new(), Instant::now(), Ok(()));
    let mut wanted = (goal - first).min(MOST_GENERATIONS.into()) as usize;
    while populations.len() < wanted && outcome.is_ok() && !interrupt::is_requested() {
        let Some(made) = simulation.advance_counting((wanted - populations.len()) as u32, &CANCEL, started + PERIOD)
        else {
            return Ok(false);
        };
        populations.extend(made.0);
        // After the deadline it only goes on to the next row.
        (wanted, outcome) = (wanted.min(populations.len().next_multiple_of(every)), made.1);
    }
    *time += started.elapsed();
    csv.record_all(
        first.saturating_add(every as u64),
        every,
        populations.iter().copied().skip(every - 1).step_by(every),
    )?;
    if populations.len() % every != 0 {
        csv.record(simulation)?;
    }
    outcome.map(|()| true)
}

/// Does what `-o` asks.
fn write_result(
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
fn rescue_if_too_large(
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

/// Writes to standard output. A terminal gets all of the text, or none if it is too long.
fn print<T>(write: impl FnOnce(&mut dyn Write) -> crate::Result<T>) -> crate::Result<T> {
    if !io::stdout().is_terminal() {
        return write(&mut Stdout);
    }
    let mut text = io::Cursor::new(vec![0; MOST_ON_TERMINAL].into_boxed_slice());
    // Writing to memory fails only when that is full.
    let outcome = write(&mut text)
        .map_err(|error| if error.kind() == ErrorKind::Io { too_long_for_terminal() } else { error })?;
    Stdout.write_all(&text.get_ref()[..text.position() as usize])?;
    Ok(outcome)
}

fn too_long_for_terminal() -> Error {
    Error::too_large(format!(
        "the result is too long for a terminal (the limit is {}); send it to a file, or add | less or | cat",
        ByteSize(MOST_ON_TERMINAL as u64)
    ))
}
