//! The raster behind the age view, the trails and the fading of dead cells. A block's *youth* is 1 if it is active now,
//! and falls with the generations since it last was. It is 0 if the block has never been seen active.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::view_mode::ViewMode;
use crate::analysis::Activity;
use crate::cells::CoarsePlane;
use crate::engine::LOOK_AHEAD;
use crate::error::Result;
use crate::format::RAMP_GENERATIONS;
use crate::numbers::log2;
use crate::rule::Rule;
use crate::view::{self, Extent, Region};
use crate::world::Topology;

/// A cell that has died has faded into the background after this many generations.
pub(crate) const FADING_GENERATIONS: u32 = 24;
/// A trail has faded after this many generations.
const TRAIL_GENERATIONS: u32 = 160;
/// The offset, in generations, that is added to an age before its logarithm is taken. Blocks that were active more
/// recently than this look nearly alike.
const YOUNG: u32 = 24;
/// Under a theme, the steps of 1/255 by which a cell's youth falls in each generation.
pub(super) const SHADES_A_GENERATION: u32 = 255 / RAMP_GENERATIONS;

/// Returns how strongly cells that have just died are drawn, from 0 to 1. They are drawn only in the blended view, from
/// close enough to tell single cells apart, and if the history of activity is not kept in large blocks.
pub(crate) fn fading_strength(activity: &Activity, view_mode: ViewMode, rule: Rule, points_per_cell: f32) -> f32 {
    let can_fade = view_mode == ViewMode::Blended && rule.states() == 2 && activity.active_cells.summary.level <= 1;
    if can_fade { (points_per_cell - 2.0).clamp(0.0, 1.0) } else { 0.0 }
}

/// What a raster of ages is made for. Trails and fading leave out the present, and any activity too old to show.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum AgeUse {
    /// The age view, and any trails that are drawn in it.
    AgeView,
    Trails,
    Fading,
    /// The ramps of a script's theme. A cell's youth then falls evenly with the generations since it was born or died.
    Theme,
}

/// A world's history of activity, from which to make a raster that shows how recently each block was active.
#[derive(Clone, Copy)]
pub(super) struct Ages<'a> {
    pub(super) activity: &'a Activity,
    pub(super) purpose: AgeUse,
}

impl<'a> Ages<'a> {
    /// Returns the value of [`Self::youth`] at which a trail has faded completely.
    pub(super) fn trail_end(&self) -> f32 {
        self.youth(&TRAIL_GENERATIONS.into()).min(0.8)
    }

    /// Returns the area that the raster of ages can cover, or `None` if nothing has been active.
    pub(super) fn extent(&self, topology: Topology) -> Option<Extent> {
        view::coarse_extent(self.records().map(|(cells, _)| cells), topology)
    }

    pub(super) fn raster(&self, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
        let mut youths = vec![0; region.size[0] as usize * region.size[1] as usize];
        for (cells, age) in self.records() {
            let youth = (self.youth(&age) * 255.0).ceil() as u8;
            let shades = view::coarse_raster(cells, extent, region)?;
            youths
                .iter_mut()
                .zip(shades)
                .for_each(|(most, shade)| *most = (*most).max(if shade > 0 { youth } else { 0 }));
        }
        Ok(youths)
    }

    /// Yields each record of active cells up to the present, with its age in generations.
    fn records(&self) -> impl Iterator<Item = (&'a CoarsePlane, BigUint)> {
        let (now, history) = (&self.activity.generation, &self.activity.history);
        let is_for_trails = matches!(self.purpose, AgeUse::Trails | AgeUse::Fading);
        let length = if self.purpose == AgeUse::Fading { FADING_GENERATIONS } else { TRAIL_GENERATIONS };
        // A cell is recorded as active if it will change within `LOOK_AHEAD` generations. So the newest records would
        // draw a trail ahead of a spaceship, and trails leave them out.
        let lag = if is_for_trails { LOOK_AHEAD } else { 0 };
        let spans = if self.purpose == AgeUse::Theme { history.changes() } else { history.spans() };
        let spans = spans.filter(move |span| &span.first + lag <= *now);
        let past = spans.map(move |span| (&span.cells, now - (&span.first + now.min(&span.last)) / 2u32));
        let present = (self.purpose == AgeUse::AgeView).then_some((&self.activity.active_cells.summary, BigUint::ZERO));
        let is_shown = move |age: &BigUint| !is_for_trails || *age < length.into();
        past.chain(present).filter(move |(cells, age)| !cells.blocks.is_blank() && is_shown(age))
    }

    /// Converts an age in generations to a *youth*, which falls logarithmically from 1 at age 0 to almost 0 at the
    /// oldest age shown. That is the length of the history, but at least twice the length of a trail. If only trails
    /// are drawn, it is exactly twice the length of a trail. For fading it falls along a parabola instead.
    fn youth(&self, age: &BigUint) -> f32 {
        if self.purpose == AgeUse::Theme {
            // Each generation is a whole number of a raster's shades. The half keeps rounding from adding one.
            let age = age.to_u32().unwrap_or(u32::MAX).min(RAMP_GENERATIONS);
            return (254.5 - (SHADES_A_GENERATION * age) as f32) / 255.0;
        }
        if self.purpose == AgeUse::Fading {
            let left = FADING_GENERATIONS.saturating_sub(age.to_u32().unwrap_or(u32::MAX));
            return (left as f32 / (FADING_GENERATIONS - LOOK_AHEAD) as f32).powi(2).min(1.0);
        }
        let now = &self.activity.generation;
        let first = self.activity.history.spans().next().map_or(now, |span| now.min(&span.first));
        let least = BigUint::from(2 * TRAIL_GENERATIONS);
        let oldest = if self.purpose == AgeUse::Trails { least } else { least.max(now - first) };
        let octaves = |age: &BigUint| log2(&(age + YOUNG)) - log2(&YOUNG.into());
        (1.0 - octaves(age) / octaves(&oldest)).max(0.001) as f32
    }
}
