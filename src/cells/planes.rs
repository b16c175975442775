//! [`Planes`], the container for a world's bit planes, whether each plane is a tree, a bitmap or a texture.

use std::sync::Arc;

use super::plane::Plane;
use super::tree::{Quadtree, RootSquare};
use crate::error::Result;
use crate::memory::Budget;

/// One `T` for each bit plane of the cells' state, and one for the obstacles. Where a cell is an obstacle, its state is
/// ignored.
///
/// The planes are called *disjoint* if no cell is set both in a state plane and in the obstacles.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct Planes<T> {
    /// The cells that count toward the population. Under a two-state rule this is the only state plane.
    pub(crate) live: T,
    /// The remaining state planes, from the lowest bit up. The rule's `StateCode` says which bits stand for each state.
    pub(crate) higher: Vec<T>,
    pub(crate) obstacles: T,
}

impl<T> Planes<T> {
    /// Makes the planes of a two-state rule, which has no higher planes.
    pub(crate) const fn new(live: T, obstacles: T) -> Self {
        Self { live, higher: Vec::new(), obstacles }
    }

    /// Makes the planes from a list of state planes, lowest first, which must not be empty.
    pub(crate) fn from_states(mut states: Vec<T>, obstacles: T) -> Self {
        Self { live: states.remove(0), higher: states, obstacles }
    }

    /// Adds empty state planes, or drops the highest, so that there are `planes` of them.
    pub(crate) fn resized(mut self, planes: usize) -> Self
    where
        T: Default,
    {
        self.higher.resize_with(planes - 1, T::default);
        self
    }

    /// Iterates over the state planes, from the lowest bit up.
    pub(crate) fn states(&self) -> impl Iterator<Item = &T> + Clone {
        [&self.live].into_iter().chain(&self.higher)
    }

    pub(crate) fn states_mut(&mut self) -> impl Iterator<Item = &mut T> {
        [&mut self.live].into_iter().chain(&mut self.higher)
    }

    /// Iterates over the state planes, from the lowest bit up, and then the obstacles.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.states().chain([&self.obstacles])
    }

    #[inline]
    pub(crate) fn as_ref(&self) -> Planes<&T> {
        Planes { live: &self.live, higher: self.higher.iter().collect(), obstacles: &self.obstacles }
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        let Planes { live, higher, obstacles } = self.as_mut();
        [live].into_iter().chain(higher).chain([obstacles])
    }

    #[inline]
    pub(crate) fn as_mut(&mut self) -> Planes<&mut T> {
        Planes { live: &mut self.live, higher: self.higher.iter_mut().collect(), obstacles: &mut self.obstacles }
    }

    #[inline]
    pub(crate) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Planes<U> {
        Planes {
            live: change(self.live),
            higher: self.higher.into_iter().map(&mut change).collect(),
            obstacles: change(self.obstacles),
        }
    }

    #[inline]
    pub(crate) fn try_map<U>(self, mut change: impl FnMut(T) -> Result<U>) -> Result<Planes<U>> {
        Ok(Planes {
            live: change(self.live)?,
            higher: self.higher.into_iter().map(&mut change).collect::<Result<_>>()?,
            obstacles: change(self.obstacles)?,
        })
    }

    /// Pairs each plane with its counterpart in `other`, which must have as many planes.
    #[inline]
    pub(crate) fn zip<U>(self, other: Planes<U>) -> Planes<(T, U)> {
        debug_assert_eq!(self.higher.len(), other.higher.len());
        Planes {
            live: (self.live, other.live),
            higher: self.higher.into_iter().zip(other.higher).collect(),
            obstacles: (self.obstacles, other.obstacles),
        }
    }
}

impl Planes<Plane> {
    /// Converts the planes to trees whose roots all cover the same square, clearing any state under an obstacle.
    pub(crate) fn to_trees(&self, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        let trees = self.to_disjoint_trees(budget)?;
        let root_square = RootSquare::shared_by(trees.iter().map(|tree| &**tree))?;
        trees.try_map(|tree| tree.aligned_to(&root_square, budget))
    }

    /// Returns the planes with no state under an obstacle. In the result, either all are trees, or all that are not
    /// blank are bitmaps. Cells are copied only where that cannot be avoided.
    pub(crate) fn to_disjoint(&self, budget: Budget) -> Result<Self> {
        // All code that produces bitmaps already clears the states under obstacles.
        if self.iter().all(|plane| plane.is_blank() || plane.as_bitmap().is_some()) {
            return Ok(self.clone());
        }
        self.to_disjoint_trees(budget).map(Planes::into_planes)
    }

    /// Converts the planes to trees, clearing any state under an obstacle. Each tree keeps its own root square.
    pub(crate) fn to_disjoint_trees(&self, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        let mut trees = self.as_ref().try_map(|plane| plane.to_tree(budget))?;
        let obstacles = trees.obstacles.clone();
        for state in trees.states_mut() {
            *state = state.difference(&state.intersection(&obstacles, budget)?, budget)?;
        }
        Ok(trees)
    }
}

impl Planes<Arc<Quadtree>> {
    /// Wraps each tree as a [`Plane`].
    pub(crate) fn into_planes(self) -> Planes<Plane> {
        self.map(Plane::Tree)
    }

    /// The cells whose state is not 0.
    pub(crate) fn occupied(&self, budget: Budget) -> Result<Arc<Quadtree>> {
        self.higher.iter().try_fold(self.live.clone(), |all, plane| all.union(plane, budget))
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.iter().map(|tree| tree.bytes()).sum()
    }
}

#[test]
fn further_state_planes_are_carried_in_order() {
    let planes = Planes { live: 1, higher: vec![2, 3], obstacles: 4 };
    let doubled = planes.as_ref().map(|plane| 2 * plane);
    let sums = planes.zip(doubled).try_map(|(once, twice)| Ok(once + twice)).unwrap();
    assert!(sums.iter().eq(&[3, 6, 9, 12]));
}
