//! Makes the frame that a document shows, and limits how often a new one is made.

use std::sync::Arc;

use num_bigint::BigUint;

use super::edit_history::Moment;
use super::status::{Frame, LentCells, WorldConfig};
use super::timeline::Timeline;
use crate::analysis::Series;
use crate::engine::LatestCensus;
use crate::error::Result;
use crate::platform::{Clock, Instant, channel};

/// Keeps the frames that are shown during a long step from slowing it. The stepping time between two is at least
/// `the time to make one * STEPPING_RATIO`.
const STEPPING_RATIO: u32 = 8;

pub(super) struct Presenter {
    pub(super) frame: Arc<Frame>,
    /// The population of each generation that has been shown or filled in.
    pub(super) populations: Arc<Series>,
    /// The [revision](Timeline::revision) that the frame shows. It is `None` after [`Self::recall_cells`] has taken the
    /// cells out of the frame.
    shown: Option<(Moment, u64)>,
    /// A channel on which nothing is sent. Each frame that borrows the engine's cells holds a sender, so the receiver
    /// can tell when all those frames have been dropped.
    loan: (channel::Sender<()>, channel::Receiver<()>),
    /// The earliest time to show a generation in the middle of a step.
    pub(super) next_showing: Instant,
    /// Whether the frame's counts are older than its cells.
    pub(super) has_late_counts: bool,
}

impl Presenter {
    pub(super) fn new(timeline: &mut Timeline, clock: &Clock) -> Result<Self> {
        let loan = channel::channel();
        let frame = Arc::new(frame_of(timeline, &loan.0)?.0);
        let mut presenter = Self {
            frame,
            populations: Arc::default(),
            shown: None,
            loan,
            next_showing: clock.now(),
            has_late_counts: false,
        };
        presenter.show(timeline, clock).map(|()| presenter)
    }

    /// Makes a new frame of the present, unless the frame already shows the present and has its exact census.
    pub(super) fn show(&mut self, timeline: &mut Timeline, clock: &Clock) -> Result<()> {
        if !self.shows_present(timeline) || self.has_late_counts {
            let started = clock.now();
            let (frame, latest) = frame_of(timeline, &self.loan.0)?;
            if self.shows_present(timeline) && !latest.is_current {
                return Ok(());
            }
            // A count from a graphics device can be out of date. One of an earlier generation is still right for the
            // plot, but an out-of-date one of this generation is from before an edit, and is left out.
            if latest.is_current || latest.generation < frame.generation {
                Arc::make_mut(&mut self.populations).record_count(&latest.generation, &latest.census.population);
            }
            (self.frame, self.has_late_counts) = (Arc::new(frame), !latest.is_current);
            self.shown = Some(timeline.revision());
            self.next_showing = clock.now() + clock.since(started) * STEPPING_RATIO;
        }
        Ok(())
    }

    pub(super) fn shows_present(&self, timeline: &Timeline) -> bool {
        self.shown == Some(timeline.revision())
    }

    /// Takes the cells out of the frame, and returns a receiver that is disconnected once no frame holds any. Returns
    /// `None` if they have already been taken out.
    pub(super) fn recall_cells(&mut self) -> Option<channel::Receiver<()>> {
        self.shown.take()?;
        Arc::make_mut(&mut self.frame).cells = None;
        Some(std::mem::replace(&mut self.loan, channel::channel()).1)
    }

    /// Forgets the populations that an edit has made untrue.
    pub(super) fn forget_populations_after(&mut self, generation: &BigUint) {
        Arc::make_mut(&mut self.populations).cut_after(generation);
    }
}

fn frame_of(timeline: &mut Timeline, loan: &channel::Sender<()>) -> Result<(Frame, LatestCensus)> {
    let (planes, latest) = timeline.drawables()?.clone();
    let (present, simulation) = (timeline.present(), timeline.simulation());
    let frame = Frame {
        cells: Some(LentCells { planes, _loan: loan.clone() }),
        versions: present.versions().clone(),
        census: latest.census.clone(),
        generation: simulation.generation().clone(),
        run: timeline.history().first_edition(),
        config: WorldConfig { spec: simulation.spec(), engine: present.setup().engine },
        engine: simulation.engine(),
        adapter: simulation.adapter(),
        gpu_refusal: simulation.plan().gpu_refusal.clone(),
    };
    Ok((frame, latest))
}
