//! The times at which a paste is made, in generations from the start of its schedule.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum PasteTimes {
    /// At least one time, in rising order and with none twice.
    Listed(Arc<[u64]>),
    Repeated(RepeatedTimes),
}

/// Times that are evenly spaced, and may go on for ever.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RepeatedTimes {
    pub(crate) first: u64,
    pub(crate) period: u64,
    /// The time after which there are no more. It is not before `first`.
    pub(crate) end: Option<u64>,
    /// The distance along x and y by which the paste moves from each time to the next.
    pub(crate) drift: [i64; 2],
}

impl PasteTimes {
    pub(crate) fn first(&self) -> u64 {
        match self {
            Self::Listed(times) => times[0],
            Self::Repeated(times) => times.first,
        }
    }

    /// Returns the times that are after `now`, counted from it, and how far the paste has drifted by the first of them.
    /// Returns `None` if there are none.
    pub(super) fn after(&self, now: i128) -> Option<(Self, Point)> {
        let from_now = |time: i128| u64::try_from(time - now).ok().filter(|&ahead| ahead > 0);
        match self {
            Self::Listed(times) => {
                let rest: Arc<[u64]> = times.iter().filter_map(|&time| from_now(time.into())).collect();
                (!rest.is_empty()).then(|| (Self::Listed(rest), Point::default()))
            }
            Self::Repeated(times) => {
                let next = times.next_after(now)?;
                let (first, end) = (from_now(next)?, times.last().and_then(from_now));
                let rest = match end == Some(first) {
                    true => Self::Listed([first].into()),
                    false => Self::Repeated(RepeatedTimes { first, end, ..*times }),
                };
                Some((rest, self.drift_at(next)))
            }
        }
    }

    /// How far the paste has moved by `time`, which is one of these times.
    pub(super) fn drift_at(&self, time: i128) -> Point {
        let Self::Repeated(RepeatedTimes { first, period, drift: [x, y], .. }) = *self else { return Point::default() };
        let repeats = BigInt::from((time - i128::from(first)) / i128::from(period));
        Point::new(&repeats * x, repeats * y)
    }

    /// Returns the same times, with the drift rotated or reflected.
    pub(super) fn turned(&self, turn: Turn) -> Self {
        let Self::Repeated(times @ RepeatedTimes { drift: [x, y], .. }) = *self else { return self.clone() };
        let Rect { x, y, .. } = turn.of(&Rect::new(Point::new(x, y), 1, 1));
        Self::Repeated(RepeatedTimes { drift: [x, y].map(|distance| distance.try_into().unwrap_or(0)), ..times })
    }
}

impl RepeatedTimes {
    pub(super) fn next_after(&self, now: i128) -> Option<i128> {
        let (first, period) = (i128::from(self.first), i128::from(self.period));
        let next = if now < first { first } else { now + period - (now - first) % period };
        self.end.is_none_or(|end| next <= end.into()).then_some(next)
    }

    /// The last of the times, or `None` if they never end.
    pub(super) fn last(&self) -> Option<i128> {
        self.end.map(|end| (end - (end - self.first) % self.period).into())
    }
}
