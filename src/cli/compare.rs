//! `lifescope compare`: times one world on each engine that fits it, as the window's Compare panel does.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Result, bail};
use clap::Args;
use num_bigint::BigUint;

use super::engine_args::{self, ResourceArgs};
use super::interrupt::{self, CANCEL};
use super::output::Stdout;
use super::progress::Progress;
use super::wording;
use super::world_args::WorldArgs;
use crate::analysis::{Comparison, EngineSpeeds, EngineTimer};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::numbers::parse_count;
use crate::world::World;

#[derive(Args)]
pub(super) struct CompareArgs {
    /// Step this many generations first, untimed
    #[arg(short = 'n', long, value_name = "N", default_value = "0", value_parser = parse_count)]
    #[arg(allow_negative_numbers = true)]
    generations: BigUint,
    /// Print the results as Markdown tables
    #[arg(long)]
    markdown: bool,
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten, next_help_heading = "Engine")]
    resources: ResourceArgs,
}

pub(super) fn compare(args: &CompareArgs) -> Result<ExitCode> {
    let setup = args.resources.setup(EngineKind::Auto);
    if !setup.skips {
        bail!(wording::UsageError(
            "compare needs no --no-skip: it times a grid both without skipping and with it".into()
        ));
    }
    let world = args.world.require(setup.budget)?;
    #[cfg(feature = "gpu")]
    let setup = with_device(setup, &world)?;
    interrupt::catch(|| {})?;
    let world = advanced(world, &args.generations, &setup)?;
    let speeds = Progress::during("timing", EngineTimer::timing_count(&world), |done| {
        EngineTimer { world: &world, setup: &setup, cancel: &CANCEL, done, wording: wording::of_library_error }.run()
    });
    if !interrupt::is_requested() {
        write!(Stdout, "{}", if args.markdown { speeds.markdown() } else { plain_text(&speeds) })?;
    }
    Ok(interrupt::exit_code())
}

/// Opens the graphics device for a world that `gpu` might run, so that the results can name it. A failure is an error
/// only if `--adapter` was given. Otherwise the row for `gpu` gives the reason.
#[cfg(feature = "gpu")]
fn with_device(mut setup: Setup, world: &World) -> Result<Setup> {
    match world.topology().grid().map(|_| setup.gpu.device()).transpose() {
        Err(error) if setup.gpu.adapter.is_some() => return Err(error.into()),
        device => setup.gpu.device = device.ok().flatten(),
    }
    Ok(setup)
}

fn advanced(world: World, generations: &BigUint, setup: &Setup) -> crate::Result<World> {
    if *generations == BigUint::ZERO {
        return Ok(world);
    }
    let progress = Progress::new("generation", world.generation(), generations);
    let mut simulation = engine_args::start(world, setup)?;
    simulation.advance_with(generations.clone(), &CANCEL, |generation| progress.show(generation))?;
    simulation.into_world()
}

fn plain_text(speeds: &EngineSpeeds) -> String {
    let mut lines = speeds.machine.lines();
    lines.push(speeds.subject.clone());
    for comparison in &speeds.comparisons {
        lines.push(format!("\n{} ({})", comparison.title, comparison.measure.unit()));
        let width = comparison.rows.iter().map(|(engine, _)| engine.len()).max().unwrap_or(0);
        for (engine, timing) in &comparison.rows {
            let result = timing.as_ref().map_or_else(String::clone, |timing| {
                let (figure, verdict) = (comparison.figure(timing), comparison.verdict(timing));
                format!("{figure:>14} {verdict:>15}  {}", Comparison::remark(timing))
            });
            lines.push(format!("  {engine:<width$} {}", result.trim_end()));
        }
    }
    lines.join("\n") + "\n"
}
