//! A world with its edits, undo and timeline.
//!
//! A [`Document`] has no thread. It is sent commands, and each `poll` does a slice of the work.
//!
//! A poll does not wait for a graphics device to step, count, work out the activity, take a checkpoint or make an edit.
//! The engine answers [`Polled::Pending`](crate::engine::Polled::Pending), and a later poll makes the same call again.
//! Saving, rewinding, a change of rule or engine, and an edit of more than about 60 million cells do wait for it.

mod activity_watch;
mod backfill;
mod checkpoints;
mod command;
mod edit_history;
mod other_runs;
mod pace;
mod presenter;
mod replay;
mod schedule;
mod seek;
mod snapshot;
mod speed;
mod state;
mod status;
#[cfg(test)]
mod tests;
mod timeline;

pub(crate) use self::command::{Command, SeekTarget};
pub(crate) use self::schedule::{RunCue, RunSchedule};
pub(crate) use self::snapshot::{PendingSnapshot, Snapshot, SnapshotScope};
pub(crate) use self::speed::Speed;
pub(crate) use self::state::{Document, NextPoll};
#[cfg(test)]
pub(crate) use self::status::SeekProgress;
pub(crate) use self::status::{ExpectedEffect, Frame, LentCells, PlaybackEvent, Status, TimeSpan, WorldConfig};
