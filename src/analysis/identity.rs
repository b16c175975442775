//! What a world turned out to be, and how that is said.

use std::fmt;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;

use crate::cells::geometry::Point;
use crate::numbers::grouped;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PatternKind {
    Dies,
    StillLife,
    Oscillator,
    Spaceship,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Identity {
    pub(crate) kind: PatternKind,
    pub(crate) period: u64,
    /// In one period.
    pub(crate) displacement: Point,
    /// Generations until it is first empty or in its cycle.
    pub(crate) settles_after: u64,
}

impl Identity {
    /// As it is usually written: `c/4 diagonal`, `2c/5 orthogonal`, `(2,1)c/6 oblique`.
    fn speed(&self) -> String {
        let [x, y] = [&self.displacement.x, &self.displacement.y].map(BigInt::magnitude);
        let (long, short, period) = (x.max(y), x.min(y), BigUint::from(self.period));
        if *short != BigUint::ZERO && short != long {
            return format!("({long},{short})c/{period} oblique");
        }
        let unless_one = |mark: &str, number: &BigUint| match number / long.gcd(&period) {
            one if one.bits() == 1 => String::new(),
            reduced => format!("{mark}{reduced}"),
        };
        format!(
            "{}c{} {}",
            unless_one("", long),
            unless_one("/", &period),
            if short == long { "diagonal" } else { "orthogonal" }
        )
    }
}

impl fmt::Display for Identity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (period, Point { x, y }) = (grouped(self.period), &self.displacement);
        match self.kind {
            PatternKind::Dies if self.settles_after == 0 => write!(f, "Empty")?,
            PatternKind::Dies => write!(f, "Dies")?,
            PatternKind::StillLife => write!(f, "Still life")?,
            PatternKind::Oscillator => write!(f, "Oscillator of period {period}")?,
            PatternKind::Spaceship => {
                write!(f, "Spaceship of period {period}, {}, moving by ({x}, {y})", self.speed())?
            }
        }
        match self.settles_after {
            0 => Ok(()),
            1 => write!(f, " after 1 generation"),
            many => write!(f, " after {} generations", grouped(many)),
        }
    }
}
