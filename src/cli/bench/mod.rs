//! `lifescope bench`: every engine on the same work, checked against each other and timed in turn.

mod args;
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
use super::{listings, wording};
use crate::cells::Grid;
use crate::engine::{Setup, Simulation};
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
        return gpu::print_kernel(args, name.parse()?);
    }
    #[cfg(feature = "gpu")]
    let setup = gpu::with_device(args, setup)?;
    let (processor, adapter) =
        (listings::processor(setup.threads.map_or_else(rayon::current_num_threads, Into::into)), adapter(&setup));
    if !args.json {
        writeln!(Stdout, "cpu: {processor}")?;
        if let Some((name, is_software)) = adapter {
            writeln!(Stdout, "gpu: {name}")?;
            if is_software {
                writeln!(
                    Stdout,
                    "This adapter is software: it runs on the processor, and its figures say nothing about a real GPU."
                )?;
            }
        }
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
    let mut all = Vec::new();
    compare(args, &setup, |result| {
        all.push(result.json());
        Ok(if args.json { Ok(()) } else { writeln!(Stdout, "\n{}", result.table()) }?)
    })?;
    if args.json {
        let gpu = adapter.map(|(name, is_software)| json!({ "name": name, "software": is_software }));
        writeln!(Stdout, "{}", json!({ "cpu": processor, "gpu": gpu, "results": all }))?;
    }
    Ok(())
}

/// The name of the adapter that takes part, and whether it is software.
#[cfg(feature = "gpu")]
fn adapter(setup: &Setup) -> Option<(&str, bool)> {
    setup.gpu.device.as_ref().map(|device| (device.name(), device.is_software()))
}

#[cfg(not(feature = "gpu"))]
fn adapter(_: &Setup) -> Option<(&str, bool)> {
    None
}

fn compare(args: &BenchArgs, setup: &Setup, mut report: impl FnMut(BenchResult) -> Result<()>) -> Result<()> {
    let has_hardware = adapter(setup).is_some_and(|(_, is_software)| !is_software);
    #[cfg(feature = "gpu")]
    if args.tune {
        for grid in args.grids(&[if has_hardware { 16_384 } else { 4096 }])? {
            gpu::tune(args, grid, setup, &mut report)?;
        }
    }
    if args.includes(Work::Dense) {
        for grid in args.grids(if has_hardware { &[1024, 4096, 8192, 32_768, 65_536] } else { &[1024, 4096, 8192] })? {
            match compare_dense(args, grid, setup) {
                Err(error) if args.sizes.is_empty() && error.kind() == ErrorKind::OutOfMemory => {
                    warn(format_args!("{grid} is left out: {}", wording::of_library_error(&error)))
                }
                result => report(result?)?,
            }
        }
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
    let cpu = Simulation::with_setup(&world, &Setup { engine: EngineKind::Cpu, ..setup.clone() })?;
    #[cfg(feature = "gpu")]
    if let Some(device) = &setup.gpu.device {
        return dense::time_in_turn(args, grid, gpu::beside_cpu(cpu, &world, grid, device, setup)?);
    }
    dense::time_in_turn(args, grid, vec![("cpu".into(), Box::new(cpu))])
}
