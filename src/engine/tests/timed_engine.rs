//! A real engine in a wrapper that lets a test decide how long its steps take by a manual clock.

use crate::cells::patch::Patch;
use crate::cells::{Plane, Planes};
use crate::engine::drawable::Drawable;
use crate::engine::interface::{Engine, EngineClass, EngineStatus, drive};
use crate::engine::run::RunControl;
use crate::engine::wait::Polled;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::Census;

pub(super) struct TimedEngine<F> {
    pub(super) engine: Box<dyn Engine>,
    /// The kind that the wrapper reports, which need not be that of the real engine.
    pub(super) kind: EngineKind,
    /// Steps the real engine, and moves the run's clock on.
    pub(super) advance: F,
}

/// Steps `engine` on a run that is not polled, and so is never left pending.
pub(super) fn drive_to_end(engine: &mut dyn Engine, run: &mut RunControl) -> Result<()> {
    drive(engine, run).map(|polled| assert!(!polled.is_pending()))
}

impl<F: FnMut(&mut dyn Engine, &mut RunControl) -> Result<()> + Send + Sync> Engine for TimedEngine<F> {
    fn kind(&self) -> EngineKind {
        self.kind
    }

    fn status(&self) -> EngineStatus {
        // Two engines that ran side by side would both move the one clock.
        EngineStatus { leaves_cores_idle: false, ..self.engine.status() }
    }

    fn class(&mut self) -> EngineClass<'_> {
        self.engine.class()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        (self.advance)(&mut *self.engine, run).map(Polled::Ready)
    }

    fn cells(&self) -> Result<Planes<Plane>> {
        self.engine.cells()
    }

    fn drawables(&self) -> Result<Planes<Drawable>> {
        self.engine.drawables()
    }

    fn census(&self) -> Result<Census> {
        self.engine.census()
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.engine.toggle(patch)
    }

    fn free_spare_memory(&mut self) {
        self.engine.free_spare_memory();
    }
}
