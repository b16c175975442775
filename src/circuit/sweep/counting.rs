//! Kernels that step rows under a B/S rule and are compiled ahead of time, for processors on which no machine code is
//! generated.

use fearless_simd::Simd;

use super::row_layout::RowLayout;
use crate::circuit::logic::{Bits, Logic, Row};
use crate::circuit::simd::Vector;

/// Steps one plane by one generation. The layout must be `Blocks` or `Strip`.
#[inline(always)]
pub(super) fn sweep<S: Simd>(
    simd: S,
    mut logic: impl Logic<Vector<S>>,
    layout: RowLayout,
    cells: &mut [u64],
    blocked: Option<&[u64]>,
) {
    let (lanes, is_strip) = (Vector::<S>::LANES, layout == RowLayout::Strip);
    let (mut above, mut upper) = (row(simd, &logic, cells, is_strip), row(simd, &logic, &cells[lanes..], is_strip));
    for at in (0..cells.len() - 2 * lanes).step_by(2 * lanes) {
        let rows = &mut cells[at..][..4 * lanes];
        let (lower, below) =
            (row(simd, &logic, &rows[2 * lanes..], is_strip), row(simd, &logic, &rows[3 * lanes..], is_strip));
        let [mut first, mut second] = logic.next_pair([above, upper, lower, below]);
        if let Some(blocked) = blocked {
            first = first.and_not(Vector::load(simd, &blocked[at..]));
            second = second.and_not(Vector::load(simd, &blocked[at + lanes..]));
        }
        first.store(rows);
        second.store(&mut rows[lanes..]);
        (above, upper) = (lower, below);
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, logic: &impl Logic<Vector<S>>, words: &[u64], is_strip: bool) -> Row<Vector<S>> {
    let cells = Vector::load(simd, words);
    let [west, east] = if is_strip { cells.neighbours_across_lanes() } else { cells.neighbours_in_lanes() };
    logic.row(west, cells, east)
}
