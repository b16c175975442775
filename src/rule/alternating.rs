//! Alternating rules, such as `B3/S23|B36/S125`. One *half* steps from even generations, and the other from odd ones.
//!
//! The engines already switch between two kernels for a B0 rule whose background flashes. A pair of rules uses the same
//! switch, so its halves may differ only in their births and survivals.

use super::binary::{BinaryRule, Neighbours};
use super::binary_notation::spell_sides;
use super::family::Family;
use super::interned::Rule;
use super::partitioned;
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
        if let Some(what) = difference(even, odd) {
            return Err(Error::unsupported(format!("two rules can alternate only if they have the same {what}")));
        }
        let halves = match [even, odd].map(|half| half.base()?.wolfram_number()) {
            _ if even == odd => return Ok(even),
            // An old row would give birth again under the other half, so two Wolfram rules keep only the newest row.
            [Some(first), Some(second)] if even.states() == 2 || even.suffix().is_some() => {
                [even.with_base(BinaryRule::moving_wolfram(first))?, odd.with_base(BinaryRule::moving_wolfram(second))?]
            }
            _ => [even, odd],
        };
        Ok(Self::new(Family::Alternating(halves.map(|half| half.family()))))
    }

    /// Says why the rule cannot alternate with any other, or returns `None` if it can.
    fn fault_as_half(self) -> Option<String> {
        let has_b0 = match self.family() {
            Family::Binary(base) | Family::Generations { base, .. } | Family::Extended { base, .. } => base.lives(0),
            Family::Range(range) => range.has_b0(),
            Family::Margolus(rule) => rule.flashes(),
            Family::Triangular(rule) => rule.has_b0(),
            Family::Tree(rule) if partitioned::defines(rule) => false,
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
        (Family::Triangular(rule), Family::Triangular(other)) => {
            (rule.neighbours != other.neighbours).then_some("neighbourhood")
        }
        (one, other) => (std::mem::discriminant(one) != std::mem::discriminant(other)).then_some("family"),
    }
}

#[test]
fn a_pair_is_written_as_lifeviewer_reads_it() {
    for (text, canonical) in [
        ("b3s23 | 125/36", "B3/S23|B36/S125"),
        ("Life|HighLife", "B3/S23|B36/S23"),
        ("B3/S23|Life", "B3/S23"),
        ("B/SH|B2/S34H", "B/SH|B2/S34H"),
        ("B2o/S2m34H|B2/S34H", "B2o/S2m34H|B2/S34H"),
        ("B1/S1V|B/S01234V", "B1/S1V|B/S01234V"),
        ("B2/S3HT|B1/SHT", "B2/S3HT|B1/SHT"),
        ("W60|W30", "W60|W30"),
        ("W0|W30", "W0|W30"),
        ("W129|W30", "W126|W30"),
        ("Star Wars|B3/S23/4", "345/2/4|23/3/4"),
        ("LifeHistory|B36/S23", "B3/S23|B36/S23History"),
        ("B36/S23|LifeSuper", "B36/S23|B3/S23Super"),
        ("B1/S1VInvestigator|B/SVInvestigator", "B1/S1V|B/SVInvestigator"),
        ("Bugs|R5,C0,M1,S30..50,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM|R5,C0,M1,S30..50,B34..45,NM"),
        ("R2,C0,S6-9,B7-8|R2,C0,S6-9,11,B7", "R2,C0,S6-9,B7-8|R2,C0,S6-9,11,B7"),
    ] {
        let rule: Rule = text.parse().unwrap();
        assert_eq!((rule.to_string().as_str(), canonical.parse().ok()), (canonical, Some(rule)));
    }
}

#[test]
fn a_pair_that_makes_no_sense_is_refused_with_the_reason() {
    for (text, reason) in [
        ("B3/S23|", "each side"),
        ("B3/S23|B36/S23|B2/S", "only two"),
        ("B3/S23|B3/S9", "not 9"),
        ("B03/S23|Life", "B0"),
        ("Fizzler|Life", "only two"),
        ("B3/S23|B3/S23/NK", "knight"),
        ("R2,C0,S2,B3|R2,C0,S2,B0", "B0"),
        ("Life|Star Wars", "number of states"),
        ("LifeHistory|HighLifeSuper", "suffix"),
        ("B3/S23|B2/S34H", "shape of cell"),
        ("B3/S23|B1/S1VHistory", "neighbourhood"),
        ("R2,C0,S2,B3|R3,C0,S2,B3", "range and neighbourhood"),
        ("B3/S23|R1,C0,S2,B3", "family"),
        ("WireWorld|345/2/4", "WireWorld cannot alternate"),
        ("none|Life", "none cannot alternate"),
        ("B3/S23L|B4/S23LHistory", "a triangular rule has no History form"),
        ("W30|W105", "W105 cannot alternate"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(reason) && !message.contains("did you mean"), "{text}: {message}");
        assert_eq!(message.matches("rule \"").count(), 1, "{message}");
    }
}

#[test]
fn a_pair_takes_and_drops_a_suffix_as_one_rule() {
    for text in ["B3/S23|B36/S125", "B/SH|B2/S34H", "B1/S1V|B/SV", "B2/S3HT|B1/SHT", "W60|W30"] {
        let plain: Rule = text.parse().unwrap();
        let marked = plain.with_suffix(super::family::Suffix::History).unwrap();
        assert_eq!((marked.to_string(), marked.without_suffix()), (format!("{text}History"), plain));
        assert_eq!((marked.is_hexagonal(), plain.is_hexagonal()), (text.contains('H'), text.contains('H')), "{text}");
    }
}
