//! Soups on a torus, where every generation costs the same, so that each engine can run for an equal time.

use std::time::Instant;

use super::BenchArgs;
use super::results::{Comparison, median, require_identical};
use crate::engine::gpu::{Baseline, Variant};
use crate::engine::{EngineKind, Setup, Simulation};
use crate::error::Result;
use crate::world::{Grid, Layer, Rule, World};

/// More than any engine makes in one pass, and not a multiple of that.
const CHECKED_GENERATIONS: u64 = 37;
/// The baseline is too slow on a software adapter for more, and too large for memory on wider grids.
const BASELINE_GENERATIONS: u64 = 2;
const BASELINE_CELLS: u64 = 8192 * 8192;

enum Runner {
    Engine(Box<Simulation>),
    Baseline(Baseline),
}

impl Runner {
    fn engine(world: &World, engine: EngineKind, variant: Option<Variant>, setup: &Setup) -> Result<Self> {
        let mut setup = Setup { engine, ..setup.clone() };
        setup.gpu.variant = variant;
        Ok(Self::Engine(Box::new(Simulation::with_setup(world, &setup)?)))
    }

    /// Returns the seconds that it took.
    fn advance(&mut self, generations: u64) -> Result<f64> {
        let started = Instant::now();
        match self {
            Self::Engine(simulation) => simulation.advance(generations)?,
            Self::Baseline(baseline) => baseline.advance(generations)?,
        }
        Ok(started.elapsed().as_secs_f64())
    }

    fn cells_after(&mut self, generations: u64) -> Result<Layer> {
        self.advance(generations)?;
        match self {
            Self::Engine(simulation) => Ok(simulation.world()?.layers.live),
            Self::Baseline(baseline) => baseline.cells(),
        }
    }

    /// The generations that take about `seconds`, in whole passes. Finding them also warms the runner up.
    fn generations_for(&mut self, seconds: f64) -> Result<u64> {
        let pass = if matches!(self, Self::Baseline(_)) { 1 } else { 48 };
        let mut generations = pass;
        self.advance(generations)?;
        loop {
            let taken = self.advance(generations)?;
            if taken >= seconds / 2.0 {
                return Ok(((generations as f64 * seconds / taken) as u64).max(1).next_multiple_of(pass));
            }
            generations *= if taken < seconds / 16.0 { 8 } else { 2 };
        }
    }
}

pub(super) fn compare_engines(args: &BenchArgs, grid: Grid, setup: &Setup) -> Result<Comparison> {
    let world = args.torus(grid)?;
    let mut cpu = Runner::engine(&world, EngineKind::Cpu, None, setup)?;
    let mut others = Vec::new();
    if let Some(device) = &setup.gpu.device {
        let early = cpu.cells_after(BASELINE_GENERATIONS)?;
        let fits = grid.cells() <= BASELINE_CELLS
            && grid.width.max(grid.height) <= device.raw.limits().max_texture_dimension_2d;
        if fits && world.rule == Rule::default() && world.layers.obstacles.is_blank() {
            let mut baseline = Runner::Baseline(Baseline::new(device, grid, &world.layers.live)?);
            require_identical("the baseline", &baseline.cells_after(BASELINE_GENERATIONS)?, &early)?;
            others.push(("baseline".into(), baseline));
        }
        drop(early);
        let mut gpu = Runner::engine(&world, EngineKind::Gpu, None, setup)?;
        require_identical(
            "gpu",
            &gpu.cells_after(CHECKED_GENERATIONS)?,
            &cpu.cells_after(CHECKED_GENERATIONS - BASELINE_GENERATIONS)?,
        )?;
        others.insert(0, ("gpu".into(), gpu));
    }
    others.insert(0, ("cpu".into(), cpu));
    time_in_turn(args, grid, others)
}

/// Also returns the fastest.
pub(super) fn compare_kernels(args: &BenchArgs, grid: Grid, setup: &Setup) -> Result<(Comparison, Variant)> {
    let world = args.torus(grid)?;
    let mut cpu = Runner::engine(&world, EngineKind::Cpu, None, setup)?;
    let expected = cpu.cells_after(CHECKED_GENERATIONS)?;
    let mut runners = vec![("cpu".into(), cpu)];
    for variant in Variant::all() {
        let mut runner = Runner::engine(&world, EngineKind::Gpu, Some(variant), setup)?;
        require_identical(&variant.to_string(), &runner.cells_after(CHECKED_GENERATIONS)?, &expected)?;
        runners.push((variant.to_string(), runner));
    }
    let comparison = time_in_turn(args, grid, runners)?;
    let fastest = comparison.rates[1..].iter().max_by(|a, b| median(&a.1).total_cmp(&median(&b.1)));
    let best = fastest.map_or("default", |(name, _)| name).parse()?;
    Ok((comparison, best))
}

fn time_in_turn(args: &BenchArgs, grid: Grid, mut runners: Vec<(String, Runner)>) -> Result<Comparison> {
    let lengths = runners.iter_mut().map(|(_, runner)| runner.generations_for(args.seconds.as_secs_f64()));
    let lengths = lengths.collect::<Result<Vec<_>>>()?;
    let mut rates: Vec<_> = runners.iter().map(|(name, _)| (name.clone(), Vec::new())).collect();
    for _ in 0..args.rounds {
        for (((_, runner), &generations), (_, samples)) in runners.iter_mut().zip(&lengths).zip(&mut rates) {
            samples.push(generations as f64 / runner.advance(generations)?);
        }
    }
    let obstacles = if args.obstacles > 0.0 { format!(", obstacles {}", args.obstacles) } else { String::new() };
    Ok(Comparison {
        work: "dense",
        title: format!("{grid} torus, {} soup{obstacles}", args.rule),
        cells: Some(grid.cells()),
        rates,
    })
}
