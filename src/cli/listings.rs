//! `lifescope devices` and `lifescope patterns`.

use std::io::Write;

use anyhow::Result;

use super::output::Results;
use crate::engine::gpu::adapter;
use crate::engine::logic::simd;
use crate::format::{self, ReadOptions, library};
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
    let width = library::PATTERNS.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
    for (name, text) in library::PATTERNS {
        let metadata = format::read(text.as_bytes(), name, &ReadOptions::default())?.world.metadata;
        let credit = metadata.author.map(|author| format!(" ({author})")).unwrap_or_default();
        writeln!(Results, "{name:width$}  {}{credit}", metadata.comments.join(" "))?;
    }
    Ok(())
}
