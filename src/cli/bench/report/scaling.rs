//! The report's section on how the engines that run on the processor scale with threads.

use std::num::NonZeroUsize;

use super::section::{SectionContext, table_head};
use crate::analysis::TimedRun;
use crate::cells::Grid;
use crate::cli::bench::args::SEED;
use crate::cli::bench::dense::TimedRunner;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::{grouped, rounded};
use crate::rule::Rule;
use crate::world::{Topology, World};

/// The work to time: each engine, the side of its soup, and the generations to step.
const WORK: [(EngineKind, u64, u64); 3] =
    [(EngineKind::Cpu, 16_384, 96), (EngineKind::Tiles, 4096, 400), (EngineKind::Hashlife, 1024, 1024)];

pub(super) fn time(context: &SectionContext) -> Result<String> {
    let most = context.setup.threads.map_or_else(rayon::current_num_threads, Into::into);
    let counts: Vec<_> = (0..).map(|power| 1 << power).take_while(|&count| count < most).chain([most]).collect();
    let names: Vec<_> =
        counts.iter().map(|&count| format!("{count} thread{}", if count == 1 { "" } else { "s" })).collect();
    let head: Vec<_> = ["Work"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let mut text =
        "Life soups, by the quicker of two runs: the time on one thread, and how many times as fast more are. \
                    cpu steps every cell of a torus, and the others run on the plane.\n\n"
            .to_owned()
            + &table_head(&head);
    for (engine, side, generations) in WORK {
        let side = context.args.sizes.last().map_or(side, |grid| side.min(grid.width()));
        let grid = Grid::new(side, side)?;
        text += &context.row(&format!("{engine}, {grid}, {} generations", grouped(generations)), || {
            let topology = if engine.is_dense() { Topology::Torus(grid) } else { Topology::Unbounded };
            let world = World::new(Rule::default(), topology).with_soup(grid, 0.5, SEED)?;
            let mut rates = vec![0.0f64; counts.len()];
            for (nth, &count) in counts.iter().enumerate().cycle().take(2 * counts.len()) {
                let setup = Setup {
                    engine,
                    threads: NonZeroUsize::new(count),
                    skips: !engine.is_dense(),
                    ..context.setup.clone()
                };
                rates[nth] = rates[nth].max(TimedRun::new(&world, &setup)?.time(generations)?.rate);
            }
            let gains = rates[1..].iter().map(|rate| format!("{}×", rounded(rate / rates[0])));
            Ok([format!("{:.3} s", generations as f64 / rates[0])].into_iter().chain(gains).collect())
        });
    }
    Ok(text)
}
