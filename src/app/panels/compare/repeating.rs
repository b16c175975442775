//! Writes the `lifescope compare` command that repeats a comparison, for the Markdown that the panel copies.

use std::path::PathBuf;

use num_bigint::BigUint;

use crate::app::files::file_info::FileInfo;
use crate::app::session::environment::Environment;
use crate::app::session::shell::shell_line;
use crate::document::Snapshot;
use crate::engine::Setup;
use crate::format::{self, Format};
use crate::numbers::abridged;

/// The length of the longest RLE that a command carries with it.
const MOST_CARRIED_BYTES: usize = 8 << 10;

/// What is kept of a world that has been timed, in order to describe it on a command line.
pub(super) struct TimedWorld {
    /// The number that identified the world's edits, as in `Status::edition`.
    edition: u64,
    generation: BigUint,
    /// The world as RLE, if that is short.
    rle: Option<String>,
    /// Whether the rule's name is enough to find the rule. It is not if the rule's file came inside a pattern.
    is_rule_found: bool,
}

impl TimedWorld {
    pub(super) fn of(snapshot: &Snapshot, rule_folders: &[PathBuf], setup: &Setup) -> Self {
        let (world, rule) = (&snapshot.world, snapshot.world.rule());
        // The command is run without the window's folders of rules, so none is given here.
        let rle = format::write_for_pasting(world, Format::Rle, &[], MOST_CARRIED_BYTES, setup.budget);
        Self {
            edition: snapshot.edition,
            generation: snapshot.generation.clone(),
            rle: rle.map(|(text, _)| text),
            is_rule_found: !rule.has_file()
                || format::find_rule(&rule.to_string(), rule_folders).is_ok_and(|found| found == rule),
        }
    }

    /// A paragraph of Markdown with the command, quoted for the system's shell.
    pub(super) fn markdown(&self, info: &FileInfo, environment: &Environment) -> String {
        let (advice, command) = match self.command(info, environment) {
            Some(command) => ("To repeat this comparison:".into(), command),
            None => {
                let (file, generation) = (format!("{}.mc.gz", info.file_stem()), abridged(self.generation.clone()));
                let advice = format!("To repeat this comparison, save generation {generation} as `{file}`, and run:");
                (advice, compare_line(vec![file], environment).unwrap_or_default())
            }
        };
        // A fence must be longer than any run of backticks in a file's name, or the name could end the block.
        let fence = "`".repeat(command.split(|c| c != '`').map(str::len).fold(2, usize::max) + 1);
        format!("{advice}\n\n{fence}sh\n{command}\n{fence}\n")
    }

    /// The command that repeats the comparison. Returns `None` if no flags or file give the world, and it is too large
    /// for the command to carry.
    pub(super) fn command(&self, info: &FileInfo, environment: &Environment) -> Option<String> {
        self.arguments(info).and_then(|arguments| compare_line(arguments, environment)).or_else(|| {
            // Windows has no `printf`.
            let rle = self.rle.as_ref().filter(|_| !cfg!(windows))?;
            let lines = rle.lines().map(|line| Some(format!("  {} \\\n", shell_line([line])?)));
            let lines: String = lines.collect::<Option<_>>()?;
            Some(format!("printf '%s\\n' \\\n{lines}  | {}", compare_line(vec!["-".into()], environment)?))
        })
    }

    /// The arguments that give the world: its soup's flags or its file, and the generations that it has run since.
    fn arguments(&self, info: &FileInfo) -> Option<Vec<String>> {
        let origin = info.origin.as_ref()?;
        let mut arguments = origin.arguments.clone();
        let is_same_run = origin.edition.edits == self.edition && origin.generation <= self.generation;
        let lacks_rule = !self.is_rule_found && arguments.first().is_some_and(|first| first == "--rule");
        // A page keeps its files under paths that exist nowhere else.
        let is_in_page = cfg!(browser) && arguments.iter().any(|argument| argument.starts_with('/'));
        if self.generation > origin.generation {
            arguments.extend(["-n".into(), (&self.generation - &origin.generation).to_string()]);
        }
        (is_same_run && !lacks_rule && !is_in_page).then_some(arguments)
    }
}

fn compare_line(mut arguments: Vec<String>, environment: &Environment) -> Option<String> {
    arguments.extend(environment.setup.threads.iter().flat_map(|threads| ["--threads".into(), threads.to_string()]));
    shell_line(["lifescope", "compare"].into_iter().chain(arguments.iter().map(String::as_str)).chain(["--markdown"]))
}
