//! The symmetries of a table: the arrangements of its neighbours that one transition stands for.

use super::compile::StateSet;
use crate::error::Result;

pub(super) enum TableSymmetry {
    /// The rotations and reflections that apply, each as an order in which to read the ring of neighbours.
    Orders(Vec<Vec<usize>>),
    /// Every permutation of the neighbours applies.
    Permute,
}

impl TableSymmetry {
    /// Builds the symmetry of this name. The caller has checked that Golly allows it on a ring of `ring` neighbours.
    pub(super) fn new(name: &str, ring: usize) -> Self {
        let turns = match name {
            "permute" => return Self::Permute,
            "reflect" => return Self::Orders(vec![vec![0, 1], vec![1, 0]]),
            other => other.chars().find_map(|digit| digit.to_digit(10)).unwrap_or(1) as usize,
        };
        let steps = [1, ring - 1].into_iter().take(1 + usize::from(name.contains("reflect")));
        let order = |step: usize, start: usize| (0..ring).map(|at| (start + step * at) % ring).collect();
        let starts = || (0..ring).step_by(ring / turns);
        Self::Orders(steps.flat_map(|step| starts().map(move |start| order(step, start))).collect())
    }

    /// How many arrangements [`Self::arrange`] visits.
    pub(super) fn count(&self, sets: &[StateSet]) -> usize {
        let ring = &sets[1..];
        match self {
            Self::Orders(orders) => orders.len(),
            // The count is a multinomial coefficient, which is built up one neighbour at a time.
            Self::Permute => (1..=ring.len()).fold(1, |count, length| {
                count * length / ring[..length].iter().filter(|set| **set == ring[length - 1]).count()
            }),
        }
    }

    /// Calls `visit` with each arrangement of a transition's cells. The first of `sets` is the centre, which stays in
    /// place.
    pub(super) fn arrange(&self, sets: &[StateSet], mut visit: impl FnMut(&[StateSet]) -> Result<()>) -> Result<()> {
        let mut arranged = sets.to_vec();
        match self {
            Self::Orders(orders) => {
                for order in orders {
                    arranged[1..].iter_mut().zip(order).for_each(|(set, at)| *set = sets[1 + at]);
                    visit(&arranged)?;
                }
            }
            Self::Permute => {
                arranged[1..].sort_unstable();
                visit(&arranged)?;
                while next_permutation(&mut arranged[1..]) {
                    visit(&arranged)?;
                }
            }
        }
        Ok(())
    }
}

/// Rearranges `items` into the next distinct permutation in lexicographic order. Returns false if there is none.
fn next_permutation(items: &mut [StateSet]) -> bool {
    let Some(pivot) = items.windows(2).rposition(|pair| pair[0] < pair[1]) else { return false };
    let larger = items.iter().rposition(|item| *item > items[pivot]).unwrap_or(pivot);
    items.swap(pivot, larger);
    items[pivot + 1..].reverse();
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_count_is_that_of_the_arrangements() {
        for (name, states, expected) in [
            ("permute", [9, 1, 2, 3, 4, 5, 6, 7, 8], 40_320),
            ("permute", [1, 1, 0, 2, 1, 0, 0, 1, 0], 280),
            ("permute", [0; 9], 1),
            ("rotate8reflect", [0, 1, 2, 3, 4, 5, 6, 7, 8], 16),
            ("none", [0, 1, 2, 3, 4, 5, 6, 7, 8], 1),
        ] {
            let (symmetry, sets, mut visited) =
                (TableSymmetry::new(name, 8), states.map(|state| StateSet::of(&[state])), 0);
            let visit = |_: &[StateSet]| {
                visited += 1;
                Ok(())
            };
            symmetry.arrange(&sets, visit).unwrap();
            assert_eq!((symmetry.count(&sets), visited), (expected, expected), "{name} {states:?}");
        }
    }
}
