//! The commands that change or read the cells.

use num_bigint::BigUint;

use super::{Purpose, Stepper};
use crate::error::{Error, Result};
use crate::playback::history::Direction;
use crate::playback::status::lock;
use crate::playback::{Edit, News, Part, Snapshot};

impl Stepper {
    pub(super) fn edit(&mut self, edit: &Edit, gesture: Option<u64>) -> Result<()> {
        self.publisher.withdraw();
        self.timeline.edit(edit, gesture)?;
        if matches!(edit, Edit::Paste(clip) if !self.timeline.present.outline().topology.holds(&clip.area)) {
            self.publisher.tell(News::Refused(Error::invalid(
                "the part of the paste that does not fit on the grid was left out",
            )));
        }
        self.forget_populations_after(&self.timeline.history.end);
        Ok(())
    }

    pub(super) fn switch(&mut self, direction: Direction) {
        self.halt();
        let Some(fork) = self.timeline.history.fork(direction) else { return };
        self.forget_populations_after(&fork.generation);
        self.publisher.withdraw();
        self.attempt(|stepper| {
            let goal = stepper.timeline.switch(direction)?;
            goal.into_iter().for_each(|goal| stepper.set_out(goal, Purpose::Return));
            Ok(())
        });
    }

    pub(super) fn forget_populations_after(&self, generation: &BigUint) {
        lock(&self.publisher.shared.populations).cut_after(generation);
    }

    pub(super) fn read(&mut self, part: Part) -> Result<Snapshot> {
        let (edition, has_every_edit) = (self.timeline.history.edition, !self.timeline.has_later_edits());
        let (world, replay) = match &part {
            Part::Whole => (self.timeline.present.simulation().world()?, None),
            Part::AsLastEdited => self.timeline.as_last_edited()?,
            Part::Area(area) | Part::Cut(area) => (self.timeline.lifted(area)?, None),
        };
        if let Part::Cut(area) = part {
            self.edit(&Edit::Clear(area), None)?;
        }
        Ok(Snapshot { world, generation: self.timeline.generation().clone(), edition, has_every_edit, replay })
    }
}
