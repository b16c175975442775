//! What a person can do to the cells, as patches that depend on what is there.

use std::sync::Arc;

use crate::engine::Editable;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::clip::{Clip, turned_area};
use crate::world::geometry::Point;
use crate::world::patch::Patch;
use crate::world::soup::{Soup, Stream};
use crate::world::stroke::Stroke;
use crate::world::tree::{Quadtree, Turn};
use crate::world::{Grid, Layer, Rect, Trees};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    /// Leaves obstacles as they are.
    Live,
    Obstacle,
    /// Removes both.
    Blank,
}

#[derive(Clone)]
pub(crate) enum Edit {
    Paint(Stroke, Ink),
    /// Paints one cell, or blanks it if it is of that ink already.
    Toggle(Point, Ink),
    Clear(Rect),
    /// Replaces the live cells with a soup of this density and seed.
    Fill(Rect, f64, u64),
    /// Adds to what is there.
    Paste(Clip),
    Turn(Rect, Turn),
}

impl Edit {
    pub(super) fn patch(&self, world: &mut Editable, budget: Budget) -> Result<Patch> {
        let topology = world.outline().topology;
        let all_of = |area: &Rect| Clip::filled(area, budget)?.placed(topology, budget).map(|[cells, _]| cells);
        let mut rewrite = Rewrite { world, budget };
        match self {
            Self::Paint(stroke, ink) => rewrite.painted(stroke.cells(topology, *ink == Ink::Obstacle, budget)?, *ink),
            Self::Toggle(cell, ink) => {
                let cell = all_of(&Rect::new(cell.clone(), 1, 1))?;
                let painted = rewrite.painted(cell.clone(), *ink)?;
                let is_kept = !painted.is_empty() || (*ink == Ink::Live && rewrite.world.under(&cell)?[0].is_empty());
                if is_kept { Ok(painted) } else { rewrite.painted(cell, Ink::Blank) }
            }
            Self::Clear(area) => rewrite.painted(all_of(area)?, Ink::Blank),
            Self::Fill(area, density, seed) => {
                let [width, height] = [&area.width, &area.height].map(|side| u64::try_from(side).unwrap_or(u64::MAX));
                let grid = Grid::new(width, height)?;
                let soup = Layer::Soup(Soup::new(grid, *density, *seed, Stream::Live)?).to_tree(budget)?;
                let soup = Clip { trees: [soup, Arc::default()], area: grid.rect() }.at(&area.first());
                rewrite.replaced([all_of(area)?, Arc::default()], soup.placed(topology, budget)?)
            }
            Self::Paste(clip) => rewrite.replaced(Trees::default(), clip.placed(topology, budget)?),
            Self::Turn(area, turn) => {
                if !topology.holds(&turned_area(area, *turn)) {
                    return Err(Error::invalid(format!("once turned, the selection would not fit on the {topology}")));
                }
                let clip = Clip::lifted(area, topology, budget, |mask| rewrite.world.under(mask))?;
                rewrite.replaced(clip.placed(topology, budget)?, clip.turned(*turn).placed(topology, budget)?)
            }
        }
    }
}

struct Rewrite<'a> {
    world: &'a mut Editable,
    budget: Budget,
}

impl Rewrite<'_> {
    fn painted(&mut self, cells: Arc<Quadtree>, ink: Ink) -> Result<Patch> {
        match ink {
            Ink::Live => self.replaced(Trees::default(), [cells, Arc::default()]),
            Ink::Obstacle => self.replaced(Trees::default(), [Arc::default(), cells]),
            Ink::Blank => self.world.under(&cells).map(|[live, obstacles]| Patch { live, obstacles }),
        }
    }

    /// Takes some cells out of each layer and then puts others in. Where a cell is in both, the obstacle wins.
    fn replaced(&mut self, removed: Trees, added: Trees) -> Result<Patch> {
        let budget = self.budget;
        let touched = removed.iter().chain(&added).try_fold(Arc::default(), |all, cells| cells.union(&all, budget))?;
        let old = self.world.under(&touched)?;
        let layer = |at: usize| added[at].union(&old[at].without(&removed[at], budget)?, budget);
        let obstacles = layer(1)?;
        Patch::between(&old, &[layer(0)?.without(&obstacles, budget)?, obstacles], budget)
    }
}
