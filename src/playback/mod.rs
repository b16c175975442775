//! The thread that drives a document. Whoever holds a [`Playback`] never waits for a step.

mod driver;
mod handle;
#[cfg(test)]
mod tests;

pub(crate) use self::handle::Playback;
