//! The further states of Generations, History, Super and Investigator, as logic around a two-state circuit.
//!
//! A step has three parts. First, each cell works out some *signals* from its own state. Then each signal gets an
//! *answer* from the neighbourhood. For the first signal or two, the answer is the two-state rule's result when the
//! cells that give the signal are the live ones. For the rest, it is whether any neighbour gives the signal. Last, each
//! cell works out its next state from its present state and the answers.
//!
//! The bit planes hold each state as the rule's `StateCode` encodes it. Everything is inlined, so that the lengths of
//! the slices, and the states in comparisons, are constants.

use super::logic::Bits;
use crate::rule::{Rule, StateCode, Suffix};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateLogic {
    /// Generations with this many states. `Ageing(2)` is a plain two-state rule.
    Ageing(u32),
    History,
    Super,
    Investigator,
}

impl StateLogic {
    pub(crate) fn of(rule: Rule) -> Self {
        match rule.suffix() {
            None => Self::Ageing(rule.states()),
            Some(Suffix::History) => Self::History,
            Some(Suffix::Super) => Self::Super,
            Some(Suffix::Investigator) => Self::Investigator,
        }
    }

    /// Returns two counts of signals, the facts that a cell shows to its neighbours. The first is the number of signals
    /// in all. The second is how many of them, from the start, are fed to the two-state rule as live cells. For the
    /// rest, a cell learns only whether any neighbour gives the signal.
    pub(crate) const fn signal_counts(self) -> (usize, usize) {
        match self {
            Self::Ageing(_) => (1, 1),
            Self::History => (2, 1),
            Self::Super => (18, 1),
            Self::Investigator => (6, 2),
        }
    }

    /// Works out each cell's signals, the facts that its neighbours need to know of it, from the bit planes of its
    /// state.
    #[inline(always)]
    pub(crate) fn signals<B: Bits>(self, planes: &[B], signals: &mut [B]) {
        match self {
            Self::Ageing(_) => signals[0] = planes[0].and(equals(&planes[1..], 0, planes[0])),
            Self::History => signals.copy_from_slice(&[planes[0], planes[1].and(planes[2])]),
            Self::Super => signals.copy_from_slice(&super_signals(planes)),
            Self::Investigator => signals.copy_from_slice(&investigator_signals(planes)),
        }
    }

    /// Replaces the bit planes of each cell's state with those of its next state. `answers` has what the cell has
    /// learnt from its neighbours about each signal: the two-state rule's result, or whether any neighbour gives the
    /// signal.
    #[inline(always)]
    pub(crate) fn update<B: Bits>(self, planes: &mut [B], answers: &[B]) {
        match self {
            Self::Ageing(states) => age(planes, states, answers[0]),
            Self::History => update_history(planes, answers[0], answers[1]),
            Self::Super => update_super(planes, answers),
            Self::Investigator => update_investigator(planes, answers),
        }
    }
}

/// Returns the cells whose bits in `planes`, lowest first, spell `number`. The value of `any` is ignored: it only
/// supplies constants of its type, because `planes` may be empty.
#[inline(always)]
pub(super) fn equals<B: Bits>(planes: &[B], number: u32, any: B) -> B {
    let mut differing = any.constant(false);
    for (bit, plane) in planes.iter().enumerate() {
        differing = differing.or(plane.xor(any.constant(number >> bit & 1 == 1)));
    }
    differing.not()
}

/// The number of bits in a state's weight under a long-range rule.
pub(super) const WEIGHT_BITS: usize = 4;

/// Returns the weight of each cell's state, as bit planes from the lowest bit up.
#[inline(always)]
pub(super) fn weight_bits<B: Bits>(planes: &[B], weights: &[u8]) -> [B; WEIGHT_BITS] {
    let mut bits = [planes[0].constant(false); WEIGHT_BITS];
    for (state, weight) in (0..=u8::MAX).zip(weights) {
        let cells = is(planes, StateCode::Occupied.encode(state).into());
        for (nth, bit) in bits.iter_mut().enumerate() {
            *bit = bit.or(cells.and(cells.constant(weight >> nth & 1 == 1)));
        }
    }
    bits
}

#[inline(always)]
fn is<B: Bits>(planes: &[B], number: u32) -> B {
    equals(planes, number, planes[0])
}

#[inline(always)]
fn is_among<B: Bits, const N: usize>(planes: &[B], numbers: [u32; N]) -> B {
    let mut any = planes[0].constant(false);
    for number in numbers {
        any = any.or(is(planes, number));
    }
    any
}

/// Builds the cells' next states from a list of transitions, of which the first that applies to a cell wins.
struct Transitions<B, const PLANES: usize> {
    /// The cells to which no transition has applied yet.
    undecided: B,
    next: [B; PLANES],
}

impl<B: Bits, const PLANES: usize> Transitions<B, PLANES> {
    #[inline(always)]
    fn new(any: B) -> Self {
        Self { undecided: any.constant(true), next: [any.constant(false); PLANES] }
    }

    /// Gives the undecided cells among `cells` the states that `planes` hold.
    #[inline(always)]
    fn copy(&mut self, cells: B, planes: &[B]) {
        let cells = cells.and(self.undecided);
        for (next, plane) in self.next.iter_mut().zip(planes) {
            *next = next.or(cells.and(*plane));
        }
        self.undecided = self.undecided.and_not(cells);
    }

    /// Gives the undecided cells among `cells` one state.
    #[inline(always)]
    fn set(&mut self, cells: B, state: u32) {
        let mut planes = [cells; PLANES];
        for (bit, plane) in planes.iter_mut().enumerate() {
            *plane = cells.constant(state >> bit & 1 == 1);
        }
        self.copy(cells, &planes);
    }

    /// Writes the next states to `planes`. Cells to which no transition applied keep their states.
    #[inline(always)]
    fn finish(mut self, planes: &mut [B]) {
        self.copy(self.undecided, planes);
        planes.copy_from_slice(&self.next);
    }
}

/// Steps Generations. `on` is set for the cells that the two-state rule would make live. An occupied cell that does not
/// stay in state 1 goes on to the next higher state, or from the last state to 0.
#[inline(always)]
fn age<B: Bits>(planes: &mut [B], states: u32, on: B) {
    let occupied = planes[0];
    let is_first = on.and(equals(&planes[1..], 0, on));
    let ages = occupied.and_not(is_first).and_not(equals(&planes[1..], states - 2, on));
    planes[0] = is_first.or(ages);
    let mut carry = on.constant(true);
    for plane in &mut planes[1..] {
        (*plane, carry) = (plane.xor(carry).and(ages), plane.and(carry));
    }
}

/// Steps History. States 3, 4 and 5 are marked cells, and state 6 kills the live cells beside it. `on` is set for the
/// cells that the two-state rule would make live, and `near_six` for those with a neighbour in state 6.
#[inline(always)]
fn update_history<B: Bits>(planes: &mut [B], on: B, near_six: B) {
    let (live, twos, fours) = (planes[0], planes[1], planes[2]);
    let (survives, dies) = (live.and(on).and_not(near_six), live.and_not(on.and_not(near_six)));
    let (is_born, is_marked) = (on.and_not(live).and_not(twos.and(fours)), twos.or(fours));
    planes[0] = survives.or(is_born);
    planes[1] = is_born.select(fours, dies.select(is_marked.not(), twos));
    planes[2] = dies.select(is_marked, fours.and_not(is_born));
}

/// Works out the 18 facts about a cell that its neighbours need under a Super rule. The odd states from 13 up are live
/// cells that leave no trail. Bits 1 to 3 tell those states apart, so a neighbour can learn whether all such cells
/// around it are alike from whether each bit is set in any of them and clear in any.
#[inline(always)]
fn super_signals<B: Bits>(planes: &[B]) -> [B; 18] {
    let trailless = planes[0].and(planes[4].or(planes[3].and(planes[2])));
    [
        planes[0],
        is(planes, 6),
        is_among(planes, [1, 5]),
        is(planes, 3),
        is(planes, 7),
        is(planes, 9),
        is(planes, 11),
        trailless,
        trailless.and(planes[1]),
        trailless.and(planes[2]),
        trailless.and(planes[3]),
        trailless.and_not(planes[1]),
        trailless.and_not(planes[2]),
        trailless.and_not(planes[3]),
        is(planes, 14),
        is(planes, 18),
        is(planes, 20),
        is(planes, 22),
    ]
}

#[inline(always)]
fn update_super<B: Bits>(planes: &mut [B], answers: &[B]) {
    let (on, near_six, near_plain, near_3, near_7) = (answers[0], answers[1], answers[2], answers[3], answers[4]);
    let (near_9, near_11, near_trailless, set, clear) =
        (answers[5], answers[6], answers[7], &answers[8..], &answers[11..]);
    let (near_14, near_18, near_20, near_22) = (answers[14], answers[15], answers[16], answers[17]);
    let (live, from_14) = (planes[0], planes[4].or(planes[3].and(planes[2]).and(planes[1])));
    let dies = live.and_not(on.and_not(near_six));
    let mut transitions = Transitions::<B, 5>::new(on);
    transitions.set(dies.and(is(planes, 1)), 2);
    transitions.set(dies.and(is_among(planes, [3, 5])), 4);
    transitions.set(dies.and(is(planes, 7)).and_not(near_six), 8);
    transitions.set(dies.and(is(planes, 9)), 10);
    transitions.set(dies.and(is(planes, 11)), 12);
    transitions.set(dies.or(near_six.and(from_14.or(is(planes, 8)))), 0);
    transitions.copy(live.or(is(planes, 6)), planes);
    transitions.set(on.and(is(planes, 4)), 3);
    transitions.set(on.and(is(planes, 8)), 7);

    let is_coloured = on.and_not(near_plain.or(near_3).or(near_trailless));
    transitions.set(is_coloured.and(near_9).and_not(near_11), 9);
    transitions.set(is_coloured.and(near_11).and_not(near_9), 11);
    let are_mixed = set[0].and(clear[0]).or(set[1].and(clear[1])).or(set[2].and(clear[2]));
    let is_trailless = on.and_not(near_plain.or(near_9).or(near_11));
    let inherited = [on, set[0], set[1], set[2], set[1].and(set[2]).not()];
    transitions.copy(is_trailless.and(near_trailless).and_not(near_7.or(are_mixed)), &inherited);
    transitions.set(is_trailless.and(near_trailless.or(near_7)).and_not(near_3), 13);
    transitions.set(on, 1);

    let erases = near_plain.or(near_3).or(near_7).or(near_9).or(near_11).or(near_trailless).or(near_14);
    transitions.set(is(planes, 14), 0);
    transitions.set(is(planes, 16).and(erases), 14);
    transitions.set(is(planes, 24).and(erases.or(near_18)).or(is(planes, 20).and(near_18)), 18);
    transitions.set(is(planes, 18).and(near_22), 22);
    transitions.set(is(planes, 22).and(near_20), 20);
    transitions.finish(planes);
}

#[inline(always)]
fn investigator_signals<B: Bits>(planes: &[B]) -> [B; 6] {
    let (live, others) = (planes[0], &planes[1..]);
    let counts = live.or(is_among(others, [2, 4, 6, 8, 10, 12, 15, 16]));
    [
        counts.or(is_among(others, [17, 19])),
        counts.or(is_among(others, [18, 20])),
        is_among(others, [2, 3, 6, 7, 14, 16]),
        is_among(others, [8, 9, 12, 13, 14]),
        is_among(others, [15, 16]),
        live,
    ]
}

#[inline(always)]
fn update_investigator<B: Bits>(planes: &mut [B], answers: &[B]) {
    let (is_born, survives, is_killed, is_forced) = (answers[0], answers[1], answers[2], answers[3]);
    let is_barren = answers[4].and_not(answers[5]);
    let (live, others) = (planes[0], &mut planes[1..]);
    let is_born = is(others, 0).and(is_forced.or(is_born.and_not(is_barren)));
    // Some states swap with a partner in every generation. Swapping 6 with 7, 10 with 11, or 12 with 13 flips the
    // lowest bit, and swapping 19 with 20 flips the lowest three.
    let (blinks, blinks_widely) = (is_among(&others[1..], [3, 5, 6]), is_among(others, [19, 20]));
    others[0] = others[0].xor(blinks.or(blinks_widely));
    others[1] = others[1].xor(blinks_widely);
    others[2] = others[2].xor(blinks_widely);
    planes[0] = live.select(survives.and_not(is_killed), is_born);
}
