//! `lifescope run`: steps a world, and keeps what it reached however the run ends.

mod args;
mod csv;
mod outputs;
mod stepping;
mod summary;

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub(super) use self::args::RunArgs;
use self::args::is_stdout;
use self::csv::CsvWriter;
use self::outputs::{MOST_ON_TERMINAL, RunFiles, print, rescue_world, too_long_for_terminal, write_result};
use self::stepping::{is_only_output_closed, step};
use super::engine_args;
use super::interrupt::{self, CANCEL};
use super::output::{Stdout, tell};
use super::seeds::{self, SeedLine};
use crate::analysis::Report;
use crate::engine::{Purpose, Setup, Simulation};
use crate::error::{Error, ErrorKind};
use crate::format;
use crate::numbers::distance;
use crate::platform::Instant;
use crate::world::World;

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
    let mut simulation = engine_args::start(args.world.require(setup.budget)?, &setup)?;
    if args.backward {
        simulation.prepare_retreat(&args.generations)?;
    }
    if let (Some(_), Some(grid)) = (args.ascii, simulation.spec().topology.grid())
        && grid.cells() > MOST_ON_TERMINAL as u64
        && io::stdout().is_terminal()
    {
        bail!(too_long_for_terminal());
    }
    // The CSV is opened before signals are caught, so that Ctrl-C still works while a named pipe waits for its reader.
    let mut csv = args.csv.as_ref().map(|_| CsvWriter::create(files.csv.as_ref())).transpose()?;
    let will_save = files.result.is_some();
    interrupt::catch(move || {
        if will_save {
            tell("\nsaving before stopping; Ctrl-C again quits without saving");
        }
    })?;

    let (start, mut time) = (simulation.generation().clone(), Duration::ZERO);
    let outcome = step(&mut simulation, args, csv.as_mut(), &mut time);
    let left = &args.generations - distance(&start, simulation.generation());
    let stopped = format!("stopped at generation {}, with {left} to go", simulation.generation());
    match &outcome {
        Err(error) if error.kind() == ErrorKind::Device => return outcome.map(|()| ExitCode::FAILURE).context(stopped),
        Ok(()) if is_only_output_closed(args, csv.as_ref()) => return Ok(interrupt::exit_code()),
        _ if left != BigUint::ZERO => tell(&stopped),
        _ => {}
    }

    let report = outcome.and_then(|()| Report::new(&mut simulation, time));
    let world = (args.output.is_some() || args.ascii.is_some()).then(|| simulation.into_world()).transpose()?;
    if let Some(world) = &world {
        write_result(world, args, files.result.as_ref(), left != BigUint::ZERO, setup.budget)?;
    }
    let report = report?;
    let drawn = match (args.ascii, &world) {
        (Some(symbols), Some(world)) => {
            let drawn = print(|out| format::write_ascii(world, symbols, out, setup.budget));
            let is_saved = args.output.is_some();
            drawn.or_else(|failure| if is_saved { Err(failure) } else { rescue_world(&failure, world, setup.budget) })
        }
        _ => Ok(()),
    };
    let is_stdout_taken =
        is_stdout(&args.output) || is_stdout(&args.csv) || args.ascii.is_some() || files.include_stdout();
    match (args.json, is_stdout_taken) {
        (true, _) => writeln!(Stdout, "{}", report.json())?,
        (false, true) => tell(report.text(&start)),
        (false, false) => writeln!(Stdout, "{}", report.text(&start))?,
    }
    drawn?;
    Ok(interrupt::exit_code())
}

fn run_one_seed(args: &RunArgs, world: &World, setup: &Setup) -> crate::Result<SeedLine> {
    let (mut simulation, started) = (Simulation::with_setup(world, setup)?, Instant::now());
    simulation.advance_with(args.generations.clone(), &CANCEL, |_| {})?;
    Error::if_cancelled(&CANCEL)?;
    let report = Report::new(&mut simulation, started.elapsed())?;
    Ok(if args.json { SeedLine::Json(report.json()) } else { SeedLine::Text(report.line()) })
}
