//! Converts the states of a world's cells for another rule.

use std::fmt::Display;

use crate::cells::tree::JointTree;
use crate::cells::{Plane, Planes};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::{OBSTACLE_STATE, Rule, StateCode};

/// Converts cells from the states of one rule to those of another. Also returns a warning if the new rule has no
/// equivalent of some states that occur.
pub(crate) fn converted(
    cells: &Planes<Plane>,
    from: Rule,
    to: Rule,
    budget: Budget,
) -> Result<(Planes<Plane>, Option<String>)> {
    if from == to {
        return Ok((cells.clone(), None));
    }
    let (cells, changed) = recoded(cells, from.state_code(), to, |state| from.converted(state, to), budget)?;
    let loss = |named| format!("{to} has nothing like {named} of {from}, so those cells took other states");
    Ok((cells, named_states(&changed).map(loss)))
}

/// Lists states, given in rising order, for a message, such as "states 2, 3 and 5". Returns `None` if there are none.
pub(crate) fn named_states<S: Display>(states: &[S]) -> Option<String> {
    Some(match states {
        [] => return None,
        [only] => format!("state {only}"),
        [first, .., last] if states.len() > 6 => format!("{} states from {first} to {last}", states.len()),
        [others @ .., last] => {
            format!("states {} and {last}", others.iter().map(S::to_string).collect::<Vec<_>>().join(", "))
        }
    })
}

/// Re-encodes cells for the rule `to`, with each state keeping its number. That rule must have all the states. Under an
/// Investigator rule, state 5 moves to the plane of obstacles.
pub(crate) fn renumbered(cells: &Planes<Plane>, from: StateCode, to: Rule, budget: Budget) -> Result<Planes<Plane>> {
    let is_obstacle = |state| (state, to.state_code()) == (OBSTACLE_STATE, StateCode::First);
    let (mut kept, changed) = recoded(cells, from, to, |state| if is_obstacle(state) { 0 } else { state }, budget)?;
    if !changed.is_empty() {
        let (obstacles, _) = recoded(cells, from, Rule::default(), |state| is_obstacle(state).into(), budget)?;
        kept.obstacles = Plane::Tree(obstacles.live.to_tree(budget)?.union(&cells.obstacles.to_tree(budget)?, budget)?);
    }
    Ok(kept)
}

/// Re-encodes cells for the rule `to`, with each state mapped by `convert`. Also returns, in rising order, the states
/// that occur and that `convert` changed.
pub(super) fn recoded(
    cells: &Planes<Plane>,
    from: StateCode,
    to: Rule,
    convert: impl Fn(u8) -> u8,
    budget: Budget,
) -> Result<(Planes<Plane>, Vec<u8>)> {
    // A world with only states 0 and 1 needs no conversion, because those have the same bits under every rule.
    if cells.higher.iter().all(Plane::is_blank) {
        return Ok((cells.clone().resized(to.planes()), Vec::new()));
    }
    let trees = cells.states().map(|plane| plane.to_tree(budget)).collect::<Result<Vec<_>>>()?;
    let (mut is_changed, code) = ([false; 256], to.state_code());
    let states = JointTree::new(&trees, budget)?.recoded(to.planes(), |found| {
        let state = from.decode(found);
        is_changed[usize::from(state)] |= convert(state) != state;
        code.encode(convert(state))
    })?;
    let cells = Planes::from_states(states.into_iter().map(Plane::from).collect(), cells.obstacles.clone());
    Ok((cells, (0..=u8::MAX).filter(|&state| is_changed[usize::from(state)]).collect()))
}
