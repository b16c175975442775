//! A selection that is being dragged, nudged or stepped.
//!
//! Each move replaces the last, and starts again from where the cells first were. So the cells that they pass over are
//! left as they were, and one undo takes it all back.

use super::phased::Phased;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, SnapshotScope};
use crate::edit::{Clip, Edit};
use crate::playback::Playback;
use crate::rule::Rule;

pub(super) struct SelectionMove {
    /// Where the cells first were.
    area: Rect,
    pub(super) offset: Point,
    /// Absent until it is stepped. The selection's cells have to be read for that.
    phased: Option<Phased>,
    lifting: Option<Job<Option<Phased>>>,
    /// The steps that have been asked for while the cells are being read.
    waiting_steps: i64,
    gesture: u64,
    /// Those of the playback after the last move. Any other change ends the carrying.
    changes_sent: u64,
    /// Whether the world has yet to be told of a move.
    pub(super) has_moved: bool,
}

impl SelectionMove {
    /// Stops a run or a long step, which would not wait for the cells.
    pub(super) fn new(area: Rect, gesture: u64, playback: &Playback) -> Self {
        let status = playback.status();
        if status.is_running || status.seek.is_some() {
            playback.send(Command::Stop);
        }
        let (offset, changes_sent) = (Point::default(), playback.changes_sent());
        Self { area, offset, phased: None, lifting: None, waiting_steps: 0, gesture, changes_sent, has_moved: false }
    }

    pub(super) fn is_current(&self, selection: Option<&Rect>, playback: &Playback) -> bool {
        self.changes_sent == playback.changes_sent() && selection == Some(&self.selection())
    }

    /// It closes in on cells that have stepped out of it.
    pub(super) fn selection(&self) -> Rect {
        let stepped = self.phased.as_ref().and_then(Phased::clip).map(|clip| &clip.area);
        stepped.filter(|cells| !self.area.contains(cells)).unwrap_or(&self.area).moved_by(&self.offset)
    }

    /// Whether the world has yet to get a move or a phase that has been asked for.
    pub(super) fn is_unfinished(&self) -> bool {
        self.has_moved || self.lifting.is_some() || self.phased.as_ref().is_some_and(Phased::is_stepping)
    }

    pub(super) fn phase(&self) -> i64 {
        self.phased.as_ref().map_or(self.waiting_steps, |phased| phased.wanted)
    }

    /// Whether it can be stepped, which it cannot if it has only been moved: its cells are no longer where they were.
    pub(super) fn can_step(&self) -> bool {
        self.phased.is_some() || self.lifting.is_some() || self.offset == Point::default()
    }

    pub(super) fn step(&mut self, steps: i64, playback: &Playback, environment: &Environment) {
        if let Some(phased) = &mut self.phased {
            phased.wanted += steps;
            return;
        }
        self.waiting_steps += steps;
        self.lifting.get_or_insert_with(|| {
            let (pending, budget) = (playback.read(SnapshotScope::Area(self.area.clone())), environment.setup.budget);
            Job::start(&environment.waker, move |_| {
                let snapshot = pending.wait()?;
                let clip = Clip::around(snapshot.world.cells().to_trees(budget)?, snapshot.world.rule());
                Ok(clip.map(|clip| Phased::new(clip.moved_by(&snapshot.origin), snapshot.generation)))
            })
        });
    }

    pub(super) fn poll(&mut self, rule: Rule, environment: &mut Environment) {
        if let Some(outcome) = Job::finished(&mut self.lifting) {
            self.phased = environment.notices.checked(outcome).flatten();
            let steps = std::mem::take(&mut self.waiting_steps);
            self.phased.iter_mut().for_each(|phased| phased.wanted = steps);
        }
        self.has_moved |= self.phased.as_mut().is_some_and(|phased| phased.poll(rule, environment));
    }

    /// Tells the world where the cells are now.
    pub(super) fn send(&mut self, playback: &Playback) {
        let (area, offset) = (self.area.clone(), self.offset.clone());
        let edit = match self.phased.as_ref().map(Phased::clip) {
            Some(None) => Edit::Clear(area),
            stepped => Edit::Move { area, offset, instead: stepped.flatten().cloned() },
        };
        playback.send(Command::Amend(edit, self.gesture));
        (self.has_moved, self.changes_sent) = (false, playback.changes_sent());
    }
}
