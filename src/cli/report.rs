//! What `run` says about its result.

use std::collections::BTreeMap;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde_json::{Value, json};

use crate::engine::{Effort, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::numbers::{grouped, rounded};
use crate::rule::{OBSTACLE_STATE, Suffix};
use crate::world::{Census, Spec};

pub(super) struct Report {
    spec: Spec,
    start: BigUint,
    engine: EngineKind,
    adapter: Option<String>,
    generation: BigUint,
    census: Census,
    /// The cells of each state but 0 that has any.
    states: BTreeMap<u8, BigUint>,
    time: Duration,
    effort: Effort,
}

impl Report {
    pub(super) fn new(start: &BigUint, simulation: &mut Simulation, time: Duration) -> Result<Self> {
        let (engine, adapter, generation) =
            (simulation.engine(), simulation.adapter(), simulation.generation().clone());
        // Counting may need a copy of the cells.
        simulation.free_spare_memory();
        let (census, rule) = (simulation.census()?, simulation.spec().rule);
        let mut states = match rule.states() {
            2 => [(1, census.population.clone())].into(),
            _ => simulation.world()?.state_counts(Budget::UNLIMITED)?,
        };
        if rule.suffix() == Some(Suffix::Investigator) {
            *states.entry(OBSTACLE_STATE).or_default() += &census.obstacles;
        }
        states.retain(|_, count| count.bits() > 0);
        Ok(Self {
            states,
            spec: simulation.spec(),
            start: start.clone(),
            engine,
            adapter,
            generation,
            census,
            time,
            effort: simulation.effort(),
        })
    }

    pub(super) fn json(&self) -> Value {
        let Census { population, obstacles, bounds } = &self.census;
        json!({
            "engine": self.engine.name(),
            "rule": self.spec.rule.to_string(),
            "generation": self.generation.to_string(),
            "population": population.to_string(),
            "obstacles": obstacles.to_string(),
            "bounds": bounds.as_ref().map(|bounds| json!({
                "x": bounds.x.to_string(),
                "y": bounds.y.to_string(),
                "width": bounds.width.to_string(),
                "height": bounds.height.to_string(),
            })),
            "seconds": self.time.as_secs_f64(),
            "adapter": self.adapter.as_ref(),
            "cell_updates": self.cell_updates().map(|updates| format!("{updates:.0}")),
            "states": Value::from_iter(self.states.iter().map(|(state, count)| (state.to_string(), count.to_string()))),
        })
    }

    pub(super) fn text(&self) -> String {
        let Census { population, obstacles, .. } = self.census.clone();
        let engine = self.engine;
        let lines = [
            (
                "engine",
                Some(
                    self.adapter
                        .as_ref()
                        .map_or_else(|| engine.to_string(), |adapter| format!("{engine} on {adapter}")),
                ),
            ),
            ("world", Some(format!("{}, {}", self.spec.rule, self.spec.topology))),
            ("generation", Some(grouped(self.generation.clone()))),
            ("population", Some(grouped(population))),
            ("states", (self.spec.rule.states() > 2 && !self.states.is_empty()).then(|| self.state_list())),
            ("obstacles", (obstacles != BigUint::ZERO).then(|| grouped(obstacles))),
            ("bounds", self.bounds()),
            ("stepping", self.speed()),
        ];
        let lines: Vec<String> =
            lines.into_iter().filter_map(|(label, value)| Some(format!("{label:<11} {}", value?))).collect();
        lines.join("\n")
    }

    /// Just what differs from one soup to another.
    pub(super) fn line(&self) -> String {
        let bounds = self.bounds().map(|bounds| format!(", bounds {bounds}")).unwrap_or_default();
        format!("population {}{bounds}", grouped(self.census.population.clone()))
    }

    fn bounds(&self) -> Option<String> {
        let area = self.census.bounds.clone()?;
        Some(format!("{} x {} from ({}, {})", grouped(area.width), grouped(area.height), area.x, area.y))
    }

    fn state_list(&self) -> String {
        const MOST: usize = 8;
        let listed = self.states.iter().take(MOST).map(|(state, count)| format!("{state}: {}", grouped(count.clone())));
        let more = (self.states.len() > MOST).then(|| format!("and {} more", self.states.len() - MOST));
        listed.chain(more).collect::<Vec<_>>().join("; ")
    }

    fn speed(&self) -> Option<String> {
        let generations = (&self.generation - &self.start).to_f64().filter(|&made| made > 0.0)?;
        let seconds = self.time.as_secs_f64();
        let rate = generations / seconds;
        let updates = self.cell_updates().zip(self.spec.topology.grid()).map(|(updates, grid)| {
            let skipped = (100.0 * (1.0 - updates / generations / grid.cells() as f64)).min(99.9);
            let skipped = if skipped >= 0.05 { format!(", {skipped:.1}% skipped") } else { String::new() };
            format!(", {} cell updates/s{skipped}", rounded(updates / seconds))
        });
        Some(format!("{seconds:.3} s: {} generations/s{}", rounded(rate), updates.unwrap_or_default()))
    }

    /// Those that a dense engine really made.
    fn cell_updates(&self) -> Option<f64> {
        self.engine.is_dense().then_some(self.effort.cell_updates)
    }
}
