//! What a world holds, in numbers.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::cells::tree::{BLANK_LEAF, JointTree, LEAF_SIDE, for_each_code, leaf_population};
use crate::cells::{Plane, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::StateCode;

/// Exact counts for one generation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of live cells: those of any state but 0, or under History and Super of an odd state, or under
    /// Investigator of state 1.
    pub population: BigUint,
    /// The number of obstacles.
    pub obstacles: BigUint,
    /// The smallest rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
}

impl Census {
    /// Counts planes that are known to be disjoint, as those of an engine are.
    pub(crate) fn of(cells: &Planes<Plane>, budget: Budget) -> Result<Self> {
        let (population, bounds) = cells.live.measure(budget)?;
        Ok(Self { population, bounds, obstacles: cells.obstacles.measure(budget)?.0 })
    }
}

/// How many cells have each state but 0. The planes are all trees, or all bitmaps but those that are blank.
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
