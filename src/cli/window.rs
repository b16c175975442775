//! `lifescope` without a command: decides what the window opens on.

use std::time::SystemTime;

use anyhow::Result;

use super::args::Args;
use super::world_args::WorldArgs;
use crate::app::{self, Demonstration, Opening};
use crate::engine::{EngineKind, Setup};

pub(super) fn open(args: &Args) -> Result<()> {
    let setup = args.engine.setup();
    if args.world.pattern().is_none() {
        return app::open(setup.clone(), |demonstration| without_pattern(args, &setup, demonstration));
    }
    // Read first, so that a bad file is reported as that even where there is no display.
    let world = args.world.build(setup.budget)?;
    let file_name = args.world.pattern().and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
    let title = world.metadata.name.clone().unwrap_or_else(|| file_name.into_owned());
    let file = args.world.pattern().filter(|path| path.is_file()).map(Into::into);
    app::open(setup, |_| Ok(Opening { world, title, plays: args.play, file, is_demonstration: false }))
}

/// The demonstration supplies whatever the flags leave open.
fn without_pattern(args: &Args, setup: &Setup, demonstration: &Demonstration) -> Result<Opening> {
    let given = &args.world;
    let is_demonstration = given.soup.is_none() && given.grid.is_none();
    let clock = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
    let seed = given.seed.unwrap_or(if is_demonstration { clock } else { 0 });
    let grid = given.grid.unwrap_or(demonstration.grid);
    let needs_plane = matches!(setup.engine, EngineKind::Tiles | EngineKind::Hashlife) && given.grid.is_none();
    let completed = WorldArgs {
        grid: Some(grid),
        edges: given.edges.or(needs_plane.then_some(super::world_args::Edges::Unbounded)),
        soup: given.soup.or(Some(Demonstration::DENSITY)),
        seed: Some(seed),
        ..given.clone()
    };
    let mut world = completed.build(setup.budget)?;
    if is_demonstration && given.obstacles.is_none() {
        world.layers.obstacles = demonstration.walls(seed)?;
    }
    Ok(Opening {
        world,
        title: format!("Soup {seed}"),
        plays: args.play || is_demonstration,
        file: None,
        is_demonstration,
    })
}
