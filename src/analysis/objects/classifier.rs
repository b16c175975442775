//! What each shape of cluster does alone. That is worked out once and remembered, because ash has few shapes.

use std::sync::atomic::AtomicBool;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::apgcode::{ApgcodeSearch, MOST_CODED_CELLS};
use super::cluster::{BoundingBox, Cluster, ClusterShape, Position};
use super::evolution::{Evolution, ObjectRule};
use super::split::split;
use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::platform::threads;
use crate::rule::Rule;

/// The fixed cost of keeping or stepping a cluster, counted in words.
const OVERHEAD: usize = 16;
/// A cluster is given up when it has grown by this many times the interaction distance.
const MOST_GROWTH: i64 = 48;
/// The generations in the envelope of a cluster that does not repeat. In that time a part of an oscillator reaches
/// its other parts.
const REACHING_GENERATIONS: usize = 64;
/// Words of remembered shapes, past which all are forgotten.
const MOST_WORDS_KEPT: usize = 1 << 22;

/// How long a cluster is watched for a repeat.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Patience {
    Full,
    /// For a world that is full of chaos.
    Brief,
}

impl Patience {
    /// In generations, and in the words of all of them.
    fn limits(self) -> (usize, usize) {
        match self {
            Self::Full => (4096, 1 << 22),
            Self::Brief => (16, 1 << 10),
        }
    }
}

/// Positions count from the cluster's corner.
pub(super) struct Behaviour {
    pub(super) envelope: Cluster,
    pub(super) repetition: Option<Repetition>,
    /// The words that were stepped to find this out.
    pub(super) work: usize,
}

pub(super) struct Repetition {
    pub(super) phases: Vec<Cluster>,
    /// In one period.
    pub(super) shift: Position,
    /// The index of each one's apgcode, and where it is.
    pub(super) objects: Vec<(usize, BoundingBox)>,
}

impl Repetition {
    pub(super) fn is_moving(&self) -> bool {
        self.shift != [0, 0]
    }
}

pub(in crate::analysis) struct Classifier {
    pub(super) rule: ObjectRule,
    /// By patience.
    behaviours: [IndexMap<ClusterShape, Behaviour, FxBuildHasher>; 2],
    words_kept: usize,
    apgcodes: IndexSet<String, FxBuildHasher>,
}

impl Classifier {
    /// Absent for a rule that has no objects: one with more than two states, triangles, or no empty space.
    pub(in crate::analysis) fn new(rule: Rule, setup: &Setup) -> Option<Self> {
        let rule = ObjectRule::new(rule, setup)?;
        Some(Self { rule, behaviours: Default::default(), words_kept: 0, apgcodes: Default::default() })
    }

    pub(in crate::analysis) fn rule(&self) -> Rule {
        self.rule.rule
    }

    pub(in crate::analysis) fn apgcode_search(&self) -> ApgcodeSearch<'_> {
        ApgcodeSearch::new(&self.rule.orientations)
    }

    pub(super) fn apgcode(&self, index: usize) -> &str {
        &self.apgcodes[index]
    }

    #[inline]
    pub(super) fn behaviour(
        &mut self,
        shape: &ClusterShape,
        patience: Patience,
        cancel: &AtomicBool,
    ) -> Result<&Behaviour> {
        let known = self.behaviours[patience as usize].get_index_of(shape);
        let at = known.map_or_else(|| self.learn(shape, patience, cancel), Ok)?;
        Ok(&self.behaviours[patience as usize][at])
    }

    #[cold]
    fn learn(&mut self, shape: &ClusterShape, patience: Patience, cancel: &AtomicBool) -> Result<usize> {
        if self.words_kept > MOST_WORDS_KEPT {
            (self.behaviours, self.words_kept) = Default::default();
        }
        let (phases, shift) = self.follow(shape, patience, cancel)?;
        let work = phases.iter().map(|phase| phase.shape.word_count() + OVERHEAD).sum();
        let covered = match (shift, patience) {
            (Some(_), _) => phases.len(),
            (None, Patience::Full) => REACHING_GENERATIONS,
            (None, Patience::Brief) => 0,
        };
        let next = phases[0].spans().map(|span| span.moved_by(shift.unwrap_or_default()));
        let envelope = Cluster::new(phases.iter().take(covered).flat_map(Cluster::spans).chain(next));
        let repetition = match shift.filter(|_| envelope.is_some()) {
            Some(shift) => {
                let parts = split(&phases, shift, &self.rule)?;
                let objects = parts.iter().map(|part| (self.name(part, shift), part[0].extent())).collect();
                Some(Repetition { phases, shift, objects })
            }
            None => None,
        };
        let behaviour = Behaviour { envelope: envelope.unwrap_or_default(), repetition, work };
        self.words_kept +=
            2 * (behaviour.envelope.shape.word_count() + OVERHEAD) + behaviour.repetition.as_ref().map_or(0, |_| work);
        Ok(self.behaviours[patience as usize].insert_full(shape.clone(), behaviour).0)
    }

    /// The phases of a shape, and if it comes back, how far it has then moved.
    fn follow(
        &self,
        shape: &ClusterShape,
        patience: Patience,
        cancel: &AtomicBool,
    ) -> Result<(Vec<Cluster>, Option<Position>)> {
        let mut phases = vec![Cluster { corner: [0, 0], shape: shape.clone() }];
        let (mut evolution, mut words) = (Evolution::new(&self.rule, phases[0].clone()), 0);
        let (most_generations, most_words) = patience.limits();
        let largest = shape.size().map(|side| side + (MOST_GROWTH * self.rule.interaction_distance()) as usize);
        while phases.len() <= most_generations && words <= most_words && evolution.step()? {
            threads::give_way_now_and_then();
            Error::if_cancelled(cancel)?;
            let (now, generation) = (&evolution.cluster, phases.len());
            let can_repeat = generation % self.rule.cadence() == 0;
            if can_repeat && now.shape == *shape {
                return Ok((phases, Some(now.corner)));
            }
            // One that falls into some other cycle will never come back.
            let earlier = generation.next_power_of_two() / 2;
            let is_caught = can_repeat && earlier > 1 && now.shape == phases[earlier].shape;
            if is_caught || now.is_empty() || (0..2).any(|axis| now.shape.size()[axis] > largest[axis]) {
                break;
            }
            words += now.shape.word_count();
            phases.push(now.clone());
        }
        Ok((phases, None))
    }

    /// An object may repeat sooner than the cluster that it is part of.
    fn name(&mut self, phases: &[Cluster], shift: Position) -> usize {
        let cadence = self.rule.cadence();
        let period = (cadence..phases.len()).step_by(cadence).find(|&at| phases[at].shape == phases[0].shape);
        let (period, mut search) = (period.unwrap_or(phases.len()), self.apgcode_search());
        for phase in phases[..period].iter().step_by(cadence).filter(|phase| phase.population() <= MOST_CODED_CELLS) {
            search.add_phase(&phase.cells().collect::<Vec<_>>());
        }
        let apgcode = search.finish(period as u64, shift != [0, 0], phases[0].population());
        self.apgcodes.insert_full(apgcode).0
    }
}
