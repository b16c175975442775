//! Steps one block of 64 by 64 cells under Life, in registers. The usual method gives each block one SIMD lane, and
//! this one is quicker when there are only enough blocks to fill half of the lanes or fewer.
//!
//! A lane is one row. Rows are interleaved so that a vector holds every eighth one; the row below is then simply
//! in the same lane of the next vector, and only one vector in eight needs its lanes moved.

use fearless_simd::Simd;

use super::row_layout::Block;
use crate::circuit::life_circuit::Life;
use crate::circuit::logic::{Bits, Logic, Row};
use crate::circuit::simd::{MOST_LANES, Vector};

/// A block's 64 rows as groups of eight vectors. Vectors of two lanes need all four groups, and vectors of eight lanes
/// only the first.
type Interleaved<S> = [[Vector<S>; 8]; MOST_LANES / 2];

/// Steps a block in place. Each generation makes one more cell on each side of the block invalid.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, cells: &mut Block, obstacles: Option<&Block>, generations: usize) {
    let groups = MOST_LANES / Vector::<S>::LANES;
    let mut interleaved = interleave(simd, cells);
    if let Some(obstacles) = obstacles {
        let obstacles = interleave(simd, obstacles);
        for _ in 0..generations {
            generation(&mut interleaved);
            for group in 0..groups {
                for at in 0..8 {
                    interleaved[group][at] = interleaved[group][at].and_not(obstacles[group][at]);
                }
            }
        }
    } else {
        for _ in 0..generations {
            generation(&mut interleaved);
        }
    }
    for group in 0..groups {
        let in_order = shuffle(shuffle(shuffle(interleaved[group])));
        for (at, vector) in in_order.into_iter().enumerate() {
            vector.store(&mut cells[(8 * group + at) * Vector::<S>::LANES..]);
        }
    }
}

#[inline(always)]
fn interleave<S: Simd>(simd: S, block: &Block) -> Interleaved<S> {
    let lanes = Vector::<S>::LANES;
    let mut interleaved = [[Vector::splat(simd, 0); 8]; MOST_LANES / 2];
    for (group, vectors) in interleaved.iter_mut().enumerate().take(MOST_LANES / lanes) {
        for (at, vector) in vectors.iter_mut().enumerate() {
            *vector = Vector::load(simd, &block[(8 * group + at) * lanes..]);
        }
        for _ in 0..lanes.ilog2() {
            *vectors = shuffle(*vectors);
        }
    }
    interleaved
}

/// Interleaves the lanes of the first four vectors with those of the last four, as in a riffle shuffle. Repeating it
/// takes rows from their natural order to the order in which a vector holds every eighth one, and back.
#[inline(always)]
fn shuffle<S: Simd>(v: [Vector<S>; 8]) -> [Vector<S>; 8] {
    let ([a, b], [c, d]) = (v[0].interleave(v[4]), v[1].interleave(v[5]));
    let ([e, f], [g, h]) = (v[2].interleave(v[6]), v[3].interleave(v[7]));
    [a, b, c, d, e, f, g, h]
}

#[inline(always)]
fn generation<S: Simd>(interleaved: &mut Interleaved<S>) {
    let groups = MOST_LANES / Vector::<S>::LANES;
    let mut first = row(interleaved[0][0]);
    let mut last = row(interleaved[0][7]);
    let mut previous_last = last;
    for group in 0..groups {
        let next = (group + 1).min(groups - 1);
        let next_first = row(interleaved[next][0]);
        let cells = &mut interleaved[group];
        let above = moved::<S, false>(last, previous_last);
        let (second, third) = (row(cells[1]), row(cells[2]));
        [cells[0], cells[1]] = Life.next_pair([above, first, second, third]);
        let (fourth, fifth) = (row(cells[3]), row(cells[4]));
        [cells[2], cells[3]] = Life.next_pair([second, third, fourth, fifth]);
        let (sixth, seventh) = (row(cells[5]), row(cells[6]));
        [cells[4], cells[5]] = Life.next_pair([fourth, fifth, sixth, seventh]);
        [cells[6], cells[7]] = Life.next_pair([sixth, seventh, last, moved::<S, true>(first, next_first)]);
        (first, previous_last, last) = (next_first, last, row(interleaved[next][7]));
    }
}

#[inline(always)]
fn row<S: Simd>(cells: Vector<S>) -> Row<Vector<S>> {
    let [west, east] = cells.neighbours_in_lanes();
    Life.row(west, cells, east)
}

/// Returns the rows eight below those of `own` if `DOWN`, and otherwise those eight above, by moving the lanes along by
/// one. The vacated lane is filled from `beside`, the matching vector of the neighbouring group.
#[inline(always)]
fn moved<S: Simd, const DOWN: bool>(own: Row<Vector<S>>, beside: Row<Vector<S>>) -> Row<Vector<S>> {
    #[inline(always)]
    fn field<S: Simd, const DOWN: bool>(own: Vector<S>, beside: Vector<S>) -> Vector<S> {
        if DOWN { own.lanes_after(beside) } else { own.lanes_before(beside) }
    }
    Row {
        west: field::<S, DOWN>(own.west, beside.west),
        centre: field::<S, DOWN>(own.centre, beside.centre),
        east: field::<S, DOWN>(own.east, beside.east),
        low: field::<S, DOWN>(own.low, beside.low),
        high: field::<S, DOWN>(own.high, beside.high),
    }
}
