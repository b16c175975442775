//! The widest vectors that the processor has, chosen at run time: AVX-512, AVX2, SSE, NEON or plain words.
//!
//! Code that is generic over [`Simd`] gets those instructions only where it is inlined into [`CompiledRule::run`].
//! So it is all `#[inline(always)]`, and it avoids closures, which the compiler may leave as calls.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::choice::Circuit;
use super::general::Diagram;
use super::life::Life;
use super::logic::{Bits, Logic};
use super::totalistic::Totalistic;
use crate::rule::BinaryRule;

/// The most lanes in any [`Vector`].
pub(crate) const MOST_LANES: usize = 8;

/// Lanes of 64 cells.
#[derive(Clone, Copy)]
pub(crate) struct Vector<S: Simd>(S::u64s);

impl<S: Simd> Vector<S> {
    pub(crate) const LANES: usize = S::u64s::LEN;

    #[inline(always)]
    pub(crate) fn splat(simd: S, word: u64) -> Self {
        Self(S::u64s::splat(simd, word))
    }

    /// From the first of `words`.
    #[inline(always)]
    pub(crate) fn load(simd: S, words: &[u64]) -> Self {
        Self(S::u64s::from_slice(simd, &words[..Self::LANES]))
    }

    #[inline(always)]
    pub(crate) fn load_bytes(simd: S, bytes: &[u8]) -> Self {
        Self(S::u8s::from_slice(simd, &bytes[..8 * Self::LANES]).bitcast())
    }

    #[inline(always)]
    pub(crate) fn store(self, words: &mut [u64]) {
        self.0.store_slice(&mut words[..Self::LANES]);
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(self.0.as_slice())
    }

    /// Each lane's predecessor, the first taken from the end of `previous`.
    #[inline(always)]
    pub(crate) fn lanes_before(self, previous: Self) -> Self {
        Self(match Self::LANES {
            2 => previous.0.slide::<1>(self.0),
            4 => previous.0.slide::<3>(self.0),
            _ => previous.0.slide::<7>(self.0),
        })
    }

    /// Each lane's successor, the last taken from the start of `next`.
    #[inline(always)]
    pub(crate) fn lanes_after(self, next: Self) -> Self {
        Self(self.0.slide::<1>(next.0))
    }

    /// The lanes of both in turn.
    #[inline(always)]
    pub(crate) fn interleave(self, other: Self) -> [Self; 2] {
        let (low, high) = self.0.interleave(other.0);
        [Self(low), Self(high)]
    }

    /// The west and east neighbours, where each lane is a row of its own.
    #[inline(always)]
    pub(crate) fn neighbours_in_lanes(self) -> [Self; 2] {
        [Self(self.0 + self.0), Self(self.0 >> 1)]
    }

    /// The west and east neighbours, where the whole vector is one row whose ends meet.
    #[inline(always)]
    pub(crate) fn neighbours_across_lanes(self) -> [Self; 2] {
        self.neighbours_between(self.lanes_before(self), self.lanes_after(self))
    }

    /// The west and east neighbours, given the vectors that start a word earlier and a word later in the same row.
    #[inline(always)]
    pub(crate) fn neighbours_between(self, before: Self, after: Self) -> [Self; 2] {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.0.token().level().as_avx512() {
            let [west, east] = x86::funnel_shifts(avx512, before.lanes(), self.lanes(), after.lanes());
            return [Self::load(self.0.token(), &west), Self::load(self.0.token(), &east)];
        }
        [Self((self.0 + self.0) | (before.0 >> 63)), Self((self.0 >> 1) | (after.0 << 63))]
    }

    /// With zeros after them.
    #[inline(always)]
    pub(crate) fn lanes(self) -> [u64; MOST_LANES] {
        let mut lanes = [0; MOST_LANES];
        self.store(&mut lanes);
        lanes
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm512_shldi_epi64, _mm512_shrdi_epi64, _mm512_ternarylogic_epi64};

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn table<const TABLE: i32>(avx512: Avx512, a: [u64; 8], b: [u64; 8], c: [u64; 8]) -> [u64; 8] {
            cast(_mm512_ternarylogic_epi64::<TABLE>(cast(a), cast(b), cast(c)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn funnel_shifts(avx512: Avx512, before: [u64; 8], row: [u64; 8], after: [u64; 8]) -> [[u64; 8]; 2] {
            [
                cast(_mm512_shldi_epi64::<1>(cast(row), cast(before))),
                cast(_mm512_shrdi_epi64::<1>(cast(row), cast(after))),
            ]
        }
    );
}

impl<S: Simd> Bits for Vector<S> {
    const TERNARY: bool = cfg!(target_arch = "x86_64") && Self::LANES == 8;

    #[inline(always)]
    fn constant(self, ones: bool) -> Self {
        Self::splat(self.0.token(), if ones { u64::MAX } else { 0 })
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline(always)]
    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx512) = self.0.token().level().as_avx512() {
            return Self::load(
                self.0.token(),
                &x86::table::<TABLE>(avx512, self.lanes(), second.lanes(), third.lanes()),
            );
        }
        let mut result = self.constant(false);
        for case in 0..8 {
            let mut matches = self.constant(TABLE >> case & 1 == 1);
            for (input, bit) in [(self, 4), (second, 2), (third, 1)] {
                matches = matches.and(input.xor(self.constant(case & bit == 0)));
            }
            result = result.or(matches);
        }
        result
    }
}

/// Work that is compiled for every instruction set and kind of circuit.
pub(crate) trait SimdKernel {
    type Output;

    fn run<S: Simd>(self, simd: S, logic: impl Logic<Vector<S>>) -> Self::Output;
}

/// A rule's circuit and the instructions to run it with.
pub(crate) struct CompiledRule {
    level: Level,
    circuit: Circuit,
}

impl CompiledRule {
    pub(crate) fn new(rule: &BinaryRule, level: Level) -> Self {
        Self { level, circuit: Circuit::new(rule) }
    }

    pub(crate) fn vector_bytes(&self) -> usize {
        8 * lanes_of(self.level)
    }

    #[inline]
    pub(crate) fn run<K: SimdKernel>(&self, kernel: K) -> K::Output {
        match &self.circuit {
            Circuit::Life => dispatch!(self.level, simd => kernel.run(simd, Life)),
            Circuit::Totalistic(totalistic) => self.run_totalistic(kernel, *totalistic),
            Circuit::General(diagram) => self.run_general(kernel, diagram),
        }
    }

    /// Kept out of line, like the next, so that Life does not pay for their larger stack frames.
    #[inline(never)]
    fn run_totalistic<K: SimdKernel>(&self, kernel: K, totalistic: Totalistic) -> K::Output {
        dispatch!(self.level, simd => kernel.run(simd, totalistic.evaluator(Vector::splat(simd, 0))))
    }

    #[inline(never)]
    fn run_general<K: SimdKernel>(&self, kernel: K, diagram: &Diagram) -> K::Output {
        dispatch!(self.level, simd => kernel.run(simd, diagram.evaluator(Vector::splat(simd, 0))))
    }
}

/// The words in a vector.
pub(super) fn lanes_of(level: Level) -> usize {
    #[inline(always)]
    fn lanes<S: Simd>(_: S) -> usize {
        Vector::<S>::LANES
    }
    dispatch!(level, simd => lanes(simd))
}

/// Every instruction set that this processor has, best first, with its name.
#[cfg(any(feature = "window", feature = "cli", test))]
pub(crate) fn levels() -> Vec<(&'static str, Level)> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let found = [
        ("AVX-512", best.as_avx512().map(|simd| simd.level())),
        ("AVX2", best.as_avx2().map(|simd| simd.level())),
        ("SSE4.2", best.as_sse4_2().map(|simd| simd.level())),
        ("SSE2", Some(Level::baseline())),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let found = [(if cfg!(target_arch = "aarch64") { "NEON" } else { "portable vectors" }, Some(best))];
    found.into_iter().filter_map(|(name, level)| Some((name, level?))).collect()
}
