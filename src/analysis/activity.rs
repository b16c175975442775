//! The active cells of one generation, and the history of where a world has been active, which gives ages and trails.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::cells::{CoarsePlane, Plane, Planes};
use crate::engine::{ActiveCells, Drawable, Version};
use crate::error::Result;
use crate::memory::Budget;
use crate::numbers::log2;
use crate::view;
use crate::world::Topology;

/// The most spans that a history keeps. Beyond that, neighbouring spans are merged.
const MOST_SPANS: usize = 16;

/// The union of the cells that were seen to be active from generation `first` to generation `last`.
#[derive(Clone)]
pub(crate) struct ActivitySpan {
    pub(crate) first: BigUint,
    pub(crate) last: BigUint,
    pub(crate) cells: CoarsePlane,
}

/// Where a world has been active, as spans of generations from the oldest to the newest. Older spans cover more
/// generations. Spans are stored by generation and by cell, not by frame and pixel, so they stay valid after a step
/// back or a move of the camera.
#[derive(Clone, Default)]
pub(crate) struct ActivityHistory(Vec<Arc<ActivitySpan>>);

impl ActivityHistory {
    /// Iterates over the spans, from the oldest to the newest.
    pub(crate) fn spans(&self) -> impl Iterator<Item = &ActivitySpan> {
        self.0.iter().map(|span| &**span)
    }

    /// Forgets the activity from `generation` on, which an edit in that generation has made wrong.
    pub(crate) fn cut_from(&mut self, generation: &BigUint) {
        self.0.retain(|span| span.first < *generation);
        if let Some(span) = self.0.last_mut().filter(|span| span.last >= *generation) {
            Arc::make_mut(span).last = generation - 1u32;
        }
    }

    /// Appends the active cells of a generation, unless the history already reaches that far. Then merges spans until
    /// they are few enough and fit in a sixteenth of the memory limit.
    fn record(&mut self, generation: &BigUint, cells: &CoarsePlane, budget: Budget) {
        if self.0.last().is_some_and(|span| span.last >= *generation) {
            return;
        }
        self.0.push(Arc::new(ActivitySpan {
            first: generation.clone(),
            last: generation.clone(),
            cells: cells.clone(),
        }));
        let bytes = |spans: &[Arc<ActivitySpan>]| spans.iter().map(|span| span.cells.blocks.bytes()).sum::<u64>();
        while self.0.len() > MOST_SPANS || (self.0.len() > 1 && bytes(&self.0) > budget.limit() / 16) {
            self.merge_two(generation, budget);
        }
    }

    /// Merges two neighbouring spans into one. It picks the pair with the least `generations covered / age`, so that
    /// recent activity keeps the most detail. If their cells cannot be merged, the older span is dropped.
    fn merge_two(&mut self, now: &BigUint, budget: Budget) {
        let coarseness = |&at: &usize| {
            let (older, newer) = (&self.0[at], &self.0[at + 1]);
            log2(&(&newer.last - &older.first)) - log2(&(now - &newer.last + 8u32))
        };
        let at = (0..self.0.len() - 1).min_by(|a, b| coarseness(a).total_cmp(&coarseness(b))).unwrap_or(0);
        let older = self.0.remove(at);
        if let Ok(Some(cells)) = older.cells.union(&self.0[at].cells, budget) {
            self.0[at] = Arc::new(ActivitySpan { first: older.first.clone(), last: self.0[at].last.clone(), cells });
        }
    }
}

/// The cells that are active in one generation, with the history of activity up to that generation.
#[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only renderers read it all"))]
pub(crate) struct Activity {
    pub(crate) generation: BigUint,
    pub(crate) active_cells: ActiveCells,
    pub(crate) version: Version,
    /// The active fraction, from 0 to 1, of a grid's 32 by 32 blocks, or of the occupied blocks of an infinite world.
    pub(crate) share: f64,
    pub(crate) history: ActivityHistory,
    typical_shade: OnceLock<f32>,
}

impl Activity {
    /// Builds the activity of a generation, and records it in `history`. `cells` are the world's cells in that
    /// generation.
    pub(crate) fn new(
        generation: &BigUint,
        active_cells: ActiveCells,
        cells: &Planes<Drawable>,
        topology: Topology,
        history: &mut ActivityHistory,
        budget: Budget,
    ) -> Result<Self> {
        let leaves =
            |plane: Option<&Plane>| if let Some(Plane::Tree(tree)) = plane { tree.occupied_leaves() } else { 0.0 };
        let share = match topology.grid() {
            Some(grid) => active_cells.summary.share_of(grid, budget.unlimited())?,
            // A vast tree's leaf counts can both overflow to infinity. Their ratio is then NaN, which `min` turns into
            // 1.
            None => (leaves(Some(&active_cells.summary.blocks)) / leaves(cells.live.on_host()).max(1.0)).min(1.0),
        };
        history.record(generation, &active_cells.summary, budget);
        Ok(Self {
            generation: generation.clone(),
            active_cells,
            version: Version::default(),
            share,
            history: history.clone(),
            typical_shade: OnceLock::new(),
        })
    }

    /// Returns the [typical shade](view::typical_shade) of the summary of the active cells, which is worked out once.
    pub(crate) fn typical_shade(&self, topology: Topology) -> f32 {
        *self.typical_shade.get_or_init(|| view::typical_shade(&self.active_cells.summary, topology).unwrap_or(0.0))
    }
}
