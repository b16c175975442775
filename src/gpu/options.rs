//! Chooses and opens the graphics device that an engine uses.

use std::sync::Arc;

use super::device::Device;
#[cfg(not(browser))]
use super::shared_device;
#[cfg(browser)]
use crate::engine_kind::EngineKind;
use crate::error::Result;
#[cfg(browser)]
use crate::error::{Error, Remedy};

/// Options that say which graphics device to use.
#[derive(Clone, Default)]
pub(crate) struct GpuOptions {
    /// A part of the name of the adapter to use. With `None`, the best adapter is used.
    pub(crate) adapter: Option<String>,
    /// A device that is already open, and is to be shared. If it has failed, its replacement is used.
    pub(crate) device: Option<Arc<Device>>,
    /// Why the `gpu` engine is unavailable, for showing to the user. It is set in a browser that has only WebGL, which
    /// can draw but cannot run compute shaders.
    pub(crate) absence: Option<String>,
}

#[cfg(not(browser))]
impl GpuOptions {
    pub(crate) fn device(&self) -> Result<Arc<Device>> {
        self.device.as_ref().map_or_else(|| shared_device::any(self.adapter.as_deref()), Device::working)
    }

    /// Returns a hardware device, or `None` if there is no adapter or only software, which is slower than the `cpu`
    /// engine. The outer error means that the named adapter does not exist, and the inner one that the device could not
    /// be opened.
    pub(crate) fn hardware(&self) -> Result<Option<Result<Arc<Device>>>> {
        match &self.device {
            Some(device) => Ok((!device.is_software()).then(|| device.for_stepping())),
            None => shared_device::hardware(self.adapter.as_deref()),
        }
    }
}

/// A page has only the device that it opened at its start, or a replacement for that.
#[cfg(browser)]
impl GpuOptions {
    pub(crate) fn device(&self) -> Result<Arc<Device>> {
        let device = self.device.as_ref().filter(|_| self.absence.is_none()).ok_or_else(|| {
            let error =
                Error::device(format!("there is no gpu engine: {}", self.absence.as_deref().unwrap_or_default()));
            error.with_remedy(Remedy::UseEngine(&[EngineKind::Cpu]))
        })?;
        device.working()
    }

    pub(crate) fn hardware(&self) -> Result<Option<Result<Arc<Device>>>> {
        let device = self.device.as_ref().filter(|device| self.absence.is_none() && !device.is_software());
        Ok(device.map(Device::for_stepping))
    }
}
