//! The methods of [`World`] that apply a patch, and those that concern the pastes that its script has still to make.

use num_bigint::BigUint;

use super::World;
use super::pastes::PasteSchedule;
use crate::cells::Plane;
use crate::cells::patch::Patch;
use crate::error::Result;
use crate::memory::Budget;

impl World {
    /// The next generation in which the LifeViewer script of the world's file pastes cells, if there is one. Every way
    /// of stepping makes those pastes, and saving keeps them.
    ///
    /// ```
    /// let file = "x = 0, y = 0\n!\n[[ PASTET 10 PASTE 2o$2o! 5 5 ]]";
    /// let world = lifescope::format::read(file.as_bytes(), "block", &Default::default())?.world;
    /// assert_eq!(world.next_paste(), Some(10u32.into()));
    /// assert_eq!(world.advanced(10u32)?.state(5, 5)?, 1);
    /// assert_eq!(world.without_pastes().advanced(10u32)?.state(5, 5)?, 0);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn next_paste(&self) -> Option<BigUint> {
        self.pastes.next_after(&self.generation)
    }

    /// Returns the world without any [pastes to come](Self::next_paste).
    pub fn without_pastes(self) -> Self {
        self.with_pastes(PasteSchedule::default())
    }

    /// Makes the pastes of `schedule` that are due in this generation, and keeps those that come later.
    pub(crate) fn starting_pastes(self, schedule: &PasteSchedule, budget: Budget) -> Result<Self> {
        let read = &mut |mask: &_| self.cells.as_ref().try_map(|plane| plane.intersection(mask, budget));
        let patch = schedule.patch(&self.generation, self.spec, budget, read)?;
        let later = PasteSchedule::new(schedule.after(&self.generation), self.generation.clone());
        Ok(if patch.is_empty() { self } else { self.patched(&patch, budget)? }.with_pastes(later))
    }

    pub(crate) fn with_pastes(self, pastes: PasteSchedule) -> Self {
        Self { pastes, ..self }
    }

    pub(crate) fn pastes(&self) -> &PasteSchedule {
        &self.pastes
    }

    /// Returns the world with the cells of a patch flipped. The world must have no state under an obstacle.
    pub(crate) fn patched(&self, patch: &Patch, budget: Budget) -> Result<Self> {
        let flipped = self.cells().clone().zip(patch.flips.as_ref()).try_map(|(plane, flips)| match plane {
            Plane::Bitmap(mut bitmap) => {
                bitmap.toggle(flips);
                Ok(Plane::Bitmap(bitmap))
            }
            _ => {
                let mut tree = plane.to_tree(budget)?;
                tree.toggle(flips).map(|()| Plane::Tree(tree))
            }
        })?;
        self.with_planes(&flipped, budget)
    }
}
