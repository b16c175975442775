//! Builds the engine options from Python's keyword arguments, and keeps a forked process away from its parent's GPU.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU32, Ordering};

use lifescope::{BigInt, EngineKind, Options, Simulation, World};
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::arguments::natural;
use crate::errors::exception;

/// The id of the process that has used a graphics driver, or 0 if none has. A driver's threads and handles do not
/// survive a fork.
static GPU_PROCESS: AtomicU32 = AtomicU32::new(0);

/// Builds the options for running `world` from the keyword arguments that every way of running it takes.
pub(crate) fn options(
    world: &World,
    engine: &str,
    threads: Option<BigInt>,
    memory: Option<BigInt>,
    adapter: Option<String>,
) -> PyResult<Options> {
    const MOST_THREADS: usize = 1024;
    let mut options = Options::from(engine.parse::<EngineKind>().map_err(exception)?);
    if let Some(threads) = threads {
        let count = usize::try_from(threads).ok().filter(|&count| count <= MOST_THREADS).and_then(NonZeroUsize::new);
        let fault = || PyValueError::new_err(format!("the number of threads is from 1 to {MOST_THREADS}"));
        options.threads = Some(count.ok_or_else(fault)?);
    }
    options.memory = memory.map(|bytes| natural(bytes, "the memory limit")).transpose()?;
    options.adapter = adapter;
    if ![0, std::process::id()].contains(&GPU_PROCESS.load(Ordering::Relaxed)) {
        if options.engine == EngineKind::Gpu {
            return Err(PyRuntimeError::new_err(
                "the GPU cannot be used after a fork of a process that has used it; use the \"spawn\" start method",
            ));
        }
        if options.engine == EngineKind::Auto && world.topology().grid().is_some() {
            options.engine = EngineKind::Cpu;
        }
    }
    Ok(options)
}

/// Builds the options for an analysis, as [`options`] does. An analysis cannot be asked which engines it used, so if it
/// may use the GPU, the process is marked as having used it.
pub(crate) fn analysis_options(
    world: &World,
    engine: &str,
    threads: Option<BigInt>,
    memory: Option<BigInt>,
    adapter: Option<String>,
) -> PyResult<Options> {
    let options = options(world, engine, threads, memory, adapter)?;
    if matches!((options.engine, world.topology().grid()), (EngineKind::Gpu, _) | (EngineKind::Auto, Some(_))) {
        note_gpu_use();
    }
    Ok(options)
}

/// Records whether a simulation has opened the GPU. Call it whenever the simulation may have changed its engine.
pub(crate) fn note_engine(simulation: &Simulation) {
    if simulation.has_opened_gpu() {
        note_gpu_use();
    }
}

fn note_gpu_use() {
    GPU_PROCESS.store(std::process::id(), Ordering::Relaxed);
}
