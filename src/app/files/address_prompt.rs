//! The dialog in which the user types or pastes the address of a pattern.

use super::source::WorldSource;
use crate::app::widgets::prompt::{Prompt, PromptWording};
use crate::gallery::RemotePattern;

/// Makes the prompt, whose answer is `answer` of the world to open.
pub(crate) fn prompt<T: 'static>(answer: fn(WorldSource) -> T) -> Prompt<T> {
    let hint = "The https address of a pattern file, a lifescope link, or a name from the gallery";
    let wording = PromptWording { title: "Open which address?", verb: "Open", hint };
    Prompt::new(wording, [("Address", String::new())], move |[text]| {
        let source = WorldSource::of_address(text)?;
        let summary = match &source {
            WorldSource::Remote(RemotePattern::Address(address)) => {
                format!("Downloads {} from {}", address.file_name(), address.host())
            }
            WorldSource::Remote(RemotePattern::Gallery(entry)) => format!("{}, from the gallery", entry.title),
            _ => String::new(),
        };
        Ok((answer(source), summary))
    })
}
