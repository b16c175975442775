//! History as two states and a record of the cells that have changed.
//!
//! Stepped as seven states, a trail tells apart squares whose live cells are alike, and Hashlife has many times the
//! work. But only state 6 acts on live cells. Without it, they are stepped alone, and a state follows from two more bits:
//! whether the cell is *marked*, which never changes, and whether it is *touched*, which it becomes by being born or dying.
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

/// Whether no cell is in state 6.
pub(super) fn is_passive(trees: &Planes<Arc<Quadtree>>, budget: Budget) -> Result<bool> {
    Ok(trees.higher[0].intersection(&trees.higher[1], budget)?.is_empty())
}

/// The live cells with the obstacles, the touched cells, and the marked ones. Absent if any cell is in state 6.
pub(super) fn layers_of(trees: Planes<Arc<Quadtree>>, budget: Budget) -> Result<Option<Vec<Planes<Arc<Quadtree>>>>> {
    if !is_passive(&trees, budget)? {
        return Ok(None);
    }
    let Planes { live, higher, obstacles } = trees;
    let marked = higher[1].union(&higher[0].intersection(&live, budget)?, budget)?;
    let marked = marked.aligned_to(live.root_square(), budget)?;
    let alone = |tree| Planes::new(tree, Arc::default());
    Ok(Some(vec![Planes::new(live, obstacles), alone(higher[0].clone()), alone(marked)]))
}

/// The second and the third plane of the states.
pub(super) fn higher_planes(store: &Store, root: &Root, budget: Budget) -> Result<[Arc<Quadtree>; 2]> {
    let [live, touched, marked] = root.ids;
    let plane = |ids: [Id; 3], rows: fn([u32; 3]) -> u32| {
        let leaf_of = |ids: [Id; 3]| -> Leaf {
            let leaves = ids.map(|id| store.plane_of(id, 0));
            std::array::from_fn(|y| rows([leaves[0][y], leaves[1][y], leaves[2][y]]))
        };
        store.export((ids, &root.root_square), leaf_of, budget)
    };
    Ok([
        plane([touched, live, marked], |[touched, live, marked]| touched & !(live ^ marked))?,
        plane([marked, live, touched], |[marked, live, touched]| marked & !(live & touched))?,
    ])
}
