//! The library's errors in the window's terms.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};

pub(crate) const NO_ACTIVITY: &str =
    "The activity is not known yet, or there is no room for it within the memory limit";

pub(crate) fn of_error(error: &Error) -> String {
    error.describe(|remedy| match remedy {
        Remedy::RaiseMemoryLimit if cfg!(browser) => "use the desktop program, which can have more".into(),
        Remedy::LowerMemoryLimit if cfg!(browser) => "close some tabs".into(),
        Remedy::RaiseMemoryLimit => "start lifescope with a larger --memory".into(),
        Remedy::LowerMemoryLimit => "start lifescope with a smaller --memory".into(),
        Remedy::SetGrid => "give it edges in the World panel".into(),
        Remedy::UseEngine(engines) => format!("choose the {} engine", EngineKind::any_of(engines)),
        Remedy::ShrinkWorld | Remedy::InstallDriver => remedy.to_string(),
    })
}

/// A message of the library as a sentence.
pub(crate) fn capitalised(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
