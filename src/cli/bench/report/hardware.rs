//! The report's section on the machine, its graphics adapters and their drivers.

use super::section::SectionContext;
use crate::analysis::{Machine, as_markdown_text};
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::{self, adapter};
use crate::memory::ByteSize;
use crate::platform::system;

pub(super) fn describe(SectionContext { setup, .. }: &SectionContext) -> Result<String> {
    let (name, memory) = (sysinfo::System::long_os_version(), ByteSize(system::total_memory()));
    let system =
        format!("system: {}, {}, {memory}", name.as_deref().unwrap_or(std::env::consts::OS), std::env::consts::ARCH);
    let lines = [system].into_iter().chain(adapters()).map(|line| format!("- {}\n", as_markdown_text(&line)));
    Ok(Machine::of(setup).markdown() + &lines.collect::<String>())
}

#[cfg(not(feature = "gpu"))]
fn adapters() -> Vec<String> {
    vec!["this build lacks the gpu feature".into()]
}

#[cfg(feature = "gpu")]
fn adapters() -> Vec<String> {
    let describe = |adapter: &wgpu::Adapter| {
        let (info, limits) = (adapter.get_info(), adapter.limits());
        let has = |feature| if adapter.features().contains(feature) { "has" } else { "no" };
        format!(
            "adapter: {}, {:?}, {:04x}:{:04x}; driver {} {}; textures to {} a side, buffers to {}; {} timestamps, {} pipeline cache",
            gpu::describe(&info),
            info.device_type,
            info.vendor,
            info.device,
            info.driver,
            info.driver_info,
            limits.max_texture_dimension_2d,
            ByteSize(limits.max_buffer_size),
            has(wgpu::Features::TIMESTAMP_QUERY),
            has(wgpu::Features::PIPELINE_CACHE)
        )
    };
    adapter::adapters().1.iter().map(describe).collect()
}
