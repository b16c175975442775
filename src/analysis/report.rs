//! The figures that describe the end of a run, and their JSON.

use std::collections::BTreeMap;
use std::time::Duration;

use num_bigint::BigUint;
use serde_json::{Value, json};

use crate::engine::{Effort, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::{OBSTACLE_STATE, Suffix};
use crate::world::{Census, Spec};

/// The state of a simulation at the end of a run, with the time and work that the run took.
pub(crate) struct Report {
    pub(crate) spec: Spec,
    pub(crate) engine: EngineKind,
    pub(crate) adapter: Option<String>,
    pub(crate) generation: BigUint,
    pub(crate) census: Census,
    /// The number of cells in each state. State 0, and states that have no cells, are left out.
    pub(crate) states: BTreeMap<u8, BigUint>,
    pub(crate) time: Duration,
    pub(crate) effort: Effort,
}

impl Report {
    pub(crate) fn new(simulation: &mut Simulation, time: Duration) -> Result<Self> {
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
        // The engine is named last, because `cpu` takes over if the device turns out to be lost during the count.
        let (engine, adapter, generation) =
            (simulation.engine(), simulation.adapter(), simulation.generation().clone());
        Ok(Self {
            states,
            spec: simulation.spec(),
            engine,
            adapter,
            generation,
            census,
            time,
            effort: simulation.effort(),
        })
    }

    pub(crate) fn json(&self) -> Value {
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

    /// Returns the cell updates that a dense engine really computed, or `None` for a sparse engine.
    pub(crate) fn cell_updates(&self) -> Option<f64> {
        self.engine.is_dense().then_some(self.effort.cell_updates)
    }
}
