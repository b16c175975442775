//! Advances the pieces of a script, as `PASTE glider[2]` asks, with a limit on the work so that no file takes long to open.

use std::sync::Arc;

use num_traits::ToPrimitive;

use crate::cells::Planes;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Steppable, Topology, World};

/// For all the pieces together: the cells of the rectangle around each, summed over its generations.
const MOST_CELL_UPDATES: f64 = (1u64 << 32) as f64;
/// A generation counts as at least a square of this side.
const LEAST_SIDE: f64 = 128.0;
/// The generations between two measurements of a piece.
const STRIDE: u32 = 64;

#[derive(Default)]
pub(super) struct PieceStepper {
    cell_updates: f64,
}

impl PieceStepper {
    /// The piece alone on the plane, so many generations later. Absent past the limit, or if the rule needs a grid.
    pub(super) fn advanced(
        &mut self,
        piece: Planes<Arc<Quadtree>>,
        rule: Rule,
        mut generations: u32,
        budget: Budget,
    ) -> Result<Option<Planes<Arc<Quadtree>>>> {
        if rule.fills_empty_space() {
            return Ok(None);
        }
        let mut world = World::from_cells(Spec { rule, topology: Topology::Unbounded }, &piece.into_planes(), budget)?;
        while let (Some(area), stride @ 1..) = (world.area()?, generations.min(STRIDE)) {
            let growth = f64::from(2 * stride * rule.reach());
            let [width, height] =
                [area.width, area.height].map(|side| (side.to_f64().unwrap_or(f64::MAX) + growth).max(LEAST_SIDE));
            self.cell_updates += width * height * f64::from(stride);
            if self.cell_updates > MOST_CELL_UPDATES {
                return Ok(None);
            }
            (world, generations) = (world.stepped(stride, budget)?, generations - stride);
        }
        world.cells().to_disjoint_trees(budget).map(Some)
    }
}
