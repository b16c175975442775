//! Tests a regular population against the far future, which Hashlife reaches cheaply if it really is regular.

use num_bigint::BigInt;

use super::size::diameter;
use super::trace::Trace;
use crate::analysis::regularity::Regularity;
use crate::analysis::runner::Runner;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

/// The speed, in generations for each cell, of the slowest ship that the check gives time to cross the whole pattern.
const SLOWEST_SHIP: u64 = 64;
/// An engine other than Hashlife checks ahead by only this many times the generations that the search has stepped.
const STEPPED_AHEAD: u64 = 8;

/// The outcome of testing a regular population against the far future.
pub(super) enum GrowthCheck {
    /// The population is as predicted in this far-future world, and at each doubling on the way to it.
    Holds(World),
    /// The population differs from the prediction in this generation, counted from the start of the search.
    FailsBy(u64),
}

/// Tests a regular population against the far future, which Hashlife reaches cheaply if the world really is regular.
/// `present` is the last generation of the trace. On Hashlife the test looks at least `most` generations ahead.
pub(super) fn outlook(
    runner: &Runner,
    trace: &Trace,
    present: &World,
    regularity: Regularity,
    most: u64,
) -> Result<GrowthCheck> {
    let (mut simulation, period) = (runner.start_preferring(EngineKind::Hashlife, present)?, regularity.period as u64);
    let horizon = match simulation.engine() {
        EngineKind::Hashlife => most.max(diameter(runner, present)?.saturating_mul(SLOWEST_SHIP)),
        _ => 0,
    };
    let horizon = horizon.max(STEPPED_AHEAD * trace.now()).min(u64::MAX / 8);
    let mut periods = 0;
    while periods * period < horizon {
        let more = periods.max(trace.now() / period / 4).max(1);
        runner.advance(&mut simulation, more * period)?;
        periods += more;
        if BigInt::from(simulation.census()?.population) != regularity.predict(&trace.populations, periods) {
            return Ok(GrowthCheck::FailsBy(trace.now() + periods * period));
        }
    }
    simulation.world().map(GrowthCheck::Holds)
}
