//! Work on the unbounded plane, where the cost changes as a pattern runs, so each engine makes the same whole run.

use std::time::Instant;

use super::SEED;
use super::results::{Comparison, require_identical};
use crate::engine::{EngineKind, Setup, Simulation};
use crate::error::Result;
use crate::format::library;
use crate::numbers::grouped;
use crate::world::{Grid, World};

pub(super) fn chaotic(rounds: u32, setup: &Setup) -> Result<Comparison> {
    let area = Grid::new(1024, 1024)?;
    compare("chaotic", &format!("{area} soup"), &World::default().with_soup(area, 0.5, SEED)?, 5000, rounds, setup)
}

pub(super) fn regular(rounds: u32, setup: &Setup) -> Result<Comparison> {
    let gun = library::find("gosper-glider-gun").map(library::Pattern::world).transpose()?.unwrap_or_default();
    compare("regular", "Gosper glider gun", &gun, 100_000, rounds, setup)
}

fn compare(
    work: &'static str,
    name: &str,
    world: &World,
    generations: u32,
    rounds: u32,
    setup: &Setup,
) -> Result<Comparison> {
    let engines = [EngineKind::Tiles, EngineKind::Hashlife, EngineKind::Auto];
    let mut rates = Vec::from(engines.map(|engine| (engine.to_string(), Vec::new())));
    let mut expected = None;
    for _ in 0..rounds {
        for (engine, (name, samples)) in engines.into_iter().zip(&mut rates) {
            let mut simulation = Simulation::with_setup(world, &Setup { engine, ..setup.clone() })?;
            let started = Instant::now();
            simulation.advance(generations)?;
            samples.push(f64::from(generations) / started.elapsed().as_secs_f64());
            let cells = simulation.world()?.layers.live;
            require_identical(name, &cells, expected.get_or_insert_with(|| cells.clone()))?;
        }
    }
    Ok(Comparison {
        work,
        title: format!("{name}, unbounded, {} generations", grouped(generations)),
        cells: None,
        rates,
    })
}
