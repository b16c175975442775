//! The devices that all the simulations of a desktop process share, when no window has given them one.
//!
//! A driver takes about a quarter of a second to open a device, and an analysis or a script may start hundreds of
//! simulations. With NVIDIA's driver, a process has also crashed when many threads each opened a device of their own.
//! So a device is opened under a lock, and stays open until it fails or the process ends.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::adapter::{adapters, select};
use super::device::{Device, is_software};
use crate::error::Result;

/// What is known of the adapter that a name selects.
#[derive(Default)]
struct KnownAdapter {
    device: Option<Arc<Device>>,
    /// Whether a search has found only a software adapter, or none.
    lacks_hardware: bool,
}

impl KnownAdapter {
    fn working_device(&self) -> Option<Arc<Device>> {
        self.device.clone().filter(|device| device.check().is_ok())
    }

    fn open(&mut self, instance: &wgpu::Instance, adapter: wgpu::Adapter) -> Result<Arc<Device>> {
        Ok(self.device.insert(Device::open(instance, adapter)?).clone())
    }
}

/// Calls `work` with what this process knows of the adapter called `name`, while no other thread can open a device.
fn with_known<T>(name: Option<&str>, work: impl FnOnce(&mut KnownAdapter) -> T) -> T {
    /// The keys include the id of the process, because a forked child inherits devices that it cannot use.
    static KNOWN: Mutex<BTreeMap<(u32, Option<String>), KnownAdapter>> = Mutex::new(BTreeMap::new());
    let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    work(known.entry((std::process::id(), name.map(Into::into))).or_default())
}

/// Returns the device of the adapter whose description contains `name`, or of the best adapter if there is no name.
pub(super) fn any(name: Option<&str>) -> Result<Arc<Device>> {
    with_known(name, |known| {
        if let Some(device) = known.working_device() {
            return Ok(device);
        }
        let (instance, adapters) = adapters();
        known.open(&instance, select(adapters, name)?)
    })
}

/// Returns a device as [`any`] does, but `None` if there is no adapter or only software. The outer error means that the
/// named adapter does not exist, and the inner one that the device could not be opened.
pub(super) fn hardware(name: Option<&str>) -> Result<Option<Result<Arc<Device>>>> {
    with_known(name, |known| match known.working_device() {
        Some(device) => Ok((!device.is_software()).then_some(Ok(device))),
        None if known.lacks_hardware => Ok(None),
        None => {
            let (instance, adapters) = adapters();
            match select(adapters, name) {
                Ok(adapter) if !is_software(&adapter.get_info()) => Ok(Some(known.open(&instance, adapter))),
                Err(error) if name.is_some() => Err(error),
                _ => {
                    // A card that has failed may be missing only while its driver resets, so it is looked for again.
                    known.lacks_hardware = known.device.is_none();
                    Ok(None)
                }
            }
        }
    })
}

#[test]
fn threads_share_one_device_until_it_fails() {
    // No other test asks for an adapter by this name, so none is disturbed when the device is made to fail.
    let name = Device::open_unshared().name().to_uppercase();
    let open = || any(Some(&name)).unwrap();
    let devices = std::thread::scope(|scope| [(); 4].map(|()| scope.spawn(open)).map(|thread| thread.join().unwrap()));
    assert!(devices.iter().all(|device| Arc::ptr_eq(device, &devices[0])));
    devices[0].fail(super::errors::lost(""));
    assert!(open().check().is_ok() && Arc::ptr_eq(&open(), &open()));
}
