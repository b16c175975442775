//! Times a stroke of the brush, from sending its command until the new counts are known.

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;

use super::args::{BenchArgs, SEED};
use super::results::median;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::{Grid, Rect};
use crate::cli::output::Stdout;
use crate::document::{Command, PlaybackEvent, SnapshotScope};
use crate::edit::{Edit, Ink, Stroke};
use crate::engine::{Setup, plan};
use crate::platform::Instant;
use crate::playback::Playback;
use crate::world::{Spec, World};

const STROKES: i64 = 30;

pub(super) fn all(args: &BenchArgs, setup: &Setup) -> Result<()> {
    for grid in args.grids(&[1024, 16_384])? {
        strokes(&grid.to_string(), &args.torus(grid)?, &Point::default(), setup)?;
    }
    let (area, far) = (Grid::new(2048, 2048)?, Point::default().diagonal(&power_of_two(100)));
    let trees = World::default().with_soup(area, 0.5, SEED)?.cells().to_trees(setup.budget)?;
    let moved = trees.map(|tree| Arc::unwrap_or_clone(tree).moved_by(&far).into());
    let soup = World::from_cells(Spec::default(), &moved, setup.budget)?;
    strokes("A 2048x2048 soup 2^100 cells from the origin", &soup, &far, setup)
}

fn strokes(title: &str, world: &World, place: &Point, setup: &Setup) -> Result<()> {
    for &engine in plan::engines_for(world.spec()) {
        let playback = Playback::new(world.clone(), Setup { engine, ..setup.clone() }, || {})?;
        let mut times = Vec::new();
        for (nth, ink) in (0..STROKES).zip([Ink::State(1), Ink::Blank, Ink::Obstacle].into_iter().cycle()) {
            let [from, to] = [(0, 0), (50, 20)].map(|(x, y)| place.plus(&Point::new(x + 10 * nth, y)));
            let started = Instant::now();
            playback.send(Command::Edit(Edit::Paint(Stroke { from, to, size: 5 }, ink), None));
            // The reply to this read comes only once the stroke is done.
            playback.read(SnapshotScope::Area(Rect::new(place.clone(), 1, 1))).wait()?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
        if let Some(PlaybackEvent::Refused(error) | PlaybackEvent::Stopped(error)) = playback.take_events().pop() {
            return Err(error.into());
        }
        let slowest = times.iter().copied().fold(0.0, f64::max);
        writeln!(Stdout, "{title} on {engine}: a stroke {:.2} ms, the slowest {slowest:.1} ms", median(&times))?;
    }
    Ok(())
}
