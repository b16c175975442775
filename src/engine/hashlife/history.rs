//! Runs a History rule on Hashlife as two states and a record of the cells that have changed.
//!
//! If all seven states are stepped, squares with the same live cells but different trails are different nodes, and
//! Hashlife has many times the work. But only state 6 acts on live cells. Without it, the live cells are stepped alone,
//! and a cell's state follows from two more bits: whether it is *marked*, which never changes, and whether it is
//! *touched*, which it becomes by being born or dying. Each future remembers which cells change on the way, and those
//! are the newly touched ones.
//!
//! A world with state 6, or on a torus, a tube or a strip, is stepped as seven states.
//!
//! | | Dead | Dead, touched | Live | Live, touched |
//! |---|---|---|---|---|
//! | Unmarked | 0 | 2 | 1 | 1 |
//! | Marked | 4 | 4 | 5 | 3 |

use std::sync::Arc;

use super::root::Root;
use super::store::Store;
use crate::cells::Planes;
use crate::cells::tree::{Id, Leaf, Quadtree};
use crate::error::Result;
use crate::memory::Budget;

/// Returns whether no cell is in state 6, so that the history has no effect on the live cells.
pub(super) fn is_passive(trees: &Planes<Arc<Quadtree>>, budget: Budget) -> Result<bool> {
    Ok(trees.higher[0].intersection(&trees.higher[1], budget)?.is_empty())
}

/// Splits a History world into the contents of a root's three squares: the live cells with the obstacles, the *touched*
/// cells (states 2 and 3), and the *marked* cells (states 3 to 5). Returns `None` if any cell is in state 6.
pub(super) fn root_contents(
    trees: Planes<Arc<Quadtree>>,
    budget: Budget,
) -> Result<Option<Vec<Planes<Arc<Quadtree>>>>> {
    if !is_passive(&trees, budget)? {
        return Ok(None);
    }
    let Planes { live, higher, obstacles } = trees;
    let marked = higher[1].union(&higher[0].intersection(&live, budget)?, budget)?;
    let marked = marked.aligned_to(live.root_square(), budget)?;
    let alone = |tree| Planes::new(tree, Arc::default());
    Ok(Some(vec![Planes::new(live, obstacles), alone(higher[0].clone()), alone(marked)]))
}

/// Rebuilds the second and third bit planes of the History states from the root's three squares, by the table at the
/// top of this module. Cells outside a `mask` may be left out.
pub(super) fn higher_planes(
    store: &Store,
    root: &Root,
    mask: Option<&Arc<Quadtree>>,
    budget: Budget,
) -> Result<[Arc<Quadtree>; 2]> {
    let [live, touched, marked] = root.ids;
    let plane = |ids: [Id; 3], rows: fn([u32; 3]) -> u32| {
        let leaf_of = |ids: [Id; 3]| -> Leaf {
            let leaves = ids.map(|id| store.plane_of(id, 0));
            std::array::from_fn(|y| rows([leaves[0][y], leaves[1][y], leaves[2][y]]))
        };
        store.export(ids, &root.root_square, mask, leaf_of, budget)
    };
    Ok([
        plane([touched, live, marked], |[touched, live, marked]| touched & !(live ^ marked))?,
        plane([marked, live, touched], |[marked, live, touched]| marked & !(live & touched))?,
    ])
}
