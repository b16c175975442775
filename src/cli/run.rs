//! `lifescope run`: steps a world, and keeps what it reached however the run ends.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::output::{Results, tell, warn};
use super::report::Report;
use super::world_args::{EngineArgs, WorldArgs};
use super::{Usage, values};
use crate::engine::{EngineKind, Setup, Simulation};
use crate::error::ErrorKind;
use crate::format::{self, Destination, Format};
use crate::memory::Budget;
use crate::numbers::{abridged, parse_count};
use crate::world::{Layers, Topology, World};

const INTERRUPTED: u8 = 130;
static CANCEL: AtomicBool = AtomicBool::new(false);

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
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    engine: EngineArgs,
}

pub(super) fn run(args: &RunArgs) -> Result<ExitCode> {
    if !args.world.has_cells() && args.world.grid.is_none() {
        bail!(Usage("there is nothing to run: give a PATTERN, or --grid WxH with --soup DENSITY"));
    }
    let prints_rle = args.output.as_deref() == Some(Path::new("-"));
    let destination = args.output.as_deref().filter(|_| !prints_rle).map(Destination::new).transpose()?.map(Arc::new);
    let setup = args.engine.setup();
    let mut start = args.world.build(setup.budget)?;
    let mut simulation = load(&start, &setup, &args.generations)?;
    start.layers = Layers::default();

    catch_ctrl_c(destination.clone())?;
    let started = Instant::now();
    let outcome = step(&mut simulation, &args.generations);
    let time = started.elapsed();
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
            tell(format_args!("saved generation {} to {}", world.generation, destination.path().display()));
        }
    }
    if let Some(world) = world.as_ref().filter(|_| prints_rle) {
        format::write(world, Format::Rle, Results)?;
    }
    let report = report?;
    if let (Some(symbols), Some(world)) = (args.ascii, &world) {
        format::write_ascii(world, symbols, &mut Results, Budget::default())?;
    }
    match (args.json, prints_rle || args.ascii.is_some()) {
        (true, _) => writeln!(Results, "{}", report.json())?,
        (false, true) => tell(report.text()),
        (false, false) => writeln!(Results, "{}", report.text())?,
    }
    Ok(ExitCode::from(if CANCEL.load(Ordering::Relaxed) { INTERRUPTED } else { 0 }))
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

/// Until this is called, Ctrl-C simply ends the program.
fn catch_ctrl_c(destination: Option<Arc<Destination>>) -> Result<()> {
    Ok(ctrlc::set_handler(move || {
        if CANCEL.swap(true, Ordering::Relaxed) {
            destination.iter().for_each(|destination| destination.abandon());
            std::process::exit(INTERRUPTED.into());
        } else if destination.is_some() {
            tell("\nsaving before stopping; Ctrl-C again quits without saving");
        }
    })?)
}

fn step(simulation: &mut Simulation, generations: &BigUint) -> crate::Result<()> {
    const STEPS: u32 = 1000;
    let first = simulation.generation().clone();
    // It draws only on a terminal, and only once there has been progress to wait for.
    let style = ProgressStyle::with_template("{bar:30} {percent:>3}%  {elapsed}  generation {msg}");
    let bar = ProgressBar::new(STEPS.into()).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
    let outcome = simulation.advance_with(generations.clone(), &CANCEL, |generation| {
        bar.set_position(((generation - &first) * STEPS / generations).to_u64().unwrap_or(0));
        bar.set_message(abridged(generation.clone()));
    });
    bar.finish_and_clear();
    outcome
}

/// A result that took a while is not thrown away because its format cannot hold it.
fn save(destination: &Destination, world: &World, time: Duration) -> Result<()> {
    const WORTH_KEEPING: Duration = Duration::from_secs(5);
    match destination.save(world, Budget::default()) {
        Ok(warnings) => warnings.iter().for_each(warn),
        Err(error)
            if error.kind() == ErrorKind::TooLarge && (time >= WORTH_KEEPING || CANCEL.load(Ordering::Relaxed)) =>
        {
            let rescue = destination.as_macrocell()?;
            rescue.save(world, Budget::default())?;
            bail!("{error}. It was saved to {} instead", rescue.path().display());
        }
        Err(error) => return Err(error.into()),
    }
    Ok(())
}
