//! The two engines that `auto` holds, and its account of the time that they have had.

use std::time::Duration;

use num_bigint::BigInt;

use super::turn::Throughput;
use crate::cells::Grid;
use crate::engine::interface::{Engine, EngineStarter};
use crate::engine::options::Setup;
use crate::engine_kind::EngineKind;

/// Tiles reach full speed at once. Hashlife speeds up as it learns, so each of its trials is longer than the last.
pub(super) const SHORTEST_TRIAL: Duration = Duration::from_millis(1);
/// A guess at the time to move one cell of a dense grid to or from a tree, which keeps hopeless trials from starting.
pub(super) const SECONDS_PER_CELL: f64 = 3e-10;

#[derive(Default)]
pub(super) struct Trial {
    /// The time that the challenger is given.
    pub(super) length: Duration,
    /// How far the challenger is behind.
    pub(super) lag: BigInt,
    pub(super) leader: Throughput,
    pub(super) challenger: Throughput,
}

pub(in crate::engine) struct AutoEngine {
    pub(super) leader: Box<dyn Engine>,
    pub(super) challenger: Option<Box<dyn Engine>>,
    /// The engine that is weighed against Hashlife, and the grid if it is a dense one.
    pub(super) direct: (EngineKind, Option<Grid>),
    pub(super) trial: Option<Trial>,
    /// Seconds that the challenger has earned and not used; negative after a trial.
    pub(super) credit: f64,
    /// The credit needed to start the next trial.
    pub(super) entry_cost: f64,
    /// The length of Hashlife's last trial.
    pub(super) hashlife_trial: Duration,
    /// All the leader's work since it took over.
    pub(super) leader_total: Throughput,
    pub(super) start: EngineStarter,
    pub(super) setup: Setup,
    /// Once the leader has needed all the memory, there are no more trials.
    pub(super) has_all_memory: bool,
}

/// A third each for the leader, the challenger, and the tree that passes between them.
pub(super) fn with_third_of_memory(setup: &Setup) -> Setup {
    Setup { budget: setup.budget.with_limit(setup.budget.limit() / 3), ..setup.clone() }
}
