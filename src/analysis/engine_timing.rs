//! Times a world on each engine that fits it, for the Compare panel and `lifescope compare`.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::comparison::{Comparison, Machine, Measure, Timing, as_markdown_text};
use super::throughput::TimedRun;
use crate::engine::{Setup, plan};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::numbers::{abridged, grouped};
use crate::world::World;

/// How long each engine is run to measure its speed.
const TIME_EACH: Duration = Duration::from_millis(1200);
/// The longest time that `cpu` is given to run a grid until it settles into ash. It is also added to the time limit of
/// `gpu`, which has kernels to compile.
const TIME_TO_ASH: Duration = Duration::from_secs(8);
/// Keeps a slow engine from holding up the comparison. An engine is given up on if it needs more than this many times
/// as long as `cpu` did, plus a fixed allowance, to reach the same generation.
const OTHERS_TIME_FACTOR: u32 = 8;
const MOST_GENERATIONS_TO_ASH: u64 = 100_000;
/// The engines that can step every cell of a grid.
const DENSE: [EngineKind; 2] = [EngineKind::Gpu, EngineKind::Cpu];

/// The timings of the engines on one world, with the machine that they were measured on.
pub(crate) struct EngineSpeeds {
    /// The world's rule, topology and generation, in words.
    pub(crate) subject: String,
    pub(crate) machine: Machine,
    pub(crate) comparisons: Vec<Comparison>,
}

impl EngineSpeeds {
    pub(crate) fn markdown(&self) -> String {
        let heading = format!("{}- {}\n", self.machine.markdown(), as_markdown_text(&self.subject));
        [heading].into_iter().chain(self.comparisons.iter().map(Comparison::markdown)).collect::<Vec<_>>().join("\n")
    }
}

pub(crate) struct EngineTimer<'a> {
    pub(crate) world: &'a World,
    pub(crate) setup: &'a Setup,
    pub(crate) cancel: &'a AtomicBool,
    /// Counts the timings that have ended, up to [`Self::timing_count`].
    pub(crate) done: &'a AtomicU64,
    /// Words the reason why an engine has no timing, with remedies that suit the caller.
    pub(crate) wording: fn(&Error) -> String,
}

impl EngineTimer<'_> {
    /// The number of timings that are made of a world.
    pub(crate) fn timing_count(world: &World) -> u64 {
        (plan::engines_for(world.spec()).len() + world.topology().grid().map_or(0, |_| DENSE.len())) as u64
    }

    pub(crate) fn run(&self) -> EngineSpeeds {
        let (world, generation) = (self.world, abridged(self.world.generation().clone()));
        EngineSpeeds {
            subject: format!("{}, {}, from generation {generation}", world.rule(), world.topology()),
            machine: Machine::of(self.setup),
            comparisons: self.comparisons(),
        }
    }

    fn comparisons(&self) -> Vec<Comparison> {
        let engines = plan::engines_for(self.world.spec());
        let Some(grid) = self.world.topology().grid() else {
            let rows = engines.iter().map(|&engine| self.row(engine, true, |run| self.run_briefly(run))).collect();
            return vec![Comparison { title: "The first second".into(), measure: Measure::Generations, rows }];
        };
        let rows =
            DENSE.map(|engine| self.row(engine, false, |run| self.warm_up(run).and_then(|()| self.run_briefly(run))));
        let all_cells = Comparison {
            title: "Every cell stepped".into(),
            measure: Measure::CellUpdates(grid.cells()),
            rows: rows.into(),
        };
        [all_cells].into_iter().chain(self.to_ash(engines)).collect()
    }

    /// Runs `cpu` until the world settles into ash or time runs out, and then times each other engine over the same
    /// number of generations. Returns `None` if `cpu` cannot run the world.
    fn to_ash(&self, engines: &[EngineKind]) -> Option<Comparison> {
        let (cancel, mut goal) = (self.cancel, None);
        let cpu = self.row(EngineKind::Cpu, true, |run| {
            let has_settled = run.advance_to_ash(MOST_GENERATIONS_TO_ASH, TIME_TO_ASH, cancel)?;
            goal = run.generations().to_u64().map(|generations| (generations, has_settled, run.elapsed()));
            Ok(())
        });
        let (generations, has_settled, time) = goal?;
        let allowed = |run: &TimedRun| {
            time * OTHERS_TIME_FACTOR + if run.simulation.engine() == EngineKind::Gpu { TIME_TO_ASH } else { TIME_EACH }
        };
        let follow = |run: &mut TimedRun| match run.advance(generations.into(), allowed(run), cancel)? {
            true => Ok(()),
            false => Err(Error::invalid(format!("given up after {} generations", grouped(run.generations())))),
        };
        let row =
            |&engine: &EngineKind| if engine == EngineKind::Cpu { cpu.clone() } else { self.row(engine, true, follow) };
        let title = match has_settled {
            true => format!("To ash with skipping: {} generations", grouped(generations)),
            false => format!("With skipping: {} generations, not yet ash", grouped(generations)),
        };
        Some(Comparison { title, measure: Measure::Seconds(generations), rows: engines.iter().map(row).collect() })
    }

    /// Runs `work` on one engine, and returns the engine's name with its timing or the reason why it failed.
    fn row(
        &self,
        engine: EngineKind,
        skips: bool,
        work: impl FnOnce(&mut TimedRun) -> Result<()>,
    ) -> (String, std::result::Result<Timing, String>) {
        let is_software =
            engine == EngineKind::Gpu && Machine::of(self.setup).adapter.is_some_and(|(_, is_software)| is_software);
        let timing = match self.cancel.load(Ordering::Relaxed) {
            true => Err(Error::invalid("given up")),
            false => TimedRun::new(self.world, &Setup { engine, skips, ..self.setup.clone() })
                .and_then(|mut run| work(&mut run).map(|()| run.timing())),
        };
        self.done.fetch_add(1, Ordering::Relaxed);
        let name = if is_software { "gpu, emulated in software" } else { engine.name() };
        (name.into(), timing.map_err(|error| (self.wording)(&error)))
    }

    /// Steps briefly and restarts the clock, so that the time in which a GPU compiles its kernel is not measured.
    fn warm_up(&self, run: &mut TimedRun) -> Result<()> {
        run.advance(endless(), Duration::from_millis(1), self.cancel)?;
        run.restart_clock();
        Ok(())
    }

    /// Runs for [`TIME_EACH`], or for as much longer as it takes to make at least one generation.
    fn run_briefly(&self, run: &mut TimedRun) -> Result<()> {
        let mut most_time = TIME_EACH;
        // A single pass or Hashlife leap may take longer than the time allowed.
        while !run.advance(endless(), most_time, self.cancel)?
            && run.generations() == BigUint::ZERO
            && !self.cancel.load(Ordering::Relaxed)
        {
            most_time += TIME_EACH;
        }
        Ok(())
    }
}

/// A number of generations that no timed run is expected to finish.
fn endless() -> BigUint {
    BigUint::from(1u32) << 1000
}
