//! The public methods that read or edit part of a [`Simulation`] in place, without copying the world out of its engine.

use std::sync::Arc;

use num_bigint::BigInt;

use super::interface::EngineClass;
use super::simulation::Simulation;
use super::wait::wait_for;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::cells::{Planes, Rect};
use crate::edit::{Edit, PasteMode, all_of};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

impl Simulation {
    /// Like [`World::cropped`] of the current generation. Only the cells of `area` are read.
    ///
    /// ```
    /// use lifescope::{Options, Rect, Simulation, World};
    ///
    /// let mut simulation = Simulation::new(&World::default().with_cells([(0, 0), (9, 9)])?, &Options::default())?;
    /// assert_eq!(simulation.cropped(&Rect::try_new(5, 5, 5, 5)?)?.census()?.population, 1u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn cropped(&mut self, area: &Rect) -> Result<World> {
        area.check()?;
        let budget = self.setup().budget;
        let part = self.read(&all_of(area, self.spec().topology, budget)?, budget)?;
        self.world_of(&part.into_planes()).map(World::without_pastes)
    }

    /// Like [`World::filled`], in place.
    ///
    /// An edit keeps the engine and what it has learnt. Only one that the engine has no place for, such as the first
    /// obstacle on Hashlife, starts it again. After an error the cells are as they were.
    ///
    /// ```
    /// use lifescope::{Options, Rect, Simulation, World};
    ///
    /// let mut simulation = Simulation::new(&World::default(), &Options::default())?;
    /// simulation.fill(&Rect::try_new(0, 0, 3, 1)?, 1)?;
    /// simulation.advance(1u32)?;
    /// assert_eq!(simulation.census()?.bounds, Some(Rect::try_new(1, -1, 1, 3)?));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn fill(&mut self, area: &Rect, state: u8) -> Result<()> {
        self.apply(&Edit::setting(area, state, self.spec())?)
    }

    /// Like [`World::cleared`], in place. See [`Self::fill`].
    ///
    /// ```
    /// use lifescope::{Options, Rect, Simulation, World};
    ///
    /// let mut simulation = Simulation::new(&World::default().with_cells([(0, 0), (9, 9)])?, &Options::default())?;
    /// simulation.clear(&Rect::try_new(0, 0, 5, 5)?)?;
    /// assert_eq!(simulation.census()?.population, 1u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn clear(&mut self, area: &Rect) -> Result<()> {
        area.check()?;
        self.apply(&Edit::Clear(area.clone().into()))
    }

    /// Like [`World::pasted`], in place. See [`Self::fill`].
    ///
    /// ```
    /// use lifescope::{Options, PasteMode, Simulation, format};
    ///
    /// let glider = format::open_named("glider", &Default::default())?.world;
    /// let mut simulation = Simulation::new(&glider, &Options::default())?;
    /// simulation.advance(100u32)?;
    /// simulation.paste(&glider, 0, 0, PasteMode::Or)?;
    /// simulation.advance(100u32)?;
    /// assert_eq!(simulation.census()?.population, 10u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn paste(
        &mut self,
        pattern: &World,
        x: impl Into<BigInt>,
        y: impl Into<BigInt>,
        mode: PasteMode,
    ) -> Result<()> {
        let paste = Edit::pasting(pattern, &Point::new(x, y), mode, self.spec().topology, self.setup().budget)?;
        paste.map_or(Ok(()), |paste| self.apply(&paste))
    }

    /// Reads the cells that are in `mask`, without copying the others out of the engine.
    pub(super) fn read(&mut self, mask: &Arc<Quadtree>, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        self.with_engine(|engine| {
            let cells = match engine.class() {
                EngineClass::Device(engine) => {
                    let cells = wait_for(|| engine.intersection(mask));
                    engine.forget_reads();
                    return cells;
                }
                EngineClass::Sparse(engine) => engine.cells_near(mask)?,
                EngineClass::Dense(_) | EngineClass::Parked => engine.cells()?,
            };
            cells.try_map(|plane| plane.intersection(mask, budget))
        })
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let (spec, setup) = (self.spec(), self.setup().clone());
        let patch = edit.patch(spec, setup.budget, &mut |mask| self.read(mask, setup.budget))?;
        if patch.is_empty() || self.with_engine(|engine| engine.toggle(&patch))? {
            return Ok(());
        }
        self.free_spare_memory();
        let before = self.world()?;
        let after = before.patched(&patch, setup.budget)?;
        self.restart(&after, &setup).or_else(|error| self.restart(&before, &setup).and(Err(error)))
    }
}
