//! The methods of [`World`] that return an edited copy: setting, clearing, pasting, moving, turning and combining.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::clip::{Clip, all_of};
use super::operation::{Edit, PasteMode};
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::Point;
use crate::cells::tree::{Quadtree, Turn};
use crate::cells::{Grid, Plane, Planes, Rect, bits};
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::Rule;
use crate::world::{Spec, World, moved, placed};

/// The number of cells that makes a parallel task worth handing to a thread.
const TASK_CELLS: usize = 1 << 18;

type SetOperation = fn(&Arc<Quadtree>, &Arc<Quadtree>, Budget) -> Result<Arc<Quadtree>>;

impl World {
    /// Returns the world with one cell set to `state`, in the same way as [`Self::filled`]. Each call copies the world,
    /// so set many cells with [`Self::with_states`] or [`Self::with_cells`].
    ///
    /// ```
    /// let world = lifescope::World::default().with_state(-7, 3, 1)?;
    /// assert_eq!(world.state(-7, 3)?, 1);
    /// assert!(world.with_state(0, 0, 2).is_err());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn with_state(self, x: impl Into<BigInt>, y: impl Into<BigInt>, state: u8) -> Result<Self> {
        self.filled(&Rect::try_new(x, y, 1, 1)?, state)
    }

    /// Returns the world with every cell of `area` set to `state`. The area must fit on the world, as for
    /// [`Self::states`].
    ///
    /// Obstacles stay, except under an Investigator rule, where they are state 5.
    ///
    /// ```
    /// let square = lifescope::World::default().filled(&lifescope::Rect::try_new(0, 0, 1000, 1000)?, 1)?;
    /// assert_eq!(square.census()?.population, 1_000_000u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn filled(&self, area: &Rect, state: u8) -> Result<Self> {
        self.edited(&Edit::setting(area, state, self.spec())?)
    }

    /// Returns the world with the cells of `area` set to `states`, which are given row by row from the top. The area
    /// and the obstacles are treated as in [`Self::filled`].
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
        let given = given.try_map(|plane| placed(&moved(plane.to_tree(budget)?, &offset), area, topology, budget))?;
        let replaced = Planes::from_states(
            vec![all.clone(); rule.planes()],
            if has_obstacle_state { all } else { Arc::default() },
        );
        let cells = self.cells().to_disjoint_trees(budget)?.zip(replaced).zip(given);
        let cells =
            cells.try_map(|((old, replaced), given)| old.difference(&replaced, budget)?.union(&given, budget))?;
        self.with_planes(&cells.into_planes().to_disjoint(budget)?, budget)
    }

    /// Returns the world without the cells and the obstacles in `area`, which may reach beyond the edges. Together with
    /// [`Self::cropped`], this cuts a world in two.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0), (9, 9)])?;
    /// let rest = world.cleared(&lifescope::Rect::try_new(0, 0, 5, 5)?)?;
    /// assert_eq!([rest.state(0, 0)?, rest.state(9, 9)?], [0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn cleared(&self, area: &Rect) -> Result<Self> {
        area.check()?;
        self.edited(&Edit::Clear(area.clone().into()))
    }

    /// Returns the world with only the cells and the obstacles in `area`, which may reach beyond the edges. They keep
    /// their positions. Any [pastes to come](Self::next_paste) are left out.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0), (9, 9)])?;
    /// let part = world.cropped(&lifescope::Rect::try_new(5, 5, 5, 5)?)?;
    /// assert_eq!([part.state(0, 0)?, part.state(9, 9)?], [0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn cropped(&self, area: &Rect) -> Result<Self> {
        area.check()?;
        let budget = Budget::default();
        let mask = all_of(area, self.topology(), budget)?;
        let part = self.cells().as_ref().try_map(|plane| plane.intersection(&mask, budget))?;
        self.with_planes(&part.into_planes(), budget).map(Self::without_pastes)
    }

    /// Returns the world with the cells and the obstacles of `pattern` pasted in, moved `x` to the right and `y` down.
    ///
    /// The pasted cells wrap round a plain torus or a tube, which must be large enough for them, and are cut off at any
    /// other edge. States are converted as by [`Self::with_rule`], and an obstacle wins over a state. The rectangle
    /// that [`PasteMode::Copy`] replaces is the pattern's [area](Self::area).
    ///
    /// ```
    /// use lifescope::{PasteMode, format};
    ///
    /// let glider = format::open_named("glider", &Default::default())?.world;
    /// let pair = glider.pasted(&glider, 10, 0, PasteMode::Or)?;
    /// assert_eq!(pair.census()?.population, 10u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn pasted(&self, pattern: &World, x: impl Into<BigInt>, y: impl Into<BigInt>, mode: PasteMode) -> Result<Self> {
        let paste = Edit::pasting(pattern, &Point::new(x, y), mode, self.topology(), Budget::default())?;
        paste.map_or_else(|| Ok(self.clone()), |paste| self.edited(&paste))
    }

    /// Replaces the obstacles with the cells of `mask` that are not in state 0. Cells under them are lost.
    ///
    /// ```
    /// use lifescope::{Rect, World};
    ///
    /// let wall = World::default().filled(&Rect::try_new(0, -50, 1, 100)?, 1)?;
    /// assert_eq!(World::default().with_obstacles_from(&wall)?.census()?.obstacles, 100u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn with_obstacles_from(self, mask: &World) -> Result<Self> {
        let budget = Budget::default();
        let obstacles = Plane::Tree(mask.cells().to_disjoint_trees(budget)?.occupied(budget)?);
        let cells = Planes { obstacles, ..self.cells().to_disjoint(budget)? };
        self.with_planes(&cells.to_disjoint(budget)?, budget)
    }

    /// Returns the world with its cells and obstacles moved `x` to the right and `y` down. They wrap round a plain
    /// torus or a tube, and are cut off at any other edge. Any [pastes to come](Self::next_paste) move too, but never
    /// wrap.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0)])?.moved(1u128 << 100, -1)?;
    /// assert_eq!(world.state(1u128 << 100, -1)?, 1);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn moved(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<Self> {
        let (budget, offset) = (Budget::default(), Point::new(x, y));
        let world = self.clone().with_pastes(self.pastes().moved_by(&offset));
        let Some(clip) = Clip::around(self.cells().to_disjoint_trees(budget)?, self.rule()) else {
            return Ok(world);
        };
        let clip = clip.moved_by(&offset);
        clip.area.check()?;
        world.with_planes(&clip.placed(self.topology(), budget)?.into_planes(), budget)
    }

    /// Returns the world rotated or reflected about the cell (0, 0). Along a finite side, the centre is the middle of
    /// that side.
    ///
    /// A quarter turn exchanges the width and the height of the topology. The rule and any shift of an edge are not
    /// transformed, so the result evolves like the original only if they have that symmetry.
    ///
    /// ```
    /// use lifescope::{Turn, World};
    ///
    /// let top_left = World::default().with_cells([(-3, -2)])?.with_topology("P6,4".parse()?)?;
    /// let top_right = top_left.turned(Turn::Clockwise)?;
    /// assert_eq!((top_right.topology(), top_right.state(1, -3)?), ("P4,6".parse()?, 1));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn turned(&self, turn: Turn) -> Result<Self> {
        let (before, budget) = (self.topology(), Budget::default());
        let topology = if matches!(turn, Turn::Clockwise | Turn::Anticlockwise) { before.transposed() } else { before };
        // A side of even length has its middle between two cells, so the turned cells are shifted back onto the grid.
        let centre = Rect::new(Point::default(), 1, 1);
        let offset = topology.spanned(centre.clone()).first().minus(&turn.of(&before.spanned(centre)).first());
        let trees = self.cells().to_disjoint_trees(budget)?;
        let cells = trees.map(|tree| Arc::new(tree.turned(turn).moved_by(&offset))).into_planes();
        let world = World::from_cells(Spec { rule: self.rule(), topology }, &cells, budget)?;
        let pastes = self.pastes().turned(turn, budget)?.moved_by(&offset);
        Ok(world.with_generation(self.generation().clone()).with_metadata(self.metadata().clone()).with_pastes(pastes))
    }

    /// Returns a world of the cells that are in either world.
    ///
    /// In all four set operations, `other` is first converted to this world's rule and topology. A cell is in a world
    /// if its state is not 0, and a cell that is in both keeps this world's state. The obstacles are combined with each
    /// other in the same way, and then replace any state under them.
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.union(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1, 2, 3])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn union(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::union)
    }

    /// Returns a world of the cells that are in both worlds. See [`Self::union`] for states and obstacles.
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.intersection(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[2])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn intersection(&self, other: &World) -> Result<Self> {
        self.combined(other, |ours, theirs, budget| ours.intersection(theirs, budget))
    }

    /// Returns a world of this world's cells that are not in `other`. See [`Self::union`] for states and obstacles.
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.difference(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn difference(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::difference)
    }

    /// Returns a world of the cells that are in exactly one of the two. See [`Self::union`] for states and obstacles.
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.xor(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1, 3])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn xor(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::xor)
    }

    fn combined(&self, other: &World, operation: SetOperation) -> Result<Self> {
        let budget = Budget::default();
        let ours = self.cells().to_disjoint_trees(budget)?;
        let theirs = other.with_spec(self.spec(), budget)?.0.cells().to_disjoint_trees(budget)?;
        let own = ours.occupied(budget)?;
        let kept = operation(&own, &theirs.occupied(budget)?, budget)?;
        let plane = |(ours, theirs): (&Arc<Quadtree>, &Arc<Quadtree>)| {
            ours.union(&theirs.difference(&own, budget)?, budget)?.intersection(&kept, budget)
        };
        let states = match ours.higher.is_empty() {
            true => vec![kept],
            false => ours.states().zip(theirs.states()).map(plane).collect::<Result<_>>()?,
        };
        let cells = Planes::from_states(states, operation(&ours.obstacles, &theirs.obstacles, budget)?);
        self.with_planes(&cells.into_planes().to_disjoint(budget)?, budget)
    }

    fn edited(&self, edit: &Edit) -> Result<Self> {
        let budget = Budget::default();
        let cells = self.cells().to_disjoint(budget)?;
        let read = &mut |mask: &_| cells.as_ref().try_map(|plane| plane.intersection(mask, budget));
        let patch = edit.patch(self.spec(), budget, read)?;
        self.with_planes(&cells, budget)?.patched(&patch, budget)
    }
}

/// Packs one byte a cell into bit planes, as bitmaps of `grid`. If the rule lacks a state, the error gives that cell's
/// position in `area`.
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
        let bit_of_state: [u8; 256] = std::array::from_fn(|state| (state <= highest.into() && has(state as u8)).into());
        if bit_of_state == [0; 256] {
            return Ok(Plane::default());
        }
        let mut bitmap = Bitmap::new(grid, budget)?;
        let stride = bitmap.stride();
        let rows = bitmap.rows_mut().par_chunks_mut(stride).zip(states.par_chunks(width));
        rows.with_min_len(TASK_CELLS / width).for_each_init(Vec::new, |looked_up, (words, states)| {
            // If only states 0 and 1 occur, each byte is already the plane's bit and needs no look-up.
            if highest > 1 {
                looked_up.clear();
                looked_up.extend(states.iter().map(|&state| bit_of_state[usize::from(state)]));
            }
            bits::pack_bytes(words, if highest > 1 { looked_up } else { states });
        });
        Ok(Plane::Bitmap(Arc::new(bitmap)))
    };
    let of_bit = |bit| plane(&|state| !is_obstacle(state) && rule.state_code().encode(state) >> bit & 1 == 1);
    Ok(Planes::from_states((0..rule.planes()).map(of_bit).collect::<Result<_>>()?, plane(&is_obstacle)?))
}
