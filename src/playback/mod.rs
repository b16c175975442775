//! Steps, edits and rewinds a world on a thread of its own, and shows the last finished generation to whoever asks.
//! Nothing here waits for a step, and nothing here knows of a window.

mod checkpoints;
mod edit;
mod history;
mod pace;
mod publisher;
mod reading;
mod speed;
mod status;
mod stepper;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::atomic::Ordering;
use std::sync::{Arc, mpsc};
use std::thread::JoinHandle;

use num_bigint::BigUint;

pub(crate) use self::edit::{Edit, Ink};
use self::publisher::Publisher;
pub(crate) use self::reading::{Part, Reading, Snapshot};
pub(crate) use self::speed::Speed;
pub(crate) use self::status::{Errand, Frame, News, Span, Status};
use self::status::{Shared, lock};
use self::stepper::Stepper;
use self::timeline::Timeline;
use crate::analysis::Series;
use crate::engine::{EngineKind, Setup};
use crate::error::Result;
use crate::world::{Rule, Topology, World};

/// All about a world that can be changed in place, but for its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) engine: EngineKind,
}

pub(crate) enum Command {
    Run,
    /// Also gives up any step in hand, at the generation that it has reached.
    Stop,
    /// Stops running, and goes somewhere in time.
    Go(Target),
    Faster,
    Slower,
    Hyperspeed(bool),
    /// Those with the same gesture are undone together.
    Edit(Edit, Option<u64>),
    Reshape(Shape),
    Undo,
    Redo,
    Read(Part, mpsc::Sender<Result<Snapshot>>),
}

/// Steps count from where those that are still to be made will end.
pub(crate) enum Target {
    Step,
    BigStep,
    Back,
    /// The start. Later edits are dropped, so that the next run is a fresh one.
    Reset,
    Scrub(BigUint),
    /// These two send news when they arrive.
    Ahead(BigUint),
    Generation(BigUint),
}

impl Command {
    fn edits(&self) -> bool {
        matches!(self, Self::Edit(..) | Self::Reshape(_) | Self::Undo | Self::Redo | Self::Read(Part::Cut(_), _))
    }

    fn needs_cells(&self) -> bool {
        self.edits() || matches!(self, Self::Read(Part::Whole | Part::Area(_), _))
    }
}

pub(crate) struct Playback {
    shared: Arc<Shared>,
    /// The thread ends when its channel is closed.
    stepper: Option<(mpsc::Sender<Command>, JoinHandle<()>)>,
}

impl Playback {
    /// Loads the world, paused. `changed` is called from the other thread whenever there is a new status.
    pub(crate) fn new(world: World, setup: Setup, changed: impl Fn() + Send + 'static) -> Result<Self> {
        let mut timeline = Timeline::new(world, Setup { is_watched: true, ..setup })?;
        let publisher = Publisher::new(&mut timeline, Box::new(changed))?;
        let (shared, (commands, inbox)) = (publisher.shared.clone(), mpsc::channel());
        let stepper = Stepper::new(timeline, publisher);
        let thread = std::thread::Builder::new().name("stepper".into()).spawn(move || stepper.serve(&inbox))?;
        Ok(Self { shared, stepper: Some((commands, thread)) })
    }

    pub(crate) fn status(&self) -> Status {
        lock(&self.shared.status).clone()
    }

    pub(crate) fn take_news(&self) -> Vec<News> {
        std::mem::take(&mut lock(&self.shared.news))
    }

    pub(crate) fn populations(&self) -> Series {
        lock(&self.shared.populations).clone()
    }

    pub(crate) fn read(&self, part: Part) -> Reading {
        let (sender, receiver) = mpsc::channel();
        self.send(Command::Read(part, sender));
        Reading(receiver)
    }

    pub(crate) fn send(&self, command: Command) {
        // The status answers at once, so that a second key press sees the effect of the first.
        let mut status = lock(&self.shared.status);
        status.edits_to_come += u32::from(command.edits());
        match command {
            Command::Run => status.is_running = true,
            Command::Stop | Command::Go(_) | Command::Undo | Command::Redo => status.is_running = false,
            Command::Hyperspeed(is_on) => status.is_hyper = is_on,
            _ => {}
        }
        if matches!(command, Command::Stop) {
            self.shared.cancel.store(true, Ordering::Relaxed);
        }
        // The thread listens for as long as there is a sender.
        if let Some((commands, _)) = &self.stepper {
            let _ = commands.send(command);
        }
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.shared.cancel.store(true, Ordering::Relaxed);
        if let Some((commands, thread)) = self.stepper.take() {
            drop(commands);
            let _ = thread.join();
        }
    }
}
