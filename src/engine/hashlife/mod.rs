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
//! out, the step in hand is abandoned, garbage is collected, and the step is tried again, smaller if need be.

mod base_case;
mod collect;
mod future;
mod store;
mod table;

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use self::future::{Halt, Step};
use self::store::{Leap, Store};
use self::table::Full;
use super::logic::simd::Stepper;
use super::{Engine, EngineKind, Run, Setup, Sparse, Trees};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::geometry::{Point, Rect, power_of_two};
use crate::world::patch::Patch;
use crate::world::tree::{Frame, Id, LEAF_LEVEL, Quadtree, TreeBuilder, check_level, quad_at, sixteenths};
use crate::world::{Grid, Layer, Layers, Rule};

/// The smallest root whose sixteenths exist.
const LEAST_LEVEL: u32 = LEAF_LEVEL + 2;
/// The exponent of the first leap. Leaps double from there, so that progress shows and an interruption loses little.
const FIRST_EXPONENT: u32 = 6;

pub(super) fn new(rule: &Rule, bounds: Option<Grid>, trees: &Trees, setup: &Setup) -> Result<Box<dyn Sparse>> {
    let [live, obstacles] = trees;
    let walls = match bounds {
        Some(grid) => ring_around(grid, live.frame(), setup.budget)?.union(obstacles, setup.budget)?,
        None => obstacles.clone(),
    };
    let mut engine: Box<dyn Sparse> = match walls.is_empty() {
        true => Box::new(Hashlife::<1>::new(rule, obstacles, setup)),
        false => Box::new(Hashlife::<2>::new(rule, obstacles, setup)),
    };
    engine.load(&[live.reframed(walls.frame(), setup.budget)?, walls])?;
    Ok(engine)
}

/// One cell thick is enough: nothing is born beyond it, because empty space stays empty.
fn ring_around(grid: Grid, near: &Frame, budget: Budget) -> Result<Arc<Quadtree>> {
    let outer = Rect::new(grid.corner().minus(&Point::new(1, 1)), grid.width() + 2, grid.height() + 2);
    let frame = near.grown_over(&outer)?;
    Quadtree::filled(&outer, &frame, budget)?.without(&Quadtree::filled(&grid.rect(), &frame, budget)?, budget)
}

#[derive(Clone)]
struct Root {
    id: Id,
    frame: Frame,
}

struct Hashlife<const PLANES: usize> {
    store: Store<PLANES>,
    root: Root,
    /// Stepping never changes them, so they need not be copied back out.
    obstacles: Arc<Quadtree>,
    stepper: Stepper,
    budget: Budget,
    /// Generations since loading or the last edit.
    elapsed: BigUint,
    /// The largest exponent that is known to fit in memory, if one has failed to.
    ceiling: Option<u32>,
    /// Leaps since the last collection.
    calm_leaps: u32,
    /// Whether the tables held nothing but the world when the leap in hand began.
    started_clean: bool,
    has_collected: bool,
}

impl<const PLANES: usize> Hashlife<PLANES> {
    fn new(rule: &Rule, obstacles: &Arc<Quadtree>, setup: &Setup) -> Self {
        Self {
            store: Store::new(setup.budget),
            root: Root { id: Id::EMPTY, frame: obstacles.frame().clone() },
            obstacles: obstacles.clone(),
            stepper: Stepper::new(rule, setup.simd),
            budget: setup.budget,
            elapsed: BigUint::ZERO,
            ceiling: None,
            calm_leaps: 0,
            started_clean: false,
            has_collected: false,
        }
    }

    /// The next leap, its generations, and the exponent of a power of two that is not less.
    ///
    /// The binary digits of what remains are taken from the lowest up. Leaps then only ever double, and the small
    /// ones are made while a growing pattern is still small.
    fn plan(&self, run: &Run) -> (Leap, BigUint, u32) {
        let doublings = self.elapsed.bits().saturating_sub(1) as u32;
        let allowed = doublings.max(FIRST_EXPONENT).min(self.ceiling.unwrap_or(u32::MAX));
        let odd = run.remaining().iter_u32_digits().next().unwrap_or(0) % Leap::BASE;
        if odd > 0 && odd.next_power_of_two().ilog2() <= allowed {
            return (Leap::exactly(odd), odd.into(), odd.next_power_of_two().ilog2());
        }
        let exponent = (run.remaining().trailing_zeros().unwrap_or(0) as u32).min(allowed);
        (Leap::power_of_two(exponent), BigUint::from(1u32) << exponent, exponent)
    }

    fn leap(&mut self, leap: Leap, exponent: u32, run: &Run) -> std::result::Result<(), Halt> {
        let mut root = self.root.clone();
        while root.frame.level > LEAST_LEVEL.max(exponent + 2)
            && let Some(centre) = self.centre_if_alone(root.id)
        {
            root = Root { id: self.store.join(centre)?, frame: inner_half(&root.frame) };
        }
        // With an empty margin of a quarter, and then as much again, nothing can outrun the centre that is returned.
        while root.frame.level < LEAST_LEVEL.max(exponent + 2) || self.centre_if_alone(root.id).is_none() {
            root = self.padded(root)?;
        }
        let outer = self.padded(root.clone())?;
        let mut ids = [outer.id];
        Step::new(&mut self.store, &self.stepper, leap, run).futures(&mut ids, outer.frame.level)?;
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
    fn padded(&mut self, Root { id, frame }: Root) -> std::result::Result<Root, Full> {
        let (level, empty) = (frame.level + 1, Id::EMPTY);
        if frame.level == LEAF_LEVEL {
            return Ok(Root { id: self.store.join([id, empty, empty, empty])?, frame: Frame { level, ..frame } });
        }
        let mut quarters = self.store.quarters(id);
        for (at, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.store.join(std::array::from_fn(|place| if place == 3 - at { *quarter } else { empty }))?;
        }
        let origin = frame.origin.diagonal(&-power_of_two(frame.level - 1));
        Ok(Root { id: self.store.join(quarters)?, frame: Frame { origin, level } })
    }

    fn make_room(&mut self, exponent: u32, run: &Run) -> Result<()> {
        if self.store.rebalance() {
            return Ok(());
        }
        // A leap that has not once fitted is halved straight away, to spare a second failure.
        let was_alone = self.calm_leaps == 0;
        if was_alone && exponent == 0 && self.started_clean {
            return Err(self.budget.exhausted());
        }
        if was_alone {
            self.ceiling = Some(exponent.saturating_sub(1));
        }
        let (id, kept_results) = self.store.collect(self.root.id, !was_alone || exponent > 0, Some(run));
        (self.root.id, self.started_clean, self.calm_leaps) = (id, !kept_results, 0);
        self.has_collected = true;
        Ok(())
    }
}

fn inner_half(frame: &Frame) -> Frame {
    Frame { origin: frame.origin.diagonal(&power_of_two(frame.level - 2)), level: frame.level - 1 }
}

impl<const PLANES: usize> Sparse for Hashlife<PLANES> {
    fn is_crowded(&self) -> bool {
        self.has_collected
    }

    fn raise_budget(&mut self, budget: Budget) {
        self.store.set_budget(budget);
        (self.budget, self.ceiling) = (budget, None);
    }

    fn load(&mut self, trees: &Trees) -> Result<()> {
        let planes = std::array::from_fn(|plane| &*trees[plane]);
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
        self.root = Root { id, frame: trees[0].frame().clone() };
        (self.elapsed, self.started_clean, self.has_collected) = (BigUint::ZERO, false, false);
        Ok(())
    }
}

impl<const PLANES: usize> Engine for Hashlife<PLANES> {
    fn kind(&self) -> EngineKind {
        EngineKind::Hashlife
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        const CALM_LEAPS_TO_DOUBLE: u32 = 4;
        loop {
            let (leap, generations, exponent) = self.plan(run);
            match self.leap(leap, exponent, run) {
                Ok(()) => {
                    self.elapsed += &generations;
                    run.completed(generations);
                    (self.calm_leaps, self.started_clean) = (self.calm_leaps.saturating_add(1), false);
                    if self.calm_leaps.is_multiple_of(CALM_LEAPS_TO_DOUBLE) && self.ceiling == Some(exponent) {
                        self.ceiling = Some(exponent + 1);
                    }
                }
                Err(Halt::Full) => self.make_room(exponent, run)?,
                Err(Halt::Interrupted) => return Ok(()),
            }
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let Some(area) = Rect::around([patch.live.bounds(), patch.obstacles.bounds()]) else { return Ok(true) };
        if PLANES == 1 && !patch.obstacles.is_empty() {
            return Ok(false);
        }
        let mut root = self.root.clone();
        while !root.frame.rect().contains(&area) {
            check_level(root.frame.level + 1)?;
            let Ok(padded) = self.padded(root) else { return Ok(false) };
            root = padded;
        }
        let trees =
            [patch.live.reframed(&root.frame, self.budget)?, patch.obstacles.reframed(&root.frame, self.budget)?];
        let Ok(id) = self.store.toggled(root.id, std::array::from_fn(|plane| &*trees[plane])) else { return Ok(false) };
        self.obstacles.toggle(&patch.obstacles)?;
        (self.root, self.elapsed, self.started_clean) = (Root { id, ..root }, BigUint::ZERO, false);
        Ok(true)
    }

    fn layers(&self) -> Result<Layers> {
        // The last good generation must come out whatever the limit, and it is no larger than the tables.
        let mut builder = TreeBuilder::new(Budget::UNLIMITED);
        let root = self.store.export(self.root.id, &mut builder, &mut FxHashMap::default())?;
        Ok(Layers {
            live: builder.finish(root, self.root.frame.clone()).into(),
            obstacles: Layer::Tree(self.obstacles.clone()),
        })
    }
}
