//! Gosper's Hashlife, for patterns that repeat in space and time.
//!
//! The world is a quadtree in which equal squares are one node. Nothing travels faster than one cell a generation,
//! so a square decides the future of its central half for a quarter of its width in generations. A node remembers
//! that future, and builds it from those of nine overlapping squares of half its width, then four more. A pattern
//! that keeps meeting known squares therefore leaps ahead in time that grows with the logarithm of the leap.
//!
//! The time goes in cache misses, not arithmetic. So the leaves are large, 32 by 32, and four of them are stepped up
//! to 16 generations with SIMD, which costs about as much as a few misses. Above them, nodes are worked on in batches,
//! which threads share. Squares are named by their contents, so the cells are the same however the threads interleave.
//!
//! A leaf has a plane for each bit of the state, and one for obstacles, which also make the edge of a bounded grid.
//! Under Super and Investigator it is 8 by 8, and under a rule table 4 by 4, with a byte for each cell. History mostly
//! needs only two states: see `history.rs`.
//!
//! A square decides its centre only because nothing outruns one cell a generation, so Hashlife cannot run long ranges.
//! A triangular rule reaches two columns, and each of its squares leaps half as far. Under that and Margolus rules
//! every square starts at even coordinates, so that equal squares have equal futures.
//!
//! Hashlife knows only the infinite plane, and `framing.rs` builds other topologies on that.
//!
//! The threads share one store, with no global lock. A thread *claims* a node by atomically marking its future as in
//! progress, and hands half of a claimed batch to any thread that is idle. Growing a table or collecting garbage stops
//! them all, and the leap starts again from what is remembered. Ids differ from run to run, but cells never do.
//!
//! When memory runs out, the step in progress is abandoned, garbage is collected, and the step is tried again, smaller
//! if need be.

mod base_case;
mod collect;
mod framing;
mod future;
mod history;
mod items;
mod leaf;
mod node;
mod quadtrees;
mod root;
mod store;
mod table;
mod team;
mod whole_world;

use std::sync::Arc;

use num_bigint::BigUint;

use self::base_case::BaseCase;
use self::framing::{framed, is_framed, longest_exponent};
use self::future::future_of;
use self::leaf::LeafFormat;
use self::node::Leap;
use self::root::{Root, inner_half};
use self::store::Store;
use self::table::Full;
use self::team::Interruption;
use super::cycle::{self, CycleFinder, FiniteEngine};
use super::drawable::Drawable;
use super::interface::{Engine, EngineClass, EngineStatus, SparseEngine};
use super::options::{Purpose, Setup};
use super::run::RunControl;
use super::wait::Polled;
use crate::cells::patch::Patch;
use crate::cells::tree::{Id, Quadtree};
use crate::cells::{Plane, Planes, Rect};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::{Budget, Lease};
use crate::rule::Suffix;
use crate::world::{Census, Spec, Topology};

/// The first leap makes at most 2 to this power generations. Leaps double from there, so that progress shows and an
/// interruption loses little.
const FIRST_EXPONENT: u32 = 6;

pub(super) fn new(spec: Spec, trees: &Planes<Arc<Quadtree>>, setup: &Setup) -> Result<Box<dyn Engine>> {
    let Spec { rule, topology } = spec;
    let has_obstacles = !trees.obstacles.is_empty() || matches!(topology, Topology::Bounded(_) | Topology::Strip(_));
    let has_changes =
        rule.suffix() == Some(Suffix::History) && !is_framed(topology) && history::is_passive(trees, setup.budget)?;
    let rule = if has_changes { rule.without_suffix() } else { rule };
    let base_case = BaseCase::new(rule, setup.simd);
    let format = base_case.leaf_format(rule, has_obstacles).with_changes(has_changes);
    let mut engine = Hashlife::new(spec, base_case, format, &trees.obstacles, setup);
    engine.load(trees)?;
    Ok(Box::new(engine))
}

struct Hashlife {
    store: Store,
    root: Root,
    spec: Spec,
    /// For a torus, a tube or a strip, the world with the copies or walls that `framing.rs` has put around it, and the
    /// base-2 logarithm of the leap that they suffice for. It is kept so that an interrupted leap can resume.
    framed: Option<(Root, u32)>,
    cycle_finder: CycleFinder,
    /// The world's obstacles. Stepping never changes them, so they are kept here and not copied back out of the store.
    obstacles: Arc<Quadtree>,
    base_case: BaseCase,
    budget: Budget,
    lease: Lease,
    /// Whether `lease` holds the whole of this engine's memory limit, and not only the bytes in use. The tables grow
    /// without checking what other engines have taken, so each of a search's several engines sets its share aside in
    /// advance.
    reserves_budget: bool,
    /// The generations made since the world was loaded or last edited.
    elapsed: BigUint,
    /// A limit on leaps of 2 to this power generations, set after a longer leap has failed to fit in memory.
    largest_exponent: Option<u32>,
    leaps_since_collection: u32,
    /// Whether the tables held only the world, and no remembered futures, when the leap in progress began.
    started_clean: bool,
    has_collected: bool,
}

impl Hashlife {
    fn new(spec: Spec, base_case: BaseCase, format: LeafFormat, obstacles: &Arc<Quadtree>, setup: &Setup) -> Self {
        let longest_leap = longest_exponent(spec.topology).map(|exponent| 1 << exponent);
        let mut engine = Self {
            spec,
            framed: None,
            cycle_finder: CycleFinder::new(longest_leap.is_some(), longest_leap.unwrap_or_default()),
            store: Store::new(format, setup.budget),
            root: Root::of_cells(Id::EMPTY, obstacles.root_square().clone()),
            obstacles: obstacles.clone(),
            base_case,
            budget: setup.budget,
            lease: setup.budget.lease(),
            reserves_budget: setup.purpose == Purpose::Search,
            elapsed: BigUint::ZERO,
            largest_exponent: None,
            leaps_since_collection: 0,
            started_clean: false,
            has_collected: false,
        };
        engine.raise_budget(setup.budget);
        engine
    }

    /// Chooses the next leap. Returns the leap, its number of generations, and the exponent of the least power of two
    /// that is not less than that number.
    ///
    /// The remaining generations are split into powers of two, which are made from the smallest up. So the short leaps
    /// come first, while a growing pattern is still small.
    fn next_leap(&self, run: &RunControl) -> (Leap, BigUint, u32) {
        let doublings = self.elapsed.bits().saturating_sub(1) as u32;
        let fitting = longest_exponent(self.spec.topology).unwrap_or(u32::MAX);
        let allowed = doublings.max(FIRST_EXPONENT).min(self.largest_exponent.unwrap_or(u32::MAX)).min(fitting);
        let remainder = run.remaining().iter_u32_digits().next().unwrap_or(0) % self.store.format.base_generations();
        if remainder > 0 && remainder.next_power_of_two().ilog2() <= allowed {
            return (Leap::exactly(remainder), remainder.into(), remainder.next_power_of_two().ilog2());
        }
        let exponent = (run.remaining().trailing_zeros().unwrap_or(0) as u32).min(allowed);
        (Leap::power_of_two(exponent), BigUint::from(1u32) << exponent, exponent)
    }

    /// Makes one leap on a torus, a tube or a strip. The outer error ends the run. The inner one ends only this
    /// attempt, which the caller may repeat.
    fn leap_framed(
        &mut self,
        leap: Leap,
        exponent: u32,
        run: &RunControl,
    ) -> Result<std::result::Result<(), Interruption>> {
        let outer = match self.framed.take() {
            Some((outer, made_for)) if made_for == exponent => outer,
            _ => {
                let trees = Planes::from_states(self.states(None)?, self.obstacles.clone());
                let trees = framed(trees, self.spec, exponent, self.budget)?;
                match self.store.toggled(Id::EMPTY, &trees) {
                    Ok(id) => Root::of_cells(id, trees.live.root_square().clone()),
                    Err(Full) => return Ok(Err(Interruption::Full)),
                }
            }
        };
        let (ids, level) = ([outer.ids[0], Id::EMPTY], outer.root_square.level);
        let root_square = inner_half(&outer.root_square);
        self.framed = Some((outer, exponent));
        Ok(self.future_of(ids, level, leap, run).map(|[id, _]| self.set_root(Root::of_cells(id, root_square))))
    }

    /// Calls [`future_of`], and calls it again each time that it fills a table that can still grow.
    fn future_of(
        &mut self,
        ids: [Id; 2],
        level: u32,
        leap: Leap,
        run: &RunControl,
    ) -> std::result::Result<[Id; 2], Interruption> {
        loop {
            match future_of(&mut self.store, &self.base_case, ids, level, leap, run) {
                Err(Interruption::Full) => self.store.grow()?,
                outcome => return outcome,
            }
        }
    }

    fn set_root(&mut self, root: Root) {
        (self.root, self.framed) = (root, None);
    }

    fn leap(&mut self, leap: Leap, exponent: u32, run: &RunControl) -> std::result::Result<(), Interruption> {
        let root = self.root.clone().fitted(exponent, &mut self.store)?;
        let (outer, [_, touched, marked]) = (root.clone().padded(&mut self.store)?, root.ids);
        let [cells, touched] = self.future_of([outer.ids[0], touched], outer.root_square.level, leap, run)?;
        self.root = Root { ids: [cells, touched, marked], ..root };
        Ok(())
    }

    fn count_memory(&mut self) {
        self.lease.set(self.store.bytes_in_use().max(if self.reserves_budget { self.budget.limit() } else { 0 }));
    }

    /// Frees space after a leap has filled a table, by moving memory between the tables or by collecting garbage. Fails
    /// if even one generation does not fit in empty tables.
    fn make_room(&mut self, exponent: u32, run: &RunControl) -> Result<()> {
        if self.store.rebalance() {
            return Ok(());
        }
        // If no leap has fitted in memory since the last collection, this one would fail again, so its length is
        // halved.
        let never_fitted = self.leaps_since_collection == 0;
        if never_fitted && exponent == 0 && self.started_clean {
            return Err(self.budget.exhausted());
        }
        if never_fitted {
            self.largest_exponent = Some(exponent.saturating_sub(1));
        }
        let kept_results = self.store.collect(&mut self.root.ids, !never_fitted || exponent > 0, Some(run));
        (self.started_clean, self.leaps_since_collection) = (!kept_results, 0);
        (self.has_collected, self.framed) = (true, None);
        Ok(())
    }
}

impl FiniteEngine for Hashlife {
    fn cycle_finder(&mut self) -> &mut CycleFinder {
        &mut self.cycle_finder
    }

    fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        const LEAPS_TO_DOUBLE: u32 = 4;
        loop {
            let (leap, generations, exponent) = self.next_leap(run);
            let outcome = match is_framed(self.spec.topology) {
                true => self.leap_framed(leap, exponent, run)?,
                false => self.leap(leap, exponent, run),
            };
            self.count_memory();
            match outcome {
                Ok(()) => {
                    self.elapsed += &generations;
                    run.completed(generations);
                    (self.leaps_since_collection, self.started_clean) =
                        (self.leaps_since_collection.saturating_add(1), false);
                    if self.leaps_since_collection.is_multiple_of(LEAPS_TO_DOUBLE)
                        && self.largest_exponent == Some(exponent)
                    {
                        self.largest_exponent = Some(exponent + 1);
                    }
                }
                Err(Interruption::Full) => self.make_room(exponent, run)?,
                Err(Interruption::Interrupted) => return Ok(Polled::Ready(())),
            }
            if run.should_return() {
                return Ok(Polled::Ready(()));
            }
        }
    }

    fn fingerprint(&mut self) -> Result<Polled<u64>> {
        Ok(Polled::Ready(cycle::joined(self.states(None)?.iter().map(|tree| tree.fingerprint()))))
    }

    fn copy(&mut self) -> Result<Polled<Option<Vec<Plane>>>> {
        Ok(Polled::Ready(Some(self.states(None)?.into_iter().map(Plane::Tree).collect())))
    }
}

impl Engine for Hashlife {
    fn kind(&self) -> EngineKind {
        EngineKind::Hashlife
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        cycle::advance(self, run)
    }

    fn status(&self) -> EngineStatus {
        EngineStatus {
            is_periodic: self.cycle_finder.has_period(),
            is_short_of_memory: self.has_collected,
            ..EngineStatus::default()
        }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Sparse(self)
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let Some(area) = Rect::around(patch.flips.iter().map(|flips| flips.bounds())) else { return Ok(true) };
        if !self.store.format.has_obstacles && !patch.flips.obstacles.is_empty() {
            return Ok(false);
        }
        let edited = self.edited(patch, &area)?;
        self.count_memory();
        let Some(root) = edited else { return Ok(false) };
        self.obstacles.toggle(&patch.flips.obstacles)?;
        self.set_root(root);
        self.cycle_finder.restart();
        (self.elapsed, self.started_clean) = (BigUint::ZERO, false);
        Ok(true)
    }

    fn free_spare_memory(&mut self) {
        // Collecting garbage takes time, and is of no use while there is room for a copy of all that the tables hold.
        if self.budget.available() < self.budget.limit().min(2 * self.store.bytes_in_use()) {
            self.store.collect(&mut self.root.ids, false, None);
            self.framed = None;
            self.store.shrink();
            self.count_memory();
        }
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    fn census(&self) -> Result<Census> {
        Census::of(&Planes::new(self.plane(0, None)?, self.obstacles.clone()).into_planes(), Budget::UNLIMITED)
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        Ok(Planes::from_states(self.states(None)?, self.obstacles.clone()).into_planes())
    }
}

impl SparseEngine for Hashlife {
    fn cells_near(&self, mask: &Arc<Quadtree>) -> Result<Planes<Plane>> {
        Ok(Planes::from_states(self.states(Some(mask))?, self.obstacles.clone()).into_planes())
    }

    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<bool> {
        let Some(contents) = self.root_contents(trees.clone())? else { return Ok(false) };
        // Reserve memory for the copy in the tables. It adds a future and a hash slot to each square of the trees, and
        // so takes about 1.5 times their bytes.
        self.lease.grow_to(self.budget.limit().min(contents.iter().map(Planes::bytes).sum::<u64>() / 2 * 3))?;
        let mut is_clean = false;
        let root = loop {
            match self.root_of(&contents) {
                Ok(root) => break root,
                Err(Full) if self.store.rebalance() => {}
                Err(Full) if is_clean => return Err(self.budget.exhausted()),
                Err(Full) => {
                    self.store.collect(&mut [], false, None);
                    is_clean = true;
                }
            }
        };
        self.set_root(root);
        self.cycle_finder.restart();
        self.count_memory();
        (self.elapsed, self.started_clean, self.has_collected) = (BigUint::ZERO, false, false);
        Ok(true)
    }

    fn raise_budget(&mut self, mut budget: Budget) {
        if self.reserves_budget {
            self.lease.set(0);
            budget = budget.with_limit((budget.available() / 2).max(self.store.bytes_in_use()));
        }
        self.store.set_budget(budget);
        (self.budget, self.largest_exponent) = (budget, None);
        self.count_memory();
    }
}
