//! A sweep's machine code in executable memory, and the call to it.

use std::mem::MaybeUninit;
use std::sync::LazyLock;

use fearless_simd::Level;
use memmap2::{Mmap, MmapMut};

use super::encode::encode;
use super::pipeline::Pipeline;
use super::registers::{Allocation, Location, MachineStep};
use super::ternary::fuse;
use crate::circuit::rule_logic::RuleLogic;
use crate::circuit::simd::lanes_of;
use crate::circuit::sweep::pair::{PairNetlist, SweepShape};
use crate::circuit::sweep::row_layout::Prefetch;
use crate::memory::CacheLine;

/// The most vectors that a sweep may spill to the stack.
const SCRATCH_LINES: usize = 512;

pub(in crate::circuit::sweep) struct NativeSweep {
    code: Mmap,
    /// The offset in `code` at which the function starts, after its constants.
    entry: usize,
    /// The number of words in two rows of cells.
    pair_words: usize,
    /// The number of words in two rows of the mask of cells that must stay dead, or 0 if the sweep has no such mask.
    blocked_words: usize,
}

impl NativeSweep {
    /// Whether the processor has the instructions, and the system lets a program make code.
    pub(in crate::circuit::sweep) fn is_possible(level: Level) -> bool {
        static IS_ALLOWED: LazyLock<bool> = LazyLock::new(|| executable(&[0]).is_some());
        level.as_avx2().is_some() && *IS_ALLOWED
    }

    /// Compiles a sweep. Returns `None` if the system refuses executable memory, or if the netlist needs too much
    /// scratch space.
    pub(in crate::circuit::sweep) fn new(logic: &RuleLogic, shape: SweepShape, level: Level) -> Option<Self> {
        assert!(level.as_avx2().is_some() && shape.lanes == lanes_of(level));
        let allocation = if level.as_avx512().is_some() {
            let mut pipeline = Pipeline::new(PairNetlist::new::<true>(logic, shape), shape);
            fuse(&mut pipeline);
            Allocation::new(&pipeline, 32)
        } else {
            Allocation::new(&Pipeline::new(PairNetlist::new::<false>(logic, shape), shape), 16)
        };
        if allocation.scratch_vectors > SCRATCH_LINES {
            return None;
        }
        let blocked_vectors = 2 * shape.layout.vectors() * usize::from(shape.is_masked);
        let is_within = |location: &Location| match *location {
            Location::Register(_) => true,
            Location::Cells(vector) => vector < 4 * shape.row_vectors(),
            Location::Blocked(vector) => vector < blocked_vectors,
            Location::Scratch(vector) => vector < allocation.scratch_vectors,
            Location::Constant(nth) => nth < allocation.constants.len(),
        };
        assert!(allocation.steps.iter().flatten().all(|step| match step {
            MachineStep::Move(Location::Blocked(_) | Location::Constant(_), _) => false,
            MachineStep::Move(to, from) => is_within(to) && is_within(from),
            MachineStep::Compute(_, _, from) => from.iter().all(is_within),
        }));
        Some(Self {
            code: executable(&encode(&allocation, shape).expect("every step has an instruction"))?,
            entry: size_of_val(&allocation.constants[..]),
            pair_words: 2 * shape.row_vectors() * shape.lanes,
            blocked_words: blocked_vectors * shape.lanes,
        })
    }

    /// Steps the first `rows` rows of `cells` by one generation.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(in crate::circuit::sweep) fn sweep(&self, cells: &mut [u64], rows: usize, blocked: &[u64], ahead: Prefetch) {
        type Function = unsafe extern "sysv64" fn(*mut u64, *const u64, usize, *mut CacheLine, usize, usize);
        let iterations = (rows / 2).saturating_sub(1);
        assert!(iterations > 0 && cells.len() >= self.pair_words.saturating_mul(iterations + 1));
        assert!(blocked.len() >= iterations * self.blocked_words);
        let mut scratch = MaybeUninit::<[CacheLine; SCRATCH_LINES]>::uninit();
        // SAFETY: the code is a function of this type, in instructions that the level proves the processor to have.
        // `new` checked that each iteration stays within two pairs of cells and one of blocked cells, and within the
        // scratch and the constants, and that it writes only cells and scratch. An iteration moves on by one pair, and
        // the slices are long enough for all of them. Scratch is written before it is read. A prefetch cannot fault.
        unsafe {
            let function = std::mem::transmute::<*const u8, Function>(self.code[self.entry..].as_ptr());
            function(
                cells.as_mut_ptr(),
                blocked.as_ptr(),
                iterations,
                scratch.as_mut_ptr().cast(),
                ahead.start,
                ahead.stride,
            );
        }
    }
}

/// Copies code into executable memory, or returns `None` if the system refuses. The memory is never writable and
/// executable at once.
fn executable(code: &[u8]) -> Option<Mmap> {
    let mut memory = MmapMut::map_anon(code.len()).ok()?;
    memory.copy_from_slice(code);
    memory.make_exec().ok()
}
