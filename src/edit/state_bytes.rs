//! A world with a rectangle of its cells set from bytes.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::clip::{all_of, moved, placed};
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Plane, Planes, Rect, cell_bytes};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::Rule;
use crate::world::World;

/// Enough cells for a task to be worth handing out.
const TASK_CELLS: usize = 1 << 18;

impl World {
    /// With the cells of an area in these states, which are given row by row from the top. The area and the obstacles
    /// are as for [`Self::filled`].
    ///
    /// ```
    /// let glider = [0, 1, 0, 0, 0, 1, 1, 1, 1];
    /// let world = lifescope::World::default().with_states(&lifescope::Rect::try_new(0, 0, 3, 3)?, &glider)?;
    /// assert!(world.advanced(4u32)?.is_same_pattern(&world.moved(1, 1)?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn with_states(self, area: &Rect, states: &[u8]) -> Result<Self> {
        let (rule, topology, budget) = (self.rule(), self.topology(), Budget::default());
        topology.require_held(area)?;
        if &area.width * &area.height != BigInt::from(states.len()) {
            return Err(Error::invalid(format!("{} states were given for {}", states.len(), area.described())));
        }
        let [width, height] = [&area.width, &area.height].map(|side| side.to_u64().unwrap_or(u64::MAX));
        let grid = Grid::new(width, height)?;
        let given = packed(states, grid, area, rule, budget)?;
        let has_obstacle_state = rule.obstacle_state() != 0;
        if topology.grid() == Some(grid) && *area == grid.rect() && (has_obstacle_state || !self.has_obstacles()) {
            return self.with_planes(&given, budget);
        }
        let (all, offset) = (all_of(area, topology, budget)?, area.first().minus(&grid.corner()));
        let given = given.try_map(|layer| placed(&moved(layer.to_tree(budget)?, &offset), area, topology, budget))?;
        let replaced = Planes::from_states(
            vec![all.clone(); rule.planes()],
            if has_obstacle_state { all } else { Arc::default() },
        );
        let cells = self.cells().to_disjoint_trees(budget)?.zip(replaced).zip(given);
        let cells =
            cells.try_map(|((old, replaced), given)| old.difference(&replaced, budget)?.union(&given, budget))?;
        self.with_planes(&cells.into_layers().to_disjoint(budget)?, budget)
    }
}

/// The planes of some states, as bitmaps of their `grid`. A message gives positions in `area`.
fn packed(states: &[u8], grid: Grid, area: &Rect, rule: Rule, budget: Budget) -> Result<Planes<Plane>> {
    let highest =
        states.par_chunks(TASK_CELLS).map(|states| states.iter().copied().fold(0, u8::max)).max().unwrap_or(0);
    let width = grid.width as usize;
    rule.check_state(highest).map_err(|error| {
        let at = memchr::memchr(highest, states).unwrap_or(0);
        error.at(Rect::new(area.first().plus(&Point::new(at % width, at / width)), 1, 1).described())
    })?;
    let is_obstacle = |state: u8| state != 0 && state == rule.obstacle_state();
    let plane = |has: &dyn Fn(u8) -> bool| {
        let bits: [u8; 256] = std::array::from_fn(|state| (state <= highest.into() && has(state as u8)).into());
        if bits == [0; 256] {
            return Ok(Plane::default());
        }
        let mut bitmap = Bitmap::new(grid, budget)?;
        let stride = bitmap.stride();
        let rows = bitmap.rows_mut().par_chunks_mut(stride).zip(states.par_chunks(width));
        rows.with_min_len(TASK_CELLS / width).for_each_init(Vec::new, |looked_up, (words, states)| {
            // States 0 and 1 are their own bits.
            if highest > 1 {
                looked_up.clear();
                looked_up.extend(states.iter().map(|&state| bits[usize::from(state)]));
            }
            cell_bytes::pack(words, if highest > 1 { looked_up } else { states });
        });
        Ok(Plane::Bitmap(Arc::new(bitmap)))
    };
    let of_bit = |bit| plane(&|state| !is_obstacle(state) && rule.state_code().encode(state) >> bit & 1 == 1);
    Ok(Planes::from_states((0..rule.planes()).map(of_bit).collect::<Result<_>>()?, plane(&is_obstacle)?))
}
