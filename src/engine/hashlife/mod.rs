//! Gosper's Hashlife, for patterns that repeat in space and time.
//!
//! The world is a quadtree in which equal squares are one node. Nothing travels faster than one cell a generation,
//! so a square decides the future of its central half for a quarter of its width in generations. A node remembers
//! that future, and builds it from those of nine overlapping squares of half its width, then four more. A pattern
//! that keeps meeting known squares therefore leaps ahead in time that grows with the logarithm of the leap.
//!
//! The time goes in cache misses, not arithmetic. So the leaves are large, 32 by 32, and four of them are stepped up
//! to 16 generations with SIMD, which costs about as much as one miss. Above them, nodes are worked on in batches.
//!
//! Obstacles are a second plane in each leaf, and the edge of a bounded grid is a ring of them. When memory runs
//! out, the step in progress is abandoned, garbage is collected, and the step is tried again, smaller if need be.

mod base_case;
mod collect;
mod future;
mod store;
mod table;

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use self::future::{Interruption, Recursion};
use self::store::{Leap, Store};
use self::table::Full;
use super::interface::{Engine, SparseEngine};
use super::options::Setup;
use super::run::RunControl;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::patch::Patch;
use crate::cells::tree::{Id, LEAF_LEVEL, Quadtree, RootSquare, TreeBuilder, check_level, quad_at, sixteenths};
use crate::cells::{Grid, Layer, Planes, Rect};
use crate::circuit::simd::CompiledRule;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::{Budget, Lease};
use crate::rule::Rule;
use crate::world::{Spec, Topology};

/// The smallest root whose sixteenths exist.
const LEAST_LEVEL: u32 = LEAF_LEVEL + 2;
/// The exponent of the first leap. Leaps double from there, so that progress shows and an interruption loses little.
const FIRST_EXPONENT: u32 = 6;

pub(super) fn new(spec: Spec, trees: &Planes<Arc<Quadtree>>, setup: &Setup) -> Result<Box<dyn SparseEngine>> {
    let (obstacles, budget) = (&trees.obstacles, setup.budget);
    let mut walled = trees.clone();
    if let Topology::Bounded(grid) = spec.topology {
        walled.obstacles = ring_around(grid, trees.live.root_square(), budget)?.union(obstacles, budget)?;
        let root_square = walled.obstacles.root_square().clone();
        walled = walled.try_map(|tree| tree.aligned_to(&root_square, budget))?;
    }
    let mut engine: Box<dyn SparseEngine> = match walled.obstacles.is_empty() {
        true => Box::new(Hashlife::<1>::new(&spec.rule, obstacles, setup)),
        false => Box::new(Hashlife::<2>::new(&spec.rule, obstacles, setup)),
    };
    engine.load(&walled).map(|()| engine)
}

/// The first of the planes, as the leaves hold them.
fn in_leaf_order<const PLANES: usize>(trees: &Planes<Arc<Quadtree>>) -> [&Quadtree; PLANES] {
    let mut planes = trees.iter();
    std::array::from_fn(|_| &**planes.next().unwrap_or(&trees.obstacles))
}

/// One cell thick is enough: nothing is born beyond it, because empty space stays empty.
fn ring_around(grid: Grid, near: &RootSquare, budget: Budget) -> Result<Arc<Quadtree>> {
    let outer = Rect::new(grid.corner().minus(&Point::new(1, 1)), grid.width() + 2, grid.height() + 2);
    let root_square = near.grown_over(&outer)?;
    Quadtree::filled(&outer, &root_square, budget)?
        .difference(&Quadtree::filled(&grid.rect(), &root_square, budget)?, budget)
}

#[derive(Clone)]
struct Root {
    id: Id,
    root_square: RootSquare,
}

struct Hashlife<const PLANES: usize> {
    store: Store<PLANES>,
    root: Root,
    /// Stepping never changes them, so they need not be copied back out.
    obstacles: Arc<Quadtree>,
    compiled_rule: CompiledRule,
    budget: Budget,
    lease: Lease,
    /// Generations since loading or the last edit.
    elapsed: BigUint,
    /// The largest exponent that is known to fit in memory, if one has failed to.
    largest_exponent: Option<u32>,

    leaps_since_collection: u32,
    /// Whether the tables held only the world when the leap in progress began.
    started_clean: bool,
    has_collected: bool,
}

impl<const PLANES: usize> Hashlife<PLANES> {
    fn new(rule: &Rule, obstacles: &Arc<Quadtree>, setup: &Setup) -> Self {
        Self {
            store: Store::new(setup.budget),
            root: Root { id: Id::EMPTY, root_square: obstacles.root_square().clone() },
            obstacles: obstacles.clone(),
            compiled_rule: CompiledRule::new(rule, setup.simd),
            budget: setup.budget,
            lease: setup.budget.lease(),
            elapsed: BigUint::ZERO,
            largest_exponent: None,
            leaps_since_collection: 0,
            started_clean: false,
            has_collected: false,
        }
    }

    /// The next leap, its generations, and the exponent of a power of two that is not less.
    ///
    /// The binary digits of what remains are taken from the lowest up. Leaps then only ever double, and the small
    /// ones are made while a growing pattern is still small.
    fn next_leap(&self, run: &RunControl) -> (Leap, BigUint, u32) {
        let doublings = self.elapsed.bits().saturating_sub(1) as u32;
        let allowed = doublings.max(FIRST_EXPONENT).min(self.largest_exponent.unwrap_or(u32::MAX));
        let odd = run.remaining().iter_u32_digits().next().unwrap_or(0) % Leap::BASE;
        if odd > 0 && odd.next_power_of_two().ilog2() <= allowed {
            return (Leap::exactly(odd), odd.into(), odd.next_power_of_two().ilog2());
        }
        let exponent = (run.remaining().trailing_zeros().unwrap_or(0) as u32).min(allowed);
        (Leap::power_of_two(exponent), BigUint::from(1u32) << exponent, exponent)
    }

    fn leap(&mut self, leap: Leap, exponent: u32, run: &RunControl) -> std::result::Result<(), Interruption> {
        let mut root = self.root.clone();
        while root.root_square.level > LEAST_LEVEL.max(exponent + 2)
            && let Some(centre) = self.centre_if_alone(root.id)
        {
            root = Root { id: self.store.join(centre)?, root_square: inner_half(&root.root_square) };
        }
        // With an empty margin of a quarter, and then as much again, nothing can outrun the centre that is returned.
        while root.root_square.level < LEAST_LEVEL.max(exponent + 2) || self.centre_if_alone(root.id).is_none() {
            root = self.padded(root)?;
        }
        let outer = self.padded(root.clone())?;
        let mut ids = [outer.id];
        Recursion::new(&mut self.store, &self.compiled_rule, leap, run).futures(&mut ids, outer.root_square.level)?;
        self.root = Root { id: ids[0], ..root };
        Ok(())
    }

    /// The central four sixteenths of a node, if the other twelve are empty.
    fn centre_if_alone(&self, id: Id) -> Option<[Id; 4]> {
        let table = sixteenths(self.store.quarters_of_all(self.store.quarters(id)));
        let centre = quad_at(&table, 1, 1);
        let occupied = |ids: &[Id]| ids.iter().filter(|id| !id.is_empty()).count();
        (occupied(table.as_flattened()) == occupied(&centre)).then_some(centre)
    }

    /// The same cells in a square twice as wide: at its centre, or in a corner if they are a single leaf.
    fn padded(&mut self, Root { id, root_square }: Root) -> std::result::Result<Root, Full> {
        let (level, empty) = (root_square.level + 1, Id::EMPTY);
        if root_square.level == LEAF_LEVEL {
            return Ok(Root {
                id: self.store.join([id, empty, empty, empty])?,
                root_square: RootSquare { level, ..root_square },
            });
        }
        let mut quarters = self.store.quarters(id);
        for (at, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.store.join(std::array::from_fn(|place| if place == 3 - at { *quarter } else { empty }))?;
        }
        let origin = root_square.origin.diagonal(&-power_of_two(root_square.level - 1));
        Ok(Root { id: self.store.join(quarters)?, root_square: RootSquare { origin, level } })
    }

    fn count_memory(&mut self) {
        self.lease.set(self.store.bytes_in_use());
    }

    fn make_room(&mut self, exponent: u32, run: &RunControl) -> Result<()> {
        if self.store.rebalance() {
            return Ok(());
        }
        // If no leap has fitted since the last collection, this one would fail again, so it is halved.
        let never_fitted = self.leaps_since_collection == 0;
        if never_fitted && exponent == 0 && self.started_clean {
            return Err(self.budget.exhausted());
        }
        if never_fitted {
            self.largest_exponent = Some(exponent.saturating_sub(1));
        }
        let (id, kept_results) = self.store.collect(self.root.id, !never_fitted || exponent > 0, Some(run));
        (self.root.id, self.started_clean, self.leaps_since_collection) = (id, !kept_results, 0);
        self.has_collected = true;
        Ok(())
    }
}

fn inner_half(root_square: &RootSquare) -> RootSquare {
    RootSquare {
        origin: root_square.origin.diagonal(&power_of_two(root_square.level - 2)),
        level: root_square.level - 1,
    }
}

impl<const PLANES: usize> SparseEngine for Hashlife<PLANES> {
    fn is_short_of_memory(&self) -> bool {
        self.has_collected
    }

    fn raise_budget(&mut self, budget: Budget) {
        self.store.set_budget(budget);
        (self.budget, self.largest_exponent) = (budget, None);
    }

    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        // The tables will hold the squares again, with a leap and a slot for each.
        self.lease.grow_to(self.budget.limit().min(trees.bytes() / 2 * 3))?;
        let planes = in_leaf_order(trees);
        let mut is_clean = false;
        let id = loop {
            match self.store.toggled(Id::EMPTY, planes) {
                Ok(id) => break id,
                Err(Full) if self.store.rebalance() => {}
                Err(Full) if is_clean => return Err(self.budget.exhausted()),
                Err(Full) => {
                    self.store.collect(Id::EMPTY, false, None);
                    is_clean = true;
                }
            }
        };
        self.root = Root { id, root_square: trees.live.root_square().clone() };
        self.count_memory();
        (self.elapsed, self.started_clean, self.has_collected) = (BigUint::ZERO, false, false);
        Ok(())
    }
}

impl<const PLANES: usize> Engine for Hashlife<PLANES> {
    fn kind(&self) -> EngineKind {
        EngineKind::Hashlife
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        const LEAPS_TO_DOUBLE: u32 = 4;
        loop {
            let (leap, generations, exponent) = self.next_leap(run);
            let outcome = self.leap(leap, exponent, run);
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
                Err(Interruption::Interrupted) => return Ok(()),
            }
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let Some(area) = Rect::around(patch.flips.iter().map(|flips| flips.bounds())) else { return Ok(true) };
        if PLANES == 1 && !patch.flips.obstacles.is_empty() {
            return Ok(false);
        }
        let mut root = self.root.clone();
        while !root.root_square.rect().contains(&area) {
            check_level(root.root_square.level + 1)?;
            let Ok(padded) = self.padded(root) else { return Ok(false) };
            root = padded;
        }
        let flips = patch.flips.as_ref().try_map(|flips| flips.aligned_to(&root.root_square, self.budget))?;
        let toggled = self.store.toggled(root.id, in_leaf_order(&flips));
        self.count_memory();
        let Ok(id) = toggled else { return Ok(false) };
        self.obstacles.toggle(&patch.flips.obstacles)?;
        (self.root, self.elapsed, self.started_clean) = (Root { id, ..root }, BigUint::ZERO, false);
        Ok(true)
    }

    fn free_spare_memory(&mut self) {
        // Collecting takes time, and is of no use while there is room for a copy of all that the tables hold.
        if self.budget.available() < self.budget.limit().min(2 * self.store.bytes_in_use()) {
            (self.root.id, _) = self.store.collect(self.root.id, false, None);
            self.store.shrink();
            self.count_memory();
        }
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        let mut builder = TreeBuilder::new(self.budget.unlimited());
        let root = self.store.export(self.root.id, &mut builder, &mut FxHashMap::default())?;
        Ok(Planes::new(builder.finish(root, self.root.root_square.clone()).into(), Layer::Tree(self.obstacles.clone())))
    }
}
