//! A world with its edits, undo and timeline.
//!
//! A [`Document`] has no thread. It is sent commands, and each `poll` does a slice of the work.

mod activity_watch;
mod backfill;
mod checkpoints;
mod command;
mod edit_history;
mod pace;
mod presenter;
mod replay;
mod seek;
mod snapshot;
mod speed;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use self::command::{Command, SeekTarget};
pub(crate) use self::snapshot::{PendingSnapshot, SnapshotScope};
pub(crate) use self::speed::Speed;
pub(crate) use self::state::{Document, NextPoll};
pub(crate) use self::status::{ExpectedEffect, Frame, LentCells, PlaybackEvent, Status, TimeSpan, WorldConfig};
