//! Finds the cells of a subgrid that are beside others.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::cells::SubgridShape;
use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;

/// The cells at some words of a plane, with those west and east of them.
#[inline(always)]
fn with_neighbours<S: Simd>(simd: S, plane: &[u64], at: usize) -> [Vector<S>; 3] {
    let words = &plane[at - 1..at + Vector::<S>::LANES + 1];
    let centre = Vector::load(simd, &words[1..]);
    let [west, east] = centre.neighbours_between(Vector::load(simd, words), Vector::load(simd, &words[2..]));
    [west, centre, east]
}

/// Sets the cells of some rows of `near` that have a cell of `plane` among the `places` of their neighbourhood.
pub(super) fn spread(
    level: Level,
    (shape, rows): (SubgridShape, Range<usize>),
    plane: &[u64],
    places: u16,
    near: &mut [u64],
) {
    #[inline(always)]
    fn sweep<S: Simd>(simd: S, words: Range<usize>, stride: usize, plane: &[u64], places: u16, near: &mut [u64]) {
        let nothing = Vector::splat(simd, 0);
        let mut masks = [nothing; 9];
        for (place, mask) in masks.iter_mut().enumerate() {
            *mask = nothing.constant(places >> (8 - place) & 1 == 1);
        }
        for at in words.step_by(Vector::<S>::LANES) {
            let mut any = nothing;
            for row in 0..3 {
                let cells = with_neighbours(simd, plane, at + row * stride - stride);
                for column in 0..3 {
                    any = any.or(cells[column].and(masks[3 * row + column]));
                }
            }
            any.store(&mut near[at..]);
        }
    }
    dispatch!(level, simd => sweep(simd, shape.words_of(rows), shape.stride, plane, places, near));
}
