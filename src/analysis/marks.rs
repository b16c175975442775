//! Reduces a History or Super world to what decides its future: the live cells, and the *walls* of state 6, which kill
//! the live cells beside them.

use super::runner::Runner;
use crate::cells::Plane;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::{Rule, StateCode, Suffix};
use crate::world::World;

/// The state of a wall under History and Super rules.
const WALL: u8 = 6;

/// Converts a History or Super world to its two-state rule, or, if it has walls, to History with only live cells and
/// walls. A world under any other rule is returned unchanged.
///
/// The result can be one generation later. Under Super a label beside a wall is erased in the first step, even where a
/// cell would have been born, and the reduced world cannot show that.
pub(super) fn without_marks(runner: &Runner, world: &World) -> Result<World> {
    let (rule, budget) = (world.rule(), runner.budget());
    if rule.state_code() != StateCode::Odd {
        return Ok(world.clone());
    }
    let has_walls = world.state_counts(budget)?.contains_key(&WALL);
    let plain = if has_walls { rule.with_suffix(Suffix::History)? } else { rule.without_suffix() };
    let reduce = |world: &World| world.recoded(plain, |state| if state == WALL { WALL } else { state % 2 }, budget);
    let reduced = reduce(world)?;
    if has_walls && rule != plain {
        let next = runner.after(world, 1)?;
        if !next.cells().live.is_same(&runner.after(&reduced, 1)?.cells().live, budget)? {
            return reduce(&next);
        }
    }
    Ok(reduced)
}

/// Whether a world has any obstacles, or any walls of History or Super.
pub(super) fn has_walls(world: &World, budget: Budget) -> Result<bool> {
    let has_own_walls = world.rule().state_code() == StateCode::Odd && world.state_counts(budget)?.contains_key(&WALL);
    Ok(has_own_walls || world.has_obstacles())
}

/// Returns the plane of walls, if any, in a generation of a world that [`without_marks`] has reduced. That plane holds
/// the highest bit of state 6, which no other state of a reduced world has.
pub(super) fn walls(world: &World) -> Option<&Plane> {
    world.cells().higher.get(WALL.ilog2() as usize - 1).filter(|_| world.rule().state_code() == StateCode::Odd)
}

/// Returns the rule that the live cells of a reduced world follow away from its walls.
pub(super) fn rule_of_objects(world: &World) -> Rule {
    if walls(world).is_some() { world.rule().without_suffix() } else { world.rule() }
}
