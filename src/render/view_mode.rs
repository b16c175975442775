//! What the colours of a picture stand for.

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum ViewMode {
    /// Plain cells close up, and activity from afar.
    #[default]
    Blended,
    Density,
    Activity,
    /// How long ago each place was last active.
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

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|look| look.name().eq_ignore_ascii_case(name))
    }
}
