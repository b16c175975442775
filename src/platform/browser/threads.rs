//! Cooperative threads, which take turns on the web worker's one core.
//!
//! Real threads need shared memory, which a browser grants only to a page that is served with special headers. So each
//! thread here is a stack of its own, which JavaScript Promise Integration suspends whenever the thread waits or calls
//! [`give_way`]. Code that blocks then works as it does on a desktop, if it keeps three rules:
//!
//! - A loop that can run for long must call [`give_way`], or it freezes the page. The parallel loops do so themselves.
//! - A thread must hold no lock and no borrow of a thread-local while it waits or gives way, because another thread
//!   would panic on it. The exception is the thread that handles the page's requests, which holds what only it uses.
//! - No thread may refer to the stack of another, because a stack is moved aside while its thread is suspended.

#![expect(deprecated, reason = "wasm-bindgen marks its support for suspending as experimental in this way")]

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::num::NonZeroUsize;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

pub(crate) use rayon::ThreadPool as Pool;
use wasm_bindgen::prelude::*;

use crate::error::{Error, Result};
use crate::platform::clock::Instant;

/// How long a thread runs before it gives way.
const TIME_SLICE: Duration = Duration::from_millis(5);

#[wasm_bindgen(raw_module = "../src/worker/scheduler.ts")]
extern "C" {
    /// Asks the scheduler to call [`run_next_thread`] from a new JavaScript task.
    #[wasm_bindgen(js_name = startThread)]
    fn start_thread();
    /// Suspends this thread, and puts it at the back of the queue of ready threads.
    #[wasm_bindgen(suspending, js_name = nextTurn)]
    fn next_turn();
    /// Suspends this thread until the signal is raised or the time is up. An urgent thread then skips the queue.
    #[wasm_bindgen(suspending, js_name = waitForSignal)]
    fn wait_for_signal(signal: f64, milliseconds: f64, is_urgent: bool);
    #[wasm_bindgen(js_name = raiseSignal)]
    fn raise_signal(signal: f64);
}

thread_local! {
    /// The time at which the running thread must give way. It is `None` inside [`urgently`], which never gives way.
    static SLICE_END: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The work of threads that have been spawned but have not had their first turn.
    static UNSTARTED: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    /// The number of calls to [`give_way_now_and_then`], which wraps around.
    static CALLS: Cell<u32> = const { Cell::new(0) };
    static NEXT_SIGNAL: Cell<u64> = const { Cell::new(0) };
}

/// A signal that one thread waits for and another raises. Raising it while no thread waits has no effect. It holds its
/// id as an `f64`, which is JavaScript's type of number.
#[derive(Debug, Clone, Copy)]
pub(super) struct WakeSignal(f64);

impl WakeSignal {
    pub(super) fn new() -> Self {
        Self(NEXT_SIGNAL.replace(NEXT_SIGNAL.get() + 1) as f64)
    }

    /// The number by which JavaScript raises this signal.
    pub(super) fn number(self) -> f64 {
        self.0
    }

    pub(super) fn raise(self) {
        raise_signal(self.0);
    }

    pub(super) fn wait(self, timeout: Duration) {
        let is_urgent = SLICE_END.get().is_none();
        wait_for_signal(self.0, timeout.as_secs_f64() * 1e3, is_urgent);
        SLICE_END.set((!is_urgent).then(|| Instant::now() + TIME_SLICE));
    }
}

impl Wake for WakeSignal {
    fn wake(self: Arc<Self>) {
        self.raise();
    }
}

pub(crate) struct JoinHandle {
    /// The thread holds a clone of this `Arc` until it ends, so the reference count shows whether it is still running.
    running: Arc<()>,
    ended: WakeSignal,
}

impl JoinHandle {
    pub(crate) fn join(self) -> Result<()> {
        while Arc::strong_count(&self.running) > 1 {
            self.ended.wait(Duration::MAX);
        }
        Ok(())
    }
}

pub(crate) fn spawn(_name: &str, work: impl FnOnce() + Send + 'static) -> Result<JoinHandle> {
    let handle = JoinHandle { running: Arc::default(), ended: WakeSignal::new() };
    let (running, ended) = (handle.running.clone(), handle.ended);
    let run = move || {
        work();
        drop(running);
        ended.raise();
    };
    UNSTARTED.with_borrow_mut(|unstarted| unstarted.push_back(Box::new(run)));
    start_thread();
    Ok(handle)
}

/// Runs the oldest thread that has not started. The scheduler calls this on a new stack that can be suspended.
#[wasm_bindgen(jspi, js_name = runNextThread)]
pub fn run_next_thread() {
    SLICE_END.set(Some(Instant::now() + TIME_SLICE));
    UNSTARTED.with_borrow_mut(VecDeque::pop_front).into_iter().for_each(|work| work());
}

/// Runs `work` with priority, for a request from the page that must be answered soon. The work never gives way, and
/// after a wait it resumes ahead of the other threads.
pub(crate) fn urgently<T>(work: impl FnOnce() -> T) -> T {
    SLICE_END.set(None);
    work()
}

/// Lets the page's messages and the other threads run, if this thread has used up its time slice.
pub(crate) fn give_way() {
    if SLICE_END.get().is_some_and(|end| Instant::now() >= end) {
        next_turn();
        SLICE_END.set(Some(Instant::now() + TIME_SLICE));
    }
}

/// Calls [`give_way`] once in 256 calls, for loops whose iterations are too short to read the clock in each.
#[inline]
pub(crate) fn give_way_now_and_then() {
    const CALLS_PER_CHECK: u32 = 256;
    if CALLS.replace(CALLS.get().wrapping_add(1)).is_multiple_of(CALLS_PER_CHECK) {
        give_way();
    }
}

pub(crate) fn sleep(time: Duration) {
    WakeSignal::new().wait(time);
}

pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> T {
    let (mut future, signal) = (pin!(future), WakeSignal::new());
    let waker = Waker::from(Arc::new(signal));
    loop {
        match future.as_mut().poll(&mut Context::from_waker(&waker)) {
            Poll::Ready(outcome) => return outcome,
            Poll::Pending => signal.wait(Duration::MAX),
        }
    }
}

/// Makes the web worker the only thread of rayon's global pool, so that work given to rayon runs on the caller's
/// thread. A page cannot start the threads that rayon would otherwise want.
pub(crate) fn join_global_pool() {
    drop(rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global());
}

/// Always fails, because a page cannot start a pool of real threads.
pub(crate) fn pool(_: Option<NonZeroUsize>) -> Result<Pool> {
    Err(Error::unsupported("a page in a browser has only one core"))
}
