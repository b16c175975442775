//! The letters that name the shapes of live neighbours in isotropic rules: Alan Hensel's on the square grid, and `o`,
//! `m` and `p` on the hexagonal one.

use std::sync::LazyLock;

use super::binary::Neighbours;

const NW: u16 = 1 << 8;
const N: u16 = 1 << 7;
const NE: u16 = 1 << 6;
const W: u16 = 1 << 5;
const E: u16 = 1 << 3;
const SW: u16 = 1 << 2;
const S: u16 = 1 << 1;
const SE: u16 = 1;
const CLOCKWISE: [u16; 8] = [N, NE, E, SE, S, SW, W, NW];

/// One example of each lettered arrangement of up to four live neighbours. An arrangement of five or more has the
/// letter of the arrangement that its dead neighbours form.
#[rustfmt::skip]
const EXAMPLES: [(char, u16); 31] = [
    ('c', NE), ('e', N),
    ('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW),
    ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NE | E | SE), ('j', N | E | SE),
    ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
    ('j', N | E | S | SW), ('k', N | E | SE | SW), ('n', NE | E | SE | SW), ('q', N | NE | E | SW),
    ('r', N | NE | E | S), ('t', N | SE | S | SW), ('w', NE | E | S | SW), ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

/// A set of *shapes*, which are the arrangements that a given number of live neighbours can form, such as the `a` and
/// `i` of `B2ai`. It has one bit for each letter.
pub(super) type Shapes = u32;

/// The bit that is used for a neighbour count whose arrangements are all equivalent, such as 0 or 8, and so have no
/// letter.
pub(super) const UNLETTERED: Shapes = 1 << 31;

/// The shape that a lower-case letter names. Any other character gives the empty set.
pub(super) fn shape_named(letter: char) -> Shapes {
    if letter.is_ascii_lowercase() { 1 << (letter as u8 - b'a') } else { 0 }
}

/// The letters of a set of shapes, in alphabetical order.
pub(super) fn letters(shapes: Shapes) -> String {
    ('a'..='z').filter(|&letter| shapes & shape_named(letter) != 0).collect()
}

/// The shape that the live cells among the eight neighbours form.
pub(super) fn shape_of(neighbourhood: u16) -> Shapes {
    static TABLE: LazyLock<[Shapes; 512]> = LazyLock::new(|| {
        let mut table = [UNLETTERED; 512];
        for (letter, example) in EXAMPLES {
            for cells in symmetries(example) {
                table[usize::from(cells)] = shape_named(letter);
                if cells.count_ones() < 4 {
                    table[usize::from(cells ^ Neighbours::MOORE.mask)] = shape_named(letter);
                }
            }
        }
        table
    });
    TABLE[usize::from(neighbourhood & Neighbours::MOORE.mask)]
}

/// The eight rotations and reflections of a set of neighbours.
fn symmetries(cells: u16) -> impl Iterator<Item = u16> {
    (0..8).map(move |symmetry| {
        let moved = |place: usize| (if symmetry < 4 { place } else { 8 - place } + 2 * symmetry) % 8;
        (0..8).filter(|&place| cells & CLOCKWISE[place] != 0).map(|place| CLOCKWISE[moved(place)]).sum()
    })
}

/// The bit positions of the six hexagonal neighbours in a neighbourhood, clockwise: N, E, SE, S, W and NW.
const HEXAGONAL_RING: [u16; 6] = [7, 3, 0, 1, 5, 8];

/// The shape that the live cells among the six hexagonal neighbours form. Only 2, 3 and 4 neighbours have letters.
pub(super) fn hexagonal_shape_of(neighbourhood: u16) -> Shapes {
    let live = HEXAGONAL_RING.map(|bit| neighbourhood >> bit & 1 == 1);
    let count = live.iter().filter(|&&is_live| is_live).count();
    // A shape of four live neighbours takes the letter of its two dead ones.
    let ring = live.map(|is_live| is_live != (count == 4));
    let pairs = |apart: usize| (0..6).filter(|&at| ring[at] && ring[(at + apart) % 6]).count();
    match (count, pairs(1), pairs(2)) {
        (2 | 4, 1, _) | (3, 2, _) => shape_named('o'),
        (2 | 4, _, 1) | (3, 1, _) => shape_named('m'),
        (2..=4, ..) => shape_named('p'),
        _ => UNLETTERED,
    }
}
