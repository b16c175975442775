//! Splits a cluster that repeats into the smallest parts that each do the same alone.
//!
//! Live cells that are neighbours, in one generation or from one to the next, belong to one *island*. An island alone
//! can go wrong in one way only: by a birth that another island had prevented. It is then joined with one of those
//! beside that cell, and if there are several, each is tried.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cluster::{Cluster, Position, Span};
use super::evolution::{Evolution, ObjectRule};
use crate::error::Result;

/// Pairs of cells to look at, past which a cluster counts as one object.
const MOST_WORK: usize = 1 << 28;
/// The same, past which alternatives are no longer tried.
const MOST_WORK_ON_CHOICES: usize = 1 << 24;

/// A live cell, and its generation within the period.
type PhaseCell = (usize, Position);

/// The phases of each part. After the last of `phases`, the first comes again, moved by `shift`.
pub(super) fn split(phases: &[Cluster], shift: Position, rule: &ObjectRule) -> Result<Vec<Vec<Cluster>>> {
    let whole = || vec![phases.to_vec()];
    let work = (phases.iter().map(Cluster::population).sum::<u64>() as usize).saturating_mul(rule.neighbours.len());
    if work > MOST_WORK / 8 {
        return Ok(whole());
    }
    let mut splitter =
        Splitter { rule, period: phases.len(), shift, island_of: Default::default(), islands: Vec::new(), work };
    splitter.find_islands(phases);
    let count = splitter.islands.len();
    if count == 1 {
        return Ok(whole());
    }
    let apart = Partition { groups: (0..count).map(|island| vec![island]).collect(), group_of: (0..count).collect() };
    let partition = splitter.settle(apart, 0)?;
    Ok(partition.map_or_else(whole, |found| found.parts().map(|group| splitter.phases_of(group)).collect()))
}

#[derive(Clone)]
struct Partition {
    /// The islands of each. One that has been joined to another is empty.
    groups: Vec<Vec<usize>>,
    group_of: Vec<usize>,
}

impl Partition {
    fn parts(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.groups.iter().filter(|group| !group.is_empty())
    }

    fn join(&mut self, group: usize, other: usize) {
        let islands = std::mem::take(&mut self.groups[other]);
        islands.iter().for_each(|&island| self.group_of[island] = group);
        self.groups[group].extend(islands);
    }
}

struct Splitter<'a> {
    rule: &'a ObjectRule,
    period: usize,
    shift: Position,
    island_of: FxHashMap<PhaseCell, usize>,
    islands: Vec<Vec<PhaseCell>>,
    work: usize,
}

impl Splitter<'_> {
    fn find_islands(&mut self, phases: &[Cluster]) {
        let cells =
            || phases.iter().enumerate().flat_map(|(phase, cells)| cells.cells().map(move |cell| (phase, cell)));
        let mut unvisited: FxHashSet<PhaseCell> = cells().collect();
        for first in cells() {
            let mut island = Vec::from_iter(unvisited.take(&first));
            let mut done = 0;
            while let Some(&(phase, cell)) = island.get(done) {
                self.island_of.insert((phase, cell), self.islands.len());
                for generation in phase as i64 - 1..=phase as i64 + 1 {
                    island.extend(self.around(generation, cell).filter_map(|near| unvisited.take(&near)));
                }
                done += 1;
            }
            self.islands.extend(Some(island).filter(|island| !island.is_empty()));
        }
    }

    /// A cell and its neighbours in any generation, as they are within the period.
    fn around(&self, generation: i64, [x, y]: Position) -> impl Iterator<Item = PhaseCell> {
        let (laps, phase) = (generation.div_euclid(self.period as i64), generation.rem_euclid(self.period as i64));
        let [x, y] = [x - laps * self.shift[0], y - laps * self.shift[1]];
        self.rule.neighbours.iter().chain(&[[0, 0]]).map(move |[dx, dy]| (phase as usize, [x + dx, y + dy]))
    }

    fn phases_of(&self, group: &[usize]) -> Vec<Cluster> {
        let mut phases = vec![Vec::new(); self.period];
        for &(phase, cell) in group.iter().flat_map(|&island| &self.islands[island]) {
            phases[phase].push(Span::of_cell(cell));
        }
        // A part is no larger than the whole.
        phases.into_iter().map(|spans| Cluster::new(spans.into_iter()).unwrap_or_default()).collect()
    }

    /// Joins groups until each evolves alone as it does in the whole. Those before `group` do already.
    /// Absent if that is too much work.
    fn settle(&mut self, mut partition: Partition, mut group: usize) -> Result<Option<Partition>> {
        while group < partition.groups.len() {
            let Some((phase, cell)) = self.first_wrong_birth(&partition.groups[group])? else {
                group += 1;
                continue;
            };
            let beside = self.around(phase as i64, cell).filter_map(|near| self.island_of.get(&near));
            let mut others: Vec<usize> = beside.map(|&island| partition.group_of[island]).collect();
            others.sort_unstable();
            others.dedup();
            others.retain(|&other| other != group);
            if others.is_empty() || self.work > MOST_WORK {
                return Ok(None);
            }
            if others.len() > 1 && self.work < MOST_WORK_ON_CHOICES {
                return self.finest(&partition, group, &others);
            }
            others.into_iter().for_each(|other| partition.join(group, other));
        }
        Ok(Some(partition))
    }

    /// The most parts that come of joining a group with any one of some others.
    fn finest(&mut self, partition: &Partition, group: usize, others: &[usize]) -> Result<Option<Partition>> {
        // Each choice is charged enough to bound the depth of the recursion.
        self.work += MOST_WORK_ON_CHOICES / 256;
        let mut outcomes = Vec::new();
        for &other in others {
            let mut joined = partition.clone();
            joined.join(group, other);
            outcomes.extend(self.settle(joined, group)?);
        }
        Ok(outcomes.into_iter().max_by_key(|outcome| outcome.parts().count()))
    }

    /// A cell that a group alone would bring to life and the whole does not, with the phase of its parents.
    fn first_wrong_birth(&mut self, group: &[usize]) -> Result<Option<PhaseCell>> {
        if group.is_empty() {
            return Ok(None);
        }
        self.work += group.iter().map(|&island| self.islands[island].len()).sum::<usize>() * self.rule.neighbours.len();
        let mut phases = self.phases_of(group);
        let mut evolution = Evolution::new(self.rule, phases[0].clone());
        phases[0].corner = [0, 1].map(|axis| phases[0].corner[axis] + self.shift[axis]);
        phases.rotate_left(1);
        for (phase, expected) in phases.iter().enumerate() {
            if evolution.step()? && evolution.cluster != *expected {
                let expected: FxHashSet<Position> = expected.cells().collect();
                return Ok(evolution.cluster.cells().find(|cell| !expected.contains(cell)).map(|cell| (phase, cell)));
            }
        }
        Ok(None)
    }
}
