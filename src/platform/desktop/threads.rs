//! The operating system's threads: starting one, making a pool of them, and waiting.

use std::num::NonZeroUsize;
use std::ops::Deref;
pub(crate) use std::thread::sleep;

#[cfg(feature = "gpu")]
pub(crate) use pollster::block_on;
use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use crate::error::{Error, ErrorKind, Result};

pub(crate) type JoinHandle = std::thread::JoinHandle<()>;

/// A rayon pool that waits for its threads when it is dropped. A thread that has called a graphics driver runs the
/// driver's code as it ends, so it must end before the driver is unloaded or the process exits.
pub(crate) struct Pool {
    pool: ThreadPool,
    /// The pool's threads. This field must come after `pool`, because dropping `pool` is what tells them to end.
    _threads: JoinOnDrop,
}

struct JoinOnDrop(Vec<std::thread::JoinHandle<()>>);

impl Deref for Pool {
    type Target = ThreadPool;

    fn deref(&self) -> &ThreadPool {
        &self.pool
    }
}

impl Drop for JoinOnDrop {
    fn drop(&mut self) {
        // Rayon passes a job's panic to the caller that submitted the job, so the result of joining can be ignored.
        self.0.drain(..).for_each(|thread| drop(thread.join()));
    }
}

/// Starts a pool of `count` threads, or of one for each core if `count` is `None`.
pub(crate) fn pool(count: Option<NonZeroUsize>) -> Result<Pool> {
    let mut threads = JoinOnDrop(Vec::new());
    let spawn =
        |thread: ThreadBuilder| std::thread::Builder::new().spawn(|| thread.run()).map(|new| threads.0.push(new));
    let pool = ThreadPoolBuilder::new().num_threads(count.map_or(0, usize::from)).spawn_handler(spawn).build();
    let pool = pool.map_err(|error| Error::new(ErrorKind::Io, format!("cannot start the threads: {error}")))?;
    Ok(Pool { pool, _threads: threads })
}

pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle> {
    // Boxing the closure compiles the standard library's code for starting a thread once, rather than for each caller.
    let work: Box<dyn FnOnce() + Send> = Box::new(work);
    Ok(std::thread::Builder::new().name(name.into()).spawn(work)?)
}

/// Marks a place in long work at which a browser's cooperative thread lets others run. It does nothing on a desktop,
/// where the operating system preempts threads. The caller must hold no lock.
#[inline(always)]
pub(crate) fn give_way() {}

/// A form of [`give_way`] for loops whose iterations are too short to read the clock in each. It does nothing on a
/// desktop.
#[inline(always)]
pub(crate) fn give_way_now_and_then() {}

#[test]
fn the_threads_of_a_pool_have_ended_once_it_is_dropped() {
    use std::cell::RefCell;
    use std::sync::Arc;
    thread_local!(static HELD: RefCell<Option<Arc<()>>> = const { RefCell::new(None) });
    let shared = Arc::new(());
    for _ in 0..50 {
        let pool = pool(NonZeroUsize::new(4)).unwrap();
        pool.broadcast(|_| HELD.set(Some(shared.clone())));
        assert_eq!(Arc::strong_count(&shared), 5);
        drop(pool);
        assert_eq!(Arc::strong_count(&shared), 1);
    }
}
