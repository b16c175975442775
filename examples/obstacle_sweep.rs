//! Do obstacles leave more cells alive in the long run? Prints a table, and draws it if it is given a file name.
//!
//!     cargo run --release --example obstacle_sweep -- sweep.svg

use std::fmt::Write;

use lifescope::{EngineKind, Grid, Rule, Simulation, Topology, World};

const RUNS: u64 = 10_000;
const GENERATIONS: u32 = 200;
/// The densities of obstacles to try, in sixtieths, so that a twentieth and a third are among them.
const SIXTIETHS: [u32; 17] = [0, 1, 2, 3, 6, 9, 12, 15, 18, 20, 24, 27, 30, 36, 42, 48, 54];

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs one seed's soup among obstacles of this density, and returns its final population.
fn population(obstacles: f64, seed: u64) -> Result<u32> {
    let grid = Grid::new(20, 20)?;
    let world = World::new(Rule::default(), Topology::Bounded(grid));
    let world = world.with_soup(grid, 0.5, seed)?.with_random_obstacles(grid, obstacles, seed)?;
    let mut simulation = Simulation::new(&world, &EngineKind::Cpu.into())?;
    simulation.advance(GENERATIONS)?;
    Ok(simulation.census()?.population.try_into()?)
}

/// Runs every seed at one density of obstacles, and returns the mean population and its standard error.
fn measure(obstacles: f64) -> Result<(f64, f64)> {
    let counts: Vec<f64> = (0..RUNS).map(|seed| population(obstacles, seed).map(f64::from)).collect::<Result<_>>()?;
    let mean = counts.iter().sum::<f64>() / RUNS as f64;
    let variance = counts.iter().map(|count| (count - mean).powi(2)).sum::<f64>() / (RUNS - 1) as f64;
    Ok((mean, (variance / RUNS as f64).sqrt()))
}

/// Draws pairs of a density and a mean population as an SVG line chart.
fn plot(means: &[(f64, f64)]) -> Result<String> {
    let (x, y) = (|density: f64| 60.0 + 600.0 * density, |cells: f64| 290.0 - 10.0 * cells);
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' width='630' height='340' font-family='sans-serif' font-size='13'>\n",
    );
    writeln!(svg, "<rect width='630' height='340' fill='white'/>")?;
    writeln!(
        svg,
        "<text x='60' y='22' font-size='15'>Mean population of a 20 by 20 grid at generation {GENERATIONS}</text>"
    )?;
    for cells in (0..=25).step_by(5) {
        let y = y(cells.into());
        writeln!(
            svg,
            "<path d='M60 {y}H600' stroke='#ddd'/><text x='50' y='{}' text-anchor='end'>{cells}</text>",
            y + 4.0
        )?;
    }
    for percent in (0..=90).step_by(10) {
        writeln!(svg, "<text x='{:.0}' y='310' text-anchor='middle'>{percent}%</text>", x(f64::from(percent) / 100.0))?;
    }
    writeln!(svg, "<text x='330' y='331' text-anchor='middle'>Share of the cells that are obstacles</text>")?;
    let points: Vec<_> = means.iter().map(|&(density, mean)| format!("{:.0},{:.1}", x(density), y(mean))).collect();
    writeln!(svg, "<path d='M{}' fill='none' stroke='#1f77b4' stroke-width='2.5'/>\n</svg>", points.join(" L"))?;
    Ok(svg)
}

fn main() -> Result<()> {
    let mut means = Vec::new();
    println!("obstacles,mean_population,standard_error");
    for density in SIXTIETHS.map(|parts| f64::from(parts) / 60.0) {
        let (mean, error) = measure(density)?;
        println!("{density:.3},{mean:.2},{error:.2}");
        means.push((density, mean));
    }
    if let Some(path) = std::env::args_os().nth(1) {
        std::fs::write(path, plot(&means)?)?;
    }
    Ok(())
}
