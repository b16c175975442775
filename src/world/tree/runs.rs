//! Reads trees as horizontal runs in reading order, for the formats that list cells.

use num_traits::ToPrimitive;

use super::{Id, LEAF_LEVEL, LEAF_SIDE, Quadtree, Window};
use crate::error::{Error, Result};
use crate::limits::FLAT_COORDINATE;
use crate::world::Rect;

/// As many equal cells in a row as there are, counted from the corner of the area.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Run {
    pub(crate) x: i64,
    pub(crate) y: i64,
    pub(crate) length: i64,
    pub(crate) is_obstacle: bool,
}

/// The squares of both layers at one place in a strip.
#[derive(Clone, Copy)]
struct Place {
    x: i64,
    ids: [Id; 2],
}

/// Lists the runs of disjoint live cells and obstacles, which share a frame and lie within `area`.
pub(crate) fn for_each_run(trees: [&Quadtree; 2], area: &Rect, emit: impl FnMut(Run) -> Result<()>) -> Result<()> {
    let side = |side: &num_bigint::BigInt| side.to_i64().filter(|&side| side < FLAT_COORDINATE);
    let (Some(width), Some(height)) = (side(&area.width), side(&area.height)) else {
        return Err(Error::too_large("the pattern is too large to list cell by cell"));
    };
    let window = Window { corner: area.first().minus(&trees[0].frame.origin), width, height, unit: 0 };
    let level = (width.max(height) as u64).next_power_of_two().ilog2().max(LEAF_LEVEL);
    let mut covering = std::collections::BTreeMap::<(i64, i64), [Id; 2]>::new();
    for (layer, tree) in trees.iter().enumerate() {
        tree.visit(&window, level, &mut |x, y, id| covering.entry((y, x)).or_default()[layer] = id);
    }
    let mut walk = Walk { trees, pending: None, emit };
    for strip in Vec::from_iter(covering).chunk_by(|a, b| a.0.0 == b.0.0) {
        let places: Vec<Place> = strip.iter().map(|&((_, x), ids)| Place { x, ids }).collect();
        walk.strip(&places, strip[0].0.0, level)?;
    }
    walk.pending.map_or(Ok(()), walk.emit)
}

struct Walk<'a, F> {
    trees: [&'a Quadtree; 2],
    /// The last run, which the next leaf may continue.
    pending: Option<Run>,
    emit: F,
}

impl<F: FnMut(Run) -> Result<()>> Walk<'_, F> {
    fn strip(&mut self, places: &[Place], y: i64, level: u32) -> Result<()> {
        if level == LEAF_LEVEL {
            return (0..LEAF_SIDE).try_for_each(|row| places.iter().try_for_each(|place| self.leaf_row(place, y, row)));
        }
        let half = 1 << (level - 1);
        for down in 0..2 {
            let mut quarters = Vec::new();
            for place in places {
                let layers = [0, 1].map(|layer| self.trees[layer].quarters_at(place.ids[layer], level));
                let pair = (0..2).map(|across| Place {
                    x: place.x + across as i64 * half,
                    ids: layers.map(|quarters| quarters[2 * down + across]),
                });
                quarters.extend(pair.filter(|place| place.ids != [Id::EMPTY; 2]));
            }
            if !quarters.is_empty() {
                self.strip(&quarters, y + down as i64 * half, level - 1)?;
            }
        }
        Ok(())
    }

    fn leaf_row(&mut self, place: &Place, top: i64, row: usize) -> Result<()> {
        let [live, obstacles] = [0, 1].map(|layer| self.trees[layer].leaf(place.ids[layer])[row]);
        let mut unread = live | obstacles;
        while unread != 0 {
            let start = unread.trailing_zeros();
            let is_obstacle = obstacles >> start & 1 == 1;
            let length = (if is_obstacle { obstacles } else { live } >> start).trailing_ones();
            unread &= u32::MAX.unbounded_shl(start + length);
            let run = Run { x: place.x + i64::from(start), y: top + row as i64, length: length.into(), is_obstacle };
            match &mut self.pending {
                Some(last) if (last.x + last.length, last.y, last.is_obstacle) == (run.x, run.y, is_obstacle) => {
                    last.length += run.length;
                }
                pending => pending.replace(run).map_or(Ok(()), &mut self.emit)?,
            }
        }
        Ok(())
    }
}
