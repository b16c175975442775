//! Keeps the link that the browser's address bar shows for one world.
//!
//! The link is updated after every edit and every move of the camera, so it has to be cheap to make. A world that was
//! opened from a link reuses that link until it is edited. Any other world has a link only while it is small.

use num_bigint::BigUint;

use super::check::checked_fragment;
use super::fields::LinkFields;
use super::presentation::Presentation;
use super::write::{SHORT_LINK_CHARACTERS, data_field};
use crate::app::files::file_info::{Edition, FileInfo, ShortForm};
use crate::app::session::job::{Job, Waker};
use crate::document::{SnapshotScope, Status};
use crate::engine_kind::EngineKind;
use crate::limits::LINK_CHARACTERS;
use crate::memory::Budget;
use crate::playback::Playback;

/// A world with more cells than this gets no link in the address bar. The limit saves writing out a large world only to
/// find that its link is too long.
const MOST_CELLS: u32 = 50_000;
/// A grid with more cells than this, alive or dead, gets no link in the address bar either.
const LARGEST_GRID: u64 = 1 << 24;

/// The fields of a link that give a world's cells, with the version of the edits and the generation that they were
/// written from.
struct LinkedGeneration {
    fields: String,
    edition: Edition,
    generation: BigUint,
}

/// The state behind the address bar's link for one world.
#[derive(Default)]
pub(crate) struct WorldAddress {
    cells: Option<LinkedGeneration>,
    writing: Option<Job<Option<LinkedGeneration>>>,
    /// The version of the edits and the generation that the last writing job was started for, so that a failed job is
    /// not repeated.
    tried: Option<(Edition, BigUint)>,
    /// The generation at which the world was last paused. During a run, the address keeps this generation.
    rested_at: Option<BigUint>,
    /// The fragment that was last sent to the page, with the value of [`Playback::changes_sent`] at that time.
    pub(crate) shown: Option<(String, u64)>,
}

impl WorldAddress {
    /// Starts a job that writes the present cells as a link's fields, if the world is paused and small and has changed.
    pub(crate) fn follow(&mut self, playback: &Playback, info: &FileInfo, budget: Budget, waker: &Waker) {
        if let Some(Ok(Some(cells))) = Job::finished(&mut self.writing) {
            self.cells = Some(cells);
        }
        let status = playback.status();
        if status.is_running {
            return;
        }
        self.rested_at = Some(status.goal().clone());
        let (frame, is_busy) = (&status.frame, status.seek.is_some() || status.pending_edits > 0);
        let is_small = &frame.census.population + &frame.census.obstacles <= MOST_CELLS.into()
            && frame.config.spec.topology.grid().is_none_or(|grid| grid.cells() <= LARGEST_GRID);
        let is_tried = self
            .tried
            .as_ref()
            .is_some_and(|(edition, generation)| info.is_at(Some(edition), &status) && *generation == frame.generation);
        if is_busy || !is_small || is_tried || self.writing.is_some() || opening_link(info, &status).is_some() {
            return;
        }
        self.tried =
            Some((Edition { edits: status.edition, metadata: info.metadata.clone() }, frame.generation.clone()));
        let (pending, metadata, name) =
            (playback.read(SnapshotScope::Whole), info.metadata.clone(), info.name().to_owned());
        self.writing = Some(Job::start(waker, move |_| {
            let snapshot = pending.wait()?;
            let name = metadata.name.is_none().then_some(name);
            let data = data_field(&snapshot.world.with_metadata(metadata.clone()), SHORT_LINK_CHARACTERS, budget);
            Ok(data.map(|data| LinkedGeneration {
                fields: data.with_each("name", name).to_string(),
                edition: Edition { edits: snapshot.edition, metadata },
                generation: snapshot.generation,
            }))
        }));
    }

    /// The fragment for the address bar. Returns `None` if the link would be too long, or if neither the link that the
    /// world was opened from nor the cells that were last written lead to its present state.
    pub(crate) fn fragment(&self, info: &FileInfo, status: &Status, presentation: &Presentation) -> Option<String> {
        let generation = self.rested_at.as_ref().unwrap_or(&status.span.start);
        let leads_here = |cells: &&LinkedGeneration| {
            let is_edited_on_the_way =
                status.span.marks.iter().any(|mark| cells.generation < *mark && mark <= generation);
            info.is_at(Some(&cells.edition), status)
                && status.pending_edits == 0
                && cells.generation <= *generation
                && !is_edited_on_the_way
        };
        let cells = opening_link(info, status).or_else(|| Some(&self.cells.as_ref().filter(leads_here)?.fields))?;
        let engine = Some(status.frame.config.engine).filter(|&engine| engine != EngineKind::Auto);
        let fields = LinkFields::decode(cells).with("generation", generation).with_each("engine", engine);
        let fragment = checked_fragment(&fields.followed_by(presentation.fields()));
        Some(fragment).filter(|fragment| fragment.len() <= LINK_CHARACTERS)
    }
}

/// The fields of the link that the world was opened from. Returns `None` if there was none, or the world has been
/// edited.
fn opening_link<'a>(info: &'a FileInfo, status: &Status) -> Option<&'a str> {
    if let ShortForm::Link(fields) = info.present_short_form(status)? { Some(fields) } else { None }
}
