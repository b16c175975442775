//! The letters of isotropic hexagonal rules, which name the shapes of 2, 3 and 4 neighbours.

use super::hensel::{Shapes, UNLETTERED, shape_named};

/// N, E, SE, S, W and NW, as bits of a neighbourhood.
const RING: [u16; 6] = [7, 3, 0, 1, 5, 8];

pub(super) fn shape_of(neighbourhood: u16) -> Shapes {
    let live = RING.map(|bit| neighbourhood >> bit & 1 == 1);
    let count = live.iter().filter(|&&is_live| is_live).count();
    // Four neighbours take the letter of the other two.
    let ring = live.map(|is_live| is_live != (count == 4));
    let pairs = |apart: usize| (0..6).filter(|&at| ring[at] && ring[(at + apart) % 6]).count();
    match (count, pairs(1), pairs(2)) {
        (2 | 4, 1, _) | (3, 2, _) => shape_named('o'),
        (2 | 4, _, 1) | (3, 1, _) => shape_named('m'),
        (2..=4, ..) => shape_named('p'),
        _ => UNLETTERED,
    }
}
