//! The view modes, which choose what the colours of a picture stand for.

use crate::rule::Rule;

/// The quantity that the colours of a picture stand for.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ViewMode {
    /// Colours show activity, but settled cells stay easy to see close up, and cells fade there as they die.
    #[default]
    Blended,
    /// Colours show the fraction of the cells that are alive.
    Density,
    /// Colours show which cells are about to change, and settled ash is dim.
    Activity,
    /// Colours show how long ago each place was last active.
    Age,
}

impl ViewMode {
    pub(crate) const ALL: [Self; 4] = [Self::Blended, Self::Density, Self::Activity, Self::Age];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Blended => "blended",
            Self::Density => "density",
            Self::Activity => "activity",
            Self::Age => "age",
        }
    }

    /// Whether active cells are drawn brighter than the rest. In the blended view, a rule with more than two states
    /// keeps the colours of its states instead.
    pub(crate) fn shows_activity_under(self, rule: Rule) -> bool {
        self == Self::Activity || (self == Self::Blended && rule.states() == 2)
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.name().eq_ignore_ascii_case(name))
    }
}
