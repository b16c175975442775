//! How a document carries out each of its commands.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::Document;
use crate::cells::geometry::Point;
use crate::document::command::{Command, SeekTarget};
use crate::document::edit_history::Direction;
use crate::document::other_runs::RunPlots;
use crate::document::pace::Pace;
use crate::document::seek::SeekKind;
use crate::document::snapshot::{Snapshot, SnapshotScope};
use crate::document::status::PlaybackEvent;
use crate::document::timeline::Timeline;
use crate::edit::{Edit, Selection};
use crate::engine::{Polled, ready};
use crate::error::{Error, Result};
use crate::platform::Instant;
use crate::world::World;

impl Document {
    /// Carries out queued commands until about `deadline`, or until one has to wait, and then shows the result.
    pub(super) fn carry_out_commands(&mut self, deadline: Instant, cancel: &AtomicBool) {
        let mut has_edited = false;
        while let Some(command) = self.queue.pop_front() {
            let outcome = self.carry_out(&command, deadline, cancel);
            // A device that is lost will be replaced, so that is no reason to refuse the command.
            if outcome.as_ref().map_or_else(|_| self.check_device().is_err(), Polled::is_pending) {
                self.queue.push_front(command);
                self.is_waiting = true;
                break;
            }
            self.events.extend(outcome.err().map(PlaybackEvent::Refused));
            self.rule_after_reset = None;
            has_edited |= command.edits();
            let must_recall = self.needs_lent_cells() && self.presenter.frame.cells.is_some();
            if self.next_command().is_none() || must_recall || self.clock.now() >= deadline {
                break;
            }
        }
        if self.timeline.take_was_shortened() {
            self.events.push(PlaybackEvent::HistoryShortened(self.timeline.start().clone()));
        }
        if (has_edited || !self.is_waiting)
            && self.seek_kind().is_none_or(|kind| has_edited && kind != SeekKind::Rewind)
        {
            self.stop_on_error(Self::show);
        }
    }

    /// Carries out one command. If it is pending, or meets a lost graphics device, it is carried out again from the
    /// beginning. So whatever it has done by then must be safe to repeat.
    fn carry_out(&mut self, command: &Command, deadline: Instant, cancel: &AtomicBool) -> Result<Polled<()>> {
        if command.changes_cells() || matches!(command, Command::Stop | Command::FreeSpareMemory) {
            self.backfill.suspend();
        }
        // The next tick of a backward run would take the edit back before it had been seen.
        if command.edits() && self.is_running && self.is_backward {
            self.halt();
        }
        if matches!(command, Command::SetSpeed(_) | Command::Faster | Command::Slower) {
            self.drop_scheduled_speeds();
        }
        match *command {
            Command::Run if self.is_running && !self.is_backward => {}
            Command::RunBackward => self.run_backward()?,
            Command::Run => {
                if std::mem::take(&mut self.is_backward) && self.is_running {
                    self.halt();
                }
                self.ran_from_settled = self.is_settled();
                self.set_running(true);
                self.pace.restart();
                self.wait_out_dwell();
            }
            Command::Stop if self.stop_after_recovery() => {}
            Command::Stop => self.halt(),
            Command::Seek(SeekTarget::Reset) => ready!(self.reset(deadline, cancel)?),
            Command::Seek(ref target) => self.seek_target(target.clone())?,
            #[cfg(any(browser, test))]
            Command::SkipTo(ref world) => {
                self.halt();
                self.timeline.skip_to(world)?;
                self.note_arrival(false);
            }
            Command::SetSpeed(speed) => self.change_pace(|pace| pace.choose(speed)),
            Command::Faster => self.change_pace(|pace| pace.choose(pace.speed().faster())),
            Command::Slower => self.change_pace(|pace| pace.choose(pace.speed().slower())),
            Command::Hyperspeed(is_on) => self.change_pace(|pace| pace.set_hyper(is_on)),
            Command::KeepCellAges(is_on) => self.activity.keep_cell_ages(is_on),
            Command::StopWhenSettled(is_on) => self.stops_when_settled = is_on,
            Command::Edit(ref edit, gesture) => ready!(self.edit(edit, gesture)?),
            Command::Amend(ref edit, gesture) => {
                self.timeline.take_back(gesture)?;
                ready!(self.edit(edit, Some(gesture))?);
            }
            Command::EditWhole(ref edit_of) => {
                let edit = edit_of(self.timeline.whole_area()?);
                ready!(self.edit(&edit, None)?);
            }
            Command::SetGeneration(ref generation) => {
                self.change_run(|timeline, plots| timeline.set_generation(generation, plots))?
            }
            Command::LoopAt(ref generation) => self.loop_at.clone_from(generation),
            Command::Schedule(ref schedule) => self.set_schedule(schedule.clone()),
            Command::Hold(is_on) => self.is_held = is_on,
            Command::Reconfigure(config) => {
                self.events.extend(self.timeline.reconfigure(config)?.map(PlaybackEvent::StatesLost));
                self.forget_series_past_end();
            }
            Command::Undo => self.undo_or_redo(Direction::Undo)?,
            Command::Redo => self.undo_or_redo(Direction::Redo)?,
            Command::Read(ref scope, ref reply) => match self.read(scope) {
                Err(error) if self.check_device().is_err() => return Err(error),
                Err(error) => drop(reply.send(Err(error))),
                Ok(snapshot) => drop(reply.send(Ok(ready!(snapshot)))),
            },
            Command::FreeSpareMemory => self.timeline.free_spare_memory(),
            Command::FillInSeries => self.backfill.request(&self.clock),
            Command::CheckDevice => {}
        }
        Ok(Polled::Ready(()))
    }

    /// Lets a `Stop` jump the queue when the commands ahead of it are waiting for a seek, which it could otherwise
    /// never interrupt. Edits and reads that were waiting for a rewind are dropped, or they would happen at a
    /// generation that nobody saw.
    pub(super) fn let_stop_through(&mut self) {
        let stop = || self.queue.iter().position(|command| matches!(command, Command::Stop));
        let Some(stop) = self.next_command().is_none().then(stop).flatten() else { return };
        let is_recovering = self.stop_after_recovery();
        let is_rewinding = !is_recovering && self.seek_kind() == Some(SeekKind::Rewind);
        let later = self.queue.split_off(stop);
        if is_rewinding && self.queue.iter().any(Command::edits) {
            let dropped = Error::invalid("the edits that were waiting for that step have been dropped");
            self.events.push(PlaybackEvent::Refused(dropped));
        }
        self.queue.retain(|command| {
            !(matches!(command, Command::Run | Command::RunBackward | Command::Seek(_))
                || (is_rewinding && command.needs_cells()))
        });
        self.queue.extend(later.into_iter().skip(is_recovering.into()));
        if !is_recovering {
            self.halt();
        }
    }

    /// Applies `change` to the pace, and gives up the rest of any tick that was begun at the old pace.
    fn change_pace(&mut self, change: impl FnOnce(&mut Pace)) {
        self.seek.take_if(|seek| seek.kind == SeekKind::Tick);
        change(&mut self.pace);
    }

    fn edit(&mut self, edit: &Edit, gesture: Option<u64>) -> Result<Polled<()>> {
        ready!(self.timeline.edit(edit, gesture)?);
        if matches!(edit, Edit::Paste(clip, _) if !self.timeline.spec().topology.holds(&clip.area)) {
            let cut = Error::invalid("the part of the paste that does not fit on the grid was left out");
            self.events.push(PlaybackEvent::Refused(cut));
        }
        self.forget_series_past_end();
        Ok(Polled::Ready(()))
    }

    /// Undoes or redoes one edit. It fails only if the graphics device was lost before anything was undone.
    fn undo_or_redo(&mut self, direction: Direction) -> Result<()> {
        self.halt();
        if self.timeline.would_change_run(direction) {
            // The run changes even if this fails, so the command must not be repeated.
            self.stop_on_error(|document| document.change_run(|timeline, plots| timeline.change_run(direction, plots)));
            return Ok(());
        }
        let Some(fork) = self.timeline.history().fork(direction) else { return Ok(()) };
        self.forget_series_after(&fork.generation.clone());
        let mut has_switched = false;
        self.stop_on_error(|document| {
            if let Some(goal) = document.timeline.switch(direction)? {
                document.begin_seek(goal, SeekKind::Rewind);
            }
            has_switched = true;
            Ok(())
        });
        if has_switched { Ok(()) } else { self.check_device() }
    }

    /// Stops, and lets `change` put the timeline and the plots on another run.
    pub(super) fn change_run(&mut self, change: impl FnOnce(&mut Timeline, RunPlots) -> Result<()>) -> Result<()> {
        self.halt();
        self.backfill.start_again();
        self.activity.forget_run();
        // The generations of the schedule and the loop mean nothing in another run.
        (self.schedule, self.loop_at) = Default::default();
        change(&mut self.timeline, [&mut self.presenter.populations, &mut self.activity.shares])
    }

    fn read(&mut self, scope: &SnapshotScope) -> Result<Polled<Snapshot>> {
        let (edition, has_every_edit) = (self.timeline.history().edition(), !self.timeline.has_later_edits());
        let mut origin = Point::default();
        let mut lift = |timeline: &mut Timeline, selection: &Selection| -> Result<Polled<World>> {
            let world;
            (world, origin) = ready!(timeline.lifted(selection)?);
            Ok(Polled::Ready(world))
        };
        let (world, catch_up) = match scope {
            SnapshotScope::Whole => (self.timeline.present().world()?, None),
            SnapshotScope::AsLastEdited => self.timeline.as_last_edited()?,
            SnapshotScope::RunStart => self.timeline.run_start()?,
            SnapshotScope::Area(area) => (ready!(lift(&mut self.timeline, &area.clone().into())?), None),
            SnapshotScope::Selected(selection) | SnapshotScope::Cut(selection) => {
                (ready!(lift(&mut self.timeline, selection)?), None)
            }
        };
        if let SnapshotScope::Cut(selection) = scope {
            ready!(self.edit(&Edit::Clear(selection.clone()), None)?);
        }
        Ok(Polled::Ready(Snapshot {
            world,
            origin,
            generation: self.timeline.generation().clone(),
            edition,
            has_every_edit,
            catch_up,
        }))
    }

    /// Forgets the populations and the activity that an edit at `generation` has made untrue.
    fn forget_series_after(&mut self, generation: &BigUint) {
        self.backfill.start_again();
        self.presenter.forget_populations_after(generation);
        self.activity.forget_from(generation, &self.clock);
    }

    /// Forgets the populations and the activity beyond the end of the history, which an edit has just cut off.
    pub(super) fn forget_series_past_end(&mut self) {
        self.forget_series_after(&self.timeline.history().end().clone());
    }
}
