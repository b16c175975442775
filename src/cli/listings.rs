//! The commands that only print what is known: `devices`, `patterns` and `completions`.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;

use super::args::Args;
use super::output::Results;
use crate::engine::gpu::adapter;
use crate::engine::logic::simd;
use crate::format::library;
use crate::memory::{Budget, Size};

pub(super) fn processor(threads: usize) -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand = system.cpus().first().map_or("processor", |cpu| cpu.brand().trim());
    format!("{brand}, {}, {threads} thread{}", simd::levels()[0].0, if threads == 1 { "" } else { "s" })
}

pub(super) fn devices() -> Result<()> {
    writeln!(Results, "cpu  {}", processor(rayon::current_num_threads()))?;
    writeln!(Results, "     default --memory {}", Size(Budget::default().0))?;
    let adapters = adapter::adapters();
    for adapter in &adapters {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        writeln!(Results, "gpu  {}", adapter::describe(&info))?;
        let driver = format!("{} {}", info.driver, info.driver_info);
        let (side, layers) = (limits.max_texture_dimension_2d, limits.max_texture_array_layers);
        writeln!(Results, "     {}; textures to {side} a side, {layers} layers", driver.trim())?;
    }
    match adapter::select(adapters, None) {
        Ok(best) if adapter::is_software(&best.get_info()) => {
            writeln!(
                Results,
                "There is no hardware GPU. Software is slower than the cpu engine, so auto takes cpu for grids."
            )?;
        }
        Ok(best) => writeln!(Results, "For large grids, auto takes {}.", best.get_info().name)?,
        Err(error) => writeln!(Results, "gpu  {error}")?,
    }
    Ok(())
}

pub(super) fn patterns() -> Result<()> {
    let width = library::PATTERNS.iter().map(|pattern| pattern.name.len()).max().unwrap_or(0);
    for shelf in library::PATTERNS.chunk_by(|a, b| a.shelf == b.shelf) {
        writeln!(Results, "{}:", shelf[0].shelf)?;
        for pattern in shelf {
            let metadata = pattern.world()?.metadata;
            let credit = metadata.author.map(|author| format!(" ({author})")).unwrap_or_default();
            writeln!(Results, "  {:width$}  {}{credit}", pattern.name, metadata.comments.join(" "))?;
        }
    }
    Ok(())
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics if it cannot write, so it is given memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "lifescope", &mut script);
    Ok(Results.write_all(&script)?)
}
