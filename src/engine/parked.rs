//! A world that is held but cannot be stepped, because no engine has room for it.

use super::interface::Engine;
use super::run::RunControl;
use crate::cells::patch::Patch;
use crate::cells::{Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::memory::Budget;

/// It takes no memory but that of the cells, which it shares, and the world can still be counted, drawn and saved.
pub(super) struct Parked {
    pub(super) cells: Planes<Plane>,
    /// The engine that it is reported as.
    pub(super) kind: EngineKind,
    /// Why no real engine holds it.
    pub(super) reason: Error,
    pub(super) budget: Budget,
}

impl Engine for Parked {
    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn advance(&mut self, _: &mut RunControl) -> Result<()> {
        Err(self.reason.clone())
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.cells.to_disjoint(self.budget)
    }

    fn is_parked(&self) -> bool {
        true
    }

    fn toggle(&mut self, _: &Patch) -> Result<bool> {
        Err(self.reason.clone())
    }
}
