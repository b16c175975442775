//! How far an engine is to go, and when it is to return.

use std::sync::atomic::{AtomicBool, Ordering};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use crate::platform::{Clock, Instant};

pub(crate) struct RunControl<'a> {
    remaining: BigUint,
    pub(super) cancel: &'a AtomicBool,
    pub(super) clock: &'a Clock,
    /// The engine returns soon after this, without throwing work away.
    pub(super) deadline: Instant,
}

impl<'a> RunControl<'a> {
    pub(super) fn new(generations: BigUint, cancel: &'a AtomicBool, clock: &'a Clock, deadline: Instant) -> Self {
        Self { remaining: generations, cancel, clock, deadline }
    }

    pub(super) fn remaining(&self) -> &BigUint {
        &self.remaining
    }

    /// The generations left, or `most` if there are more.
    pub(super) fn remaining_up_to(&self, most: u32) -> u32 {
        self.remaining.to_u32().map_or(most, |remaining| remaining.min(most))
    }

    /// Records generations that the world has really moved on by.
    pub(super) fn completed(&mut self, generations: impl Into<BigUint>) {
        self.remaining -= generations.into();
    }

    pub(super) fn is_finished(&self) -> bool {
        self.remaining.is_zero()
    }

    /// Work in progress is to be dropped at once.
    pub(super) fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }

    pub(super) fn should_return(&self) -> bool {
        self.is_finished() || self.is_cancelled() || self.clock.now() >= self.deadline
    }
}
