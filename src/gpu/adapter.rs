//! Finds the graphics adapters of a desktop, and selects one by name.

use std::sync::Arc;

use wgpu::wgt::WgpuHasDisplayHandle;

use super::device::{describe, is_software, only_draws};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result, quoted};
use crate::platform::{system, threads};

/// Lists the adapters that claim compute shaders, best first. A window passes its display, which OpenGL needs.
pub(crate) fn discover(display: Option<impl WgpuHasDisplayHandle + Clone>) -> (wgpu::Instance, Vec<wgpu::Adapter>) {
    let search = |backends: wgpu::Backends| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) = (backends, wgpu::InstanceFlags::empty());
        // wgpu's option to refuse allocations near the memory budget is left off on purpose. It applies to staging
        // buffers too, and refusing one of those loses the device, however much room another heap has.
        descriptor.display = display.clone().map(|display| Box::new(display) as _);
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapters = usable_adapters(&instance);
        (instance, adapters)
    };
    // Starting OpenGL is slow, so it is tried only if there is no hardware without it.
    system::probe_drivers(|| {
        Some(search(wgpu::Backends::PRIMARY))
            .filter(|(_, adapters)| adapters.first().is_some_and(|best| !is_software(&best.get_info())))
            .unwrap_or_else(|| search(wgpu::Backends::all()))
    })
}

/// Lists the adapters that the `gpu` engine can use, best first, for a program with no window.
pub(crate) fn adapters() -> (wgpu::Instance, Vec<wgpu::Adapter>) {
    let (instance, mut adapters) = discover(None::<Arc<dyn WgpuHasDisplayHandle>>);
    adapters.retain(|adapter| !only_draws(&adapter.get_info()));
    (instance, adapters)
}

pub(super) fn usable_adapters(instance: &wgpu::Instance) -> Vec<wgpu::Adapter> {
    let mut adapters = threads::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    adapters
        .retain(|adapter| adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::COMPUTE_SHADERS));
    adapters.sort_by_cached_key(|adapter| {
        let info = adapter.get_info();
        (is_software(&info), info.backend == wgpu::Backend::Gl, info.device_type != wgpu::DeviceType::DiscreteGpu)
    });
    adapters
}

/// Returns the first adapter whose description contains `name`, ignoring case, or the first of all if there is no name.
pub(crate) fn select(adapters: Vec<wgpu::Adapter>, name: Option<&str>) -> Result<wgpu::Adapter> {
    if adapters.is_empty() {
        let error = Error::device("no graphics adapter was found").with_remedy(Remedy::InstallDriver);
        return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu])));
    }
    let described: Vec<String> = adapters.iter().map(|adapter| describe(&adapter.get_info())).collect();
    let wanted = name.unwrap_or_default();
    let matching =
        adapters.into_iter().zip(&described).find(|(_, text)| text.to_lowercase().contains(&wanted.to_lowercase()));
    matching.map(|(adapter, _)| adapter).ok_or_else(|| {
        Error::device(format!("no graphics adapter is named {}; there is {}", quoted(wanted), described.join("; ")))
    })
}
