//! Starting threads, and waiting.

use std::num::NonZeroUsize;
#[cfg(feature = "gpu")]
pub(crate) use std::thread::sleep;

#[cfg(feature = "gpu")]
pub(crate) use pollster::block_on;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, ErrorKind, Result};

#[cfg(any(feature = "gpu", feature = "cli"))]
pub(crate) type JoinHandle = std::thread::JoinHandle<()>;

/// A pool of this many threads, or else of one for each core.
pub(crate) fn pool(threads: Option<NonZeroUsize>) -> Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start the threads: {error}")))
}

#[cfg(any(feature = "gpu", feature = "cli"))]
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle> {
    Ok(std::thread::Builder::new().name(name.into()).spawn(work)?)
}

/// Marks a place in long work at which a browser lets other threads run. Here the system does that.
#[inline(always)]
pub(crate) fn give_way() {}

/// The same in a loop whose turns are too short to read the clock in each.
#[inline(always)]
pub(crate) fn give_way_now_and_then() {}
