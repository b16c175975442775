//! Steps a cluster alone on the plane, one generation at a time.

use std::sync::Arc;

use super::cluster::{Cluster, Position, Span, for_each_span};
use crate::cells::bits::bits_at;
use crate::cells::geometry::Point;
use crate::cells::tree::ScatterBuilder;
use crate::cells::{Plane, Planes};
use crate::circuit::sweep::{Blocks, Prefetch, RowLayout, Sweeper};
use crate::engine::{Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::{Orientation, Rule};
use crate::world::{Spec, Topology, World};

/// A rule under which cells can be separated into objects, and what that needs to know of it.
pub(super) struct ObjectRule {
    pub(super) rule: Rule,
    /// The cells that one affects or is affected by.
    pub(super) neighbours: Vec<Position>,
    pub(super) orientations: Vec<Orientation>,
    /// Absent for a long range, which takes an engine.
    sweeper: Option<Arc<Sweeper>>,
    setup: Setup,
}

impl ObjectRule {
    pub(super) fn new(rule: Rule, setup: &Setup) -> Option<Self> {
        let mut neighbours = rule.neighbour_offsets().filter(|_| !rule.fills_empty_space())?;
        let orientations = rule.orientations(&neighbours);
        neighbours.extend(neighbours.clone().into_iter().map(|[x, y]| [-x, -y]));
        neighbours.sort_unstable();
        neighbours.dedup();
        let (sweeper, setup) = (Sweeper::of(rule, setup.simd), Setup { engine: EngineKind::Tiles, ..setup.clone() });
        Some(Self { rule, neighbours, orientations, sweeper, setup })
    }

    pub(super) fn budget(&self) -> Budget {
        self.setup.budget
    }

    /// A cell's neighbours, and then the cell itself.
    pub(super) fn around(&self, [x, y]: Position) -> impl Iterator<Item = Position> {
        self.neighbours.iter().chain(&[[0, 0]]).map(move |[dx, dy]| [x + dx, y + dy])
    }

    /// Cells that are no further apart than this along each axis can share a neighbour.
    pub(super) fn interaction_distance(&self) -> i64 {
        2 * i64::from(self.rule.reach())
    }

    /// Only generations this far apart can be compared: 2 if the background flashes.
    pub(super) fn cadence(&self) -> usize {
        1 + usize::from(self.rule.alternates())
    }
}

/// It starts in an even generation.
pub(super) struct Evolution<'a> {
    rule: &'a ObjectRule,
    pub(super) cluster: Cluster,
    is_odd: bool,
    simulation: Option<Simulation>,
    spans: Vec<Span>,
}

impl<'a> Evolution<'a> {
    pub(super) fn new(rule: &'a ObjectRule, cluster: Cluster) -> Self {
        Self { rule, cluster, is_odd: false, simulation: None, spans: Vec::new() }
    }

    /// Returns false if the cluster has become too large, and is lost.
    pub(super) fn step(&mut self) -> Result<bool> {
        self.spans.clear();
        match &self.rule.sweeper {
            Some(sweeper) => Blocks::with(|blocks| self.sweep(sweeper, blocks)),
            None => self.simulate()?,
        }
        self.is_odd = !self.is_odd;
        Ok(self.cluster.assign(self.spans.iter().copied()))
    }

    /// Each lane takes a strip one word wide, whose first and last cells are spoilt.
    fn sweep(&mut self, sweeper: &Sweeper, blocks: &mut Blocks) {
        const KEPT: usize = 62;
        let ([width, height], [left, top], lanes) = (self.cluster.shape.size(), self.cluster.corner, sweeper.lanes());
        let (rows, strips) = ((height + 4).next_multiple_of(2), (width + 2).div_ceil(KEPT));
        for first in (0..strips).step_by(lanes) {
            let starts = (first..strips).map(|strip| (strip * KEPT) as i64 - 2);
            let words = blocks.rows(sweeper, rows).0;
            words.fill(0);
            for (row, cells) in words.chunks_mut(lanes).skip(2).zip(self.cluster.shape.rows()) {
                row.iter_mut().zip(starts.clone()).for_each(|(word, start)| *word = bits_at(cells, start));
            }
            sweeper.sweeps(RowLayout::Blocks, false, self.is_odd).step(words, rows, &[], 0, Prefetch::default());
            for (row, y) in words.chunks(lanes).take(height + 2).zip(top - 1..) {
                let spans = row.iter().zip(starts.clone());
                self.spans.extend(spans.map(|(word, start)| Span { x: left + start + 1, y, bits: word << 1 >> 2 }));
            }
        }
    }

    fn simulate(&mut self) -> Result<()> {
        let (ObjectRule { rule, setup, .. }, origin) = (self.rule, Point::default());
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation,
            none => {
                let mut cells = ScatterBuilder::new(setup.budget);
                self.cluster.spans().try_for_each(|Span { x, y, bits }| cells.add(x, y, bits))?;
                let cells = Planes::new(cells.finish(&origin)?.into(), Plane::default());
                let world =
                    World::from_cells(Spec { rule: *rule, topology: Topology::Unbounded }, &cells, setup.budget)?;
                none.insert(Simulation::with_setup(&world, setup)?)
            }
        };
        simulation.advance(1u32)?;
        for_each_span(&*simulation.world()?.cells().live.to_tree(setup.budget)?, &origin, |span| {
            self.spans.push(span);
            Ok(())
        })
    }
}
