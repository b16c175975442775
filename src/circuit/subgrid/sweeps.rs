//! The passes over a subgrid's planes from which its kernels are made.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};

use super::cells::{Subgrid, SubgridShape};
use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::states::StateLogic;

/// The cells at some words of a plane, with those west and east of them.
#[inline(always)]
pub(super) fn with_neighbours<S: Simd>(simd: S, plane: &[u64], at: usize) -> [Vector<S>; 3] {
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

/// Work on each cell alone, which is compiled for each number of planes and of signals.
trait CellSweep {
    fn run<S: Simd, const PLANES: usize, const SIGNALS: usize>(self, simd: S, logic: StateLogic, subgrid: &mut Subgrid);
}

#[inline(always)]
fn run_for<S: Simd>(simd: S, sweep: impl CellSweep, logic: StateLogic, subgrid: &mut Subgrid) {
    use StateLogic::{Ageing, History, Investigator, Super};
    match (logic, subgrid.planes.len()) {
        (Ageing(_), 1) => sweep.run::<S, 1, 1>(simd, Ageing(2), subgrid),
        (Ageing(_), 2) => sweep.run::<S, 2, 1>(simd, Ageing(3), subgrid),
        (Ageing(states), 3) => sweep.run::<S, 3, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), 4) => sweep.run::<S, 4, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), 5) => sweep.run::<S, 5, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), 6) => sweep.run::<S, 6, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), 7) => sweep.run::<S, 7, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), 8) => sweep.run::<S, 8, 1>(simd, Ageing(states), subgrid),
        (Ageing(states), _) => sweep.run::<S, 9, 1>(simd, Ageing(states), subgrid),
        (History, _) => sweep.run::<S, 3, { History.signal_counts().0 }>(simd, History, subgrid),
        (Super, _) => sweep.run::<S, 5, { Super.signal_counts().0 }>(simd, Super, subgrid),
        (Investigator, _) => sweep.run::<S, 6, { Investigator.signal_counts().0 }>(simd, Investigator, subgrid),
    }
}

/// The same words of each of the first planes. Their lengths are known to be equal, which spares checks on them.
#[inline(always)]
fn parts<'a, const N: usize>(planes: &'a mut [Vec<u64>], words: &Range<usize>) -> [&'a mut [u64]; N] {
    let mut planes = planes.iter_mut();
    std::array::from_fn(|_| &mut planes.next().map_or(&mut [][..], Vec::as_mut_slice)[words.start..][..words.len()])
}

#[inline(always)]
fn load_all<S: Simd, const N: usize>(simd: S, planes: &[&mut [u64]; N], at: usize) -> [Vector<S>; N] {
    let mut vectors = [Vector::splat(simd, 0); N];
    for plane in 0..N {
        vectors[plane] = Vector::load(simd, &planes[plane][at..]);
    }
    vectors
}

struct SignalSweep<'a> {
    rows: Range<usize>,
    given: &'a mut u32,
}

impl CellSweep for SignalSweep<'_> {
    #[inline(always)]
    fn run<S: Simd, const PLANES: usize, const SIGNALS: usize>(
        self,
        simd: S,
        logic: StateLogic,
        subgrid: &mut Subgrid,
    ) {
        let words = subgrid.shape.words_of(self.rows);
        let (planes, targets) =
            (parts::<PLANES>(&mut subgrid.planes, &words), parts::<SIGNALS>(&mut subgrid.signals, &words));
        let mut all = [Vector::splat(simd, 0); SIGNALS];
        for at in (0..words.len()).step_by(Vector::<S>::LANES) {
            let mut signals = all;
            logic.signals(&load_all(simd, &planes, at), &mut signals);
            for signal in 0..SIGNALS {
                signals[signal].store(&mut targets[signal][at..]);
                all[signal] = all[signal].or(signals[signal]);
            }
        }
        for (signal, cells) in all.into_iter().enumerate() {
            *self.given |= u32::from(cells.lanes().iter().fold(0, |all, lane| all | lane) != 0) << signal;
        }
    }
}

/// Works out the signals of some rows. Returns a bit for each signal that any cell gives.
pub(super) fn give_signals(level: Level, logic: StateLogic, subgrid: &mut Subgrid, rows: Range<usize>) -> u32 {
    subgrid.shape.provide(&mut subgrid.signals, logic.signal_counts().0);
    subgrid.shape.provide(&mut subgrid.answers, logic.signal_counts().0);
    let mut given = 0;
    dispatch!(level, simd => run_for(simd, SignalSweep { rows, given: &mut given }, logic, subgrid));
    given
}

struct UpdateSweep(Range<usize>);

impl CellSweep for UpdateSweep {
    #[inline(always)]
    fn run<S: Simd, const PLANES: usize, const SIGNALS: usize>(
        self,
        simd: S,
        logic: StateLogic,
        subgrid: &mut Subgrid,
    ) {
        let words = subgrid.shape.words_of(self.0);
        let (planes, answers) =
            (parts::<PLANES>(&mut subgrid.planes, &words), parts::<SIGNALS>(&mut subgrid.answers, &words));
        let blocked = &subgrid.blocked[words.start..][..words.len()];
        for at in (0..words.len()).step_by(Vector::<S>::LANES) {
            let (mut cells, blocked) = (load_all(simd, &planes, at), Vector::load(simd, &blocked[at..]));
            logic.update(&mut cells, &load_all(simd, &answers, at));
            for plane in 0..PLANES {
                cells[plane].and_not(blocked).store(&mut planes[plane][at..]);
            }
        }
    }
}

/// Gives the cells of some rows their next states, from the answers.
pub(super) fn update_states(level: Level, logic: StateLogic, subgrid: &mut Subgrid, rows: Range<usize>) {
    dispatch!(level, simd => run_for(simd, UpdateSweep(rows), logic, subgrid));
}
