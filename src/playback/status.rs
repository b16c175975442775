//! What the stepping thread shows to the others.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use super::timeline::Timeline;
use super::{Shape, Speed};
use crate::analysis::Series;
use crate::engine::{EngineKind, Scene, Version};
use crate::error::{Error, Result};
use crate::world::Census;

/// One finished generation.
#[derive(Clone)]
pub(crate) struct Frame {
    /// Absent for the moment that an edit takes.
    pub(crate) scene: Option<Scene>,
    pub(crate) versions: [Version; 2],
    pub(crate) census: Census,
    pub(crate) generation: BigUint,
    pub(crate) shape: Shape,
    /// The one that holds the world, which is never `Auto`.
    pub(crate) engine: EngineKind,
    pub(crate) adapter: Option<String>,
}

impl Frame {
    pub(super) fn of(timeline: &mut Timeline) -> Result<Self> {
        let (scene, census) = timeline.present.scene()?.clone();
        let (simulation, world) = (timeline.present.simulation(), timeline.present.outline());
        Ok(Self {
            scene: Some(scene),
            versions: timeline.present.versions().clone(),
            census,
            generation: world.generation.clone(),
            shape: Shape { rule: world.rule, topology: world.topology, engine: timeline.chosen_engine() },
            engine: simulation.engine(),
            adapter: simulation.adapter(),
        })
    }
}

/// A journey to one generation.
#[derive(Clone)]
pub(crate) struct Errand {
    pub(crate) from: BigUint,
    pub(crate) reached: BigUint,
    pub(crate) goal: BigUint,
    pub(crate) started: Instant,
}

#[derive(Clone, Default)]
pub(crate) struct Span {
    pub(crate) start: BigUint,
    /// The furthest generation that has been reached.
    pub(crate) end: BigUint,
    /// Generations that have edits.
    pub(crate) marks: Arc<[BigUint]>,
}

#[derive(Clone)]
pub(crate) struct Status {
    /// Held only while it is drawn: a dense engine cannot reuse its memory, or edit it cheaply, until then.
    pub(crate) frame: Arc<Frame>,
    pub(crate) is_running: bool,
    pub(crate) errand: Option<Errand>,
    pub(crate) speed: Speed,
    pub(crate) is_hyper: bool,
    /// Generations a second, as measured over the last moments of stepping.
    pub(crate) rate: Option<f64>,
    pub(crate) span: Span,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    /// Names the edits that have been made: 0 for none, and the same again whenever undoing returns to them.
    pub(crate) edition: u64,
    /// Commands that may edit, and have been sent but not yet carried out.
    pub(crate) edits_to_come: u32,
}

/// Something that happened once.
#[derive(Debug)]
pub(crate) enum News {
    Stopped(Error),
    Refused(Error),
    Arrived(BigUint, Duration),
    /// The engine that was chosen cannot run the shape that the world had at another time.
    EngineReplaced(EngineKind),
}

impl Status {
    /// Whether the generation that is shown comes before some of the edits.
    pub(crate) fn is_before_edits(&self) -> bool {
        self.span.marks.last().is_some_and(|edited| *edited > self.frame.generation)
    }
}

pub(super) struct Shared {
    pub(super) status: Mutex<Status>,
    pub(super) news: Mutex<Vec<News>>,
    pub(super) populations: Mutex<Series>,
    /// Set with a command that ends the step in hand, and cleared when that command is taken.
    pub(super) cancel: AtomicBool,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
