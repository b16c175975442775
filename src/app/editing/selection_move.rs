//! A selection that is being dragged, nudged or stepped.
//!
//! Each change of position replaces the previous edit: it undoes that edit, and moves the cells again from their
//! original place. So the cells that the selection passes over are left intact, one Undo takes back the whole move, and
//! the world never has to hold cells that are lifted but not yet put down.

use super::stepped_clip::SteppedClip;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::{Command, SnapshotScope};
use crate::edit::{Clip, Edit, Selection, snapped};
use crate::playback::Playback;
use crate::rule::Rule;
use crate::world::moved;

pub(super) struct SelectionMove {
    /// The selection before the move began.
    first: Selection,
    /// How far the user has moved the selection. The rule may make the cells land a little short of that.
    pub(super) offset: Point,
    rule: Rule,
    /// The selection's cells, for stepping. They are read from the world only when the user first steps the selection.
    cells: Option<SteppedClip>,
    /// The job that is reading the selection's cells.
    reading_cells: Option<Job<Option<SteppedClip>>>,
    /// The generations that the user has asked to step while the cells are being read.
    waiting_steps: i64,
    gesture: u64,
    /// The value of [`Playback::changes_sent`] when this move was last sent to the world. If the value has changed
    /// since, something else has changed the world, and this move cannot continue.
    changes_sent: u64,
    /// Whether the cells have been moved or stepped since the move was last sent to the world.
    pub(super) has_moved: bool,
}

impl SelectionMove {
    /// Begins a move. This stops any run or long step, which would change the cells while they are being moved.
    pub(super) fn new(first: Selection, gesture: u64, playback: &Playback) -> Self {
        let status = playback.status();
        if status.is_running || status.seek.is_some() {
            playback.send(Command::Stop);
        }
        let (offset, changes_sent) = (Point::default(), playback.changes_sent());
        Self {
            first,
            offset,
            rule: status.frame.config.spec.rule,
            cells: None,
            reading_cells: None,
            waiting_steps: 0,
            gesture,
            changes_sent,
            has_moved: false,
        }
    }

    /// Whether the move can continue, because neither the world nor the selection has been changed by anything else.
    pub(super) fn is_current(&self, selection: Option<&Rect>, playback: &Playback) -> bool {
        self.changes_sent == playback.changes_sent() && selection == Some(&self.area())
    }

    /// The selection's area after the move. If stepped cells have left the original area, it is their bounding box.
    pub(super) fn area(&self) -> Rect {
        let stepped = self.cells.as_ref().and_then(SteppedClip::clip).map(|clip| &clip.area);
        stepped
            .filter(|cells| !self.first.area.contains(cells))
            .unwrap_or(&self.first.area)
            .moved_by(&snapped(&self.offset, self.rule))
    }

    /// Whether a move or a step has been asked for, but has not been sent to the world yet.
    pub(super) fn is_unfinished(&self) -> bool {
        self.has_moved || self.reading_cells.is_some() || self.cells.as_ref().is_some_and(SteppedClip::is_stepping)
    }

    pub(super) fn phase(&self) -> i64 {
        self.cells.as_ref().map_or(self.waiting_steps, |cells| cells.wanted)
    }

    /// Whether the cells can be stepped within this move. They cannot if they were moved before being read, because
    /// they have left their original area.
    pub(super) fn can_step(&self) -> bool {
        self.cells.is_some() || self.reading_cells.is_some() || self.offset == Point::default()
    }

    pub(super) fn step(&mut self, steps: i64, playback: &Playback, environment: &Environment) {
        if let Some(cells) = &mut self.cells {
            cells.wanted += steps;
            return;
        }
        self.waiting_steps += steps;
        self.reading_cells.get_or_insert_with(|| {
            let (pending, budget) =
                (playback.read(SnapshotScope::Selected(self.first.clone())), environment.setup.budget);
            Job::start(&environment.waker, move |_| {
                let snapshot = pending.wait()?;
                let clip = Clip::around(snapshot.world.cells().to_trees(budget)?, snapshot.world.rule());
                Ok(clip.map(|clip| SteppedClip::new(clip.moved_by(&snapshot.origin), snapshot.generation)))
            })
        });
    }

    pub(super) fn poll(&mut self, environment: &mut Environment) {
        if let Some(outcome) = Job::finished(&mut self.reading_cells) {
            self.cells = environment.notices.checked(outcome).flatten();
            let steps = std::mem::take(&mut self.waiting_steps);
            self.cells.iter_mut().for_each(|cells| cells.wanted = steps);
        }
        self.has_moved |= self.cells.as_mut().is_some_and(|cells| cells.poll(self.rule, environment));
    }

    /// Sends the world the cells' present place and phase, replacing the edit that was sent before. Returns the
    /// selection of the cells in that place.
    pub(super) fn send(&mut self, playback: &Playback) -> Selection {
        let (selection, offset) = (self.first.clone(), snapped(&self.offset, self.rule));
        let edit = match self.cells.as_ref().map(SteppedClip::clip) {
            Some(None) => Edit::Clear(selection),
            stepped => Edit::Move { selection, offset: offset.clone(), instead: stepped.flatten().cloned() },
        };
        playback.send(Command::Amend(edit, self.gesture));
        (self.has_moved, self.changes_sent) = (false, playback.changes_sent());
        let area = self.area();
        let mask = match (&self.first.mask, self.cells.as_ref().and_then(SteppedClip::clip)) {
            (Some(_), Some(stepped)) => Some(moved(stepped.trees.live.clone(), &offset.minus(&area.first()))),
            (mask, _) => mask.clone(),
        };
        Selection { area, mask }
    }
}
