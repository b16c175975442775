//! The support that all sections of the report share: a deadline, the handling of failures, and Markdown tables.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::analysis::as_markdown_text;
#[cfg(feature = "gpu")]
use crate::cells::Grid;
use crate::cli::bench::args::BenchArgs;
use crate::engine::Setup;
use crate::error::Result;
use crate::platform::Instant;

/// A function that runs one section of the report, and returns the Markdown that goes below its title.
pub(super) type Section = fn(&SectionContext) -> Result<String>;

pub(super) struct SectionContext<'a> {
    pub(super) args: &'a BenchArgs,
    pub(super) setup: &'a Setup,
    pub(super) deadline: Instant,
}

impl SectionContext<'_> {
    /// Formats a row of a table: a name, and then the cells that `measure` gives, or else the reason why there are
    /// none.
    pub(super) fn row(&self, name: &str, measure: impl FnOnce() -> Result<Vec<String>>) -> String {
        let cells =
            if Instant::now() < self.deadline { attempt(measure) } else { Err("Left out: no time was left".into()) };
        format!("| {} | {} |\n", as_markdown_text(name), cells.map_or_else(|why| why, |cells| cells.join(" | ")))
    }

    /// Returns the last grid of `--sizes`, or else a square of this side.
    #[cfg(feature = "gpu")]
    pub(super) fn large_grid(&self, side: u64) -> Result<Grid> {
        self.args.sizes.last().copied().map_or_else(|| Grid::new(side, side), Ok)
    }
}

/// Runs `work`, and turns a failure into Markdown that says what went wrong, even if it was a panic in a driver's
/// bindings.
pub(super) fn attempt<T>(work: impl FnOnce() -> Result<T>) -> std::result::Result<T, String> {
    let failure = match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(done)) => return Ok(done),
        Ok(Err(error)) => error.cause().to_owned(),
        Err(panic) => format!("a panic: {}", panic.downcast_ref::<String>().map_or("no message", String::as_str)),
    };
    Err(format!("**Failed:** {}", as_markdown_text(&failure)))
}

/// Formats the head of a Markdown table. All columns but the first hold figures, and so are aligned to the right.
pub(super) fn table_head(columns: &[&str]) -> String {
    format!("| {} |\n|---|{}\n", columns.join(" | "), "--:|".repeat(columns.len() - 1))
}

/// Returns this process's command line, quoted for a shell, with `lifescope` in place of the program's path.
pub(super) fn command_line() -> String {
    let is_plain =
        |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=/".contains(c));
    let quoted = |word: String| match is_plain(&word) {
        true => word,
        false => format!("'{}'", word.replace(char::is_control, " ").replace('\'', r"'\''")),
    };
    let arguments = std::env::args_os().skip(1).map(|word| quoted(word.to_string_lossy().into_owned()));
    ["lifescope".into()].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
}
