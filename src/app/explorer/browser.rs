//! What a page asks of the explorer, besides its frames.

use std::path::PathBuf;

use super::Explorer;
use crate::app::browser::PickPurpose;
use crate::app::clipboard::ClipboardUse;
use crate::app::link::Link;
use crate::app::opening::TabChoice;
use crate::app::recovery_dir::RecoveryDir;
use crate::app::source::WorldSource;
use crate::app::workspace::Workspace;

impl Explorer {
    /// Opens the link and the edits that earlier pages have left. After a reload those edits come first, because they
    /// were made to the link's pattern.
    pub(in crate::app) fn resume(&mut self, address: String, fragment: &str, is_reload: bool) {
        let copies = RecoveryDir::abandoned(&self.environment.folders.recovery);
        let follows_link = !fragment.is_empty() && (copies.is_empty() || !is_reload);
        self.environment.address = Some(address);
        if let Some(absence) = &self.environment.setup.gpu.absence {
            self.environment
                .notices
                .tell_of_machine(format_args!("There is no gpu engine: {absence}. The others run as usual"));
        }
        if follows_link {
            self.open_link(fragment);
        }
        for (nth, copy) in copies.into_iter().enumerate() {
            let choice = match nth {
                _ if follows_link => TabChoice::Behind,
                0 => TabChoice::Replace(self.tabs.current().id),
                _ => TabChoice::NewTab,
            };
            self.files.open(WorldSource::Recovered(copy), choice, &self.environment);
        }
    }

    pub(in crate::app) fn open_link(&mut self, fragment: &str) {
        if let Some(link) = self.environment.notices.checked(Link::parse(fragment)) {
            self.open(WorldSource::Link(Box::new(link)));
        }
    }

    /// A rule file is not opened. It is found by its name from now on.
    pub(in crate::app) fn take_files(&mut self, paths: Vec<PathBuf>, purpose: PickPurpose) {
        let (rules, mut paths): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| path.extension().is_some_and(|own| own == "rule"));
        for name in rules.iter().filter_map(|path| path.file_stem()) {
            self.environment.notices.tell(format_args!("The rule {} can be used now", name.display()));
            self.rules = Default::default();
        }
        let picture = match purpose {
            PickPurpose::Open => {
                self.files.open_all(paths, TabChoice::Replace(self.tabs.current().id), &self.environment)
            }
            PickPurpose::OpenInTab => self.files.open_all(paths, TabChoice::NewTab, &self.environment),
            PickPurpose::Picture => paths.pop(),
        };
        picture.into_iter().for_each(|picture| self.begin_stencil(Some(picture)));
    }

    /// For text that the browser is about to paste. It takes the place of the demonstration, and is a paste elsewhere.
    pub(in crate::app) fn expect_text(&mut self, is_for_field: bool) {
        let workspace = self.tabs.current();
        let is_opened = workspace.is_demonstration && !workspace.has_unsaved_edits();
        let purpose = if is_opened { ClipboardUse::Open } else { ClipboardUse::Paste };
        self.clipboard.expect_text((!is_for_field).then_some(purpose));
    }

    pub(in crate::app) fn warn(&mut self, text: &str) {
        self.environment.notices.warn(text);
    }

    pub(in crate::app) fn release_cells(&mut self) {
        self.pictures.frames.clear();
    }

    pub(in crate::app) fn set_hidden(&mut self, is_hidden: bool) {
        self.tabs.is_hidden = is_hidden;
    }

    pub(in crate::app) fn has_unsaved_edits(&self) -> bool {
        self.tabs.all().iter().any(Workspace::has_unsaved_edits)
    }

    /// Whether leaving the page now would lose edits.
    pub(in crate::app) fn has_edits_at_risk(&self) -> bool {
        let is_at_risk = |own: &Workspace| own.recovery.is_behind(&own.info, &own.playback.status());
        self.tabs.all().iter().any(is_at_risk)
    }
}
