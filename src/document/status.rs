//! The status, the frames and the events that a document publishes.

use std::sync::Arc;
use std::time::Duration;

use num_bigint::BigUint;

use super::pace::Rate;
use super::schedule::Dwell;
use super::speed::Speed;
use crate::analysis::{Activity, Series};
use crate::cells::Planes;
use crate::engine::{Drawable, Version};
use crate::engine_kind::EngineKind;
use crate::error::Error;
use crate::platform::{Instant, channel};
use crate::world::{Census, PasteSchedule, Spec};

/// The settings of an open world that can be changed: everything but its cells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct WorldConfig {
    pub(crate) spec: Spec,
    pub(crate) engine: EngineKind,
}

/// One finished generation, ready to be drawn.
#[derive(Clone)]
pub(crate) struct Frame {
    /// The planes to draw. They are `None` while the document needs them back, as it does for an edit.
    pub(crate) cells: Option<LentCells>,
    pub(crate) versions: Planes<Version>,
    /// The population and bounds. On a graphics device they may be those of a frame or two ago.
    pub(crate) census: Census,
    pub(crate) generation: BigUint,
    /// A number that names the run. It is 0 at first and changes when the generation is set, so the generations of two
    /// frames can be compared only if their runs are the same.
    pub(crate) run: u64,
    pub(crate) config: WorldConfig,
    /// The engine that holds the world, which is never `Auto`.
    pub(crate) engine: EngineKind,
    /// The name of the graphics adapter that steps the world, if one does.
    pub(crate) adapter: Option<String>,
    /// The reason why `auto` did not use the graphics card.
    pub(crate) gpu_refusal: Option<Error>,
}

/// Planes that are on loan from the engine. A dense engine cannot reuse them, or edit them without copying, until they
/// are dropped.
#[derive(Clone)]
pub(crate) struct LentCells {
    pub(crate) planes: Planes<Drawable>,
    /// A sender on which nothing is sent. The document holds the receiver, which disconnects once every copy of this
    /// has been dropped. It is the last field, so the planes have been released by then.
    pub(super) _loan: channel::Sender<()>,
}

/// A move to another generation that is under way.
#[derive(Clone)]
pub(crate) struct SeekProgress {
    pub(crate) from: BigUint,
    pub(crate) reached: BigUint,
    pub(crate) goal: BigUint,
    pub(crate) started: Instant,
    /// An estimate, which is `None` unless the progress has been steady.
    pub(crate) time_left: Option<Duration>,
}

/// The range of generations that the timeline covers.
#[derive(Clone, Default)]
pub(crate) struct TimeSpan {
    pub(crate) start: BigUint,
    /// The furthest generation that has been reached.
    pub(crate) end: BigUint,
    /// The generations that have edits, thinned to a number that can be drawn.
    pub(crate) marks: Arc<[BigUint]>,
    /// The pastes that the pattern's script makes, both within the span and after it.
    pub(crate) pastes: PasteSchedule,
}

/// Everything that the interface shows of a document at one time.
#[derive(Clone)]
pub(crate) struct Status {
    /// The generation to draw. Hold it only while drawing, because its cells are on loan.
    pub(crate) frame: Arc<Frame>,
    pub(crate) is_running: bool,
    /// Whether the run, or else the last one, goes backward.
    pub(crate) is_backward: bool,
    /// Whether the present can run backward.
    pub(crate) is_reversible: bool,
    pub(crate) seek: Option<SeekProgress>,
    pub(crate) speed: Speed,
    pub(crate) is_hyper: bool,
    /// The generation at which a run goes back to its start, if it loops.
    pub(crate) loop_at: Option<BigUint>,
    /// The number of times that a run has looped.
    pub(crate) laps: u64,
    pub(crate) dwell: Dwell,
    /// Whether the activity's history records when each cell was born or died.
    pub(crate) keeps_cell_ages: bool,
    /// The speed that was measured over the last moments of stepping.
    pub(crate) rate: Option<Rate>,
    pub(crate) span: TimeSpan,
    /// The population of each generation that has been shown or filled in.
    pub(crate) populations: Arc<Series>,
    /// The newest activity that has been worked out.
    pub(crate) activity: Option<Arc<Activity>>,
    /// The share of the world that was active, in each generation whose activity has been worked out.
    pub(crate) active_shares: Arc<Series>,
    /// Whether the populations or the active shares have gaps that
    /// [`Command::FillInSeries`](super::Command::FillInSeries) would fill now.
    pub(crate) can_fill_in_series: bool,
    /// Whether the world is known only to repeat itself from here on.
    pub(crate) is_settled: bool,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    /// A number that names the edits that have been made. It is 0 for none, and the same again whenever undoing returns
    /// to the same edits.
    pub(crate) edition: u64,
    /// Whether any cell has ever been edited. Changes of the rule and the topology do not count.
    pub(crate) has_edited_cells: bool,
    /// The number of commands that may edit the world, and that have been sent but not yet carried out.
    pub(crate) pending_edits: u32,
}

/// The effect that a command will have on the status, as far as that is known before it is carried out.
#[derive(Clone, Copy)]
pub(crate) struct ExpectedEffect {
    pub(super) edits: bool,
    pub(super) is_running: Option<bool>,
    pub(super) is_backward: Option<bool>,
    pub(super) is_hyper: Option<bool>,
}

impl Status {
    /// Adds the effect of a command that is still to be carried out, so that a second key press sees the effect of the
    /// first.
    pub(crate) fn anticipating(self, effect: ExpectedEffect) -> Self {
        Self {
            pending_edits: self.pending_edits + u32::from(effect.edits),
            is_running: effect.is_running.unwrap_or(self.is_running),
            is_backward: effect.is_backward.unwrap_or(self.is_backward),
            is_hyper: effect.is_hyper.unwrap_or(self.is_hyper),
            ..self
        }
    }

    /// The generation that a seek is on its way to, or else the one that is shown.
    #[cfg(browser)]
    pub(crate) fn goal(&self) -> &BigUint {
        self.seek.as_ref().map_or(&self.frame.generation, |seek| &seek.goal)
    }

    /// Whether the generation that is shown comes before some of the edits.
    pub(crate) fn is_before_edits(&self) -> bool {
        self.span.marks.last().is_some_and(|edited| *edited > self.frame.generation)
    }
}

/// Something that happened once in a document, and that the user is to be told of.
#[derive(Debug)]
pub(crate) enum PlaybackEvent {
    /// An error has stopped the run or the seek.
    Stopped(Error),
    /// A command was not carried out, or only in part.
    Refused(Error),
    /// A seek has reached this generation, after this time.
    Arrived(BigUint, Duration),
    /// A change of rule has changed some cells, as the message explains.
    StatesLost(String),
    /// A run has stopped at this generation, as it was asked to once all had settled.
    Settled(BigUint),
    /// A run has stopped at this generation, as its schedule asks.
    ReachedStop(BigUint),
    /// Generation 0 has been given this number, so that the world can go further back.
    Renumbered(BigUint),
    /// `auto` has taken the place of this engine, which was chosen but cannot run the world as it was at another time.
    EngineReplaced(EngineKind),
    /// The graphics device was lost and the world goes on, as the message explains.
    Resumed(String),
    /// The oldest edits became part of the start, to keep within the memory limit. The run starts at this generation.
    HistoryShortened(BigUint),
}
