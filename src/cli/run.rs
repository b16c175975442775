//! `lifescope run`: steps a world, and keeps what it reached however the run ends.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;
use num_bigint::BigUint;

use super::interrupt::{self, CANCEL};
use super::output::{Progress, Results, tell, warn};
use super::populations::Populations;
use super::report::Report;
use super::world_args::{EngineArgs, WorldArgs};
use super::{Usage, values};
use crate::engine::{EngineKind, Setup, Simulation};
use crate::error::ErrorKind;
use crate::format::{self, Destination, Format};
use crate::memory::Budget;
use crate::numbers::parse_count;
use crate::world::{Layers, Topology, World};

#[derive(Args)]
pub(super) struct RunArgs {
    /// Steps after loading: 1000, 1_000, 1e12 or 2^200; 0 converts a file
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    generations: BigUint,
    /// Save the result as .rle, .mc, .cells, .lif or .vaca, with .gz to compress; - writes RLE to standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print the result, with three characters for live, dead and obstacle [default: O.#]
    #[arg(long, value_name = "CHARS", num_args = 0..=1, require_equals = true, default_missing_value = "O.#", value_parser = values::symbols)]
    ascii: Option<[char; 3]>,
    /// Print the statistics as one JSON object
    #[arg(long)]
    json: bool,
    /// Write the population over time as it runs; - is standard output
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Generations between the rows of --csv
    #[arg(long, value_name = "K", default_value = "1", requires = "csv", value_parser = values::positive_count)]
    every: BigUint,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &RunArgs) -> Result<ExitCode> {
    let same_file =
        |a: &Path, b: &Path| a == b || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b));
    let prints_csv = args.csv.as_deref() == Some(Path::new("-"));
    let others = [args.output.as_deref(), args.world.pattern().filter(|path| !prints_csv && path.exists())];
    if args.csv.as_ref().is_some_and(|csv| others.into_iter().flatten().any(|other| same_file(csv, other))) {
        bail!(Usage("--csv needs a file of its own, apart from the pattern and -o"));
    }
    if prints_csv && (args.json || args.ascii.is_some()) {
        bail!(Usage("--csv - takes standard output, so it cannot go with --json or --ascii; give it a file"));
    }
    let prints_rle = args.output.as_deref() == Some(Path::new("-"));
    let destination = args.output.as_deref().filter(|_| !prints_rle).map(Destination::new).transpose()?.map(Arc::new);
    let setup = args.engine.setup();
    let mut start = args.world.require(setup.budget)?;
    let mut simulation = load(&start, &setup, &args.generations)?;
    start.layers = Layers::default();
    let mut populations = args.csv.as_deref().map(Populations::create).transpose()?;

    let (will_save, unfinished) = (destination.is_some(), destination.clone());
    interrupt::catch(
        move || {
            if will_save {
                tell("\nsaving before stopping; Ctrl-C again quits without saving");
            }
        },
        move || unfinished.iter().for_each(|destination| destination.file.abandon()),
    )?;
    let mut time = Duration::ZERO;
    let outcome = step(&mut simulation, args, populations.as_mut(), &mut time);
    let left = &start.generation + &args.generations - simulation.generation();
    let stopped = format!("stopped at generation {}, with {left} to go", simulation.generation());

    if outcome.as_ref().is_err_and(|error| error.kind() == ErrorKind::Device) {
        return outcome.map(|()| ExitCode::FAILURE).context(stopped);
    }
    let is_partial = left != BigUint::ZERO;
    if is_partial {
        tell(&stopped);
    }
    let report = outcome.and_then(|()| Report::new(&start, &simulation, time));
    let world = (args.output.is_some() || args.ascii.is_some()).then(|| simulation.world()).transpose()?;
    let world = world.map(|world| World { topology: start.topology, ..world });
    // Saving needs memory too.
    drop(simulation);
    if let (Some(destination), Some(world)) = (&destination, &world) {
        save(destination, world, time)?;
        if is_partial {
            tell(format_args!("saved generation {} to {}", world.generation, destination.file.path().display()));
        }
    }
    if let Some(world) = world.as_ref().filter(|_| prints_rle) {
        format::write(world, Format::Rle, Results)?;
    }
    let report = report?;
    if let (Some(symbols), Some(world)) = (args.ascii, &world) {
        format::write_ascii(world, symbols, &mut Results, Budget::default())?;
    }
    match (args.json, prints_rle || prints_csv || args.ascii.is_some()) {
        (true, _) => writeln!(Results, "{}", report.json())?,
        (false, true) => tell(report.text()),
        (false, false) => writeln!(Results, "{}", report.text())?,
    }
    Ok(interrupt::exit_code())
}

/// A conversion needs no bitmap, so a pattern on a vast grid is held as it would be on the plane.
fn load(world: &World, setup: &Setup, generations: &BigUint) -> crate::Result<Simulation> {
    Simulation::with_setup(world, setup).or_else(|error| {
        let only_converts = *generations == BigUint::ZERO && setup.engine == EngineKind::Auto;
        if !only_converts || error.kind() != ErrorKind::OutOfMemory || world.topology == Topology::Unbounded {
            return Err(error);
        }
        Simulation::with_setup(&World { topology: Topology::Unbounded, ..world.clone() }, setup).map_err(|_| error)
    })
}

/// Adds to `time` only what the stepping takes.
fn step(
    simulation: &mut Simulation,
    args: &RunArgs,
    mut table: Option<&mut Populations>,
    time: &mut Duration,
) -> crate::Result<()> {
    let progress = Progress::new("generation", simulation.generation(), &args.generations);
    let goal = simulation.generation() + &args.generations;
    let stride = if table.is_some() { &args.every } else { &args.generations };
    table.iter_mut().try_for_each(|table| table.record(simulation))?;
    while *simulation.generation() < goal && !interrupt::has_come() {
        let (before, started, mut written) = (simulation.generation().clone(), Instant::now(), Ok(()));
        let outcome = simulation.advance_with((&goal - &before).min(stride.clone()), &CANCEL, |generation| {
            progress.show(generation);
            written = written.clone().and(table.iter_mut().try_for_each(|table| table.flush_now_and_then()));
        });
        *time += started.elapsed();
        outcome.and(written)?;
        table
            .iter_mut()
            .filter(|_| *simulation.generation() > before)
            .try_for_each(|table| table.record(simulation))?;
    }
    table.map_or(Ok(()), Populations::flush)
}

/// A result that took a while is not thrown away because its format cannot hold it.
fn save(destination: &Destination, world: &World, time: Duration) -> Result<()> {
    const WORTH_KEEPING: Duration = Duration::from_secs(5);
    match destination.save(world, Budget::default()) {
        Ok(warnings) => warnings.iter().for_each(warn),
        Err(error) if error.kind() == ErrorKind::TooLarge && (time >= WORTH_KEEPING || interrupt::has_come()) => {
            let rescue = destination.as_macrocell()?;
            rescue.save(world, Budget::default())?;
            bail!("{error}. It was saved to {} instead", rescue.file.path().display());
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
