//! How an engine says "not ready, call again", and how a caller waits.
//!
//! An engine that is asked to step, to look ahead or to read some cells does not wait for a graphics device. It starts
//! the work and returns [`Polled::Pending`], and the same call carries on from there when it is made again. A document
//! goes back to its commands meanwhile. Any other caller sleeps in [`Blocker::wait`], usually through [`wait_for`].
//!
//! That sleep is an ordinary blocking call. In a browser it suspends the thread's stack, as every blocking call does.

#[cfg(feature = "gpu")]
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "gpu")]
use crate::cells::Plane;
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::{Download, Submission};
use crate::platform::threads;

/// The outcome of a call that does not wait for a graphics device.
#[must_use = "a pending call has to be made again"]
pub(crate) enum Polled<T> {
    Ready(T),
    /// The work is unfinished, and the same call is to be made again. Nothing has failed.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    Pending(Blocker),
}

/// The thing that a pending call cannot go on without.
pub(crate) enum Blocker {
    /// Work that the graphics device has been given and has not finished.
    #[cfg(feature = "gpu")]
    Device(Arc<Submission>),
    /// A kernel that is being compiled. The call has started nothing on the device, so other work need not wait for it.
    #[cfg_attr(not(feature = "gpu"), allow(dead_code))]
    Compiler,
}

/// Gives the value of a [`Polled::Ready`], or returns `Ok(Polled::Pending(..))` from the enclosing function.
macro_rules! ready {
    ($polled:expr) => {
        match $polled {
            Polled::Ready(value) => value,
            Polled::Pending(blocker) => return Ok(Polled::Pending(blocker)),
        }
    };
}
pub(crate) use ready;

impl<T> Polled<T> {
    pub(crate) fn is_pending(&self) -> bool {
        matches!(self, Self::Pending(_))
    }
}

#[cfg(feature = "gpu")]
impl Polled<()> {
    /// Returns `Ready` if the device has finished `submission`, and otherwise `Pending`.
    pub(super) fn after(submission: &Arc<Submission>) -> Result<Self> {
        Ok(if submission.is_done()? { Self::Ready(()) } else { Self::Pending(Blocker::Device(submission.clone())) })
    }
}

#[cfg(feature = "gpu")]
impl Polled<Plane> {
    /// Unpacks at most one part of `download`. Returns the plane if every requested part has been unpacked, and is
    /// otherwise pending.
    pub(super) fn from_download(download: &mut Download) -> Result<Self> {
        download.unpack_part()?;
        Ok(match download.awaited() {
            Some(reading) => Self::Pending(Blocker::Device(reading.clone())),
            None => Self::Ready(download.cells()),
        })
    }
}

impl Blocker {
    /// Sleeps until the pending call is worth making again.
    pub(super) fn wait(&self) {
        /// A compile may take seconds, so the caller sleeps only this long before it checks whether it was cancelled.
        const COMPILER_POLL: Duration = Duration::from_micros(500);
        match self {
            // Any error is ignored here. A device that has failed stays failed, so the repeated call meets the same
            // error inside the engine, which can recover from it.
            #[cfg(feature = "gpu")]
            Self::Device(submission) => drop(submission.watch()),
            Self::Compiler => threads::sleep(COMPILER_POLL),
        }
    }
}

/// Makes a call again and again, sleeping in between, until it is ready or fails.
pub(crate) fn wait_for<T>(mut call: impl FnMut() -> Result<Polled<T>>) -> Result<T> {
    loop {
        match call()? {
            Polled::Ready(value) => return Ok(value),
            Polled::Pending(blocker) => blocker.wait(),
        }
    }
}
