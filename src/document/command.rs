//! The commands that a document can be sent.

use num_bigint::BigUint;

use super::schedule::RunSchedule;
use super::snapshot::{PendingSnapshot, SnapshotScope, SnapshotSender};
use super::speed::Speed;
use super::status::{ExpectedEffect, Status, WorldConfig};
use crate::cells::Rect;
use crate::edit::Edit;

pub(crate) enum Command {
    /// Runs forward.
    Run,
    /// Runs backward as far as generation 0, if the world is reversible.
    RunBackward,
    /// Stops running, and gives up any seek at the generation that it has reached.
    Stop,
    /// Stops running, and goes to another generation.
    Seek(SeekTarget),
    /// Stops, and goes to a later generation of this run, which another engine has already worked out.
    #[cfg(any(browser, test))]
    SkipTo(Box<crate::world::World>),
    SetSpeed(Speed),
    Faster,
    Slower,
    /// Turns hyperspeed on or off. While it is on, the speed keeps doubling.
    Hyperspeed(bool),
    /// Sets whether a run is to stop once the world only repeats itself.
    StopWhenSettled(bool),
    /// Sets the generation at which a run goes back to its start and runs on. `None` ends the loop.
    LoopAt(Option<BigUint>),
    /// Sets where a run stops, pauses and changes its speed. The speeds are followed until the user chooses one.
    Schedule(RunSchedule),
    /// Sets whether the activity's history records when each cell was born or died, for the colours of a theme.
    KeepCellAges(bool),
    /// Sets whether a run is held back before its next tick, so that another world can catch up.
    Hold(bool),
    /// Edits the cells. The number names a gesture, such as one drag, and edits of the same gesture are undone
    /// together.
    Edit(Edit, Option<u64>),
    /// Replaces the last edit of a gesture. It is like `Edit`, but first undoes the last edit if that had the same
    /// gesture number and was made in this generation.
    Amend(Edit, u64),
    /// Makes an edit of the whole world. The function is given a rectangle around all the cells and obstacles, which
    /// the sender cannot know while the world is running.
    EditWhole(Box<dyn Fn(Rect) -> Edit + Send>),
    /// Stops, and gives the present this generation number. The present becomes the start of a new run, and an undo
    /// brings back the old run.
    SetGeneration(BigUint),
    Reconfigure(WorldConfig),
    Undo,
    Redo,
    /// Takes a snapshot, and sends it back through the channel.
    Read(SnapshotScope, SnapshotSender),
    /// Drops the checkpoints and the engine's spare memory, to make room for another document.
    FreeSpareMemory,
    /// Spends a moment filling gaps in the plots of population and activity, if the world is not running or seeking.
    FillInSeries,
    /// Only wakes the document, which then finds out whether its graphics device has been lost.
    CheckDevice,
}

/// The generation that a seek goes to. If a seek is under way, a relative target counts from its goal, so that quick
/// key presses add up.
#[derive(Clone)]
pub(crate) enum SeekTarget {
    Step,
    /// Ahead by the generations of 64 ticks at the current speed.
    BigStep,
    Back,
    /// The start of the run. Later edits are dropped, so that the next run is a fresh one, but the rule stays.
    Reset,
    /// This generation, or the start if that is later. No event is sent on arrival.
    Scrub(BigUint),
    /// This many generations ahead. An event is sent on arrival.
    Ahead(BigUint),
    /// This generation, which is an error if it is before the start. An event is sent on arrival.
    Generation(BigUint),
}

impl Command {
    /// Returns the command that runs a world with this status in the direction of its last run.
    pub(crate) fn resume(status: &Status) -> Self {
        if status.is_backward && status.is_reversible { Self::RunBackward } else { Self::Run }
    }

    /// Returns the command that takes a snapshot, and the handle at which the snapshot will arrive.
    pub(crate) fn read(scope: SnapshotScope) -> (Self, PendingSnapshot) {
        let (sender, pending) = PendingSnapshot::channel();
        (Self::Read(scope, sender), pending)
    }

    pub(crate) fn expected_effect(&self) -> ExpectedEffect {
        ExpectedEffect {
            edits: self.edits(),
            is_running: match self {
                Self::Run | Self::RunBackward => Some(true),
                Self::Stop | Self::Seek(_) | Self::SetGeneration(_) | Self::Undo | Self::Redo => Some(false),
                #[cfg(any(browser, test))]
                Self::SkipTo(_) => Some(false),
                _ => None,
            },
            is_backward: match self {
                Self::Run => Some(false),
                Self::RunBackward => Some(true),
                _ => None,
            },
            is_hyper: if let Self::Hyperspeed(is_on) = self { Some(*is_on) } else { None },
        }
    }

    /// Whether the command may edit or step the world.
    pub(crate) fn changes_cells(&self) -> bool {
        self.edits() || matches!(self, Self::Run | Self::RunBackward | Self::Seek(_))
    }

    /// Whether the command may change the list of edits.
    pub(super) fn edits(&self) -> bool {
        matches!(
            self,
            Self::Edit(..)
                | Self::Amend(..)
                | Self::EditWhole(_)
                | Self::SetGeneration(_)
                | Self::Reconfigure(_)
                | Self::Undo
                | Self::Redo
                | Self::Read(SnapshotScope::Cut(_), _)
        )
    }

    /// Whether the command is meant for the generation that the user sees or has just asked for, and so must wait for a
    /// short seek or a rewind to end.
    pub(super) fn needs_cells(&self) -> bool {
        self.edits()
            || matches!(self, Self::RunBackward)
            || matches!(self, Self::Read(scope, _) if !matches!(scope, SnapshotScope::AsLastEdited))
    }
}
