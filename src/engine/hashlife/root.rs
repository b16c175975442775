//! The square that holds the world, and how it grows and shrinks about its centre.

use super::store::Store;
use super::table::Full;
use crate::cells::geometry::power_of_two;
use crate::cells::tree::{Id, LEAF_LEVEL, RootSquare, quad_at, sixteenths};

/// The level of the smallest root, whose sixteenths are each as large as a quadtree's leaf.
const LEAST_LEVEL: u32 = LEAF_LEVEL + 2;

#[derive(Clone)]
pub(super) struct Root {
    /// The root's three squares. The first holds the cells that are stepped. When a History rule is run as two states
    /// (`history.rs`), the second holds the cells that have been born or have died, and the third the marked cells.
    /// Otherwise those two are empty.
    pub(super) ids: [Id; 3],
    pub(super) root_square: RootSquare,
}

impl Root {
    pub(super) fn of_cells(id: Id, root_square: RootSquare) -> Self {
        Self { ids: [id, Id::EMPTY, Id::EMPTY], root_square }
    }

    /// Shrinks or grows the root to suit a leap of 2^`exponent` generations. The result is the smallest root whose
    /// cells all lie in its central half, and whose empty margin is too wide for anything to cross in that leap.
    pub(super) fn fitted(mut self, exponent: u32, store: &mut Store) -> Result<Self, Full> {
        let least_level = LEAST_LEVEL.max(exponent + 2 + store.format.reach_level);
        while self.root_square.level > least_level && self.ids.iter().all(|&id| has_empty_margin(store, id)) {
            for id in &mut self.ids {
                *id = store.join(quad_at(&sixteenths_of(store, *id), 1, 1))?;
            }
            self.root_square = inner_half(&self.root_square);
        }
        while self.root_square.level < least_level || !has_empty_margin(store, self.ids[0]) {
            self = self.padded(store)?;
        }
        Ok(self)
    }

    /// Returns the same cells in a square twice as wide: at its centre, or in a corner if they are a single leaf.
    pub(super) fn padded(self, store: &mut Store) -> Result<Self, Full> {
        let (Self { mut ids, root_square: RootSquare { origin, level } }, empty) = (self, Id::EMPTY);
        let is_leaf = level == store.format.level;
        for id in &mut ids {
            let mut quarters = [*id, empty, empty, empty];
            if !is_leaf {
                for (at, quarter) in store.squares().quarters(*id).into_iter().enumerate() {
                    quarters[at] =
                        store.join(std::array::from_fn(|place| if place == 3 - at { quarter } else { empty }))?;
                }
            }
            *id = store.join(quarters)?;
        }
        let origin = if is_leaf { origin } else { origin.diagonal(&-power_of_two(level - 1)) };
        Ok(Self { ids, root_square: RootSquare { origin, level: level + 1 } })
    }
}

pub(super) fn inner_half(root_square: &RootSquare) -> RootSquare {
    RootSquare {
        origin: root_square.origin.diagonal(&power_of_two(root_square.level - 2)),
        level: root_square.level - 1,
    }
}

fn sixteenths_of(store: &Store, id: Id) -> [[Id; 4]; 4] {
    sixteenths(store.squares().quarters_of_all(store.squares().quarters(id)))
}

/// Whether all of a node's cells lie in its central half, so that the outer twelve of its 4 by 4 parts are empty.
fn has_empty_margin(store: &Store, id: Id) -> bool {
    let table = sixteenths_of(store, id);
    let occupied = |ids: &[Id]| ids.iter().filter(|id| !id.is_empty()).count();
    occupied(table.as_flattened()) == occupied(&quad_at(&table, 1, 1))
}
