//! The document's own thread: it passes commands in, polls, and publishes the status, which nothing else writes.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::document::{Command, Document, NextPoll, PlaybackEvent, Status};
use crate::platform::Clock;
use crate::platform::channel::{Receiver, RecvTimeoutError, Sender};

const SLICE: Duration = Duration::from_millis(30);
/// A window that takes longer than this to finish drawing costs the edit a copy of the cells.
const LONGEST_RECALL: Duration = Duration::from_millis(250);

/// How long a graphics device is left alone before it is asked again.
const DEVICE_POLL: Duration = Duration::from_micros(500);

/// What the two threads share.
pub(super) struct Shared {
    /// With the number of commands that it takes account of.
    published: Mutex<(Status, u64)>,
    /// Set with a command that ends the step in progress, and cleared when that command is received.
    pub(super) cancel: AtomicBool,
}

impl Shared {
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
    pub(super) shared: Arc<Shared>,
    pub(super) commands: Receiver<Command>,
    pub(super) events: Sender<PlaybackEvent>,
    pub(super) on_change: Box<dyn Fn() + Send>,
}

impl Driver {
    /// Returns when the channel of commands is closed.
    pub(super) fn run(mut self) {
        // A new document has its activity to work out.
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

    /// Returns how long to wait for a command before polling again.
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
        // After the status, so that an event is never seen before what it is about.
        let events = self.document.take_events();
        let is_news = is_news || !events.is_empty();
        events.into_iter().for_each(|event| drop(self.events.send(event)));
        if is_news {
            (self.on_change)();
        }
        wait
    }

    /// Returns whether the window should be told. While the document `is_waiting`, most polls change nothing.
    fn publish(&self, received: u64, is_waiting: bool) -> bool {
        let status = self.document.status();
        let mut published = self.shared.published.lock().unwrap_or_else(PoisonError::into_inner);
        let reached = |status: &Status| status.seek.as_ref().map(|seek| seek.reached.clone());
        let is_same = Arc::ptr_eq(&published.0.frame, &status.frame)
            && published.0.activity.as_ref().map(Arc::as_ptr) == status.activity.as_ref().map(Arc::as_ptr)
            && (reached(&published.0), published.1) == (reached(&status), received);
        let old = std::mem::replace(&mut *published, (status, received));
        // The lock goes first, because freeing a generation can take a while.
        drop((published, old));
        !(is_waiting && is_same)
    }
}
