//! A world's population and bounds, as a [`Census`], and the number of cells in each state.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::cells::tree::{BLANK_LEAF, JointTree, LEAF_SIDE, for_each_code, leaf_population};
use crate::cells::{Plane, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::StateCode;

/// The exact population, number of obstacles and bounds of one generation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of live cells. Under most rules a cell is live in any state but 0. Under History and Super it is live
    /// in an odd state, and under Investigator only in state 1.
    pub population: BigUint,
    /// The number of obstacles.
    pub obstacles: BigUint,
    /// The smallest rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
}

impl Census {
    /// Takes the census of a world's bit planes. No cell may be both live and an obstacle, which an engine's planes
    /// already ensure.
    pub(crate) fn of(cells: &Planes<Plane>, budget: Budget) -> Result<Self> {
        let (population, bounds) = cells.live.measure(budget)?;
        Ok(Self { population, bounds, obstacles: cells.obstacles.measure(budget)?.0 })
    }
}

/// Counts the cells in each state other than 0. Either every plane must be a tree, or every plane that is not blank
/// must be a bitmap.
pub(super) fn state_counts(cells: &Planes<Plane>, code: StateCode, budget: Budget) -> Result<BTreeMap<u8, BigUint>> {
    let rows: Vec<&[u32]> = cells
        .states()
        .map(|plane| plane.as_bitmap().map_or(&[][..], |bitmap| bytemuck::cast_slice(bitmap.rows())))
        .collect();
    let by_code = match rows.iter().map(|rows| rows.len()).max() {
        Some(words @ 1..) => counts_in_words(&rows, words),
        _ => JointTree::new(&cells.states().map(|plane| plane.to_tree(budget)).collect::<Result<Vec<_>>>()?, budget)?
            .counts(),
    };
    Ok(by_code.into_iter().map(|(found, count)| (code.decode(found), count)).collect())
}

/// Counts the cells of bitmaps by their code, which has one bit from each plane. Each plane has `words` words, or none
/// if it is blank.
fn counts_in_words(planes: &[&[u32]], words: usize) -> BTreeMap<u16, BigUint> {
    let nothing = vec![0u64; 1 << planes.len()];
    let add_chunk = |mut counts: Vec<u64>, start: usize| {
        let mut leaves = vec![BLANK_LEAF; planes.len()];
        for (leaf, plane) in leaves.iter_mut().zip(planes) {
            leaf.iter_mut().zip(plane.iter().skip(start)).for_each(|(row, &word)| *row = word);
        }
        for_each_code(&leaves, &mut |code, cells| counts[usize::from(code)] += u64::from(leaf_population(cells)));
        counts
    };
    let sums = |first: Vec<u64>, second: Vec<u64>| first.iter().zip(second).map(|(a, b)| a + b).collect();
    let counts = (0..words).into_par_iter().step_by(LEAF_SIDE).fold_with(nothing, add_chunk).reduce_with(sums);
    (0..)
        .zip(counts.unwrap_or_default())
        .filter(|&(_, count)| count > 0)
        .map(|(code, count)| (code, count.into()))
        .collect()
}
