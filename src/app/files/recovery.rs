//! A copy of the unsaved edits on disk, in case the program does not end in good order. In a browser it is also what
//! brings a world back after a reload.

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

/// A page that is closed or reloaded gets no time to make a last copy, so there it is made almost at once.
const SHORTEST_WAIT: Duration = Duration::from_millis(if cfg!(browser) { 30 } else { 2000 });
/// It waits this many times as long as a copy is expected to take.
const WAIT_FACTOR: u32 = 10;
/// A copy is expected to take as long as the last one, and a grid's at least as long as this speed gives.
const CELLS_A_SECOND: f64 = 8e8;

/// Keeps the copy of one world up to date.
#[derive(Default)]
pub(crate) struct Recovery {
    directory: Option<RecoveryDir>,
    saving: Option<Job<()>>,
    /// What was last tried.
    copied: Option<Edition>,
    due: Option<Instant>,
    last_took: Duration,
    /// There has been no room to go back to the last edit on a second engine, so the present is copied instead.
    copies_present: bool,
    has_failed: bool,
}

impl Recovery {
    /// For a world that has just been read from `directory`.
    pub(crate) fn from_directory(directory: RecoveryDir, info: &FileInfo) -> Self {
        Self { copied: Some((0, info.metadata.clone())), directory: Some(directory), ..Self::default() }
    }

    /// Returns how soon it should be called again, even if nothing happens.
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
        // The present is no substitute while it lacks some of the edits.
        let must_wait = self.saving.is_some() || (self.copies_present && status.is_before_edits());
        if must_wait || info.is_at(self.copied.as_ref(), status) {
            return Ok(None);
        }
        let cells = status.frame.config.spec.topology.grid().map_or(0, |grid| grid.cells().min(1 << 34));
        let cost = self.last_took.max(Duration::from_secs_f64(cells as f64 / CELLS_A_SECOND));
        // A world that a page has just opened is in no other place that a reload could take it from.
        let is_first = cfg!(browser) && self.copied.is_none() && !info.has_unsaved_edits(status);
        let wait = if is_first { Duration::ZERO } else { SHORTEST_WAIT.max(cost * WAIT_FACTOR) };
        let due = *self.due.get_or_insert_with(|| Instant::now() + wait);
        if due > Instant::now() {
            return Ok(Some(due - Instant::now()));
        }
        self.saving = Some(self.start_copy(playback, info, status, environment)?);
        Ok(None)
    }

    /// Any copy that is waiting for its time is made at the next poll.
    pub(crate) fn hurry(&mut self) {
        if self.due.is_some() || self.saving.is_some() {
            self.due = Some(Instant::now());
        }
    }

    /// Absent until one has been made.
    #[cfg(browser)]
    pub(crate) fn copy(&self) -> Option<std::path::PathBuf> {
        self.directory.as_ref().map(RecoveryDir::file).filter(|file| crate::platform::files::is_file(file))
    }

    /// For a world that has just been read from its copy, and whose name has been changed since.
    #[cfg(browser)]
    pub(crate) fn note_copied(&mut self, info: &FileInfo) {
        self.copied = Some((0, info.metadata.clone()));
    }

    /// Whether the world needs a copy, and has none with all its edits.
    #[cfg(browser)]
    pub(crate) fn is_behind(&self, info: &FileInfo, status: &Status) -> bool {
        let is_copied = self.saving.is_none() && !self.has_failed && info.is_at(self.copied.as_ref(), status);
        info.needs_copy(status) && (status.pending_edits > 0 || !is_copied)
    }

    /// Brings the copy up to date and waits for that, because the window is about to go.
    #[cfg(not(browser))]
    pub(crate) fn flush(&mut self, playback: &Playback, info: &FileInfo, environment: &Environment) -> Result<()> {
        // A copy that fails here is tried again below.
        if self.saving.take().is_some_and(|job| job.wait().is_err()) || self.has_failed {
            self.copied = None;
        }
        // A status holds the cells. An edit would then have to copy them, and a large world has no room for that.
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
                // The first lack of memory leads to another try.
                self.note_outcome(outcome, &status)
                    .or_else(|error| self.copied.as_ref().map_or(Ok(()), |_| Err(error)))?;
            }
        }
        Ok(())
    }

    /// The edits have been saved or given up. A copy in progress fails, because its folder has gone, or in a
    /// browser removes its own file.
    pub(crate) fn discard(&mut self) {
        std::mem::take(self).directory.into_iter().for_each(RecoveryDir::remove);
    }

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
        (self.due, self.copied) = (None, Some((status.edition, info.metadata.clone())));
        let file = match &mut self.directory {
            Some(directory) => directory.file(),
            none => none.insert(RecoveryDir::create(&environment.folders.recovery)?).file(),
        };
        let takes_present = self.copies_present && !status.is_before_edits();
        let pending = playback.read(match status.edition {
            _ if takes_present => SnapshotScope::Whole,
            // A page runs the world to its generation again, and can then go back to the start.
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

/// If the present lacks some of the edits, runs on to them and waits for that. This needs no second engine.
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
