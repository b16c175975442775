//! `lifescope bench`: every engine on the same work, checked against each other and timed in turn.

mod args;
mod dense;
mod drawing;
#[cfg(feature = "window")]
mod editing;
mod families;
#[cfg(feature = "gpu")]
mod gpu;
mod report;
mod results;
mod sparse;

use std::io::Write;

use anyhow::{Result, bail};
use serde_json::json;

pub(super) use self::args::BenchArgs;
use self::args::Work;
use self::results::{BenchResult, EngineTimings};
use super::output::{Stdout, warn};
use super::wording;
use crate::analysis::{Machine, TimedRun};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::ErrorKind;
use crate::world::World;

pub(super) fn bench(args: &BenchArgs) -> Result<()> {
    if !cfg!(feature = "gpu") && (args.tune || args.print_kernel.is_some() || args.drawing.as_deref() == Some(&[])) {
        bail!("this build lacks the gpu feature, which that needs");
    }
    if !cfg!(feature = "window") && args.editing {
        bail!("this build lacks the window feature, which --editing needs");
    }
    let setup = args.resources.setup(EngineKind::Auto);
    if args.report {
        return report::report(args, &setup);
    }
    #[cfg(feature = "gpu")]
    if let Some(name) = &args.print_kernel {
        return gpu::print_kernel(args, name);
    }
    #[cfg(feature = "gpu")]
    let setup = gpu::with_device(args, setup)?;
    let machine = Machine::of(&setup);
    if !args.json {
        write!(Stdout, "{}", if args.markdown { machine.markdown() } else { machine.lines().join("\n") + "\n" })?;
    }
    match args.drawing.as_deref() {
        #[cfg(feature = "gpu")]
        Some([]) => {
            return args.grids(&[4096, 16_384])?.into_iter().try_for_each(|grid| gpu::time_drawing(args, grid, &setup));
        }
        Some(files) => return files.iter().try_for_each(|file| drawing::pattern(args, file, &setup)),
        #[cfg(feature = "window")]
        None if args.editing => return editing::all(args, &setup),
        None => {}
    }
    let (mut results, mut ash, mut families) = (Vec::new(), Vec::new(), Vec::new());
    compare(args, &setup, |result| {
        let list = match result.work {
            "ash" => &mut ash,
            "families" => &mut families,
            _ => &mut results,
        };
        list.push(result.json());
        match (args.json, args.markdown) {
            (true, _) => Ok(()),
            (_, true) => Ok(write!(Stdout, "\n{}", result.comparison().markdown())?),
            _ => Ok(writeln!(Stdout, "\n{}", result.table())?),
        }
    })?;
    if args.json {
        let gpu = machine.adapter.map(|(name, is_software)| json!({ "name": name, "software": is_software }));
        let report = json!({
            "cpu": machine.processor,
            "gpu": gpu,
            "results": results,
            "ash": ash,
            "version": Machine::VERSION,
            "families": families,
        });
        writeln!(Stdout, "{report}")?;
    }
    Ok(())
}

/// Runs each kind of work that the flags select, and passes each result to `report` as soon as it is known.
fn compare(args: &BenchArgs, setup: &Setup, mut report: impl FnMut(BenchResult) -> Result<()>) -> Result<()> {
    let has_hardware = Machine::of(setup).adapter.is_some_and(|(_, is_software)| !is_software);
    let all_cells = &Setup { skips: false, ..setup.clone() };
    #[cfg(feature = "gpu")]
    if args.tune {
        for grid in args.grids(&[if has_hardware { 16_384 } else { 4096 }])? {
            gpu::tune(args, grid, all_cells, &mut report)?;
        }
    }
    if args.includes(Work::Dense) {
        for grid in args.grids(if has_hardware { &[1024, 4096, 8192, 32_768, 65_536] } else { &[1024, 4096, 8192] })? {
            match args.torus(grid).and_then(|world| compare_dense(args, &world, all_cells)) {
                Err(error) if args.sizes.is_empty() && error.kind() == ErrorKind::OutOfMemory => {
                    warn(format_args!("{grid} is left out: {}", wording::of_library_error(&error)))
                }
                timings => report(dense::torus_result(args, grid, timings?))?,
            }
        }
    }
    if args.includes(Work::Families) {
        for grid in args.long_work_grids(if has_hardware { 8192 } else { 1024 })? {
            for sample in families::SAMPLES {
                match sample.soup(grid, args.obstacles).and_then(|world| compare_dense(args, &world, all_cells)) {
                    Err(error)
                        if matches!(
                            error.kind(),
                            ErrorKind::Unsupported | ErrorKind::TooLarge | ErrorKind::OutOfMemory
                        ) =>
                    {
                        warn(format_args!("{} is left out: {}", sample.family, wording::of_library_error(&error)))
                    }
                    timings => report(sample.result(grid, timings?))?,
                }
            }
        }
    }
    if args.includes(Work::Ash) && setup.skips {
        for grid in args.long_work_grids(if has_hardware { 8192 } else { 2048 })? {
            match dense::time_to_ash(args, grid, setup)? {
                Some(result) => report(result)?,
                None => warn(format_args!("there is no time to ash: the {grid} soup has not settled")),
            }
        }
    } else if args.only.contains(&Work::Ash) {
        warn("there is no time to ash with --no-skip");
    }
    if args.includes(Work::Chaotic) {
        report(sparse::chaotic(args.rounds, setup)?)?;
    }
    if args.includes(Work::Regular) {
        report(sparse::regular(args.rounds, setup)?)?;
    }
    Ok(())
}

fn compare_dense(args: &BenchArgs, world: &World, setup: &Setup) -> crate::Result<EngineTimings> {
    let cpu = TimedRun::new(world, &Setup { engine: EngineKind::Cpu, ..setup.clone() })?;
    #[cfg(feature = "gpu")]
    if let Some(device) = &setup.gpu.device {
        return dense::time_in_turn(args.seconds, args.rounds, gpu::beside_cpu(cpu, world, device, setup)?);
    }
    dense::time_in_turn(args.seconds, args.rounds, vec![("cpu".into(), Box::new(cpu))])
}
