//! The stepping thread's side of the status: what is shown, and how often.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::history::{Direction, Moment};
use super::status::{Shared, lock};
use super::timeline::Timeline;
use super::{Frame, News, Span, Speed, Status};
use crate::error::Result;

/// In the middle of a long step, showing generations takes at most one part of the time to this many.
const STEPPING_PARTS: u32 = 8;

pub(super) struct Publisher {
    pub(super) shared: Arc<Shared>,
    changed: Box<dyn Fn() + Send>,
    /// The moment and the edition that the frame shows, if it is whole.
    shown: Option<(Moment, u64)>,
    /// The earliest time to show a generation in the middle of a step.
    pub(super) next_showing: Instant,
}

impl Publisher {
    pub(super) fn new(timeline: &mut Timeline, changed: Box<dyn Fn() + Send>) -> Result<Self> {
        let status = Status {
            frame: Arc::new(Frame::of(timeline)?),
            is_running: false,
            errand: None,
            speed: Speed::default(),
            is_hyper: false,
            rate: None,
            span: Span::default(),
            can_undo: false,
            can_redo: false,
            edition: 0,
            edits_to_come: 0,
        };
        let (news, populations, cancel) = Default::default();
        let shared = Arc::new(Shared { status: Mutex::new(status), news, populations, cancel });
        let mut publisher = Self { shared, changed, shown: None, next_showing: Instant::now() };
        publisher.show(timeline)?;
        publisher.report(timeline, |_| {});
        Ok(publisher)
    }

    fn status(&self) -> MutexGuard<'_, Status> {
        lock(&self.shared.status)
    }

    pub(super) fn tell(&self, news: News) {
        lock(&self.shared.news).push(news);
    }

    /// Makes the present the frame, unless it is already.
    pub(super) fn show(&mut self, timeline: &mut Timeline) -> Result<()> {
        let present = Some((timeline.now(), timeline.history.edition));
        if self.shown != present {
            let started = Instant::now();
            let frame = Arc::new(Frame::of(timeline)?);
            lock(&self.shared.populations).record(&frame.generation, &frame.census.population);
            // Freed after the lock is, because that can take a while.
            let _old = std::mem::replace(&mut self.status().frame, frame);
            (self.shown, self.next_showing) = (present, Instant::now() + started.elapsed() * STEPPING_PARTS);
        }
        Ok(())
    }

    /// Calls the cells back from whoever is drawing them, so that they can be changed without being copied.
    pub(super) fn withdraw(&mut self) {
        const PATIENCE: Duration = Duration::from_millis(250);
        let mut status = self.status();
        let bare = Arc::new(Frame { scene: None, ..Frame::clone(&status.frame) });
        let (lent, started) = (std::mem::replace(&mut status.frame, bare), Instant::now());
        drop(status);
        while lent.scene.is_some() && Arc::strong_count(&lent) > 1 && started.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_micros(200));
        }
        self.shown = None;
    }

    pub(super) fn report(&self, timeline: &Timeline, change: impl FnOnce(&mut Status)) {
        let (mut status, history) = (self.status(), &timeline.history);
        if status.edition != history.edition {
            status.span.marks = history.marks().into();
        }
        (status.span.start, status.span.end) = (timeline.start().clone(), history.end.clone());
        [status.can_undo, status.can_redo] = [Direction::Undo, Direction::Redo].map(|way| history.fork(way).is_some());
        status.edition = history.edition;
        change(&mut status);
        drop(status);
        (self.changed)();
    }
}
