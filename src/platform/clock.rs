//! The current time. Code that makes decisions by time reads a [`Clock`], which a test can replace with one that it
//! moves by hand.

#[cfg(test)]
use std::sync::{Arc, Mutex};
use std::time::Duration;
#[cfg(not(browser))]
pub(crate) use std::time::Instant;

#[cfg(browser)]
pub(crate) use web_time::Instant;

/// A source of the current time: the system's, or a manual one in tests. Clones of a manual clock share its time.
#[derive(Debug, Clone, Default)]
pub(crate) enum Clock {
    #[default]
    System,
    #[cfg(test)]
    Manual(Arc<Mutex<Instant>>),
}

impl Clock {
    pub(crate) fn now(&self) -> Instant {
        match self {
            Self::System => Instant::now(),
            #[cfg(test)]
            Self::Manual(now) => *now.lock().unwrap(),
        }
    }

    pub(crate) fn since(&self, earlier: Instant) -> Duration {
        self.now().saturating_duration_since(earlier)
    }

    /// Returns a clock that moves only when [`Self::advance`] is called.
    #[cfg(test)]
    pub(crate) fn manual() -> Self {
        Self::Manual(Arc::new(Mutex::new(Instant::now())))
    }

    #[cfg(test)]
    pub(crate) fn advance(&self, time: Duration) {
        let Self::Manual(now) = self else { panic!("the system's clock cannot be moved") };
        *now.lock().unwrap() += time;
    }
}
