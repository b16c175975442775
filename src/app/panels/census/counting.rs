//! Takes the census that the Census panel shows, and decides when to take it again.

use std::time::Duration;

use num_bigint::BigUint;

use crate::analysis::{Analyser, CENSUS_GENERATIONS, ObjectCensus, ObjectCount, why_unresolved};
use crate::app::editing::{Editor, FoundObject};
use crate::app::panels::interface::PanelContext;
use crate::app::session::job::Job;
use crate::app::session::workspace::Workspace;
use crate::cells::Rect;
use crate::document::{Command, SeekTarget, SnapshotScope, Status};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::numbers::{abridged, counted};
use crate::rule::Rule;
use crate::world::World;

/// A census that took longer than this is not repeated automatically when the world changes.
const QUICK: Duration = Duration::from_secs(2);

/// What a census counts: the selection, the generation, and the edition, which identifies the edits so far.
#[derive(Clone, PartialEq)]
pub(crate) struct CensusSubject {
    pub(crate) selection: Option<Rect>,
    pub(crate) generation: BigUint,
    edition: u64,
}

pub(crate) struct CensusTable {
    pub(crate) rule: Rule,
    /// The kinds of object, the rarest first.
    pub(crate) objects: Vec<ObjectCount>,
    pub(crate) total: u64,
    /// The generation in which the objects have their places. If the rule alternates and the generation that
    /// was asked for is odd, it is the next one.
    generation: BigUint,
    /// A sentence about the groups of cells that could not be counted as objects, if there are any.
    pub(super) unresolved: Option<String>,
}

/// The result of a census's background job.
pub(super) struct FinishedCensus {
    subject: CensusSubject,
    table: CensusTable,
    /// Whether the world was first run until it settled.
    has_settled: bool,
}

#[derive(Clone, Copy)]
pub(super) struct CensusVisit {
    pub(super) row: usize,
    /// The number of times that the user has clicked the same row again. Each click goes on to the next object of that
    /// row's kind.
    nth: usize,
}

#[derive(Default)]
pub(crate) struct CensusState {
    /// The subject of the last census that was started.
    started: Option<CensusSubject>,
    /// The subject and the result of the last census that ended.
    pub(crate) taken: Option<(CensusSubject, Result<CensusTable>)>,
    pub(super) counting: Option<Job<FinishedCensus>>,
    /// Whether the last census took longer than [`QUICK`].
    is_slow: bool,
    /// The object that the user last flew to by clicking a row.
    pub(super) visited: Option<CensusVisit>,
}

impl CensusSubject {
    fn of(selection: Option<&Rect>, status: &Status) -> Self {
        Self { selection: selection.cloned(), generation: status.frame.generation.clone(), edition: status.edition }
    }
}

impl CensusState {
    /// The selection to count. Selecting an object does not narrow the census to it, so that the list stays as it was.
    pub(super) fn selection<'a>(&'a self, editor: &'a Editor) -> Option<&'a Rect> {
        match editor.selected_apgcode() {
            Some(_) => self.started.as_ref()?.selection.as_ref(),
            None => editor.selection.as_ref(),
        }
    }

    /// Collects a finished census, and starts another if a paused world has changed and the last census was quick. Call
    /// this in every frame while the panel is shown.
    pub(super) fn poll(&mut self, context: &PanelContext) {
        let (Workspace { playback, editor, .. }, status) = (&*context.workspace, context.status);
        let took = self.counting.as_ref().map(Job::elapsed);
        self.is_slow = took.map_or(self.is_slow, |took| took > QUICK);
        match (Job::finished(&mut self.counting), self.started.clone()) {
            (Some(Ok(FinishedCensus { subject, table, has_settled })), _) => {
                if has_settled && subject.generation != status.frame.generation {
                    playback.send(Command::Seek(SeekTarget::Generation(subject.generation.clone())));
                }
                self.visited = None;
                (self.started, self.taken) = (Some(subject.clone()), Some((subject, Ok(table))));
            }
            (Some(Err(error)), Some(subject)) => (self.visited, self.taken) = (None, Some((subject, Err(error)))),
            _ => {}
        }
        let is_at_rest = !status.is_running && status.seek.is_none() && status.pending_edits == 0;
        let has_changed = self.started != Some(CensusSubject::of(self.selection(editor), status));
        // No census starts in the frame in which one ends, because the world may just have been sent to the counted
        // generation, and `status` does not show that yet.
        if took.is_none() && (self.started.is_none() || (has_changed && is_at_rest && !self.is_slow)) {
            self.count(context, false);
        }
    }

    /// Starts a census. If `settles` is true, a copy of the world is first run until it settles, and the world then
    /// goes to the generation that was counted.
    pub(super) fn count(&mut self, context: &PanelContext, settles: bool) {
        let PanelContext { workspace, status, environment, .. } = context;
        let (playback, selection) = (&workspace.playback, self.selection(&workspace.editor).cloned());
        let asked = self.started.insert(CensusSubject::of(selection.as_ref(), status)).clone();
        let pending = playback.read(selection.map_or(SnapshotScope::Whole, SnapshotScope::Area));
        let analyser = Analyser::with_setup(Setup { engine: EngineKind::Auto, ..environment.setup.clone() });
        let budget = environment.setup.budget;
        self.counting = Some(Job::start(&environment.waker, move |control| {
            if settles {
                control.max_generations.get_or_init(|| CENSUS_GENERATIONS);
            }
            let (snapshot, analyser) =
                (pending.wait()?, analyser.cancelled_by(&control.cancel).reporting_to(&control.done));
            let world = snapshot.world.with_generation(snapshot.generation.clone());
            let census = if settles { analyser.census(&world) } else { analyser.census_after(0u32).census(&world) }?;
            let generation = census.generation.clone().filter(|_| settles).unwrap_or(snapshot.generation);
            if census.unsettled > 0 {
                return Err(Error::invalid(format!("it does not settle by generation {}", abridged(generation))));
            }
            let mut table = CensusTable::new(&census, &world, budget)?;
            let places = table.objects.iter_mut().flat_map(|object| &mut object.places);
            places.for_each(|place| *place = place.moved_by(&snapshot.origin));
            let subject = CensusSubject { generation, edition: snapshot.edition, ..asked };
            Ok(FinishedCensus { subject, table, has_settled: settles })
        }));
    }

    /// Whether the last census is up to date, because the selection, the generation and the edits are still the same.
    pub(super) fn is_current(&self, editor: &Editor, status: &Status) -> bool {
        self.taken.as_ref().is_some_and(|(subject, _)| *subject == CensusSubject::of(self.selection(editor), status))
    }

    /// Chooses one object of a row's kind. Clicking the same row again gives the next object of that kind.
    pub(super) fn visit(&mut self, row: usize) {
        let again = self.visited.filter(|last| last.row == row);
        self.visited = Some(CensusVisit { row, nth: again.map_or(0, |last| last.nth + 1) });
    }

    pub(super) fn visited_object(&self) -> Option<FoundObject> {
        let (CensusVisit { row, nth }, (subject, table)) = self.visited.zip(self.taken.as_ref())?;
        let table = table.as_ref().ok()?;
        let kind = table.objects.get(row)?;
        FoundObject::new(kind, nth.checked_rem(kind.places.len())?, &table.generation, subject.edition)
    }
}

impl CensusTable {
    fn new(census: &ObjectCensus, world: &World, budget: Budget) -> Result<Self> {
        let unresolved = (census.unresolved > 0).then(|| why_unresolved(world, budget)).transpose()?;
        let groups = counted(census.unresolved, "group");
        Ok(Self {
            rule: world.rule(),
            objects: census.objects().rev().cloned().collect(),
            total: census.total(),
            generation: census.generation.as_ref().unwrap_or(world.generation()).clone(),
            unresolved: unresolved.map(|reasons| format!("Not counted: {groups} of cells, {reasons}")),
        })
    }
}
