//! The command line: it only translates between a person and the library. Not part of the library's interface.

mod args;
mod bench;
mod identify;
mod interrupt;
mod listings;
mod output;
mod populations;
mod render;
mod report;
mod run;
mod suggestion;
mod values;
mod window;
mod world_args;

use std::process::ExitCode;

use clap::Parser;

use self::args::{Args, Command};

/// Arguments that make no sense together, found after parsing. They exit like clap's own errors.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Usage(&'static str);

/// Runs the program on the arguments of the process.
pub fn main() -> ExitCode {
    let args = Args::try_parse().unwrap_or_else(|error| {
        // A mistyped command is taken for a pattern, and then clap can only blame what follows it.
        let first =
            std::env::args_os().nth(1).filter(|first| error.use_stderr() && !std::path::Path::new(first).exists());
        if let Some(meant) = first.and_then(|first| suggestion::command(&first.to_string_lossy())) {
            output::tell(format_args!("error: there is no such command; did you mean {meant}?"));
            std::process::exit(2);
        }
        error.exit()
    });
    let outcome = match &args.command {
        Some(Command::Run(args)) => run::run(args),
        Some(Command::Identify(args)) => identify::identify(args),
        Some(Command::Render(args)) => render::render(args),
        Some(Command::Bench(args)) => bench::bench(args).map(|()| ExitCode::SUCCESS),
        Some(Command::Devices) => listings::devices().map(|()| ExitCode::SUCCESS),
        Some(Command::Patterns) => listings::patterns().map(|()| ExitCode::SUCCESS),
        Some(Command::Completions { shell }) => listings::completions(*shell).map(|()| ExitCode::SUCCESS),
        None => window::open(&args).map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        output::tell(format_args!("error: {error:#}"));
        ExitCode::from(if error.is::<Usage>() { 2 } else { 1 })
    })
}
