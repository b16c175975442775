//! Saves the open world on another thread.

use std::path::PathBuf;

use num_bigint::BigUint;

use super::environment::Environment;
use super::file_info::{CommandOrigin, Edition, FileInfo};
use super::job::Job;
use super::source::WorldSource;
use super::workspace::{TabId, Workspace};
use crate::document::SnapshotScope;
use crate::format::{Destination, Written};

/// With more cells than this, a compressed macrocell is much the smaller file.
const MOST_FOR_RLE: u32 = 1_000_000;

pub(super) struct SavedFile {
    path: PathBuf,
    /// Absent unless the file has every edit.
    edition: Option<Edition>,
    generation: BigUint,
    written: Written,
}

pub(super) fn suggested_name(workspace: &Workspace) -> String {
    let census = workspace.playback.status().frame.census.clone();
    let extension = if census.population + census.obstacles > MOST_FOR_RLE.into() { "mc.gz" } else { "rle" };
    format!("{}.{extension}", workspace.info.file_stem())
}

pub(super) fn start(path: PathBuf, workspace: &Workspace, environment: &Environment) -> Job<(TabId, SavedFile)> {
    let (pending, metadata) = (workspace.playback.read(SnapshotScope::Whole), workspace.info.metadata.clone());
    let (id, budget) = (workspace.id, environment.setup.budget);
    Job::start(&environment.waker, move |_| {
        let (destination, snapshot) = (Destination::new(&path)?, pending.wait()?);
        let written = destination.save(&snapshot.world.with_metadata(metadata.clone()), budget)?;
        let edition = snapshot.has_every_edit.then_some((snapshot.edition, metadata));
        Ok((id, SavedFile { path, edition, generation: snapshot.generation, written }))
    })
}

impl SavedFile {
    /// Tells the user, and counts the world as saved if the file has all of it.
    pub(super) fn record(self, info: &mut FileInfo, environment: &mut Environment) {
        let Self { path, edition, generation, written: Written { warnings, is_whole } } = self;
        environment.notices.tell(format_args!("Saved to {}", path.display()));
        environment.settings.add_recent(&path);
        warnings.into_iter().for_each(|warning| environment.notices.warn(warning));
        let arguments = WorldSource::File(path.clone()).arguments(&environment.rule_folders);
        info.origin.take_if(|origin| arguments.as_ref().is_some_and(|own| own.first() == origin.arguments.first()));
        if let Some(edition) = edition.clone().filter(|_| is_whole) {
            info.origin = arguments.map(|arguments| CommandOrigin { arguments, generation, edition: edition.clone() });
            if info.metadata.name.is_none() {
                info.rename(&path.file_name().unwrap_or_default().to_string_lossy());
            }
            (info.saved_edition, info.path) = (Some(edition), Some(path));
            return;
        }
        if info.path.take_if(|own| *own == path).is_some() {
            info.saved_edition = None;
        }
        if edition.is_none() {
            environment.notices.warn("The edits that were made at later generations are not in the file");
        }
    }
}
