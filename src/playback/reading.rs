//! Copies of the world, for other threads.

use std::sync::mpsc;

use num_bigint::BigUint;

use super::history::{Change, Event};
use crate::engine::{Editable, Setup};
use crate::error::{Error, Result};
use crate::world::{Rect, World};

pub(crate) enum Part {
    Whole,
    /// As the last edit left it, wherever the present is.
    AsLastEdited,
    /// As a world of its own on the plane.
    Area(Rect),
    /// The same, cleared in the same generation.
    Cut(Rect),
}

pub(crate) struct Snapshot {
    pub(crate) world: World,
    /// That of the present.
    pub(crate) generation: BigUint,
    pub(crate) edition: u64,
    /// False while the present comes before some of the edits.
    pub(crate) has_every_edit: bool,
    /// What is still to be done to the world. It is left to the reader, so that the run need not wait.
    pub(super) replay: Option<Replay>,
}

pub(super) struct Replay {
    pub(super) events: Vec<Event>,
    pub(super) setup: Setup,
}

impl Replay {
    fn apply_to(self, world: &World) -> Result<World> {
        let load = |world: &World| Editable::new(world, &self.setup.able_to_run(world.topology));
        let mut present = load(world)?;
        for Event { generation, change } in self.events.iter() {
            while present.simulation().generation() < generation {
                let left = generation - present.simulation().generation();
                present.advance_for(&left, &Default::default(), std::time::Duration::from_secs(1))?;
            }
            match *change {
                Change::Cells(ref patch) => present.toggle(patch)?,
                Change::Shape(rule, topology) => {
                    present =
                        load(&present.simulation().world()?.reshaped(topology, self.setup.budget)?.with_rule(rule))?;
                }
            }
        }
        present.simulation().world()
    }
}

/// A snapshot that is on its way.
pub(crate) struct Reading(pub(super) mpsc::Receiver<Result<Snapshot>>);

impl Reading {
    pub(crate) fn wait(self) -> Result<Snapshot> {
        let mut snapshot =
            self.0.recv().map_err(|_| Error::invalid("the world was stopped before it could be read"))??;
        if let Some(replay) = snapshot.replay.take() {
            snapshot.world = replay.apply_to(&snapshot.world)?;
        }
        Ok(snapshot)
    }
}
