//! A rule prepared for stepping subgrids: its kernel, and a pool of subgrids to reuse.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, PoisonError};

use fearless_simd::Level;

use super::cells::{Subgrid, SubgridShape};
use super::range_kernel::RangeKernel;
use super::sweep_kernel;
use super::tree_kernel::TreeKernel;
use crate::circuit::simd::lanes_of;
use crate::circuit::sweep::Sweeper;
use crate::memory::Budget;
use crate::rule::{KernelKind, Rule};

enum SubgridKernel {
    Sweeps(Arc<Sweeper>),
    Tree(TreeKernel),
    Range(RangeKernel),
}

pub(crate) struct SubgridStepper {
    rule: Rule,
    lanes: usize,
    kernel: SubgridKernel,
    /// The subgrids that no thread is using.
    spare: Mutex<Vec<Subgrid>>,
}

impl SubgridStepper {
    pub(crate) fn new(rule: Rule, level: Level) -> Self {
        let kernel = match rule.capabilities().kernel {
            KernelKind::Logic => {
                SubgridKernel::Sweeps(Sweeper::of(rule, level).expect("a rule that is logic has a sweeper"))
            }
            KernelKind::Tree(definition) => SubgridKernel::Tree(TreeKernel::new(rule, definition.tree(), level)),
            KernelKind::Range(range) => SubgridKernel::Range(RangeKernel::new(range, level)),
        };
        Self { rule, lanes: lanes_of(level), kernel, spare: Mutex::default() }
    }

    pub(crate) fn rule(&self) -> Rule {
        self.rule
    }

    /// The number of words in a vector. A subgrid that is narrower than a vector costs as much as one that fills it.
    pub(crate) fn lanes(&self) -> usize {
        self.lanes
    }

    /// The number of subgrids of this width and height that the memory limit allows at once. At long ranges each takes
    /// tens of megabytes. Together they get a quarter of the limit plus 16 MiB, so a tight limit means fewer threads.
    pub(crate) fn most_at_once(&self, [width, rows]: [usize; 2], budget: Budget) -> usize {
        /// Subgrids may take this much beyond their share of the limit, as part of the program's fixed overhead.
        const FREE_BYTES: u64 = 16 << 20;
        let scratch = match &self.kernel {
            SubgridKernel::Sweeps(_) => 0,
            SubgridKernel::Tree(_) => 5 * rows / 2,
            SubgridKernel::Range(kernel) => kernel.column_bytes(rows),
        };
        let bytes = width * ((self.rule.planes() + 1) * rows / 8 + scratch);
        ((budget.limit() / 4 + FREE_BYTES) / bytes as u64).try_into().unwrap_or(usize::MAX)
    }

    /// Returns the fewest of `jobs` that one thread should take in a row. Larger shares keep fewer threads busy, so
    /// that at most [`Self::most_at_once`] subgrids of this `size` are in memory.
    pub(crate) fn least_share(&self, jobs: usize, size: [usize; 2], budget: Budget) -> usize {
        let most = self.most_at_once(size, budget).max(1);
        if most < rayon::current_num_threads() { jobs.div_ceil(most) } else { 1 }
    }

    /// Lends a subgrid from the pool to `work`, so that its memory need not be allocated each time.
    pub(crate) fn with_subgrid<T>(&self, work: impl FnOnce(&mut Subgrid) -> T) -> T {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let mut subgrid = spare().pop().unwrap_or_default();
        let outcome = work(&mut subgrid);
        spare().push(subgrid);
        outcome
    }

    /// Gives a subgrid `rows` rows of `words` words, with no cell blocked. The caller must then write all of its cells.
    pub(crate) fn reshape(&self, subgrid: &mut Subgrid, words: usize, rows: usize) {
        subgrid.reshape(SubgridShape { words, stride: words.next_multiple_of(self.lanes), rows }, self.rule.planes());
    }

    /// Steps a subgrid in place. Each generation leaves a wider border of wrong cells, which grows by the rule's reach.
    /// Under a long range, the border at each side is one column wider still. `is_odd` is the parity of the world's
    /// generation at the start.
    pub(crate) fn step(&self, subgrid: &mut Subgrid, generations: u32, is_odd: bool) {
        self.step_unless(&AtomicBool::new(false), subgrid, generations, is_odd);
    }

    /// Steps a subgrid as [`Self::step`] does, but may stop early once `cancel` is set, and any cell may then be wrong.
    pub(crate) fn step_unless(&self, cancel: &AtomicBool, subgrid: &mut Subgrid, generations: u32, is_odd: bool) {
        let reach = self.rule.reach() as usize;
        let steps = (0..generations as usize).map(|done| {
            let spoilt = (done + 1) * reach;
            (spoilt..subgrid.shape.rows - spoilt, is_odd != (done % 2 == 1))
        });
        let steps: Vec<_> = steps.collect();
        match &self.kernel {
            SubgridKernel::Sweeps(sweeper) => {
                steps.into_iter().for_each(|(rows, is_odd)| sweep_kernel::step(sweeper, subgrid, rows, is_odd))
            }
            SubgridKernel::Range(kernel) => {
                steps.into_iter().for_each(|(rows, is_odd)| kernel.step(subgrid, rows, is_odd, cancel))
            }
            SubgridKernel::Tree(_) if generations == 0 => {}
            SubgridKernel::Tree(kernel) => kernel.step(subgrid, generations as usize),
        }
    }
}
