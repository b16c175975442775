//! The states of a world's cells: counting them, and converting them for another rule.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use crate::cells::tree::{BLANK_LEAF, JointTree, LEAF_SIDE, for_each_code, leaf_population};
use crate::cells::{Layer, Planes};
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::rule::{Rule, StateCode};

/// How many cells have each state but 0. The planes are all trees, or all bitmaps but those that are blank.
pub(super) fn counts(cells: &Planes<Layer>, code: StateCode, budget: Budget) -> Result<BTreeMap<u8, BigUint>> {
    let rows: Vec<&[u32]> = cells
        .states()
        .map(|layer| layer.as_bitmap().map_or(&[][..], |bitmap| bytemuck::cast_slice(bitmap.rows())))
        .collect();
    let by_code = match rows.iter().map(|rows| rows.len()).max() {
        Some(words @ 1..) => counts_in_words(&rows, words),
        _ => JointTree::new(&cells.states().map(|layer| layer.to_tree(budget)).collect::<Result<Vec<_>>>()?, budget)?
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

/// The cells of one rule as those of another, and a sentence about any states that were lost.
pub(crate) fn converted(
    cells: &Planes<Layer>,
    from: Rule,
    to: Rule,
    budget: Budget,
) -> Result<(Planes<Layer>, Option<String>)> {
    if from == to {
        return Ok((cells.clone(), None));
    }
    let (cells, changed) = recoded(cells, from.state_code(), to, |state| from.converted(state, to), budget)?;
    let named = match &changed[..] {
        [] => return Ok((cells, None)),
        [only] => format!("state {only}"),
        [.., last] if changed.len() > 6 => format!("{} states from {} to {last}", changed.len(), changed[0]),
        [others @ .., last] => {
            format!("states {} and {last}", others.iter().map(u8::to_string).collect::<Vec<_>>().join(", "))
        }
    };
    Ok((cells, Some(format!("{to} has nothing like {named} of {from}, so those cells took other states"))))
}

/// The cells under a rule, each in the state that `convert` gives. Also the states that it changed, in order.
pub(crate) fn recoded(
    cells: &Planes<Layer>,
    from: StateCode,
    to: Rule,
    convert: impl Fn(u8) -> u8,
    budget: Budget,
) -> Result<(Planes<Layer>, Vec<u8>)> {
    // State 1 has the same code under every rule.
    if cells.higher.iter().all(Layer::is_blank) {
        return Ok((cells.clone().resized(to.planes()), Vec::new()));
    }
    let trees = cells.states().map(|layer| layer.to_tree(budget)).collect::<Result<Vec<_>>>()?;
    let (mut is_changed, code) = ([false; 256], to.state_code());
    let states = JointTree::new(&trees, budget)?.recoded(to.planes(), |found| {
        let state = from.decode(found);
        is_changed[usize::from(state)] |= convert(state) != state;
        code.encode(convert(state))
    })?;
    let cells = Planes::from_states(states.into_iter().map(Layer::from).collect(), cells.obstacles.clone());
    Ok((cells, (0..=u8::MAX).filter(|&state| is_changed[usize::from(state)]).collect()))
}
