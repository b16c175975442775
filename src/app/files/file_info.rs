//! What an open world is called, and whether it has been saved.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use num_bigint::BigUint;

use crate::document::Status;
use crate::format::EXTENSIONS;
use crate::world::Metadata;

/// A state of the edits, with the name and comments at that time.
pub(crate) type Edition = (u64, Metadata);

/// A file's length and time of change, by which a later write to it shows.
pub(crate) type FileStamp = (u64, SystemTime);

/// Absent if there is no such file, as for a download.
pub(crate) fn stamp_of(path: &Path) -> Option<FileStamp> {
    let file = path.metadata().ok()?;
    Some((file.len(), file.modified().ok()?))
}

/// How the command line can get a world.
pub(crate) struct CommandOrigin {
    pub(crate) arguments: Vec<String>,
    /// Those of the world that they give.
    pub(crate) generation: BigUint,
    pub(crate) edition: Edition,
}

/// A description from which a page can make a world again, with no copy of its cells.
#[cfg(browser)]
#[derive(Clone)]
pub(crate) enum ShortForm {
    /// A link's fields.
    Link(String),
    Demonstration {
        seed: u64,
        width: u32,
    },
}

pub(crate) struct FileInfo {
    name: String,
    pub(crate) metadata: Metadata,
    /// Where it was saved. A file that was only opened is not written over without asking.
    pub(crate) path: Option<PathBuf>,
    /// The stamp of the file just after it was saved.
    pub(crate) stamp: Option<FileStamp>,
    /// The edition that is safe in a file, or can be made again.
    pub(crate) saved_edition: Option<Edition>,
    pub(crate) origin: Option<CommandOrigin>,
    /// Describes the world as it was opened, with its name and comments then.
    #[cfg(browser)]
    pub(crate) short_form: Option<(ShortForm, Metadata)>,
    /// Whether its edits have been saved only by a download. A page is not told if one is cancelled.
    pub(crate) has_unconfirmed_download: bool,
}

impl FileInfo {
    pub(crate) fn new(name: &str, metadata: Metadata) -> Self {
        let mut info = Self {
            name: String::new(),
            saved_edition: Some((0, metadata.clone())),
            metadata,
            path: None,
            stamp: None,
            origin: None,
            #[cfg(browser)]
            short_form: None,
            has_unconfirmed_download: false,
        };
        info.rename(name);
        info
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The name goes into the window's title, so it is kept short and plain.
    pub(crate) fn rename(&mut self, name: &str) {
        const LONGEST: usize = 80;
        self.name = name.chars().filter(|c| !c.is_control()).take(LONGEST).collect();
    }

    /// The name as part of a file's, without what a file system or a shell would take for something else.
    pub(crate) fn file_stem(&self) -> String {
        let mut name = self.name.as_str();
        while let Some((stem, _)) = name.rsplit_once('.').filter(|(_, extension)| EXTENSIONS.contains(extension)) {
            name = stem;
        }
        let words: Vec<_> =
            name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
        if words.is_empty() { "pattern".into() } else { words.join("-").chars().take(50).collect() }
    }

    pub(crate) fn has_unsaved_edits(&self, status: &Status) -> bool {
        !self.is_at(self.saved_edition.as_ref(), status) || status.pending_edits > 0
    }

    /// Absent once the world has been edited.
    #[cfg(browser)]
    pub(crate) fn present_short_form(&self, status: &Status) -> Option<&ShortForm> {
        let is_unedited = status.edition == 0 && status.pending_edits == 0;
        self.short_form.as_ref().filter(|(_, metadata)| is_unedited && *metadata == self.metadata).map(|(form, _)| form)
    }

    /// Whether there is to be a recovery copy. A page has one of saved worlds too, because it cannot open a file again.
    pub(crate) fn needs_copy(&self, status: &Status) -> bool {
        #[cfg(browser)]
        if self.present_short_form(status).is_none() {
            return true;
        }
        self.has_unsaved_edits(status)
    }

    /// Whether it has nothing unsaved but its rule and edges, which a new soup keeps.
    pub(crate) fn is_replaceable_by_soup(&self, status: &Status) -> bool {
        let has_saved_metadata = self.saved_edition.as_ref().is_some_and(|(_, metadata)| *metadata == self.metadata);
        let has_only_other_spec = has_saved_metadata && !status.has_edited_cells && status.pending_edits == 0;
        !self.has_unconfirmed_download && (!self.has_unsaved_edits(status) || has_only_other_spec)
    }

    pub(crate) fn is_at(&self, edition: Option<&Edition>, status: &Status) -> bool {
        edition.is_some_and(|(edits, metadata)| *edits == status.edition && *metadata == self.metadata)
    }
}
