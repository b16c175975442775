//! A world that is held but cannot be stepped, because no engine has room for it.

use super::drawable::Drawable;
use super::interface::{Engine, EngineClass, EngineStatus};
use super::run::RunControl;
use super::wait::Polled;
use crate::cells::patch::Patch;
use crate::cells::{Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::Census;

/// A stand-in for an engine. It takes no memory but that of the cells, which it shares, and the world can still be
/// counted, drawn and saved.
pub(super) struct Parked {
    pub(super) cells: Planes<Plane>,
    /// The kind of engine that the parked world reports.
    pub(super) kind: EngineKind,
    /// The reason why no real engine holds the world. Stepping and editing fail with it.
    pub(super) reason: Error,
    pub(super) budget: Budget,
}

impl Engine for Parked {
    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn status(&self) -> EngineStatus {
        EngineStatus { is_parked: true, ..EngineStatus::default() }
    }

    fn class(&mut self) -> EngineClass<'_> {
        EngineClass::Parked
    }

    fn advance(&mut self, _: &mut RunControl) -> Result<Polled<()>> {
        Err(self.reason.clone())
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.cells.to_disjoint(self.budget)
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    fn census(&self) -> Result<Census> {
        Census::of(&self.cells()?, Budget::UNLIMITED)
    }

    fn toggle(&mut self, _: &Patch) -> Result<bool> {
        Err(self.reason.clone())
    }

    fn free_spare_memory(&mut self) {}
}
