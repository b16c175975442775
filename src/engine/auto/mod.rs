//! The automatic choice between Hashlife and an engine that steps directly: `tiles`, or on a grid `cpu` or `gpu`.
//! `dense.rs` chooses between those two.
//!
//! Which engine suits a pattern cannot be told by looking, and changes as it runs. So one of them, the *leader*, holds
//! the world, and now and then the other, the *challenger*, gets a copy and an equal share of the time. If the
//! challenger gets ahead in that *trial*, they swap; if not, the copy is dropped. Trials are spaced so that they take
//! an eighth of the time while `tiles` leads, and less otherwise. They never touch the leader's work, and Hashlife
//! keeps what it learns between them.
//!
//! While `tiles` has too little work for a second thread, trials cost nothing. Then Hashlife runs beside it all the
//! time, and a short run takes only as long as the quicker of the two.

#[cfg(feature = "gpu")]
mod dense;
mod rivals;
mod trials;
mod turn;

#[cfg(feature = "gpu")]
pub(super) use self::dense::{DenseAuto, SampleStarter};
pub(super) use self::rivals::AutoEngine;
use super::drawable::Drawable;
use super::interface::{Engine, EngineClass, EngineStatus, drive};
use super::run::RunControl;
use super::wait::{Polled, ready};
use crate::cells::patch::Patch;
use crate::cells::{Grid, Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::Census;

impl Engine for AutoEngine {
    fn kind(&self) -> EngineKind {
        self.leader.kind()
    }

    fn status(&self) -> EngineStatus {
        self.leader.status()
    }

    fn class(&mut self) -> EngineClass<'_> {
        self.leader.class()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        if run.populations.is_some() {
            self.trial = None;
            let outcome = drive(&mut *self.leader, run);
            return self.relieve_leader(outcome);
        }
        let request = run.remaining().clone();
        loop {
            ready!(self.take_turns(run, &request)?);
            if !self.has_all_memory && !run.is_cancelled() {
                if self.is_trial_due(run) {
                    self.begin_trial()?;
                }
                // A dense engine that is not on trial is dropped. Unlike Hashlife, it has learnt nothing that the next
                // trial could use.
                if self.trial.is_none() && self.challenger.as_ref().is_some_and(|other| other.kind().is_dense()) {
                    self.challenger = None;
                }
            }
            if run.should_return() {
                return Ok(Polled::Ready(()));
            }
        }
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        // Hashlife is a poor choice once an edit fills much of a grid, as a soup does. Refusing the edit makes the
        // caller choose an engine afresh.
        let is_dense = |grid: Grid| patch.flips.iter().any(|flips| !flips.is_sparse_on(grid));
        if self.leader.kind() == EngineKind::Hashlife && self.direct.1.is_some_and(is_dense) {
            return Ok(false);
        }
        self.trial = None;
        // The idle engine is reloaded with the live cells for each trial, but keeps its obstacles. So it is dropped if
        // they change.
        self.challenger.take_if(|_| !patch.flips.obstacles.is_empty());
        self.leader.toggle(patch)
    }

    fn free_spare_memory(&mut self) {
        (self.challenger, self.trial) = (None, None);
        self.leader.free_spare_memory();
    }

    fn census(&self) -> Result<Census> {
        self.leader.census()
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.leader.cells()
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        self.leader.drawables()
    }
}
