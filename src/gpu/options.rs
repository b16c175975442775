//! The choice of a graphics device.

use std::sync::Arc;

#[cfg(not(browser))]
use super::adapter::{adapters, select};
use super::device::Device;
#[cfg(not(browser))]
use super::device::is_software;
#[cfg(browser)]
use crate::engine_kind::EngineKind;
use crate::error::Result;
#[cfg(browser)]
use crate::error::{Error, Remedy};

/// Which GPU to use.
#[derive(Clone, Default)]
pub(crate) struct GpuOptions {
    /// Part of an adapter's name.
    pub(crate) adapter: Option<String>,
    /// One that is open already, and is to be shared. If it has failed, its replacement is used.
    pub(crate) device: Option<Arc<Device>>,
    /// Why there is no `gpu` engine, if the device can only draw.
    pub(crate) absence: Option<String>,
}

#[cfg(not(browser))]
impl GpuOptions {
    pub(crate) fn device(&self) -> Result<Arc<Device>> {
        if let Some(device) = &self.device {
            return device.working();
        }
        let (instance, adapters) = adapters();
        Device::open(&instance, select(adapters, self.adapter.as_deref())?)
    }

    /// The device, unless there is none or it is software, which is slower than the `cpu` engine.
    /// The inner error is that of one that cannot be opened.
    pub(crate) fn hardware(&self) -> Result<Option<Result<Arc<Device>>>> {
        if let Some(device) = &self.device {
            return Ok((!device.is_software()).then(|| device.for_stepping()));
        }
        let (instance, adapters) = adapters();
        match select(adapters, self.adapter.as_deref()) {
            Ok(adapter) if !is_software(&adapter.get_info()) => Ok(Some(Device::open(&instance, adapter))),
            Err(error) if self.adapter.is_some() => Err(error),
            _ => Ok(None),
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
