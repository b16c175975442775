//! The owner's end of a document that runs on its own thread.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use super::driver::{Driver, SharedStatus};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, Document, ExpectedEffect, PendingSnapshot, PlaybackEvent, SnapshotScope, Status};
use crate::engine::Setup;
use crate::error::Result;
use crate::platform::{channel, threads};
use crate::world::World;

pub(crate) struct Playback {
    shared: Arc<SharedStatus>,
    events: channel::Receiver<PlaybackEvent>,
    unpublished: RefCell<UnpublishedCommands>,
    changes_sent: Cell<u64>,
    /// The channel of commands and the document's thread, which ends when that channel is closed. It is `None` only
    /// while this is being dropped.
    thread: Option<(channel::Sender<Command>, threads::JoinHandle)>,
}

/// The commands that have been sent, and that the published status does not yet take account of.
#[derive(Default)]
struct UnpublishedCommands {
    effects: VecDeque<ExpectedEffect>,
    /// The number of commands that were sent before these.
    first: u64,
}

impl Playback {
    /// Loads the world, paused. `on_change` is called from the other thread whenever there is a new status.
    pub(crate) fn new(world: World, setup: Setup, on_change: impl Fn() + Send + 'static) -> Result<Self> {
        let (clock, document) = (setup.clock.clone(), Document::new(world, setup)?);
        let shared = Arc::new(SharedStatus::new(document.status()));
        let ((sender, commands), (event_sender, events)) = (channel::channel(), channel::channel());
        let driver = Driver {
            document,
            clock,
            shared: shared.clone(),
            commands,
            events: event_sender,
            on_change: Box::new(on_change),
        };
        let thread = threads::spawn("playback", move || driver.run())?;
        Ok(Self {
            shared,
            events,
            unpublished: RefCell::default(),
            changes_sent: Cell::new(0),
            thread: Some((sender, thread)),
        })
    }

    /// Returns the last status that was published, with the expected effects of the commands that have been sent since.
    pub(crate) fn status(&self) -> Status {
        let ((status, received), mut unpublished) = (self.shared.published(), self.unpublished.borrow_mut());
        let newly_received = received - std::mem::replace(&mut unpublished.first, received);
        unpublished.effects.drain(..newly_received as usize);
        unpublished.effects.iter().copied().fold(status, Status::anticipating)
    }

    /// Whether the status takes account of every command that has been sent. Until then it may not show a new seek or
    /// speed.
    pub(crate) fn has_received_all(&self) -> bool {
        self.status();
        self.unpublished.borrow().effects.is_empty()
    }

    pub(crate) fn take_events(&self) -> Vec<PlaybackEvent> {
        self.events.try_iter().collect()
    }

    /// Asks for a snapshot, which is taken once the commands before it have been carried out.
    pub(crate) fn read(&self, scope: SnapshotScope) -> PendingSnapshot {
        let (command, pending) = Command::read(scope);
        self.send(command);
        pending
    }

    /// Asks for a snapshot of one cell, as a way to learn when every command before it has been carried out.
    pub(crate) fn after_commands(&self) -> PendingSnapshot {
        self.read(SnapshotScope::Area(Rect::new(Point::default(), 1, 1)))
    }

    /// The number of commands sent so far that may have changed the cells.
    pub(crate) fn changes_sent(&self) -> u64 {
        self.changes_sent.get()
    }

    pub(crate) fn send(&self, command: Command) {
        self.changes_sent.update(|count| count + u64::from(command.changes_cells()));
        self.unpublished.borrow_mut().effects.push_back(command.expected_effect());
        if matches!(command, Command::Stop) {
            self.shared.cancel.store(true, Ordering::Relaxed);
        }
        if let Some((commands, _)) = &self.thread {
            // The result is ignored because the thread receives until this sender is dropped.
            let _ = commands.send(command);
        }
    }
}

impl Drop for Playback {
    fn drop(&mut self) {
        self.shared.cancel.store(true, Ordering::Relaxed);
        if let Some((commands, thread)) = self.thread.take() {
            drop(commands);
            let _ = thread.join();
        }
    }
}
