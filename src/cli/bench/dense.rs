//! Soups on a torus, where every generation costs the same, so that each engine can run for an equal time.

use super::args::BenchArgs;
use super::results::BenchResult;
use crate::cells::Grid;
use crate::engine::Simulation;
use crate::error::Result;
use crate::platform::Instant;

/// What is timed: an engine, or the baseline shader.
pub(super) trait Runner {
    fn step(&mut self, generations: u64) -> Result<()>;

    /// A number of generations that is a whole number of passes, whatever the kernel.
    fn pass_generations(&self) -> u64;
}

/// With the names that they are listed under.
pub(super) type Runners = Vec<(String, Box<dyn Runner>)>;

impl Runner for Simulation {
    fn step(&mut self, generations: u64) -> Result<()> {
        self.advance(generations)
    }

    fn pass_generations(&self) -> u64 {
        48
    }
}

fn seconds_for(runner: &mut dyn Runner, generations: u64) -> Result<f64> {
    let started = Instant::now();
    runner.step(generations).map(|()| started.elapsed().as_secs_f64())
}

/// The generations that take about `seconds`, in whole passes. Finding them also warms the runner up.
fn generations_for(runner: &mut dyn Runner, seconds: f64) -> Result<u64> {
    let pass = runner.pass_generations();
    let mut generations = pass;
    runner.step(generations)?;
    loop {
        let taken = seconds_for(runner, generations)?;
        if taken >= seconds / 2.0 {
            return Ok(((generations as f64 * seconds / taken) as u64).max(1).next_multiple_of(pass));
        }
        generations *= if taken < seconds / 16.0 { 8 } else { 2 };
    }
}

pub(super) fn time_in_turn(args: &BenchArgs, grid: Grid, mut runners: Runners) -> Result<BenchResult> {
    let lengths = runners.iter_mut().map(|(_, runner)| generations_for(&mut **runner, args.seconds.as_secs_f64()));
    let lengths = lengths.collect::<Result<Vec<_>>>()?;
    let mut rates: Vec<_> = runners.iter().map(|(name, _)| (name.clone(), Vec::new())).collect();
    for _ in 0..args.rounds {
        for (((_, runner), &generations), (_, samples)) in runners.iter_mut().zip(&lengths).zip(&mut rates) {
            samples.push(generations as f64 / seconds_for(&mut **runner, generations)?);
        }
    }
    let obstacles = if args.obstacles > 0.0 { format!(", obstacles {}", args.obstacles) } else { String::new() };
    Ok(BenchResult {
        work: "dense",
        title: format!("{grid} torus, {} soup{obstacles}", args.rule),
        cells: Some(grid.cells()),
        rates,
    })
}
