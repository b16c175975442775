//! Work that is too slow for the window's own thread.

use std::any::Any;
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::analysis::share_of_search;
use crate::error::{Error, ErrorKind, Result};
use crate::platform::{Instant, channel, threads};

/// Has the window drawn again, from any thread.
pub(crate) type Waker = Arc<dyn Fn() + Send + Sync>;

/// How the work reports its progress, and is told to stop.
#[derive(Default)]
pub(crate) struct JobControl {
    pub(crate) cancel: AtomicBool,
    pub(crate) done: AtomicU64,
    /// 0 if it is not known.
    pub(crate) total: AtomicU64,
    /// In place of a total, the limit of a search whose generations are counted.
    pub(crate) max_generations: OnceLock<u64>,
}

/// Dropping it asks the work to stop, and does not wait for that.
pub(crate) struct Job<T> {
    /// Receives a boxed `Result<T>`. The type is erased so that the channel's large code is not compiled for every `T`.
    outcome: channel::Receiver<Box<dyn Any + Send>>,
    outcome_type: PhantomData<T>,
    control: Arc<JobControl>,
    started: Instant,
}

impl<T: Send + 'static> Job<T> {
    pub(crate) fn start(waker: &Waker, work: impl FnOnce(&JobControl) -> Result<T> + Send + 'static) -> Self {
        let ((sender, outcome), control) = (channel::channel(), Arc::<JobControl>::default());
        let (theirs, waker) = (control.clone(), waker.clone());
        // If there is no thread the channel closes, which `finished` reports.
        let _ = threads::spawn("job", move || {
            drop(sender.send(Box::new(work(&theirs)) as Box<dyn Any + Send>));
            waker();
        });
        Self { outcome, outcome_type: PhantomData, control, started: Instant::now() }
    }

    /// Takes the job out of its place if it has ended.
    pub(crate) fn finished(place: &mut Option<Self>) -> Option<Result<T>> {
        let outcome = match place.as_ref()?.outcome.try_recv() {
            Err(channel::TryRecvError::Empty) => return None,
            received => Self::unbox(received.ok()),
        };
        *place = None;
        Some(outcome)
    }

    /// Blocks until it has ended.
    #[cfg(not(browser))]
    pub(crate) fn wait(self) -> Result<T> {
        Self::unbox(self.outcome.recv().ok())
    }

    /// Recovers the work's result from the channel's message, which is `None` if the thread ended without sending one.
    fn unbox(message: Option<Box<dyn Any + Send>>) -> Result<T> {
        *message.ok_or_else(ended_unexpectedly)?.downcast().expect("`start` sends a `Result<T>`")
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// From 0 to 1, if the end is in sight.
    pub(crate) fn progress(&self) -> Option<f32> {
        let [done, total] = [&self.control.done, &self.control.total].map(|count| count.load(Ordering::Relaxed));
        let of_search = self.control.max_generations.get().map(|&most| share_of_search(done, most) as f32);
        of_search.or((done < total).then(|| done as f32 / total as f32))
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.control.cancel.store(true, Ordering::Relaxed);
    }
}

fn ended_unexpectedly() -> Error {
    Error::new(ErrorKind::Io, "the work ended unexpectedly")
}
