//! A wrapper around `std::sync::mpsc` for the browser's cooperative threads. The standard receiver would block the
//! whole worker, so this one waits by suspending its thread until a sender raises their shared signal.

use std::sync::mpsc;
use std::sync::mpsc::{RecvError, SendError};
pub(crate) use std::sync::mpsc::{RecvTimeoutError, TryRecvError};
use std::time::Duration;

use super::threads::{self, WakeSignal};
use crate::platform::clock::Instant;

pub(crate) struct Sender<T>(mpsc::Sender<T>, WakeSignal);

pub(crate) struct Receiver<T>(mpsc::Receiver<T>, WakeSignal);

pub(crate) fn channel<T>() -> (Sender<T>, Receiver<T>) {
    let ((sender, receiver), signal) = (mpsc::channel(), WakeSignal::new());
    (Sender(sender, signal), Receiver(receiver, signal))
}

impl<T> Sender<T> {
    pub(crate) fn send(&self, value: T) -> Result<(), SendError<T>> {
        self.1.raise();
        self.0.send(value)
    }
}

impl<T> Clone for Sender<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1)
    }
}

impl<T> Drop for Sender<T> {
    /// Wakes the receiver, so that it notices if this was the last sender.
    fn drop(&mut self) {
        self.1.raise();
    }
}

impl<T> Receiver<T> {
    pub(crate) fn try_recv(&self) -> Result<T, TryRecvError> {
        self.0.try_recv()
    }

    pub(crate) fn try_iter(&self) -> impl Iterator<Item = T> {
        self.0.try_iter()
    }

    pub(crate) fn recv(&self) -> Result<T, RecvError> {
        self.recv_timeout(Duration::MAX).map_err(|_| RecvError)
    }

    pub(crate) fn recv_timeout(&self, timeout: Duration) -> Result<T, RecvTimeoutError> {
        let started = Instant::now();
        threads::give_way();
        loop {
            match (self.try_recv(), timeout.saturating_sub(started.elapsed())) {
                (Ok(value), _) => return Ok(value),
                (Err(TryRecvError::Disconnected), _) => return Err(RecvTimeoutError::Disconnected),
                (Err(TryRecvError::Empty), Duration::ZERO) => return Err(RecvTimeoutError::Timeout),
                (Err(TryRecvError::Empty), left) => self.1.wait(left),
            }
        }
    }
}
