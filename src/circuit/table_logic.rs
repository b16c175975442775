//! A small rule table as logic. Each node of its decision tree has a signal, which is set for the cells that reach it.

use std::collections::BTreeMap;

use super::logic::Bits;
use super::state_logic::equals;
use crate::rule::{DecisionTree, StateCode};

/// Returns the planes of a cell's next state, given the planes of its neighbourhood in reading order.
pub(super) fn next<B: Bits>(tree: &DecisionTree, around: [&[B]; 9]) -> Vec<B> {
    let nothing = around[0][0].constant(false);
    let mut reached = BTreeMap::from([(0, nothing.not())]);
    for level in &tree.levels {
        let mut below = BTreeMap::new();
        for (&node, &cells) in &reached {
            let mut branches = BTreeMap::<u32, Vec<usize>>::new();
            for (state, &entry) in level.entries[node as usize..][..tree.states].iter().enumerate() {
                branches.entry(entry).or_default().push(state);
            }
            for (entry, states) in branches {
                let signal = below.entry(entry).or_insert(nothing);
                *signal = signal.or(cells.and(is_among(around[level.place], &states, tree.states)));
            }
        }
        reached = below;
    }
    let plane = |plane: usize| {
        let states = reached.iter().filter(|&(&state, _)| StateCode::Occupied.encode(state as u8) >> plane & 1 == 1);
        states.fold(nothing, |any, (_, &cells)| any.or(cells))
    };
    (0..around[0].len()).map(plane).collect()
}

/// Returns the cells that are in one of `states`, out of `count` states in all. If that is most of the states, the
/// others are tested instead, which takes fewer gates.
fn is_among<B: Bits>(planes: &[B], states: &[usize], count: usize) -> B {
    let is_most = 2 * states.len() > count;
    let has_state = |state: usize| match state {
        0 => planes[0].not(),
        _ => equals(planes, StateCode::Occupied.encode(state as u8).into(), planes[0]),
    };
    let listed = (0..count).filter(|state| states.contains(state) != is_most);
    let any = listed.fold(planes[0].constant(false), |any, state| any.or(has_state(state)));
    if is_most { any.not() } else { any }
}
