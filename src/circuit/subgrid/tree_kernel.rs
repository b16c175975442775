//! The subgrid kernel for large rule tables, which holds each cell in a byte.
//!
//! Most of a machine built under such a rule stands still, so after the first generation only the cells beside a change
//! are looked up. If many of a word's cells need looking up and the tree is small, each level of the tree is a few byte
//! shuffles on all of them at once. Otherwise each cell walks the tree alone.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x16};

use super::cells::{Subgrid, SubgridShape};
use crate::cells::bits::members;
use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;
use crate::rule::{DecisionTree, Rule, TreeLevel};

/// The 16 bytes that one shuffle instruction can choose among.
type ShuffleTable = [u8; 16];

pub(super) struct TreeKernel {
    level: Level,
    tree: Arc<DecisionTree>,
    fills_empty_space: bool,
    /// The entries of each level of the tree, cut into tables for shuffles. This is empty if any level has more than
    /// 256 entries.
    shuffles: Vec<Vec<ShuffleTable>>,
}

impl TreeKernel {
    pub(super) fn new(rule: Rule, tree: Arc<DecisionTree>, level: Level) -> Self {
        let tables = |level: &TreeLevel| {
            let table = |entries: &[u32]| std::array::from_fn(|at| entries.get(at).map_or(0, |&entry| entry as u8));
            (level.entries.len() <= 256).then(|| level.entries.chunks(16).map(table).collect())
        };
        let shuffles = tree.levels.iter().map(tables).collect::<Option<_>>().unwrap_or_default();
        Self { level, tree, fills_empty_space: rule.fills_empty_space(), shuffles }
    }

    pub(super) fn step(&self, subgrid: &mut Subgrid, generations: usize) {
        let Subgrid { shape, planes, blocked, signals, answers, scratch: [now, next], .. } = subgrid;
        let (shape, all) = (*shape, shape.words_of(0..shape.rows));
        shape.reserve_planes(signals, 2);
        shape.reserve_planes(answers, 1);
        let ([changed, ever_changed, ..], [unsettled, ..]) = (&mut signals[..], &mut answers[..]) else { return };
        let [now, next]: [&mut [u8]; 2] = [now, next].map(|words| {
            words.resize(words.len().max(16 * shape.length()), 0);
            bytemuck::cast_slice_mut(words)
        });
        dispatch!(self.level, simd => unpack(simd, planes, all.clone(), now));
        // At first every occupied cell counts as changed, because any cell near one may be about to change.
        for at in all.clone() {
            (changed[at], ever_changed[at]) = (if self.fills_empty_space { u64::MAX } else { planes[0][at] }, 0);
        }
        let mut offsets = [0; 9];
        for (offset, level) in offsets.iter_mut().zip(&self.tree.levels) {
            *offset = level.place / 3 * 64 * shape.stride + level.place % 3;
        }
        let places = self.tree.levels.iter().fold(0, |all, level| all | 256 >> level.place);
        for done in 1..=generations {
            let rows = done..shape.rows - done;
            spread(self.level, shape, rows.clone(), changed, places, unsettled);
            dispatch!(self.level, simd => {
                for start in shape.words_of(rows.clone()).step_by(shape.stride) {
                    for at in start..start + shape.words {
                        changed[at] = match unsettled[at] & !blocked[at] {
                            0 => 0,
                            cells => {
                                let around = &now[64 * (at - shape.stride) - 1..];
                                let (next, now) = (&mut next[64 * at..][..64], &now[64 * at..][..64]);
                                cells & self.look_up(simd, around, &offsets, cells, next, now)
                            }
                        };
                    }
                }
            });
            let mut any = 0;
            for start in shape.words_of(rows).step_by(shape.stride) {
                for at in (start..start + shape.words).filter(|&at| changed[at] != 0) {
                    members(changed[at]).for_each(|bit| now[64 * at + bit] = next[64 * at + bit]);
                    (ever_changed[at], any) = (ever_changed[at] | changed[at], any | changed[at]);
                }
            }
            if any == 0 {
                break;
            }
        }
        dispatch!(self.level, simd => {
            for at in all.filter(|&at| ever_changed[at] != 0) {
                pack(simd, &now[64 * at..][..64], planes, at);
            }
        });
    }

    /// Looks up the next states of a word's 64 cells, or at least of those in the mask `cells`, and writes them to
    /// `next`. Returns a mask of the cells that were looked up and differ from `now`. `around` has the present states
    /// from the north-west neighbour of the first cell on, and `offsets` has the index in it of the neighbour that each
    /// level of the tree reads.
    #[inline(always)]
    fn look_up<S: Simd>(
        &self,
        simd: S,
        around: &[u8],
        offsets: &[usize; 9],
        cells: u64,
        next: &mut [u8],
        now: &[u8],
    ) -> u64 {
        let (lanes, levels, mut differing) = (S::u8s::LEN, &self.tree.levels, 0);
        let shuffles: usize = self.shuffles.iter().map(Vec::len).sum();
        if shuffles == 0 || cells.count_ones() as usize * levels.len() < shuffles * 64 / lanes {
            for bit in members(cells) {
                let mut node = 0;
                for (level, offset) in levels.iter().zip(offsets) {
                    node = level.entries[node as usize + usize::from(around[offset + bit])];
                }
                next[bit] = node as u8;
                differing |= u64::from(next[bit] != now[bit]) << bit;
            }
            return differing;
        }
        for first in (0..64).step_by(lanes) {
            let mut nodes = S::u8s::splat(simd, 0);
            for (tables, offset) in self.shuffles.iter().zip(offsets) {
                let index = nodes + S::u8s::from_slice(simd, &around[offset + first..][..lanes]);
                let (within, table_start) = (index & S::u8s::splat(simd, 15), index & S::u8s::splat(simd, 240));
                for (nth, table) in tables.iter().enumerate() {
                    let found = S::u8s::block_splat(u8x16::from_slice(simd, table)).swizzle_dyn_within_blocks(within);
                    nodes = table_start.simd_eq(S::u8s::splat(simd, 16 * nth as u8)).select(found, nodes);
                }
            }
            nodes.store_slice(&mut next[first..][..lanes]);
            differing |= (!nodes.simd_eq(S::u8s::from_slice(simd, &now[first..][..lanes]))).to_bitmask() << first;
        }
        differing
    }
}

/// Converts some words of the bit planes to a byte for each cell. The first plane is set for every state but 0, and the
/// other planes hold the state minus 1 in binary.
#[inline(always)]
fn unpack<S: Simd>(simd: S, planes: &[Vec<u64>], words: Range<usize>, states: &mut [u8]) {
    let (lanes, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
    for at in words {
        let states = &mut states[64 * at..][..64];
        if planes[0][at] == 0 {
            states.fill(0);
            continue;
        }
        for first in (0..64).step_by(lanes) {
            let mut sum = zero;
            for (nth, plane) in planes.iter().enumerate() {
                let worth = S::u8s::splat(simd, 1 << nth.saturating_sub(1));
                sum += S::mask8s::from_bitmask(simd, plane[at] >> first).select(worth, zero);
            }
            sum.store_slice(&mut states[first..][..lanes]);
        }
    }
}

/// Converts the states of 64 cells back to bits, in word `at` of each plane.
#[inline(always)]
fn pack<S: Simd>(simd: S, states: &[u8], planes: &mut [Vec<u64>], at: usize) {
    let (lanes, zero) = (S::u8s::LEN, S::u8s::splat(simd, 0));
    planes.iter_mut().for_each(|plane| plane[at] = 0);
    for first in (0..64).step_by(lanes) {
        let states = S::u8s::from_slice(simd, &states[first..][..lanes]);
        let (occupied, rest) = ((!states.simd_eq(zero)).to_bitmask(), states - S::u8s::splat(simd, 1));
        planes[0][at] |= occupied << first;
        for (bit, plane) in planes[1..].iter_mut().enumerate() {
            plane[at] |= (occupied & !(rest & S::u8s::splat(simd, 1 << bit)).simd_eq(zero).to_bitmask()) << first;
        }
    }
}

/// Loads a vector of cells from word `at` of a plane. Returns their west neighbours, the cells, and their east
/// neighbours.
#[inline(always)]
fn with_neighbours<S: Simd>(simd: S, plane: &[u64], at: usize) -> [Vector<S>; 3] {
    let words = &plane[at - 1..at + Vector::<S>::LANES + 1];
    let centre = Vector::load(simd, &words[1..]);
    let [west, east] = centre.neighbours_between(Vector::load(simd, words), Vector::load(simd, &words[2..]));
    [west, centre, east]
}

/// Finds the cells that a change can affect. It sets in `near` each cell of `rows` that has a neighbour set in `plane`.
/// `places` is a mask of the 3 by 3 neighbourhood, and says which positions count as neighbours.
fn spread(level: Level, shape: SubgridShape, rows: Range<usize>, plane: &[u64], places: u16, near: &mut [u64]) {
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
