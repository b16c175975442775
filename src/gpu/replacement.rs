//! Opens another graphics device in place of one that has failed.
//!
//! Each failed device keeps its replacement. So the window and every engine, whichever notices first, end up on the
//! same one, as they must if the window is to draw an engine's planes.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

#[cfg(not(browser))]
use super::adapter::{select, usable_adapters};
use super::device::Device;
use crate::error::Result;
use crate::platform::{Instant, threads};

/// A driver that is being reset is usually back within this time. Until then, no other adapter is taken in its place.
const RESET_TIME: Duration = Duration::from_secs(5);

impl Device {
    /// Returns this device if it works, and otherwise its replacement, which is opened if there is none yet. After an
    /// error it can be called again: a driver that is being reset may need some seconds.
    pub(crate) fn working(self: &Arc<Self>) -> Result<Arc<Self>> {
        let latest = self.latest();
        if latest.check().is_ok() {
            return Ok(latest.clone());
        }
        // No lock is held while the device opens, because in a browser that suspends the thread. If two are opened at
        // once, one is dropped.
        let opened = Self::open_after(latest, latest.next_adapter()?)?;
        opened.presents.store(latest.presents.load(Ordering::Relaxed), Ordering::Relaxed);
        Ok(latest.replacement.get_or_init(|| opened).clone())
    }

    /// Returns a working device for an engine, and waits for a driver that is being reset.
    ///
    /// It returns this device's failure instead if the world would be better off on the `cpu` engine. That is so if the
    /// replacement is a software driver in place of hardware, or if several devices have failed in a row, since the
    /// world itself may be causing the failures.
    pub(crate) fn for_stepping(self: &Arc<Self>) -> Result<Arc<Self>> {
        const MOST_FAILURES: u32 = 2;
        let working = loop {
            match self.working() {
                Err(_) if self.latest().may_be_resetting() => threads::sleep(RESET_TIME / 20),
                outcome => break outcome?,
            }
        };
        if working.recent_failures > MOST_FAILURES || (working.is_software() && !self.is_software()) {
            self.check()?;
        }
        Ok(working)
    }

    /// Returns the newest replacement that has been opened, or this device if there is none.
    pub(crate) fn latest(self: &Arc<Self>) -> &Arc<Self> {
        self.replacement.get().map_or(self, Self::latest)
    }

    /// Returns whether a failed device's driver may still be resetting. The time allowed starts at the first call.
    fn may_be_resetting(&self) -> bool {
        self.missed_since.get_or_init(Instant::now).elapsed() < RESET_TIME
    }

    /// Returns the adapter for a replacement: the same one if it is still there, and otherwise the best one.
    #[cfg(not(browser))]
    fn next_adapter(&self) -> Result<wgpu::Adapter> {
        let adapters = usable_adapters(&self.instance);
        let same = select(adapters.clone(), Some(self.name()));
        if same.is_ok() || self.may_be_resetting() { same } else { select(adapters, None) }
    }

    /// Requests a new adapter for a replacement, because a browser's adapter gives only one device.
    #[cfg(browser)]
    fn next_adapter(&self) -> Result<wgpu::Adapter> {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let request =
            self.instance.request_adapter(&wgpu::RequestAdapterOptions { power_preference, ..Default::default() });
        threads::block_on(request).or_else(|_| self.check().map(|()| self.adapter.clone()))
    }
}
