//! Checks the state numbers that a file gives, and spreads each over the bit planes that store it.

use crate::cells::Planes;
use crate::error::{Error, Result};
use crate::rule::{OBSTACLE_STATE, Rule, StateCode};

/// The prefix of the lines that hold the obstacles, under a rule that has no state for them. Golly takes those lines
/// for comments.
pub(super) const OBSTACLE_MARK: &str = "#WALL ";

/// Checks each state that a format's reader meets against the file's rule, and finds the planes that store it.
#[derive(Clone, Copy, Default)]
pub(super) struct StateReader {
    /// The file's rule. It is `None` while only its name is known, because its rule file may come after the cells.
    pub(super) rule: Option<Rule>,
    /// Whether `rule` is only assumed, because neither the file nor the options give one.
    pub(super) is_assumed: bool,
    /// The highest state passed to [`Self::spread`] so far, not counting obstacles.
    pub(super) highest: u8,
}

impl StateReader {
    pub(super) fn under(rule: Rule) -> Self {
        Self { rule: Some(rule), ..Self::default() }
    }

    pub(super) fn has_two_states(&self) -> bool {
        self.rule.is_some_and(|rule| rule.states() == 2)
    }

    /// How the file's states are encoded in bit planes. A rule that has not been found yet is taken to come from a
    /// rule file, and the cells are recoded afterwards if it does not.
    pub(super) fn code(&self) -> StateCode {
        self.rule.map_or(StateCode::Occupied, |rule| rule.state_code())
    }

    /// Calls `add` with each plane in which a cell of this state is set. `make` creates any plane that does not exist
    /// yet.
    pub(super) fn spread<T>(
        &mut self,
        state: u32,
        planes: &mut Planes<T>,
        make: impl Fn() -> T,
        mut add: impl FnMut(&mut T) -> Result<()>,
    ) -> Result<()> {
        self.rule.map_or(Ok(()), |rule| check_state(state, rule)).map_err(|error| match self.is_assumed {
            true => {
                Error::unsupported(format!("a cell is in state {state}, but the file names no rule for that state"))
            }
            false => error,
        })?;
        let state =
            u8::try_from(state).map_err(|_| Error::invalid(format!("state {state} does not exist in any rule")))?;
        if (state, self.code()) == (OBSTACLE_STATE, StateCode::First) {
            return add(&mut planes.obstacles);
        }
        let code = self.code().encode(state);
        self.highest = self.highest.max(state);
        while code >> 1 >> planes.higher.len() != 0 {
            planes.higher.push(make());
        }
        planes
            .states_mut()
            .enumerate()
            .filter(|(plane, _)| code >> plane & 1 == 1)
            .try_for_each(|(_, plane)| add(plane))
    }
}

pub(super) fn check_state(state: u32, rule: Rule) -> Result<()> {
    match rule.states() {
        states if state < states => Ok(()),
        2 => Err(Error::unsupported(format!("state {state} does not exist in a two-state rule"))),
        states => Err(Error::invalid(format!("state {state} does not exist in {rule}, which has {states} states"))),
    }
}
