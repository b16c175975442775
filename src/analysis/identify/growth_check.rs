//! Tests a regular population against the far future, which Hashlife reaches cheaply if it really is regular.

use num_bigint::BigInt;

use super::size::diameter;
use super::trace::Trace;
use crate::analysis::regularity::Regularity;
use crate::analysis::runner::Runner;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

/// A ship as slow as this, in generations for each cell, has time to cross the whole pattern.
const SLOWEST_SHIP: u64 = 64;
/// An engine that cannot leap goes only this many times as far as the search has.
const STEPPED_AHEAD: u64 = 8;

pub(super) enum GrowthCheck {
    /// The population is as predicted in this far generation, and at each doubling on the way.
    Holds(World),
    /// It is not as predicted so many generations from the start of the search.
    FailsBy(u64),
}

/// `present` is the last generation of the trace. It looks at least as far as generation `most`.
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
