//! Keeps a copy of a world's unsaved edits on disk, in case the program crashes or is killed. In a browser, the copy
//! also brings a world back after a reload.

use std::time::Duration;

use super::file_info::{Edition, FileInfo};
use crate::app::host::RecoveryDir;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
#[cfg(not(browser))]
use crate::document::{Command, PlaybackEvent, SeekTarget};
use crate::document::{SnapshotScope, Status};
use crate::error::{ErrorKind, Result};
use crate::format::Destination;
use crate::platform::Instant;
use crate::playback::Playback;

/// The shortest time from an edit to its copy. A page that is closed or reloaded gets no time to make a last copy, so a
/// browser copies almost at once.
const SHORTEST_WAIT: Duration = Duration::from_millis(if cfg!(browser) { 30 } else { 2000 });
/// Keeps copying from slowing the editing of a large world. The delay from an edit to its copy is at least the copy's
/// expected duration times this factor.
const WAIT_FACTOR: u32 = 10;
/// The assumed speed of copying a grid, for estimating how long a copy will take. If the last copy took longer than
/// this speed implies, its duration is the estimate instead.
const CELLS_A_SECOND: f64 = 8e8;

/// Keeps the recovery copy of one world up to date.
#[derive(Default)]
pub(crate) struct RecoveryCopy {
    directory: Option<RecoveryDir>,
    saving: Option<Job<()>>,
    /// The version of the edits and metadata that the last copy was started for, whether or not that copy succeeded.
    copied: Option<Edition>,
    /// The time at which the next copy is to be made.
    due: Option<Instant>,
    last_took: Duration,
    /// Whether to copy the present generation. A copy is normally of the generation that was last edited, but going
    /// back to that needs a second engine. This is set once there has been no memory for one.
    copies_present: bool,
    has_failed: bool,
}

impl RecoveryCopy {
    /// The state for a world that has just been read from the copy in `directory`.
    pub(super) fn from_directory(directory: RecoveryDir, info: &FileInfo) -> Self {
        Self { copied: Some(Edition::unedited(info.metadata.clone())), directory: Some(directory), ..Self::default() }
    }

    /// Starts a copy if one is due. Returns how soon to call this again even if nothing happens.
    pub(crate) fn poll(
        &mut self,
        playback: &Playback,
        info: &FileInfo,
        status: &Status,
        environment: &Environment,
    ) -> Result<Option<Duration>> {
        self.last_took = self.saving.as_ref().map_or(self.last_took, Job::elapsed);
        if let Some(outcome) = Job::finished(&mut self.saving) {
            self.note_outcome(outcome, status)?;
        }
        if !info.needs_copy(status) {
            self.discard();
            return Ok(None);
        }
        // If the user has rewound to before some of the edits, a copy of the present generation would lose those edits.
        let must_wait = self.saving.is_some() || (self.copies_present && status.is_before_edits());
        if must_wait || info.is_at(self.copied.as_ref(), status) {
            return Ok(None);
        }
        let cells = status.frame.config.spec.topology.grid().map_or(0, |grid| grid.cells().min(1 << 34));
        let cost = self.last_took.max(Duration::from_secs_f64(cells as f64 / CELLS_A_SECOND));
        // A world that a page has just opened is stored nowhere else, so a reload would lose it. Its first copy is made
        // at once.
        let is_first = cfg!(browser) && self.copied.is_none() && !info.has_unsaved_edits(status);
        let wait = if is_first { Duration::ZERO } else { SHORTEST_WAIT.max(cost * WAIT_FACTOR) };
        let due = *self.due.get_or_insert_with(|| Instant::now() + wait);
        if due > Instant::now() {
            return Ok(Some(due - Instant::now()));
        }
        self.saving = Some(self.start_copy(playback, info, status, environment)?);
        Ok(None)
    }

    /// Makes a copy that was scheduled for later due at once, so that the next poll starts it.
    pub(crate) fn hurry(&mut self) {
        if self.due.is_some() || self.saving.is_some() {
            self.due = Some(Instant::now());
        }
    }

    /// The path of the recovery copy, or `None` until one has been written.
    #[cfg(browser)]
    pub(crate) fn copy(&self) -> Option<std::path::PathBuf> {
        self.directory.as_ref().map(RecoveryDir::file).filter(|file| crate::platform::files::is_file(file))
    }

    /// Records that the copy is up to date, for a world that has just been read from it and has then had its name
    /// restored.
    #[cfg(browser)]
    pub(crate) fn note_copied(&mut self, info: &FileInfo) {
        self.copied = Some(Edition::unedited(info.metadata.clone()));
    }

    /// Whether the world needs a recovery copy, but has none that holds all its edits.
    #[cfg(browser)]
    pub(crate) fn is_behind(&self, info: &FileInfo, status: &Status) -> bool {
        let is_copied = self.saving.is_none() && !self.has_failed && info.is_at(self.copied.as_ref(), status);
        info.needs_copy(status) && (status.pending_edits > 0 || !is_copied)
    }

    /// Brings the copy up to date and waits until it is written, because the window is about to close.
    #[cfg(not(browser))]
    pub(crate) fn flush(&mut self, playback: &Playback, info: &FileInfo, environment: &Environment) -> Result<()> {
        // If the copy in progress fails, it is tried again below.
        if self.saving.take().is_some_and(|job| job.wait().is_err()) || self.has_failed {
            self.copied = None;
        }
        // No `Status` is kept in a variable here, because a status holds the cells. An edit would then have to copy
        // them, and a large world has no room for that.
        if playback.status().pending_edits > 0 {
            playback.send(Command::Stop);
            drop(playback.after_commands().wait());
        }
        if !info.has_unsaved_edits(&playback.status()) {
            self.discard();
        } else if playback.status().pending_edits > 0 || !info.is_at(self.copied.as_ref(), &playback.status()) {
            [Command::Stop, Command::FreeSpareMemory].into_iter().for_each(|command| playback.send(command));
            self.copied = None;
            while self.copied.is_none() {
                if self.copies_present {
                    go_to_last_edit(playback);
                }
                let status = playback.status();
                let outcome = self.start_copy(playback, info, &status, environment)?.wait();
                // The first time that memory runs out, `note_outcome` clears `copied`, and the loop tries again with
                // the present generation.
                self.note_outcome(outcome, &status)
                    .or_else(|error| self.copied.as_ref().map_or(Ok(()), |_| Err(error)))?;
            }
        }
        Ok(())
    }

    /// Deletes the copy, because the edits have been saved or discarded. A copy in progress then fails because its
    /// folder has gone, or in a browser removes its own file.
    pub(crate) fn discard(&mut self) {
        std::mem::take(self).directory.into_iter().for_each(RecoveryDir::remove);
    }

    /// Records how a copy ended. After the first lack of memory, later copies are of the present generation.
    fn note_outcome(&mut self, outcome: Result<()>, status: &Status) -> Result<()> {
        self.has_failed = outcome.is_err();
        match outcome {
            Err(error) if error.kind() == ErrorKind::OutOfMemory && !self.copies_present => {
                (self.copies_present, self.copied) = (true, None);
                if status.is_before_edits() { Err(error) } else { Ok(()) }
            }
            outcome => outcome,
        }
    }

    fn start_copy(
        &mut self,
        playback: &Playback,
        info: &FileInfo,
        status: &Status,
        environment: &Environment,
    ) -> Result<Job<()>> {
        (self.due, self.copied) = (None, Some(Edition { edits: status.edition, metadata: info.metadata.clone() }));
        let file = match &mut self.directory {
            Some(directory) => directory.file(),
            none => none.insert(RecoveryDir::create(&environment.folders.recovery)?).file(),
        };
        let takes_present = self.copies_present && !status.is_before_edits();
        let pending = playback.read(match status.edition {
            _ if takes_present => SnapshotScope::Whole,
            // An unedited world is copied at its start. After a reload, the page runs it to its generation again, and
            // the user can still go back.
            0 if cfg!(browser) && status.pending_edits == 0 => SnapshotScope::RunStart,
            _ => SnapshotScope::AsLastEdited,
        });
        let (mut metadata, budget) = (info.metadata.clone(), environment.setup.budget);
        metadata.name.get_or_insert_with(|| info.name().into());
        Ok(Job::start(&environment.waker, move |_control| {
            let world = pending.wait()?.world.with_metadata(metadata);
            Destination::new(&file)?.save(&world, budget)?;
            #[cfg(browser)]
            if _control.cancel.load(std::sync::atomic::Ordering::Relaxed) {
                crate::platform::files::remove(&file);
            }
            Ok(())
        }))
    }
}

/// If the present generation is before some of the edits, runs on to the last edit and waits until it is reached.
/// Unlike a snapshot of the last edit, this needs no second engine.
#[cfg(not(browser))]
fn go_to_last_edit(playback: &Playback) {
    let lacks_edits = || playback.after_commands().wait().is_ok_and(|present| !present.has_every_edit);
    let has_stopped = || playback.take_events().iter().any(|event| matches!(event, PlaybackEvent::Stopped(_)));
    let Some(last_edit) = playback.status().span.marks.last().cloned().filter(|_| lacks_edits()) else { return };
    playback.take_events();
    playback.send(Command::Seek(SeekTarget::Scrub(last_edit)));
    while lacks_edits() && !has_stopped() {
        std::thread::sleep(Duration::from_millis(10));
    }
}
