//! A count of any size, which allocates only once it passes 64 bits.

use num_bigint::BigUint;

#[derive(Clone)]
pub(super) enum Tally {
    Small(u64),
    Large(Box<BigUint>),
}

impl Default for Tally {
    fn default() -> Self {
        Self::Small(0)
    }
}

impl Tally {
    pub(super) fn plus(self, other: &Tally) -> Tally {
        match (&self, other) {
            (Self::Small(a), Self::Small(b)) if a.checked_add(*b).is_some() => Self::Small(a + b),
            (_, Self::Small(b)) => Self::Large(Box::new(self.into_big() + *b)),
            (_, Self::Large(b)) => Self::Large(Box::new(self.into_big() + &**b)),
        }
    }

    pub(super) fn into_big(self) -> BigUint {
        match self {
            Self::Small(count) => count.into(),
            Self::Large(count) => *count,
        }
    }
}
