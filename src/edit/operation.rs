//! [`Edit`], the kinds of change that can be made to a world, and how each becomes a patch for the cells that are
//! there.

use std::sync::Arc;

use super::clip::{Clip, all_of};
use super::figure::Figure;
use super::flood::flooded;
use super::selection::Selection;
use super::snapping::turned_area;
use super::stroke::Stroke;
use crate::cells::geometry::Point;
use crate::cells::patch::{CellReader, Patch};
use crate::cells::soup::{Soup, SoupStream};
use crate::cells::tree::{JointTree, Quadtree, Turn};
use crate::cells::{Grid, Plane, Planes, Rect};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Topology, World, moved, placed};

/// The value that a drawing tool gives to the cells that it covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ink {
    /// Sets cells to this state, which is not 0. Obstacles are left as they are.
    State(u8),
    Obstacle,
    /// Clears both states and obstacles.
    Blank,
}

impl Ink {
    /// Converts the set `cells` to the bit planes of a world in which those cells are painted with this ink.
    /// [`Ink::Blank`] gives state 1, so that a preview of an erasure can be drawn.
    pub(crate) fn planes(self, cells: Arc<Quadtree>, rule: Rule) -> Planes<Arc<Quadtree>> {
        let (code, obstacles) = match self {
            Self::Obstacle => (0, cells.clone()),
            // The rule may have changed since the state was chosen. A state that the rule lacks is painted as state 1.
            Self::State(state) if u32::from(state) < rule.states() => (rule.state_code().encode(state), Arc::default()),
            Self::State(_) | Self::Blank => (1, Arc::default()),
        };
        let plane = |bit: usize| if code >> bit & 1 == 1 { cells.clone() } else { Arc::default() };
        Planes::from_states((0..rule.planes()).map(plane).collect(), obstacles)
    }
}

/// How a paste combines with the cells that are already there.
///
/// ```
/// use lifescope::{PasteMode, World};
///
/// let row = World::default().with_cells([(0, 0), (1, 0), (2, 0)])?;
/// let ends = World::default().with_cells([(0, 0), (3, 0)])?;
/// for (mode, cells) in [(PasteMode::Or, 4u32), (PasteMode::Copy, 2), (PasteMode::Xor, 3)] {
///     assert_eq!(row.pasted(&ends, 0, 0, mode)?.census()?.population, cells.into());
/// }
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PasteMode {
    /// Adds the pattern's cells to those that are already there.
    #[default]
    Or,
    /// Replaces everything within the pattern's rectangle.
    Copy,
    /// Adds the pattern's cells where the world is empty, and clears those that land on an occupied cell.
    Xor,
}

/// A change to a world's cells, as it was asked for. [`Edit::patch`] works out which cells it flips.
#[derive(Clone)]
pub(crate) enum Edit {
    Paint(Stroke, Ink),
    Draw(Figure, Ink),
    /// Paints the cells that are connected to the given cell and have its state, staying within the area if there is
    /// one.
    Flood(Point, Option<Rect>, Ink),
    /// Paints one cell, or clears it if it already has that ink.
    Toggle(Point, Ink),
    Clear(Selection),
    /// Clears the cells and the obstacles of the area, except those that are selected.
    ClearOutside(Rect, Selection),
    /// Clears the dead cells of the area that are marked only as having been alive.
    ClearEnvelope(Rect),
    /// Gives each cell of the area its [inverted state](Rule::inverted_state). Obstacles stay.
    Invert(Rect),
    /// Gives every cell of the area a state, which may be 0. Obstacles stay, unless the rule counts them as a state.
    Set(Rect, u8),
    /// Replaces the cells of the area with a soup of the given density and seed.
    Fill(Rect, f64, u64),
    Paste(Clip, PasteMode),
    /// Removes the cells of `selection` and adds them again `offset` away. If `instead` is given, that clip is moved by
    /// `offset` and added in their place.
    Move {
        selection: Selection,
        offset: Point,
        instead: Option<Clip>,
    },
    Turn(Selection, Turn),
}

impl Edit {
    /// Makes an [`Edit::Set`], after checking that the area fits the world and that the rule has the state.
    pub(crate) fn setting(area: &Rect, state: u8, Spec { rule, topology }: Spec) -> Result<Self> {
        topology.require_held(area)?;
        rule.check_state(state).map(|()| Self::Set(area.clone(), state))
    }

    /// Makes an [`Edit::Paste`] of a whole world moved by `offset`, after checking its position and size. Returns
    /// `None` if there is nothing to paste.
    pub(crate) fn pasting(
        pattern: &World,
        offset: &Point,
        mode: PasteMode,
        onto: Topology,
        budget: Budget,
    ) -> Result<Option<Self>> {
        let (trees, rule) = (pattern.cells().to_disjoint_trees(budget)?, pattern.rule());
        let clip = match pattern.area()?.filter(|_| mode == PasteMode::Copy) {
            Some(area) => Some(Clip { trees, area, rule }),
            None => Clip::around(trees, rule),
        };
        let Some(clip) = clip.map(|clip| clip.moved_by(offset)) else { return Ok(None) };
        clip.area.check()?;
        // A paste may wrap round a torus or a tube, but must not overlap itself.
        if onto.periods() != [None; 2] {
            onto.require_held(&clip.area)?;
        }
        Ok(Some(Self::Paste(clip, mode)))
    }

    /// Works out which cells this edit flips in a world, which is read through `read`.
    pub(crate) fn patch(&self, spec: Spec, budget: Budget, read: CellReader) -> Result<Patch> {
        let Spec { rule, topology } = spec;
        let all_of = |area: &Rect| all_of(area, topology, budget);
        let mut patcher = Patcher { read, rule, budget };
        match self {
            Self::Paint(stroke, ink) => patcher.paint(stroke.cells(topology, *ink == Ink::Obstacle, budget)?, *ink),
            Self::Draw(figure, ink) => patcher.paint(figure.cells(topology, *ink == Ink::Obstacle, budget)?, *ink),
            Self::Flood(start, within, ink) => {
                let cells = flooded(start, within.as_ref(), spec, budget, patcher.read)?;
                patcher.paint(cells, *ink)
            }
            Self::Toggle(cell, ink) => {
                let cell = all_of(&Rect::new(cell.clone(), 1, 1))?;
                let painted = patcher.paint(cell.clone(), *ink)?;
                // If painting changes nothing, the cell already has this ink, and is cleared instead. The exception is
                // a state painted on an obstacle, which also changes nothing but must leave the obstacle alone.
                let is_kept =
                    !painted.is_empty() || (*ink != Ink::Obstacle && !(patcher.read)(&cell)?.obstacles.is_empty());
                if is_kept { Ok(painted) } else { patcher.paint(cell, Ink::Blank) }
            }
            Self::Clear(selection) => patcher.paint(selection.cells(topology, budget)?, Ink::Blank),
            Self::ClearOutside(area, kept) => {
                patcher.paint(all_of(area)?.difference(&kept.cells(topology, budget)?, budget)?, Ink::Blank)
            }
            Self::ClearEnvelope(area) => patcher.recode(&all_of(area)?, |state| rule.state_without_envelope(state)),
            Self::Invert(area) => patcher.recode(&all_of(area)?, |state| rule.inverted_state(state)),
            Self::Set(area, state) => {
                let (all, obstacle_state) = (all_of(area)?, rule.obstacle_state());
                let added = match *state {
                    0 => Planes::default(),
                    state if state == obstacle_state => Ink::Obstacle.planes(all.clone(), rule),
                    state => Ink::State(state).planes(all.clone(), rule),
                };
                patcher.replace(Planes::new(all.clone(), if obstacle_state == 0 { Arc::default() } else { all }), added)
            }
            Self::Fill(area, density, seed) => {
                let [width, height] = [&area.width, &area.height].map(|side| u64::try_from(side).unwrap_or(u64::MAX));
                let grid = Grid::new(width, height)?;
                let soup = Plane::Soup(Soup::new(grid, *density, *seed, SoupStream::Live)?).to_tree(budget)?;
                let soup = placed(&moved(soup, &area.first().minus(&grid.corner())), area, topology, budget)?;
                patcher.replace(Planes::new(all_of(area)?, Arc::default()), Planes::new(soup, Arc::default()))
            }
            Self::Paste(clip, mode) => {
                let added = clip.under(rule, budget)?.placed(topology, budget)?;
                match mode {
                    PasteMode::Or => patcher.replace(Planes::default(), added),
                    PasteMode::Copy => {
                        all_of(&clip.area).and_then(|all| patcher.replace(Planes::new(all.clone(), all), added))
                    }
                    PasteMode::Xor => patcher.xor(added),
                }
            }
            Self::Move { selection, offset, instead } => {
                let clip = selection.lifted(spec, budget, patcher.read)?;
                let lifted = clip.placed(topology, budget)?;
                patcher.replace(lifted, instead.clone().unwrap_or(clip).moved_by(offset).placed(topology, budget)?)
            }
            Self::Turn(selection, turn) => {
                if !topology.holds(&turned_area(&selection.area, *turn, rule)) {
                    return Err(Error::invalid(format!("once turned, the selection would not fit on the {topology}")));
                }
                let clip = selection.lifted(spec, budget, patcher.read)?;
                let turned = clip.turned(*turn).placed(topology, budget)?;
                let lifted = clip.placed(topology, budget)?;
                drop(clip);
                patcher.replace(lifted, turned)
            }
        }
    }
}

/// Makes patches by reading only those cells of a world that an edit touches.
struct Patcher<'a> {
    read: CellReader<'a>,
    rule: Rule,
    budget: Budget,
}

impl Patcher<'_> {
    fn paint(&mut self, cells: Arc<Quadtree>, ink: Ink) -> Result<Patch> {
        match ink {
            Ink::Blank => (self.read)(&cells).map(|flips| Patch { flips }),
            _ => self.replace(Planes::default(), ink.planes(cells, self.rule)),
        }
    }

    /// Makes the patch that gives each of `cells` the state that `change` returns for its own. Obstacles stay.
    fn recode(&mut self, cells: &Arc<Quadtree>, change: impl Fn(u8) -> u8) -> Result<Patch> {
        let (budget, code) = (self.budget, self.rule.state_code());
        let old = (self.read)(cells)?;
        // The cells that can change are the first plane of the joint tree, or it would skip those of state 0.
        let free = cells.difference(&old.obstacles, budget)?;
        let trees: Vec<_> = [free].into_iter().chain(old.states().cloned()).collect();
        let flips_of = |joint: u16| match joint & 1 {
            0 => 0,
            _ => (joint >> 1) ^ code.encode(change(code.decode(joint >> 1))),
        };
        let flips = JointTree::new(&trees, budget)?.recoded(self.rule.planes(), flips_of)?;
        Ok(Patch { flips: Planes::from_states(flips.into_iter().map(Arc::new).collect(), Arc::default()) })
    }

    /// Makes the patch for an XOR paste. A pasted state cancels any state under it, and a pasted obstacle cancels only
    /// an obstacle.
    fn xor(&mut self, added: Planes<Arc<Quadtree>>) -> Result<Patch> {
        let budget = self.budget;
        let states = (self.read)(&added.occupied(budget)?)?.occupied(budget)?;
        let obstacles = (self.read)(&added.obstacles)?.obstacles;
        let met = Planes::from_states(vec![states; self.rule.planes()], obstacles);
        let added = added.zip(met.as_ref()).try_map(|(added, met)| added.difference(met, budget))?;
        self.replace(met, added)
    }

    /// Makes the patch that takes out the `removed` states and obstacles, and then puts in the `added` ones. An added
    /// state replaces the one that was there, and no state is left under an obstacle.
    fn replace(&mut self, removed: Planes<Arc<Quadtree>>, added: Planes<Arc<Quadtree>>) -> Result<Patch> {
        let (budget, planes) = (self.budget, self.rule.planes());
        let touched =
            removed.iter().chain(added.iter()).try_fold(Arc::default(), |all, cells| cells.union(&all, budget))?;
        let old = (self.read)(&touched)?;
        drop(touched);
        let mut cleared = removed.occupied(budget)?;
        if planes > 1 {
            cleared = cleared.union(&added.occupied(budget)?, budget)?;
        }
        let removed = Planes::from_states(vec![cleared; planes], removed.obstacles);
        let kept = old.as_ref().zip(removed).try_map(|(old, removed)| old.difference(&removed, budget))?;
        let mut new = added.resized(planes).zip(kept).try_map(|(added, kept)| added.union(&kept, budget))?;
        let obstacles = new.obstacles.clone();
        for state in new.states_mut() {
            *state = state.difference(&obstacles, budget)?;
        }
        Patch::between(&old, &new, budget)
    }
}
