//! Long calls, with the GIL released and Ctrl-C answered.
//!
//! Only the main thread runs Python's signal handlers, so the work goes to another while the caller waits and looks
//! for signals. Each call in progress has a thread pool to itself. In a shared one, a short call could steal a long
//! one's job and not return until that did; and rayon's global pool has no threads after a fork.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// How long cancelled work is waited for. What cannot stop so soon is left to end by itself.
const GRACE: Duration = Duration::from_millis(250);
const MOST_IDLE_POOLS: usize = 8;
/// As much as a main thread has, for the recursion over the deepest trees.
const STACK_BYTES: usize = 8 << 20;

/// Each with the process that started it. It is locked only with the GIL held, so never during a fork.
static IDLE_POOLS: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// Runs `work` without the GIL. If a signal's handler raises, as Ctrl-C's does, that is the result: the flag is set,
/// and whatever `work` then returns is dropped.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> lifescope::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (pool, cancel) = (take_pool()?, Arc::new(AtomicBool::new(false)));
    let ((sender, mut receiver), flag) = (mpsc::channel(), cancel.clone());
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&flag))))));
    let mut wait = |time| {
        // A receiver may move to another thread, but not be shared with one.
        let receiver = &mut receiver;
        py.detach(move || receiver.recv_timeout(time).ok())
    };
    loop {
        if let Some(outcome) = wait(SIGNAL_INTERVAL) {
            keep_pool(pool);
            return outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(exception);
        }
        if let Err(raised) = py.check_signals() {
            cancel.store(true, Ordering::Relaxed);
            wait(GRACE);
            return Err(raised);
        }
    }
}

fn take_pool() -> PyResult<ThreadPool> {
    let (mut idle, process) = (IDLE_POOLS.lock().unwrap_or_else(PoisonError::into_inner), std::process::id());
    // A parent's pools are not dropped, because that takes locks which their vanished threads may hold.
    idle.extract_if(.., |(owner, _)| *owner != process).for_each(std::mem::forget);
    let start = || ThreadPoolBuilder::new().stack_size(STACK_BYTES).thread_name(|_| "lifescope".into()).build();
    let pool = idle.pop().map_or_else(start, |(_, pool)| Ok(pool));
    pool.map_err(|error| PyOSError::new_err(format!("cannot start the threads: {error}")))
}

fn keep_pool(pool: ThreadPool) {
    let mut idle = IDLE_POOLS.lock().unwrap_or_else(PoisonError::into_inner);
    if idle.len() < MOST_IDLE_POOLS {
        idle.push((std::process::id(), pool));
    }
}
