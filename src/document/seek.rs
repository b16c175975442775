//! A move to another generation, from when it is asked for until it arrives.

use std::time::Duration;

use num_bigint::BigUint;

use super::command::SeekTarget;
use super::speed::Speed;
use super::status::SeekProgress;
use super::timeline::Timeline;
use crate::analysis::TimeLeft;
use crate::error::{Error, Result};
use crate::numbers::abridged;
use crate::platform::Clock;

/// A seek that is over within this time shows no generation on the way, and edits wait for its end.
const QUICK_SEEK: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SeekKind {
    /// The generations of one tick, while running.
    Tick,
    /// A move to a later generation that the user asked for.
    Forward,
    /// A move that starts from a checkpoint, and passes generations that the user did not ask to see.
    Rewind,
}

pub(super) struct ActiveSeek {
    pub(super) progress: SeekProgress,
    pub(super) kind: SeekKind,
    pub(super) estimator: TimeLeft,
    /// Whether the seek ends with `PlaybackEvent::Arrived`.
    pub(super) announces_arrival: bool,
    /// Whether the seek takes a looping run back to its start.
    pub(super) is_loop: bool,
    /// Whether the seek is a rewind that only restores the generation that was lost with a graphics device.
    pub(super) is_recovery: bool,
    /// The forward seek that the loss of a graphics device interrupted. It goes on once this recovery has arrived.
    pub(super) onward: Option<Box<Self>>,
}

impl ActiveSeek {
    /// Whether the present is only a generation that this seek is passing through, and not one that the user means to
    /// act on. That holds throughout a rewind, and at the start of a forward seek.
    pub(super) fn is_in_transit(&self, clock: &Clock) -> bool {
        match self.kind {
            SeekKind::Tick => false,
            SeekKind::Forward => clock.since(self.progress.started) < QUICK_SEEK,
            SeekKind::Rewind => true,
        }
    }
}

/// Returns the generation that `target` stands for. `current` is the seek that it will replace, if there is one.
pub(super) fn goal_of(
    target: SeekTarget,
    current: Option<&ActiveSeek>,
    timeline: &Timeline,
    speed: Speed,
    clock: &Clock,
) -> Result<BigUint> {
    // A relative target normally counts from the goal of the seek that is under way. But once a long forward seek is
    // showing its progress, a step back counts from the generation that is shown.
    let counts = |seek: &&ActiveSeek| {
        seek.kind != SeekKind::Tick && (!matches!(target, SeekTarget::Back) || seek.is_in_transit(clock))
    };
    let base = current.filter(counts).map_or(timeline.generation(), |seek| &seek.progress.goal).clone();
    let start = timeline.earliest();
    Ok(match target {
        SeekTarget::Step => base + 1u32,
        SeekTarget::BigStep => base + speed.big_step(),
        SeekTarget::Ahead(generations) => base + generations,
        SeekTarget::Back => base.max(&start + 1u32) - 1u32,
        SeekTarget::Generation(early) if early < start => {
            return Err(Error::invalid(format!("this run starts at generation {}", abridged(start))));
        }
        SeekTarget::Generation(goal) | SeekTarget::Scrub(goal) => goal.max(start),
        SeekTarget::Reset => timeline.start().clone(),
    })
}
