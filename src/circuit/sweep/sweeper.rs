//! A rule prepared for *sweeps*, each of which steps rows of cells by one generation as bit-sliced logic. Its kernels
//! are made when they are first needed. They are made again once enough cells have been stepped to pay for a longer
//! search for a short circuit.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use fearless_simd::{Level, dispatch};

use super::counting;
use super::interpreter::Interpreter;
#[cfg(target_arch = "x86_64")]
use super::native::NativeSweep;
use super::pair::{PairNetlist, SweepShape};
use super::row_layout::{Prefetch, RowLayout};
use crate::cells::geometry::Parity;
use crate::circuit::life_circuit::Life;
use crate::circuit::rule_logic::{Circuit, RuleLogic};
use crate::circuit::simd::{Vector, are_same, lanes_of};
use crate::circuit::synthesis::SearchEffort;
use crate::circuit::totalistic::Totalistic;
use crate::rule::Rule;

/// The ever longer searches for a short circuit, each with the number of vectors of cells that must be stepped before
/// it is made. Stepping them takes 10 to 20 times as long as the search, so a short run loses little to searching.
const EFFORTS: [(SearchEffort, u64); 3] =
    [(SearchEffort::Draft, 0), (SearchEffort::Brief, 1 << 23), (SearchEffort::Thorough, 1 << 28)];

/// The code that runs a sweep: generated machine code, a kernel that is compiled ahead of time, or the interpreter.
enum SweepKernel {
    #[cfg(target_arch = "x86_64")]
    Native(NativeSweep),
    Life,
    Totalistic(Totalistic),
    Interpreted(Interpreter),
}

/// The logic that one of the searches in [`EFFORTS`] has found, and the kernels made from it. An alternating rule has
/// one set for even generations and one for odd ones.
#[derive(Default)]
struct KernelSet {
    logic: OnceLock<RuleLogic>,
    /// The kernels, indexed by layout, by whether any cells are blocked, and by the parity of the first cell.
    kernels: [[[OnceLock<SweepKernel>; 4]; 2]; 3],
}

pub(crate) struct Sweeper {
    rule: Rule,
    planes: usize,
    level: Level,
    lanes: usize,
    /// Whether machine code can be generated for this processor.
    is_native: bool,
    /// The kernel sets, indexed by effort and then by the parity of the generation.
    sets: [[KernelSet; 2]; EFFORTS.len()],
    /// The effort whose kernels are in use, as an index into [`EFFORTS`].
    effort: AtomicUsize,
    stepped_vectors: AtomicU64,
}

impl Sweeper {
    /// Returns the sweeper for a rule, or `None` for a long range or a large table. Recent sweepers are cached and
    /// shared, because engines are often started anew.
    pub(crate) fn of(rule: Rule, level: Level) -> Option<Arc<Self>> {
        const MOST_KEPT: usize = 8;
        static RECENT: Mutex<Vec<Arc<Sweeper>>> = Mutex::new(Vec::new());
        if !RuleLogic::exists_for(rule) {
            return None;
        }
        let mut recent = RECENT.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &Arc<Self>| known.rule == rule && are_same(known.level, level);
        let known = recent.iter().position(is_same).map(|at| recent.remove(at));
        let sweeper = known.unwrap_or_else(|| Arc::new(Self::new(rule, level)));
        recent.insert(0, sweeper.clone());
        recent.truncate(MOST_KEPT);
        Some(sweeper)
    }

    fn new(rule: Rule, level: Level) -> Self {
        #[cfg(target_arch = "x86_64")]
        let is_native = NativeSweep::is_possible(level);
        #[cfg(not(target_arch = "x86_64"))]
        let is_native = false;
        let (sets, effort, stepped_vectors) = Default::default();
        Self { rule, planes: rule.planes(), level, lanes: lanes_of(level), is_native, sets, effort, stepped_vectors }
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    /// The number of words in a vector.
    pub(crate) fn lanes(&self) -> usize {
        self.lanes
    }

    /// The number of planes in the state.
    pub(crate) fn planes(&self) -> usize {
        self.planes
    }

    pub(crate) fn is_life(&self) -> bool {
        self.rule == Rule::default()
    }

    pub(crate) fn rule(&self) -> Rule {
        self.rule
    }

    /// Whether the sweeper can step rows that are laid out as [`RowLayout::WideStrip`].
    pub(crate) fn has_wide_strips(&self) -> bool {
        self.is_native
    }

    /// Returns the kernels that step rows of this layout through consecutive generations. `is_masked` says whether
    /// there is a mask of cells that must stay dead. `is_odd` is the parity of the world's generation at the start,
    /// and `corner` that of the first cell of the first row.
    #[inline(always)]
    pub(crate) fn sweeps(&self, layout: RowLayout, is_masked: bool, is_odd: bool, corner: Parity) -> Sweeps<'_> {
        // Each generation drops the first row, so the next starts one row further down.
        let corners = if self.rule.reads_position() { [corner, corner.moved_by(0, 1)] } else { Default::default() };
        let [shape, next_shape] =
            corners.map(|corner| SweepShape { layout, planes: self.planes, lanes: self.lanes, is_masked, corner });
        let effort = self.effort.load(Ordering::Relaxed);
        let kernels = [self.kernel(effort, is_odd, shape), self.kernel(effort, !is_odd, next_shape)];
        Sweeps { kernels, shape, level: self.level }
    }

    /// Records that some vectors of cells have been stepped. The thread that takes the total past a threshold in
    /// [`EFFORTS`] searches for a shorter circuit, while the other threads carry on with the kernels that they have.
    pub(crate) fn record_work(&self, vectors: usize) {
        let (effort, vectors) = (self.effort.load(Ordering::Relaxed), vectors as u64);
        let Some(&(next, mark)) = EFFORTS.get(effort + 1) else { return };
        // In a browser, skip the longest search for a circuit. A search never yields to the other threads, so that one
        // would freeze the page.
        if cfg!(browser) && matches!(next, SearchEffort::Thorough) {
            return;
        }
        let is_searched =
            |set: &KernelSet| matches!(set.logic.get(), Some(RuleLogic::Sliced { circuit: Circuit::Searched(_), .. }));
        if !self.sets[effort].iter().any(is_searched) {
            return;
        }
        let before = self.stepped_vectors.fetch_add(vectors, Ordering::Relaxed);
        if before < mark && before + vectors >= mark {
            for is_odd in [false, true] {
                self.logic(effort + 1, is_odd);
            }
            self.effort.store(effort + 1, Ordering::Relaxed);
        }
    }

    #[inline(always)]
    fn set(&self, effort: usize, is_odd: bool) -> &KernelSet {
        &self.sets[effort][usize::from(is_odd && self.rule.alternates())]
    }

    fn logic(&self, effort: usize, is_odd: bool) -> &RuleLogic {
        self.set(effort, is_odd).logic.get_or_init(|| {
            RuleLogic::new(self.rule, is_odd, |table| {
                let counting = Circuit::counting(table).filter(|_| !self.is_native && self.planes == 1);
                counting.unwrap_or_else(|| Circuit::shortest(table, EFFORTS[effort].0))
            })
        })
    }

    #[inline(always)]
    fn kernel(&self, effort: usize, is_odd: bool, shape: SweepShape) -> &SweepKernel {
        let corner = usize::from(shape.corner.x) + 2 * usize::from(shape.corner.y);
        self.set(effort, is_odd).kernels[shape.layout as usize][usize::from(shape.is_masked)][corner]
            .get_or_init(|| self.make_kernel(self.logic(effort, is_odd), shape))
    }

    fn make_kernel(&self, logic: &RuleLogic, shape: SweepShape) -> SweepKernel {
        #[cfg(target_arch = "x86_64")]
        if let Some(native) = self.is_native.then(|| NativeSweep::new(logic, shape, self.level)).flatten() {
            return SweepKernel::Native(native);
        }
        match (logic, shape.planes, shape.layout) {
            (RuleLogic::Sliced { circuit: Circuit::Life, .. }, 1, RowLayout::Blocks | RowLayout::Strip) => {
                SweepKernel::Life
            }
            (RuleLogic::Sliced { circuit: Circuit::Totalistic(rule), .. }, ..) => SweepKernel::Totalistic(*rule),
            _ => SweepKernel::Interpreted(Interpreter::new(&PairNetlist::new::<false>(logic, shape), shape)),
        }
    }
}

/// The kernels for a run of consecutive generations.
pub(crate) struct Sweeps<'a> {
    /// The kernels for the first generation and for the second, which then take turns.
    kernels: [&'a SweepKernel; 2],
    shape: SweepShape,
    level: Level,
}

impl Sweeps<'_> {
    /// Steps `cells` by one generation. `rows` is the number of rows before the first generation, which is even, and
    /// `done` is the number of generations made since. Each generation drops the first and the last row, and moves the
    /// rest up by one. `blocked` masks the cells that must stay dead; it is laid out like one plane, and its rows do
    /// not move. `ahead` is memory to prefetch on the way.
    #[inline(always)]
    pub(crate) fn step(&self, cells: &mut [u64], rows: usize, blocked: &[u64], done: usize, ahead: Prefetch) {
        let (rows, plane_words) = (rows - 2 * done, self.shape.layout.vectors() * self.shape.lanes);
        let blocked = if self.shape.is_masked { &blocked[(done + 1) * plane_words..] } else { &[] };
        match self.kernels[done % 2] {
            #[cfg(target_arch = "x86_64")]
            SweepKernel::Native(native) => native.sweep(cells, rows, blocked, ahead),
            portable => self.step_portably(portable, &mut cells[..rows * plane_words * self.shape.planes], blocked),
        }
        #[cfg(not(target_arch = "x86_64"))]
        let _ = ahead;
    }

    #[inline(never)]
    fn step_portably(&self, kernel: &SweepKernel, cells: &mut [u64], blocked: &[u64]) {
        let (layout, masks) = (self.shape.layout, self.shape.is_masked.then_some(blocked));
        dispatch!(self.level, simd => match kernel {
            SweepKernel::Totalistic(rule) => {
                counting::sweep(simd, rule.evaluator(Vector::splat(simd, 0)), layout, cells, masks)
            }
            SweepKernel::Interpreted(interpreter) => interpreter.sweep(simd, cells, blocked),
            _ => counting::sweep(simd, Life, layout, cells, masks),
        })
    }
}
