//! What a stroke of the brush costs, from its command to the new counts.

use std::io::Write;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;

use super::results::median;
use super::{BenchArgs, SEED};
use crate::cli::output::Results;
use crate::engine::{Setup, engines_for};
use crate::playback::{Command, Edit, Ink, News, Part, Playback};
use crate::world::geometry::{Point, power_of_two};
use crate::world::stroke::Stroke;
use crate::world::{Grid, Rect, World};

const STROKES: i64 = 30;

pub(super) fn all(args: &BenchArgs, setup: &Setup) -> Result<()> {
    for grid in args.grids(&[1024, 16_384])? {
        strokes(&grid.to_string(), &args.torus(grid)?, &Point::default(), setup)?;
    }
    let (mut soup, far) =
        (World::default().with_soup(Grid::new(2048, 2048)?, 0.5, SEED)?, Point::default().diagonal(&power_of_two(100)));
    soup.layers.live = Arc::unwrap_or_clone(soup.layers.live.to_tree(setup.budget)?).moved_by(&far).into();
    strokes("A 2048x2048 soup 2^100 cells from the origin", &soup, &far, setup)
}

fn strokes(title: &str, world: &World, place: &Point, setup: &Setup) -> Result<()> {
    for &engine in engines_for(world.topology) {
        let playback = Playback::new(world.clone(), Setup { engine, ..setup.clone() }, || {})?;
        let mut times = Vec::new();
        for (nth, ink) in (0..STROKES).zip([Ink::Live, Ink::Blank, Ink::Obstacle].into_iter().cycle()) {
            let [from, to] = [(0, 0), (50, 20)].map(|(x, y)| place.plus(&Point::new(x + 10 * nth, y)));
            let started = Instant::now();
            playback.send(Command::Edit(Edit::Paint(Stroke { from, to, size: 5 }, ink), None));
            // Its answer comes once the stroke is done.
            playback.read(Part::Area(Rect::new(place.clone(), 1, 1))).wait()?;
            times.push(started.elapsed().as_secs_f64() * 1e3);
        }
        if let Some(News::Refused(error) | News::Stopped(error)) = playback.take_news().pop() {
            return Err(error.into());
        }
        let slowest = times.iter().copied().fold(0.0, f64::max);
        writeln!(Results, "{title} on {engine}: a stroke {:.2} ms, the slowest {slowest:.1} ms", median(&times))?;
    }
    Ok(())
}
