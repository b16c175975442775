//! Keeps the outputs of a command from overwriting each other or its inputs, however their paths are spelled.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::wording::UsageError;
use crate::format::{OutputFile, folder_of};

/// A file that a command reads or writes, identified so that two paths to the same file compare equal.
pub(super) struct UsedFile {
    /// How messages refer to the file, such as "the pattern" or "-o".
    role: &'static str,
    identity: FileIdentity,
}

#[derive(PartialEq)]
enum FileIdentity {
    /// A file that exists, identified by its handle, which is the same through any link.
    Existing(Handle),
    /// A file that is yet to be created, identified by its canonical folder and its name.
    New(PathBuf),
}

impl UsedFile {
    /// Identifies an input. Returns `None` if it is not an ordinary file, and so cannot be overwritten.
    pub(super) fn input(role: &'static str, path: &Path) -> Option<Self> {
        if path == Path::new("-") {
            return Self::of_handle(role, Handle::stdin().ok()?);
        }
        Self::of_handle(role, Handle::from_path(Some(path).filter(|path| path.is_file())?).ok()?)
    }

    /// Identifies an output. Returns `None` for a stream, which is only appended to.
    pub(super) fn output(role: &'static str, file: &OutputFile) -> Option<Self> {
        let path = file.replaced_file()?;
        if let Ok(handle) = Handle::from_path(path) {
            return Self::of_handle(role, handle);
        }
        // The usual file systems of Windows and macOS ignore case.
        let name = compared_name(path.file_name()?, cfg!(any(windows, target_os = "macos")));
        Some(Self { role, identity: FileIdentity::New(folder_of(path).canonicalize().ok()?.join(name)) })
    }

    /// Identifies standard output. Returns `None` unless it has been redirected to a file.
    pub(super) fn stdout() -> Option<Self> {
        Self::of_handle("standard output", Handle::stdout().ok()?)
    }

    fn of_handle(role: &'static str, handle: Handle) -> Option<Self> {
        handle.as_file().metadata().ok()?.is_file().then_some(Self { role, identity: FileIdentity::Existing(handle) })
    }

    pub(super) fn is_same(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

/// Returns the form of a file's name that is equal for all the names of one file.
fn compared_name(name: &OsStr, ignores_case: bool) -> OsString {
    if ignores_case { name.to_string_lossy().to_lowercase().into() } else { name.into() }
}

/// Fails with a usage error if `output` is the same file as any of `others`.
pub(super) fn require_apart(output: Option<&UsedFile>, others: &[Option<&UsedFile>]) -> anyhow::Result<()> {
    match output.and_then(|output| Some((output, others.iter().flatten().find(|other| other.is_same(output))?))) {
        Some((output, other)) => {
            let message = format!("{} needs a file of its own, but names the same one as {}", output.role, other.role);
            Err(UsageError(message).into())
        }
        None => Ok(()),
    }
}

#[test]
fn accented_names_are_the_same_in_either_case_only_where_case_is_ignored() {
    let are_same = |ignores_case| {
        let [upper, lower] = ["ÉTÉ.rle", "été.rle"].map(|name| compared_name(name.as_ref(), ignores_case));
        upper == lower
    };
    assert!(are_same(true) && !are_same(false));
}
