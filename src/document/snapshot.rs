//! Copies of the world, for other threads.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::BigUint;

use super::edit_history::EditRecord;
use super::replay::Replay;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::edit::Selection;
use crate::engine::{Setup, wait_for};
use crate::error::{Error, Result};
use crate::platform::channel;
use crate::world::World;

/// The generation and the part of the world that a snapshot is of.
pub(crate) enum SnapshotScope {
    /// The whole of the present generation.
    Whole,
    /// The whole world as the last edit left it, whichever generation is the present.
    AsLastEdited,
    /// The earliest generation from which running alone leads to the present.
    RunStart,
    /// An area of the present generation, as a world of its own on the unbounded plane.
    Area(Rect),
    /// Like `Area`, for a selection that may be of only some cells.
    Selected(Selection),
    /// Like `Selected`, but the cells are also cleared, in the same generation.
    Cut(Selection),
}

pub(crate) struct Snapshot {
    pub(crate) world: World,
    /// The cell of the document that is at (0, 0) in `world`. It is not the origin if the snapshot is of an area.
    pub(crate) origin: Point,
    /// The document's present generation, which may differ from that of `world`.
    pub(crate) generation: BigUint,
    /// The number that identified the document's list of edits when the snapshot was taken, as in `Status::edition`.
    pub(crate) edition: u64,
    /// Whether the present comes after all of the edits.
    pub(crate) has_every_edit: bool,
    /// Any edits that `world` still lacks. The thread that receives the snapshot replays them, so that the run need not
    /// wait.
    pub(super) catch_up: Option<CatchUp>,
}

/// The edits that must be replayed on a checkpoint to make a snapshot's world, and the setup for the separate engine
/// that replays them.
pub(super) struct CatchUp {
    pub(super) edits: Vec<EditRecord>,
    pub(super) setup: Setup,
}

impl CatchUp {
    fn apply_to(self, checkpoint: &World) -> Result<World> {
        const SLICE: Duration = Duration::from_secs(1);
        let (clock, never) = (self.setup.clock.clone(), AtomicBool::new(false));
        let mut replay = Replay::new(checkpoint, self.setup)?;
        while let Some(next) = self.edits.get(replay.applied) {
            wait_for(|| replay.advance_toward(&next.generation, &self.edits, &never, clock.now() + SLICE))?;
        }
        replay.present.free_spare_memory();
        replay.present.world()
    }
}

pub(crate) type SnapshotSender = channel::Sender<Result<Snapshot>>;

/// A snapshot that has been asked for.
pub(crate) struct PendingSnapshot(channel::Receiver<Result<Snapshot>>);

impl PendingSnapshot {
    pub(super) fn channel() -> (SnapshotSender, Self) {
        let (sender, receiver) = channel::channel();
        (sender, Self(receiver))
    }

    /// Blocks until the document has taken the snapshot, and then replays any edits that it lacks.
    pub(crate) fn wait(self) -> Result<Snapshot> {
        let mut snapshot =
            self.0.recv().map_err(|_| Error::invalid("the world was stopped before it could be read"))??;
        if let Some(catch_up) = snapshot.catch_up.take() {
            snapshot.world = catch_up.apply_to(&snapshot.world)?;
        }
        Ok(snapshot)
    }
}
