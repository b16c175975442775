//! Saves a world to a file on another thread, and records the result in its tab.

use std::path::{Path, PathBuf};

use num_bigint::BigUint;

use super::file_info::{CommandOrigin, Edition, stamp_of};
use super::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::{TabId, Workspace};
use crate::document::SnapshotScope;
use crate::format::{Destination, Written};

/// For a world with more cells than this, a compressed macrocell file is suggested, because it is much smaller than
/// RLE.
const MOST_FOR_RLE: u32 = 1_000_000;

/// The result of a successful save.
pub(super) struct SavedFile {
    tab: TabId,
    path: PathBuf,
    /// The version of the edits and metadata that is in the file, or `None` if the user had rewound to before some of
    /// the edits, so that the file lacks them.
    edition: Option<Edition>,
    generation: BigUint,
    written: Written,
}

pub(super) fn suggested_name(workspace: &Workspace) -> String {
    let census = workspace.playback.status().frame.census.clone();
    let extension = if census.population + census.obstacles > MOST_FOR_RLE.into() { "mc.gz" } else { "rle" };
    format!("{}.{extension}", workspace.info.file_stem())
}

pub(super) fn start(path: PathBuf, workspace: &Workspace, environment: &Environment) -> Job<SavedFile> {
    let (pending, metadata) = (workspace.playback.read(SnapshotScope::Whole), workspace.info.metadata.clone());
    let (tab, budget) = (workspace.id, environment.setup.budget);
    Job::start(&environment.waker, move |_| {
        let (destination, snapshot) = (Destination::new(&path)?, pending.wait()?);
        let written = destination.save(&snapshot.world.with_metadata(metadata.clone()), budget)?;
        let edition = snapshot.has_every_edit.then_some(Edition { edits: snapshot.edition, metadata });
        Ok(SavedFile { tab, path, edition, generation: snapshot.generation, written })
    })
}

impl SavedFile {
    /// Tells the user about the save, and marks the world as saved if the file holds all of it. Any tab that relied on
    /// the file's old contents becomes unsaved.
    pub(super) fn record(self, tabs: &mut Tabs, environment: &mut Environment) {
        let Self { tab, path, edition, generation, written: Written { warnings, is_whole } } = self;
        environment.notices.tell(format_args!("Saved to {}", path.display()));
        environment.settings.add_recent(&path);
        warnings.into_iter().for_each(|warning| environment.notices.warn(warning));
        if edition.is_none() {
            environment.notices.warn("The edits that were made at later generations are not in the file");
        }
        let bookmarks = tabs.get(tab).into_iter().flat_map(|workspace| &workspace.places.bookmarks);
        if bookmarks.filter_map(|(_, bookmark)| bookmark.generation.as_ref()).any(|kept| *kept < generation) {
            environment.notices.warn(
                "The file starts at this generation, so it cannot go back to the earlier ones that its bookmarks keep. \
                 To keep those, save at the first of them",
            );
        }
        let had_edits = tabs.get(tab).is_some_and(Workspace::has_unsaved_edits);
        let is_replaced = |file: &Path| same_file::is_same_file(file, &path).unwrap_or(file == path);
        for Workspace { info, .. } in tabs.all_mut() {
            let was_saved_there = info.path.take_if(|own| is_replaced(own)).is_some();
            let was_read_there = info
                .origin
                .take_if(|own| own.arguments.first().is_some_and(|file| is_replaced(file.as_ref())))
                .is_some();
            info.saved_edition.take_if(|saved| was_saved_there || (was_read_there && saved.edits == 0));
        }
        if let (Some(Workspace { info, .. }), Some(edition)) = (tabs.get_mut(tab), edition.filter(|_| is_whole)) {
            if info.metadata.name.is_none() {
                info.rename(&path.file_name().unwrap_or_default().to_string_lossy());
            }
            let arguments = WorldSource::File(path.clone()).arguments(&environment.rule_folders);
            info.origin = arguments.map(|arguments| CommandOrigin { arguments, generation, edition: edition.clone() });
            info.stamp = stamp_of(&path);
            info.has_unconfirmed_download |= cfg!(browser) && had_edits;
            (info.saved_edition, info.path) = (Some(edition), Some(path));
        }
    }
}
