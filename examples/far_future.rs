//! Reads a pattern, runs it for 2^64 generations, and saves the result.
//!
//!     cargo run --release --example far_future -- patterns/gosper-glider-gun.rle later.mc

use lifescope::format::{self, ReadOptions};
use lifescope::{BigUint, EngineKind, Simulation};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    let [input, output] = &paths[..] else { return Err("usage: far_future PATTERN OUTPUT.mc".into()) };
    let loaded = format::open(input, &ReadOptions::default())?;
    let mut simulation = Simulation::new(&loaded.world, &EngineKind::Hashlife.into())?;
    simulation.advance(BigUint::from(1u32) << 64)?;
    println!("{} cells at generation {}", simulation.census()?.population, simulation.generation());
    for warning in loaded.warnings.into_iter().chain(format::save(&simulation.world()?, output)?) {
        eprintln!("{warning}");
    }
    Ok(())
}
