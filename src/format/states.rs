//! Golly's multi-state rule families that hold a two-state world.

use crate::error::{Error, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CellKind {
    Dead,
    Live,
    Obstacle,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Family {
    #[default]
    TwoState,
    History,
    Super,
    Investigator,
}

/// "Eternal off" among the Investigator states.
pub(super) const OBSTACLE_STATE: u32 = 5;

impl Family {
    pub(super) fn suffix(self) -> &'static str {
        match self {
            Self::TwoState => "",
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    /// Takes the family's suffix off a rule.
    pub(super) fn split(rule: &str) -> (&str, Self) {
        let split = |family: Self| {
            let (base, suffix) = rule.split_at_checked(rule.len().checked_sub(family.suffix().len())?)?;
            (!base.is_empty() && suffix.eq_ignore_ascii_case(family.suffix())).then_some((base, family))
        };
        [Self::History, Self::Super, Self::Investigator].into_iter().find_map(split).unwrap_or((rule, Self::TwoState))
    }

    pub(super) fn cell(self, state: u32) -> Result<CellKind> {
        let refuse = |why: &str| Err(Error::unsupported(format!("state {state} {why}")));
        match (self, state) {
            (_, 0) => Ok(CellKind::Dead),
            (_, 1) => Ok(CellKind::Live),
            (Self::TwoState, _) => refuse("does not exist in a two-state rule"),
            (Self::Investigator, OBSTACLE_STATE) => Ok(CellKind::Obstacle),
            (Self::Investigator, _) => {
                refuse("of an Investigator rule is not supported, only 0, 1 and 5 (an obstacle)")
            }
            (_, 6) => refuse("kills its neighbours, which no two-state rule can do"),
            (Self::History, 7..) | (Self::Super, 26..) => {
                refuse(&format!("does not exist in a {} rule", self.suffix()))
            }
            _ => Ok(if state % 2 == 1 { CellKind::Live } else { CellKind::Dead }),
        }
    }
}
