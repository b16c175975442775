//! The active cells of one generation, and the history of where a world has been active, which gives ages and trails.

use std::sync::{Arc, OnceLock};

use num_bigint::BigUint;

use crate::cells::tree::Quadtree;
use crate::cells::{CoarsePlane, Plane, Planes};
use crate::engine::{ActiveCells, Drawable, Version};
use crate::error::Result;
use crate::format::RAMP_GENERATIONS;
use crate::memory::Budget;
use crate::numbers::log2;
use crate::view;
use crate::world::Topology;

/// The most spans that a history keeps. Beyond that, neighbouring spans are merged.
const MOST_SPANS: usize = 16;

/// The union of the cells that were seen to be active, or to change, from generation `first` to generation `last`.
#[derive(Clone)]
pub(crate) struct ActivitySpan {
    pub(crate) first: BigUint,
    pub(crate) last: BigUint,
    pub(crate) cells: CoarsePlane,
}

/// Where a world has been active, and if it is wanted, when each of its cells was last born or died.
#[derive(Clone, Default)]
pub(crate) struct ActivityHistory {
    active: SpanList,
    /// The cells that were seen to be born or to die. It is `None` unless the ages of single cells are kept.
    changes: Option<SpanList>,
    /// The generation in which births and deaths were last looked for, and its live cells.
    last_seen: Option<(BigUint, Arc<Quadtree>)>,
}

impl ActivityHistory {
    /// Iterates over the spans of active cells, from the oldest to the newest.
    pub(crate) fn spans(&self) -> Spans<'_> {
        self.active.0.iter()
    }

    /// Iterates over the spans of cells that were born or died, from the oldest to the newest.
    pub(crate) fn changes(&self) -> Spans<'_> {
        self.changes.as_ref().map(|changes| changes.0.iter()).unwrap_or_default()
    }

    pub(crate) fn keeps_cell_ages(&self) -> bool {
        self.changes.is_some()
    }

    /// Starts or stops keeping the ages of single cells.
    pub(crate) fn keep_cell_ages(&mut self, is_wanted: bool) {
        if is_wanted != self.keeps_cell_ages() {
            (self.changes, self.last_seen) = (is_wanted.then(SpanList::default), None);
        }
    }

    /// Forgets the whole history, but not whether the ages of cells are kept.
    pub(crate) fn clear(&mut self) {
        *self = Self { changes: self.keeps_cell_ages().then(SpanList::default), ..Self::default() };
    }

    /// Forgets the activity from `generation` on, which an edit in that generation has made wrong.
    pub(crate) fn cut_from(&mut self, generation: &BigUint) {
        self.active.cut_from(generation);
    }

    /// Records the births and deaths since the cells were last seen, if the ages of cells are kept. The ages are
    /// forgotten if the cells are on a graphics device, or if there is no room to compare them.
    pub(crate) fn note_changes(&mut self, generation: &BigUint, live: &Drawable, budget: Budget) {
        let Some(changes) = &mut self.changes else { return };
        let before = self.last_seen.take().filter(|(seen, _)| seen <= generation);
        // After a step back, the changes that are yet to come must leave no trail.
        changes.0.retain(|span| span.last <= *generation);
        let compared = live.on_host().and_then(|plane| {
            let live = plane.to_tree(budget).ok()?;
            let changed = match before {
                Some((_, before)) => live.xor(&before, budget).ok()?,
                None if changes.0.is_empty() => live.clone(),
                None => Arc::default(),
            };
            Some((live, changed))
        });
        let Some((live, changed)) = compared else { return changes.0.clear() };
        // Changes that are older than a theme's ramps all look alike, so they need only one span.
        while changes.0.get(1).is_some_and(|span| &span.last + RAMP_GENERATIONS <= *generation) {
            changes.merge_at(0, budget);
        }
        if !changed.is_empty() {
            changes.push(generation, CoarsePlane { blocks: Plane::Tree(changed), level: 0 }, 2, budget);
        }
        self.last_seen = Some((generation.clone(), live));
    }
}

/// Spans of generations, from the oldest to the newest. Older spans cover more generations. Spans are stored by
/// generation and by cell, not by frame and pixel, so they stay valid after a step back or a move of the camera.
#[derive(Clone, Default)]
struct SpanList(Vec<Arc<ActivitySpan>>);

type Spans<'a> = std::slice::Iter<'a, Arc<ActivitySpan>>;

impl SpanList {
    fn cut_from(&mut self, generation: &BigUint) {
        self.0.retain(|span| span.first < *generation);
        if let Some(span) = self.0.last_mut().filter(|span| span.last >= *generation) {
            Arc::make_mut(span).last = generation - 1u32;
        }
    }

    /// Appends the cells of a generation. Then merges spans until they are few enough and fit in a sixteenth of the
    /// memory limit. `head_start` is added to every age, so the smaller it is, the more exact the newest spans stay.
    fn push(&mut self, generation: &BigUint, cells: CoarsePlane, head_start: u32, budget: Budget) {
        self.0.push(Arc::new(ActivitySpan { first: generation.clone(), last: generation.clone(), cells }));
        let bytes = |spans: &[Arc<ActivitySpan>]| spans.iter().map(|span| span.cells.blocks.bytes()).sum::<u64>();
        while self.0.len() > MOST_SPANS || (self.0.len() > 1 && bytes(&self.0) > budget.limit() / 16) {
            self.merge_two(generation, head_start, budget);
        }
    }

    /// Merges two neighbouring spans into one. It picks the pair with the least `generations covered / age`, so that
    /// recent activity keeps the most detail.
    fn merge_two(&mut self, now: &BigUint, head_start: u32, budget: Budget) {
        let coarseness = |&at: &usize| {
            let (older, newer) = (&self.0[at], &self.0[at + 1]);
            log2(&(&newer.last - &older.first)) - log2(&(now - &newer.last + head_start))
        };
        let at = (0..self.0.len() - 1).min_by(|a, b| coarseness(a).total_cmp(&coarseness(b))).unwrap_or(0);
        self.merge_at(at, budget);
    }

    /// Merges the span at `at` with the next. If their cells cannot be merged, the older span is dropped.
    fn merge_at(&mut self, at: usize, budget: Budget) {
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
        if history.active.0.last().is_none_or(|span| span.last < *generation) {
            history.active.push(generation, active_cells.summary.clone(), 8, budget);
        }
        history.note_changes(generation, &cells.live, budget);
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
