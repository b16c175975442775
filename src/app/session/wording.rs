//! Words the library's errors for the explorer, with remedies that name its controls. `cli/wording.rs` does the same
//! for the command line.

use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy};

pub(crate) const NO_ACTIVITY: &str =
    "The activity is not known yet, or there is no room for it within the memory limit";

/// The text of an error, with its remedies in the explorer's terms.
pub(crate) fn of_error(error: &Error) -> String {
    error.describe(|remedy| match remedy {
        Remedy::RaiseMemoryLimit if cfg!(browser) => "use the desktop program, which can have more".into(),
        Remedy::LowerMemoryLimit if cfg!(browser) => "close some tabs".into(),
        Remedy::RaiseMemoryLimit => "start lifescope with a larger --memory".into(),
        Remedy::LowerMemoryLimit => "start lifescope with a smaller --memory".into(),
        Remedy::SetGrid => "give it edges in the World panel".into(),
        Remedy::UseEngine(engines) => format!("choose the {} engine", EngineKind::any_of(engines)),
        Remedy::GetRuleFile(name) => format!("choose {name} in the Rules panel, which downloads it"),
        Remedy::ShrinkWorld | Remedy::InstallDriver => remedy.to_string(),
    })
}

/// Capitalises the first letter of a message from the library, so that it reads as a sentence.
pub(crate) fn capitalised(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
