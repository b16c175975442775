//! Runs a world on through a list of edits, making each again at its generation.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::history::{Change, EditRecord, Moment};
use crate::engine::{EditableSimulation, Polled, Setup, plan, ready};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::platform::Instant;
use crate::world::{Spec, World};

pub(super) struct Replay {
    pub(super) present: EditableSimulation,
    /// How many of the edits the present has had.
    pub(super) applied: usize,
}

impl Replay {
    pub(super) fn new(start: &World, setup: Setup) -> Result<Self> {
        Ok(Self { present: EditableSimulation::new(start, setup)?, applied: 0 })
    }

    pub(super) fn generation(&self) -> &BigUint {
        self.present.simulation().generation()
    }

    pub(super) fn now(&self) -> Moment {
        Moment { generation: self.generation().clone(), edits: self.applied }
    }

    /// Works until about `deadline` toward a generation that is not in the past, and stops early at any edit.
    pub(super) fn advance_toward(
        &mut self,
        goal: &BigUint,
        edits: &[EditRecord],
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<Polled<()>> {
        self.apply_due(edits)?;
        let generations = edits.get(self.applied).map_or(goal, |edit| goal.min(&edit.generation)) - self.generation();
        if generations != BigUint::ZERO {
            ready!(self.present.poll_advance(&generations, cancel, deadline)?);
        }
        self.apply_due(edits).map(Polled::Ready)
    }

    /// Makes the edits of the present generation that it has not had yet.
    pub(super) fn apply_due(&mut self, edits: &[EditRecord]) -> Result<()> {
        while let Some(edit) = edits.get(self.applied).filter(|edit| edit.generation == *self.generation()) {
            match edit.change {
                Change::Cells(ref patch) => self.present.toggle(patch)?,
                Change::Spec(spec) => drop(self.present.reconfigure(spec, self.engine_for(spec))?),
            }
            self.applied += 1;
        }
        Ok(())
    }

    /// Starts again from a world that has had the edits up to `moment`, even if there is an error.
    pub(super) fn restore(&mut self, moment: &Moment, world: &World) -> Result<()> {
        self.applied = moment.edits;
        self.present.restore(world, self.engine_for(world.spec()))
    }

    /// The engine that was chosen for one topology may not run another that the world had.
    fn engine_for(&self, spec: Spec) -> EngineKind {
        plan::chosen_or_auto(self.present.setup().engine, spec)
    }
}
