//! Shrinks the selection to the cells in it, in a way that can be undone.
//!
//! A selection is not part of the world, so a document's history does not hold it. The last shrink is kept here, with
//! the edition of the edits that it came after, which gives it a place among them.

use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::{Plane, Rect};
use crate::document::{SnapshotScope, Status};
use crate::edit::Selection;
use crate::playback::Playback;

/// A shrink that has been made.
struct Shrink {
    before: Rect,
    after: Rect,
    edition: u64,
}

#[derive(Default)]
pub(crate) struct Shrinking {
    /// The job that is measuring the selected cells. It gives `None` if there are none.
    measuring: Option<Job<Option<Shrink>>>,
    last: Option<Shrink>,
    is_undone: bool,
}

impl Shrinking {
    pub(super) fn start(&mut self, selection: Selection, playback: &Playback, environment: &Environment) {
        let (before, budget) = (selection.area.clone(), environment.setup.budget);
        let pending = playback.read(SnapshotScope::Selected(selection));
        self.measuring = Some(Job::start(&environment.waker, move |_| {
            let snapshot = pending.wait()?;
            let bounds = Plane::bounds_of_all(snapshot.world.cells().iter(), budget)?;
            Ok(bounds.map(|cells| Shrink {
                before,
                after: cells.moved_by(&snapshot.origin),
                edition: snapshot.edition,
            }))
        }));
    }

    pub(super) fn is_measuring(&self) -> bool {
        self.measuring.is_some()
    }

    /// Shrinks `selection` once its cells have been measured, unless the user has selected something else meanwhile.
    pub(super) fn poll(&mut self, selection: &mut Option<Rect>, environment: &mut Environment) {
        match Job::finished(&mut self.measuring).and_then(|outcome| environment.notices.checked(outcome)) {
            Some(None) => environment.notices.tell("There are no cells in the selection"),
            Some(Some(shrink)) if selection.as_ref() == Some(&shrink.before) && shrink.after != shrink.before => {
                *selection = Some(shrink.after.clone());
                (self.last, self.is_undone) = (Some(shrink), false);
            }
            _ => {}
        }
    }

    /// Returns the selection that an undo, or else a redo, gives. Returns `None` if that command is for the document.
    pub(crate) fn switched(&self, undoes: bool, selection: Option<&Rect>, status: &Status) -> Option<&Rect> {
        let is_latest = |shrink: &&Shrink| shrink.edition == status.edition && status.pending_edits == 0;
        let Shrink { before, after, .. } = self.last.as_ref().filter(is_latest)?;
        let (from, to) = if undoes { (after, before) } else { (before, after) };
        (self.is_undone != undoes && selection == Some(from)).then_some(to)
    }

    /// Undoes or redoes the last shrink, if that is what comes next. Returns whether it did.
    pub(super) fn switch(&mut self, undoes: bool, selection: &mut Option<Rect>, status: &Status) -> bool {
        let Some(other) = self.switched(undoes, selection.as_ref(), status) else { return false };
        (*selection, self.is_undone) = (Some(other.clone()), undoes);
        true
    }
}
