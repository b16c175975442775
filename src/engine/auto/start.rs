//! The engine that `auto` starts with, judged from the pattern, the rule and the length of the run.

use std::sync::Arc;

use super::footprint::Footprint;
use super::rivals::{AutoEngine, SECONDS_PER_CELL, SHORTEST_TRIAL, with_third_of_memory};
use super::turn::Throughput;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Plane, Planes};
use crate::engine::interface::{Engine, EngineStarter};
use crate::engine::options::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::rule::Rule;

/// With no more leaves than this, `tiles` uses one thread.
const FEW_LEAVES: f64 = 200.0;
/// In a run no longer than this, Hashlife seldom meets a square twice.
const FEW_GENERATIONS: f64 = 1000.0;

impl AutoEngine {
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
        // Tiles are needed wherever a leaf is. That count is capped, because a pattern may die down.
        let entry_cost = footprint.seconds_on_tiles(footprint.leaves.min(100.0 * footprint.distinct_leaves));
        // The first trial is free, because it may be all that Hashlife needs.
        let credit = if suits_tiles { SHORTEST_TRIAL.as_secs_f64() } else { 0.0 };
        Ok(Self { entry_cost, credit, has_all_memory, ..Self::new(leader, (EngineKind::Tiles, None), start, setup) })
    }

    /// `first` is the `dense` engine or Hashlife.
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
