//! Runs long calls with the GIL released, answers Ctrl-C during them, and waits at exit for saves that are unfinished.
//!
//! Only the main thread runs Python's signal handlers, so the work goes to another thread while the caller waits and
//! checks for signals. Each call in progress has a thread pool to itself, for two reasons. In a shared pool, a short
//! call could steal a long call's job and not return until that was done. And rayon's global pool has no threads after
//! a fork.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, Weak, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors::exception;

const SIGNAL_INTERVAL: Duration = Duration::from_millis(20);
/// How long a call waits for its cancelled work to stop. Work that takes longer is left to end in the background.
const GRACE: Duration = Duration::from_millis(250);
const MOST_IDLE_POOLS: usize = 8;
/// The stack of each pool thread. It is as large as a main thread's, for the recursion over the deepest quadtrees.
const STACK_BYTES: usize = 8 << 20;

/// The pools that no call is using, each with the id of the process that started it. This is locked only with the GIL
/// held, so never during a fork.
static IDLE_POOLS: Mutex<Vec<(u32, ThreadPool)>> = Mutex::new(Vec::new());

/// Runs `work` without the GIL. If a signal's handler raises an exception, as Ctrl-C's does, this sets the flag that
/// `work` was given and returns that exception. Whatever `work` then returns is dropped.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> lifescope::Result<T> + Send + 'static,
) -> PyResult<T> {
    let (pool, cancel) = (take_pool()?, Arc::new(AtomicBool::new(false)));
    let ((sender, mut receiver), flag) = (mpsc::channel(), cancel.clone());
    pool.spawn(move || drop(sender.send(catch_unwind(AssertUnwindSafe(|| work(&flag))))));
    let mut wait = |time| {
        // The closure takes a `&mut`, because a receiver may move to another thread but not be shared with one.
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

/// The unfinished saves, each as the id of its process and a weak reference to its token. This is locked only with the
/// GIL held, so never during a fork.
static SAVES: Mutex<Vec<(u32, Weak<()>)>> = Mutex::new(Vec::new());

/// Registers a save, and returns a token that the save must hold until it ends.
pub(crate) fn start_save(_: Python<'_>) -> Arc<()> {
    let token = Arc::new(());
    with_unfinished(|saves| saves.push((std::process::id(), Arc::downgrade(&token))));
    token
}

/// Waits until every save has ended, or for another Ctrl-C.
///
/// Ctrl-C leaves a save to finish in the background. The interpreter calls this before it exits, because exiting at
/// once would lose the world and leave a part of its file behind.
#[pyfunction]
pub(crate) fn finish_saves(py: Python<'_>) -> PyResult<()> {
    while with_unfinished(|saves| !saves.is_empty()) {
        py.detach(|| std::thread::sleep(Duration::from_millis(20)));
        py.check_signals()?;
    }
    Ok(())
}

fn with_unfinished<T>(work: impl FnOnce(&mut Vec<(u32, Weak<()>)>) -> T) -> T {
    let mut saves = SAVES.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked child lacks the threads that would finish its parent's saves.
    saves.retain(|(process, token)| *process == std::process::id() && token.strong_count() > 0);
    work(&mut saves)
}
