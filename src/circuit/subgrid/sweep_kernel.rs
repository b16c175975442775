//! The subgrid kernel for a rule that is bit-sliced logic. Such a rule is stepped in subgrids only along the edges of a
//! glued grid, such as a Klein bottle.

use std::ops::Range;

use fearless_simd::dispatch;

use super::cells::Subgrid;
use crate::cells::bits::{add_bits, bits_at};
use crate::circuit::sweep::{Prefetch, RowBuffer, RowLayout, Sweeper};

/// Steps `rows` by one generation. The rows are cut into overlapping columns, and each column takes one lane of a
/// sweep.
pub(super) fn step(sweeper: &Sweeper, subgrid: &mut Subgrid, rows: Range<usize>, is_odd: bool) {
    let Subgrid { shape, planes, blocked, corner, .. } = subgrid;
    // One generation spoils as many cells at each end of a lane as the rule reaches.
    let reach = sweeper.rule().reach() as usize;
    let (lane_cells, lane_bits) = (64 - 2 * reach, u64::MAX << (2 * reach) >> reach);
    let sweeps = sweeper.sweeps(RowLayout::Blocks, true, is_odd, corner.moved_by(0, rows.start as i64 - 1));
    let (lanes, count, length) = (sweeper.lanes(), sweeper.planes(), rows.len().next_multiple_of(2) + 2);
    let (row_words, columns) = (count * lanes, (64 * shape.words - 2 * reach).div_ceil(lane_cells));
    let (mut buffer, mut masks) = (RowBuffer::default(), RowBuffer::default());
    let (all, masks) = (buffer.words(columns.div_ceil(lanes) * length * row_words), masks.words(length * lanes));
    let row = |y: usize| shape.start_of(y)..shape.start_of(y) + shape.words;
    let in_lanes = |first: usize| (first..columns.min(first + lanes)).map(|column| column * lane_cells).enumerate();
    dispatch!(sweeper.level(), _simd => {
        for (cells, first) in all.chunks_mut(length * row_words).zip((0..).step_by(lanes)) {
            for (down, y) in (rows.start - 1..).take(length).enumerate() {
                for (lane, x) in in_lanes(first) {
                    masks[down * lanes + lane] = bits_at(&blocked[row(y)], x as i64);
                    for (plane, words) in planes.iter().enumerate() {
                        cells[down * row_words + plane * lanes + lane] = bits_at(&words[row(y)], x as i64);
                    }
                }
            }
            sweeps.step(cells, length, masks, 0, Prefetch::default());
        }
        planes.iter_mut().for_each(|words| words[shape.words_of(rows.clone())].fill(0));
        for (cells, first) in all.chunks(length * row_words).zip((0..).step_by(lanes)) {
            for (cells, y) in cells.chunks(row_words).zip(rows.clone()) {
                for (lane, x) in in_lanes(first) {
                    for (plane, words) in planes.iter_mut().enumerate() {
                        add_bits(&mut words[row(y)], x as i64, cells[plane * lanes + lane] & lane_bits);
                    }
                }
            }
        }
    });
}
