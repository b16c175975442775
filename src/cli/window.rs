//! `lifescope` without a command: decides what the window opens on.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::SystemTime;

use anyhow::{Result, anyhow};

use super::args::Args;
use super::interrupt;
use super::world_args::{EdgesArg, WorldArgs, remote_pattern};
use crate::app::{Demonstration, Launcher, Startup};
use crate::cells::Grid;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Error;
use crate::format;
use crate::gallery::RemotePattern;
use crate::rule::{Rule, suited_soup};
use crate::world::World;

pub(super) fn open(given: &Args) -> Result<ExitCode> {
    let (args, plays, setup) = (&given.world, given.play, given.engine.setup());
    // The pattern is read before the window opens, so that a bad file is reported even where there is no display.
    let startup = args.pattern().map(|pattern| with_pattern(args, pattern, &setup, plays)).transpose()?;
    let startup = startup.or_else(|| with_files(&given.open));
    let launcher = Launcher::new()
        .map_err(|error| anyhow!("{error}; start from a desktop, or use `lifescope run`, which needs none"))?;
    interrupt::catch(launcher.closer())?;
    let mut refusal = None;
    let outcome = launcher.run(setup.clone(), |demonstration| {
        // The window can pass on only the library's error type, so the command line's own error is kept in `refusal`.
        let startup = startup.map_or_else(|| without_pattern(args, &setup, demonstration, plays), Ok);
        startup.map_err(|error| Error::invalid(refusal.insert(error).to_string()))
    });
    refusal.map_or(Ok(outcome), Err)??;
    Ok(interrupt::exit_code())
}

/// Starts on an empty world, and leaves the files of `--open` for the window to read. A program that a file manager
/// starts has no terminal, so only the window can show its progress and errors. Returns `None` if there are no files.
fn with_files(files: &[PathBuf]) -> Option<Startup> {
    let empty = Startup::of(World::default(), "Untitled".into(), false);
    (!files.is_empty()).then(|| Startup { files_to_open: files.to_vec(), ..empty })
}

fn with_pattern(args: &WorldArgs, pattern: &Path, setup: &Setup, plays: bool) -> Result<Startup> {
    let world = args.build(setup.budget)?;
    let remote = remote_pattern(pattern)?;
    let file_name = || pattern.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let title = world.metadata().name.clone().or(remote.as_ref().map(RemotePattern::title)).unwrap_or_else(file_name);
    Ok(Startup {
        world,
        title,
        plays,
        arguments: args.to_arguments(),
        file: pattern.is_file().then(|| pattern.into()),
        entry: remote.as_ref().and_then(RemotePattern::entry),
        files_to_open: Vec::new(),
        rule_folders: args.rules.clone(),
        is_demonstration: false,
    })
}

/// Builds the first world when no pattern is given: a soup, with the demonstration's settings wherever no flag decides.
fn without_pattern(given: &WorldArgs, setup: &Setup, demonstration: &Demonstration, plays: bool) -> Result<Startup> {
    /// The side of the soup in a tube or a strip, which are worlds that are infinite along only one axis. It is small
    /// because only Hashlife can run those worlds.
    const TUBE_SOUP: u64 = 256;
    let suffix = given.suffix().filter(|_| given.edges.is_none());
    let rule = given.rule.as_deref().and_then(|text| format::split_rule(text).0.parse().ok());
    let suited = rule.and_then(suited_soup).filter(|_| given.soup.is_none() && rule != Some(Rule::default()));
    let has_no_shape = given.grid.is_none() && given.edges.is_none() && suffix.is_none();
    let patch = suited.filter(|soup| soup.is_patch && has_no_shape && !setup.engine.is_dense());
    let is_demonstration = given.soup.is_none() && given.symmetry.is_none() && given.grid.is_none() && suffix.is_none();
    let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    let seed = given.seed.unwrap_or(if is_demonstration { clock } else { 0 });
    let grid = match suffix {
        None => Some(patch.map_or(demonstration.grid, |soup| Grid { width: soup.side, height: soup.side })),
        Some(topology) => topology.grid().is_none().then(|| Grid::new(TUBE_SOUP, TUBE_SOUP)).transpose()?,
    };
    let needs_plane =
        matches!(setup.engine, EngineKind::Tiles | EngineKind::Hashlife) && given.grid.is_none() && suffix.is_none();
    let completed = WorldArgs {
        grid: given.grid.or(grid),
        edges: given.edges.or((needs_plane || patch.is_some()).then_some(EdgesArg::Unbounded)),
        soup: given.soup.or(Some(suited.map_or(Demonstration::DENSITY, |soup| soup.percent / 100.0))),
        seed: Some(seed),
        ..given.clone()
    };
    let mut world = completed.build(setup.budget)?;
    if is_demonstration && patch.is_none() {
        world = demonstration.with_seas(&world, seed)?;
    }
    Ok(Startup {
        world,
        title: format!("Soup {seed}"),
        plays: plays || is_demonstration,
        arguments: completed.to_arguments().filter(|_| !is_demonstration),
        file: None,
        entry: None,
        files_to_open: Vec::new(),
        rule_folders: given.rules.clone(),
        is_demonstration,
    })
}
