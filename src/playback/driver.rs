//! The document's own thread: it passes commands in, polls, and publishes the status, which nothing else writes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::document::{Command, Document, NextPoll, PlaybackEvent, Status};
use crate::platform::Clock;
use crate::platform::channel::{Receiver, RecvTimeoutError, Sender};

/// The time for which each poll lets the document work.
const SLICE: Duration = Duration::from_millis(30);
/// The longest that an edit waits for the window to let go of the cells. After that the edit copies them.
const LONGEST_RECALL: Duration = Duration::from_millis(250);

/// How long a graphics device is left alone before it is asked again.
const DEVICE_POLL: Duration = Duration::from_micros(500);

/// The state that the document's thread shares with its owner.
pub(super) struct SharedStatus {
    /// The latest status, and the number of commands that it takes account of.
    published: Mutex<(Status, u64)>,
    /// A flag that ends the step in progress. The owner sets it as it sends `Stop`, and the driver clears it on
    /// receiving that.
    pub(super) cancel: AtomicBool,
}

impl SharedStatus {
    pub(super) fn new(status: Status) -> Self {
        Self { published: Mutex::new((status, 0)), cancel: AtomicBool::new(false) }
    }

    pub(super) fn published(&self) -> (Status, u64) {
        self.published.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

pub(super) struct Driver {
    pub(super) document: Document,
    pub(super) clock: Clock,
    pub(super) shared: Arc<SharedStatus>,
    pub(super) commands: Receiver<Command>,
    pub(super) events: Sender<PlaybackEvent>,
    pub(super) on_change: Box<dyn Fn() + Send>,
}

impl Driver {
    /// Drives the document until the channel of commands is closed.
    pub(super) fn run(mut self) {
        // The first poll comes at once, because a new document has its activity to work out.
        let (mut received, mut wait) = (0, Duration::ZERO);
        loop {
            match self.commands.recv_timeout(wait) {
                Err(RecvTimeoutError::Disconnected) => return,
                Ok(command) => {
                    if matches!(command, Command::Stop) {
                        self.shared.cancel.store(false, Ordering::Relaxed);
                    }
                    self.document.send(command);
                    (received, wait) = (received + 1, Duration::ZERO);
                }
                Err(RecvTimeoutError::Timeout) => wait = self.poll(received),
            }
        }
    }

    /// Polls the document and publishes the result. Returns how long to wait for a command before polling again.
    fn poll(&mut self, received: u64) -> Duration {
        let next = self.document.poll(self.clock.now() + SLICE, &self.shared.cancel);
        let is_news = self.publish(received, matches!(next, NextPoll::Soon));
        let wait = match next {
            NextPoll::AfterRecall(recall) => {
                let _ = recall.recv_timeout(LONGEST_RECALL);
                return Duration::ZERO;
            }
            NextPoll::Now => Duration::ZERO,
            NextPoll::Soon => DEVICE_POLL,
            NextPoll::At(time) => time.saturating_duration_since(self.clock.now()),
            NextPoll::Never => Duration::MAX,
        };
        // Events are sent after the status, so that an event is never seen before what it is about.
        let events = self.document.take_events();
        let is_news = is_news || !events.is_empty();
        events.into_iter().for_each(|event| drop(self.events.send(event)));
        if is_news {
            (self.on_change)();
        }
        wait
    }

    /// Publishes the status, which takes account of `received` commands, and returns whether the owner should be told.
    /// `is_waiting` says that the document is waiting for a graphics device. Most polls then change nothing, so the
    /// owner is told only of those that do.
    fn publish(&self, received: u64, is_waiting: bool) -> bool {
        let status = self.document.status();
        let mut published = self.shared.published.lock().unwrap_or_else(PoisonError::into_inner);
        let reached = |status: &Status| status.seek.as_ref().map(|seek| seek.reached.clone());
        let is_same = Arc::ptr_eq(&published.0.frame, &status.frame)
            && published.0.activity.as_ref().map(Arc::as_ptr) == status.activity.as_ref().map(Arc::as_ptr)
            && (reached(&published.0), published.1) == (reached(&status), received);
        let old = std::mem::replace(&mut *published, (status, received));
        // The lock is released before the old status is dropped, because freeing a generation can take a while.
        drop((published, old));
        !(is_waiting && is_same)
    }
}
