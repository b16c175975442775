//! `lifescope bench`: every engine on the same work, checked against each other and timed in turn.

mod args;
mod ash;
mod dense;
mod drawing;
#[cfg(feature = "window")]
mod editing;
#[cfg(feature = "gpu")]
mod gpu;
mod results;
mod sparse;

use std::io::Write;

use anyhow::{Result, bail};
use serde_json::json;

pub(super) use self::args::BenchArgs;
use self::args::Work;
use self::results::BenchResult;
use super::output::{Stdout, warn};
use super::wording;
use crate::analysis::{Machine, TimedRun};
use crate::cells::Grid;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::ErrorKind;

pub(super) fn bench(args: &BenchArgs) -> Result<()> {
    if !cfg!(feature = "gpu") && (args.tune || args.print_kernel.is_some() || args.drawing.as_deref() == Some(&[])) {
        bail!("this build lacks the gpu feature, which that needs");
    }
    if !cfg!(feature = "window") && args.editing {
        bail!("this build lacks the window feature, which --editing needs");
    }
    let setup = args.resources.setup(EngineKind::Auto);
    let setup = Setup { budget: setup.budget.without_ledger(), ..setup };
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
    let (mut results, mut ash) = (Vec::new(), Vec::new());
    compare(args, &setup, |result| {
        if result.work == "ash" { &mut ash } else { &mut results }.push(result.json());
        match (args.json, args.markdown) {
            (true, _) => Ok(()),
            (_, true) => Ok(write!(Stdout, "\n{}", result.comparison().markdown())?),
            _ => Ok(writeln!(Stdout, "\n{}", result.table())?),
        }
    })?;
    if args.json {
        let gpu = machine.adapter.map(|(name, is_software)| json!({ "name": name, "software": is_software }));
        let report = json!({ "cpu": machine.processor, "gpu": gpu, "results": results, "ash": ash, "version": Machine::VERSION });
        writeln!(Stdout, "{report}")?;
    }
    Ok(())
}

fn compare(args: &BenchArgs, setup: &Setup, mut report: impl FnMut(BenchResult) -> Result<()>) -> Result<()> {
    let has_hardware = Machine::of(setup).adapter.is_some_and(|(_, is_software)| !is_software);
    let all_cells = &Setup { skips: false, ..setup.clone() };
    #[cfg(feature = "gpu")]
    if args.tune {
        gpu::check_kernels(args, setup)?;
        for grid in args.grids(&[if has_hardware { 16_384 } else { 4096 }])? {
            gpu::tune(args, grid, all_cells, &mut report)?;
        }
    }
    if args.includes(Work::Dense) {
        for grid in args.grids(if has_hardware { &[1024, 4096, 8192, 32_768, 65_536] } else { &[1024, 4096, 8192] })? {
            match compare_dense(args, grid, all_cells) {
                Err(error) if args.sizes.is_empty() && error.kind() == ErrorKind::OutOfMemory => {
                    warn(format_args!("{grid} is left out: {}", wording::of_library_error(&error)))
                }
                result => report(result?)?,
            }
        }
    }
    if args.includes(Work::Ash) && setup.skips {
        let mut grids = args.grids(&[if has_hardware { 8192 } else { 2048 }])?;
        // These runs are long, so beside other work only the smallest torus has one.
        grids.sort_by_key(|grid| grid.cells());
        for &grid in grids.iter().take(if args.only.is_empty() { 1 } else { usize::MAX }) {
            match ash::time_to_ash(args, grid, setup)? {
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

fn compare_dense(args: &BenchArgs, grid: Grid, setup: &Setup) -> crate::Result<BenchResult> {
    let world = args.torus(grid)?;
    let cpu = TimedRun::new(&world, &Setup { engine: EngineKind::Cpu, ..setup.clone() })?;
    #[cfg(feature = "gpu")]
    if let Some(device) = &setup.gpu.device {
        return dense::time_in_turn(args, grid, gpu::beside_cpu(cpu, &world, grid, device, setup)?);
    }
    dense::time_in_turn(args, grid, vec![("cpu".into(), Box::new(cpu))])
}
