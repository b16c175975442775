//! A world with some of its cells set, cleared, cut out or pasted over.

use num_bigint::BigInt;

use super::clip::all_of;
use super::operation::{Edit, PasteMode};
use crate::cells::geometry::Point;
use crate::cells::patch::Patch;
use crate::cells::{Plane, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

impl World {
    /// With one cell in this state, as [`Self::filled`] sets it. Each call copies the world, so many cells are better
    /// set by [`Self::with_states`] or [`Self::with_cells`].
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

    /// With every cell of an area in this state. The area must fit on the world, as for [`Self::states`].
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

    /// Without the cells and the obstacles in an area, which may reach beyond the edges. With [`Self::cropped`], this
    /// cuts a world in two.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0), (9, 9)])?;
    /// let rest = world.cleared(&lifescope::Rect::try_new(0, 0, 5, 5)?)?;
    /// assert_eq!([rest.state(0, 0)?, rest.state(9, 9)?], [0, 1]);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn cleared(&self, area: &Rect) -> Result<Self> {
        area.check()?;
        self.edited(&Edit::Clear(area.clone()))
    }

    /// With only the cells and the obstacles in an area, which may reach beyond the edges. They keep their places.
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
        let part = self.cells().as_ref().try_map(|layer| layer.intersection(&mask, budget))?;
        self.with_planes(&part.into_layers(), budget)
    }

    /// With the cells and the obstacles of `pattern`, moved `x` to the right and `y` down.
    ///
    /// They wrap round a plain torus or a tube, which must be large enough for them, and are cut off at any other
    /// edge. States are converted as by [`Self::with_rule`], and an obstacle wins over a state. The rectangle that
    /// [`PasteMode::Copy`] replaces is the pattern's [area](Self::area).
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

    fn edited(&self, edit: &Edit) -> Result<Self> {
        let budget = Budget::default();
        let cells = self.cells().to_disjoint(budget)?;
        let read = &mut |mask: &_| cells.as_ref().try_map(|layer| layer.intersection(mask, budget));
        let patch = edit.patch(self.spec(), budget, read)?;
        self.with_planes(&cells, budget)?.patched(&patch, budget)
    }

    /// With the cells of a patch flipped. This world's planes must be disjoint.
    pub(crate) fn patched(&self, patch: &Patch, budget: Budget) -> Result<Self> {
        let flipped = self.cells().clone().zip(patch.flips.as_ref()).try_map(|(layer, flips)| match layer {
            Plane::Bitmap(mut bitmap) => {
                bitmap.toggle(flips);
                Ok(Plane::Bitmap(bitmap))
            }
            _ => {
                let mut tree = layer.to_tree(budget)?;
                tree.toggle(flips).map(|()| Plane::Tree(tree))
            }
        })?;
        self.with_planes(&flipped, budget)
    }
}
