//! Runs a world on through a list of edits, making each again at its generation.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::edit_history::{EditRecord, Moment, RecordedChange};
use crate::engine::{EditableSimulation, Polled, Setup, plan, ready};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::platform::Instant;
use crate::world::{Spec, World};

pub(super) struct Replay {
    pub(super) present: EditableSimulation,
    /// The number of edits that have been applied to the present.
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

    /// Steps toward `goal`, which is not in the past, until about `deadline`. It stops early at the next edit, and
    /// applies it.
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

    /// Applies the edits of the present generation that have not been applied yet.
    pub(super) fn apply_due(&mut self, edits: &[EditRecord]) -> Result<()> {
        while let Some(edit) = edits.get(self.applied).filter(|edit| edit.generation == *self.generation()) {
            match edit.change {
                RecordedChange::Cells(ref patch) => self.present.toggle(patch)?,
                RecordedChange::Spec(spec) => drop(self.present.reconfigure(spec, self.engine_for(spec))?),
            }
            self.applied += 1;
        }
        Ok(())
    }

    /// Starts again from `world`, which has had the edits up to `moment`. The present is that world even after an
    /// error.
    pub(super) fn restore(&mut self, moment: &Moment, world: &World) -> Result<()> {
        self.applied = moment.edits;
        self.present.restore(world, self.engine_for(world.spec()))
    }

    /// Returns the engine for `spec`: the one that the user chose, or `auto` if that cannot run it. This can happen
    /// when the replay passes a time at which the world had another rule or topology.
    fn engine_for(&self, spec: Spec) -> EngineKind {
        plan::chosen_or_auto(self.present.setup().engine, spec)
    }
}
