//! Alternating rules, such as `B3/S23|B36/S125`. The first *half* steps from even generations, and the second from odd
//! ones.
//!
//! The engines already switch between two kernels for a B0 rule whose background flashes. A pair of rules uses the same
//! switch, so its halves may differ only in their births and survivals.

use super::binary::Neighbours;
use super::binary_notation::spell_sides;
use super::family::Family;
use super::interned::Rule;
use crate::error::{Error, Result};

impl Rule {
    /// Makes the rule whose steps from even generations follow `even`, and from odd generations `odd`. If the two are
    /// the same, that rule is returned.
    pub(super) fn alternating(even: Self, odd: Self) -> Result<Self> {
        if even.is_pair() || odd.is_pair() {
            return Err(Error::unsupported("only two rules can alternate"));
        }
        if even == odd {
            return Ok(even);
        }
        let [even, odd] = [even, odd].map(|half| half.as_even_wolfram().unwrap_or(half));
        if let Some(fault) = even.fault_as_half().or_else(|| odd.fault_as_half()) {
            return Err(Error::unsupported(fault));
        }
        match difference(even, odd) {
            Some(what) => Err(Error::unsupported(format!("two rules can alternate only if they have the same {what}"))),
            None if even == odd => Ok(even),
            None => Ok(Self::new(Family::Alternating([even.family(), odd.family()]))),
        }
    }

    /// Says why the rule cannot alternate with any other, or returns `None` if it can.
    fn fault_as_half(self) -> Option<String> {
        let has_b0 = match self.family() {
            Family::Binary(base) | Family::Generations { base, .. } | Family::Extended { base, .. } => base.lives(0),
            Family::Range(range) => range.has_b0(),
            Family::Tree(_) | Family::Alternating(_) => {
                return Some(format!("{self} cannot alternate with another rule"));
            }
        };
        has_b0.then(|| "a rule with B0 cannot alternate with another".into())
    }

    /// Whether the rule's births and survivals are counts or letters on hexagons, and not merely a table that happens
    /// to ignore two corners.
    fn is_spelt_on_hexagons(self) -> bool {
        let is_spelt = |base| [Neighbours::HEXAGONAL, Neighbours::TRIPOD].map(|own| spell_sides(&base, own).is_some());
        self.is_hexagonal() && self.base().is_some_and(|base| is_spelt(base).contains(&true))
    }
}

/// Names what two rules would have to share in order to alternate, or returns `None` if they can.
fn difference(even: Rule, odd: Rule) -> Option<&'static str> {
    let needs_squares = |rule: Rule| rule.base().is_some_and(|base| !base.reads_only(Neighbours::HEXAGONAL));
    let are_unlike = |one: Rule, other: Rule| one.is_spelt_on_hexagons() && needs_squares(other);
    match (even.family(), odd.family()) {
        _ if even.suffix() != odd.suffix() => Some("suffix"),
        _ if even.states() != odd.states() => Some("number of states"),
        _ if are_unlike(even, odd) || are_unlike(odd, even) => Some("shape of cell"),
        (Family::Extended { neighbours, .. }, Family::Extended { neighbours: other, .. }) => {
            (neighbours != other).then_some("neighbourhood")
        }
        (Family::Range(range), Family::Range(other)) => (!range.counts_as(other)).then_some("range and neighbourhood"),
        (one, other) => (std::mem::discriminant(one) != std::mem::discriminant(other)).then_some("family"),
    }
}
