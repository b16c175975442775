//! The two engines that `auto` holds, its account of the time that they have had, and its choice of the first leader.
//! That choice is judged from the pattern, the rule and the length of the run.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigInt;

use super::turn::Throughput;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Plane, Planes};
use crate::engine::interface::{Engine, EngineStarter};
use crate::engine::options::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::rule::Rule;

/// The time for which `tiles` is tried against Hashlife, which can be short because `tiles` reaches full speed at once.
/// Hashlife speeds up as it learns, so its trials start from this length and grow each time.
pub(super) const SHORTEST_TRIAL: Duration = Duration::from_millis(1);
/// A guess at the time to move one cell of a dense grid to or from a tree. It is used to put off trying the rival
/// engine until the copying would be a small part of the run.
pub(super) const SECONDS_PER_CELL: f64 = 3e-10;
/// A guess at the time to load one quadtree leaf of one plane into `tiles` and step it. It is used to put off trying
/// `tiles` until the loading would be a small part of the run.
const SECONDS_PER_LEAF: f64 = 4e-7;
/// With no more leaves than this, `tiles` uses one thread.
const FEW_LEAVES: f64 = 200.0;
/// Hashlife seldom meets a square twice in a run of no more generations than this.
const FEW_GENERATIONS: f64 = 1000.0;

/// The number of quadtree leaves that a pattern covers, from which its cost on `tiles` follows. It is measured on the
/// state's widest plane, because a History trail can be far larger than its live cells.
pub(super) struct Footprint {
    pub(super) leaves: f64,
    pub(super) distinct_leaves: f64,
    planes: usize,
}

impl Footprint {
    pub(super) fn of(trees: &Planes<Arc<Quadtree>>) -> Self {
        let sizes = trees.states().map(|tree| (tree.occupied_leaves(), tree.stored_leaves() as f64));
        let (leaves, distinct_leaves) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Self { leaves, distinct_leaves, planes: trees.states().count() }
    }

    /// Estimates the seconds to load this many leaves of the pattern into `tiles` and step them. A tile has every
    /// plane.
    pub(super) fn seconds_on_tiles(&self, leaves: f64) -> f64 {
        leaves * self.planes as f64 * SECONDS_PER_LEAF
    }
}

/// A period in which the challenger steps a copy of the world, in turns with the leader.
#[derive(Default)]
pub(super) struct Trial {
    /// The time that the challenger is given.
    pub(super) length: Duration,
    /// The generations by which the challenger is behind the leader. It is negative if the challenger is ahead.
    pub(super) lag: BigInt,
    pub(super) leader: Throughput,
    pub(super) challenger: Throughput,
}

pub(in crate::engine) struct AutoEngine {
    pub(super) leader: Box<dyn Engine>,
    pub(super) challenger: Option<Box<dyn Engine>>,
    /// The engine that competes with Hashlife, and the grid if that engine is a dense one.
    pub(super) direct: (EngineKind, Option<Grid>),
    pub(super) trial: Option<Trial>,
    /// The seconds that may be spent on trying the engine that is not leading. It grows by a fixed share of the
    /// leader's stepping time, and trials use it up, which can make it negative.
    pub(super) credit: f64,
    /// The credit, in seconds, that is needed to start the next trial.
    pub(super) entry_cost: f64,
    /// The length of Hashlife's last trial.
    pub(super) hashlife_trial: Duration,
    /// All the leader's work since it took over.
    pub(super) leader_total: Throughput,
    pub(super) start: EngineStarter,
    pub(super) setup: Setup,
    /// Whether the leader has been given the whole memory limit, after which there are no more trials.
    pub(super) has_all_memory: bool,
}

impl AutoEngine {
    /// Starts `auto` on the unbounded plane, where `tiles` competes with Hashlife.
    pub(in crate::engine) fn on_plane(
        start: EngineStarter,
        rule: Rule,
        trees: &Planes<Arc<Quadtree>>,
        setup: &Setup,
    ) -> Result<Self> {
        let footprint = Footprint::of(trees);
        // A pattern that repeats nothing in space is probably chaotic.
        let is_varied = footprint.distinct_leaves >= 0.9 * footprint.leaves;
        // Under a rule table, or Super, Hashlife's leaves are so small that nearly every pattern repeats them.
        let has_small_leaves = rule.capabilities().has_small_hashlife_leaves;
        let has_time_to_learn = setup.expected_generations.is_none_or(|generations| generations > FEW_GENERATIONS);
        let suits_tiles = !(has_small_leaves && has_time_to_learn) && (is_varied || footprint.leaves <= FEW_LEAVES);
        let (kind, cells) =
            (if suits_tiles { EngineKind::Tiles } else { EngineKind::Hashlife }, &trees.clone().into_planes());
        let (leader, has_all_memory) = match start(kind, cells, &with_third_of_memory(setup)) {
            Ok(leader) => (leader, false),
            Err(_) => (
                start(EngineKind::Hashlife, cells, setup)
                    .or_else(|error| start(EngineKind::Tiles, cells, setup).map_err(|_| error))?,
                true,
            ),
        };
        // This estimates the cost of trying `tiles`, which needs a tile wherever there is a leaf. The count of leaves
        // is capped, because the pattern may have shrunk by the time of the trial.
        let entry_cost = footprint.seconds_on_tiles(footprint.leaves.min(100.0 * footprint.distinct_leaves));
        // If `tiles` leads, Hashlife is given the time for one trial in advance, because that may be enough for it to
        // finish the run.
        let credit = if suits_tiles { SHORTEST_TRIAL.as_secs_f64() } else { 0.0 };
        Ok(Self { entry_cost, credit, has_all_memory, ..Self::new(leader, (EngineKind::Tiles, None), start, setup) })
    }

    /// Starts `auto` on a grid, where the `dense` engine competes with Hashlife. `first` says which of the two leads at
    /// the start.
    pub(in crate::engine) fn on_grid(
        start: EngineStarter,
        dense: EngineKind,
        grid: Grid,
        first: EngineKind,
        cells: &Planes<Plane>,
        setup: &Setup,
    ) -> Result<Self> {
        let leader = start(first, cells, &if first == dense { setup.clone() } else { with_third_of_memory(setup) })?;
        Ok(Self {
            entry_cost: grid.cells() as f64 * SECONDS_PER_CELL,
            ..Self::new(leader, (dense, Some(grid)), start, setup)
        })
    }

    fn new(leader: Box<dyn Engine>, direct: (EngineKind, Option<Grid>), start: EngineStarter, setup: &Setup) -> Self {
        Self {
            leader,
            direct,
            challenger: None,
            trial: None,
            credit: 0.0,
            entry_cost: 0.0,
            hashlife_trial: SHORTEST_TRIAL,
            leader_total: Throughput::default(),
            start,
            setup: setup.clone(),
            has_all_memory: false,
        }
    }
}

/// Returns `setup` with a third of its memory. The leader, the challenger and the tree that passes between them each
/// get a third.
pub(super) fn with_third_of_memory(setup: &Setup) -> Setup {
    Setup { budget: setup.budget.with_limit(setup.budget.limit() / 3), ..setup.clone() }
}
