//! Tests of the choice between `gpu` and `cpu`, on a manual clock by which each is as slow as the test says.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::timed_engine::{TimedEngine, drive_to_end};
use super::*;
use crate::cells::Plane;
use crate::engine::auto::DenseAuto;
use crate::engine::cpu::Cpu;
use crate::engine::interface::Engine;
use crate::engine::run::RunControl;
use crate::error::Result;
use crate::gpu::{Device, GpuOptions};
use crate::platform::Clock;

/// The microseconds that a call of up to seven generations takes on `cpu`.
const CPU_TIME: u64 = 20_000;

/// Wraps a `cpu` engine so that it passes for either kind. As `gpu`, each call takes `gpu_time` microseconds.
fn posing_as(kind: EngineKind, engine: Cpu, gpu_time: Arc<AtomicU64>) -> Box<dyn Engine> {
    let advance = move |engine: &mut dyn Engine, run: &mut RunControl| {
        let (made, outcome) = run.with_part(run.remaining_up_to(7).into(), |part| drive_to_end(engine, part));
        run.completed(made);
        let time = if kind == EngineKind::Gpu { gpu_time.load(Ordering::Relaxed) } else { CPU_TIME };
        run.clock.advance(Duration::from_micros(time));
        outcome
    };
    Box::new(TimedEngine { engine: Box::new(engine), kind, advance })
}

struct Contest {
    world: World,
    setup: Setup,
    device: Arc<Device>,
    gpu_time: Arc<AtomicU64>,
}

impl Contest {
    fn new(budget: Budget) -> Self {
        // The rule alternates and never settles.
        let area = grid(64, 40);
        let world = soup("B034/S34".parse().unwrap(), Topology::Torus(area), area, 0.02, 3);
        let setup = Setup { clock: Clock::manual(), skips: false, budget, ..setup(EngineKind::Auto) };
        Self { world, setup, device: Device::open_unshared(), gpu_time: Arc::default() }
    }

    fn start(&self) -> DenseAuto {
        let (spec, area, gpu_time) = (self.world.spec(), self.world.topology().grid().unwrap(), self.gpu_time.clone());
        let start = move |kind, cells: &Planes<Plane>, setup: &Setup| -> Result<Box<dyn Engine>> {
            let engine = Cpu::new(&World::from_cells(spec, cells, setup.budget)?, area, setup)?;
            Ok(posing_as(kind, engine, gpu_time.clone()))
        };
        let (sample, cells, setup) = (start.clone(), self.world.cells().clone(), self.setup.clone());
        let sample = Box::new(move |kind| sample(kind, &cells, &setup));
        DenseAuto::new(&self.world, area, &self.device, Box::new(start), sample, &self.setup).unwrap()
    }

    /// Steps for some seconds of the manual clock, and adds the generations to `made`.
    fn run(&self, auto: &mut DenseAuto, seconds: u64, made: &mut u32) {
        let (clock, never) = (&self.setup.clock, AtomicBool::new(false));
        let run = RunControl::new(u32::MAX.into(), &never, clock, clock.now() + Duration::from_secs(seconds));
        let mut run = run.starting_at(self.world.rule(), &(*made).into());
        drive_to_end(auto, &mut run).unwrap();
        *made += u32::MAX - u32::try_from(run.remaining()).unwrap();
    }
}

#[test]
fn auto_leaves_a_gpu_that_loses_comes_back_when_it_wins_and_stays_exact() {
    // Under the tight limit there is no room for a copy, so the rival is timed on a sample.
    for budget in [Budget::default(), Budget::new(4 << 10)] {
        let (contest, mut made) = (Contest::new(budget), 0);
        let mut auto = contest.start();
        assert_eq!(auto.kind(), EngineKind::Gpu);
        let rounds = [
            (2 * CPU_TIME, 2, EngineKind::Cpu),
            (CPU_TIME * 19 / 20, 10, EngineKind::Cpu),
            (CPU_TIME / 2, 10, EngineKind::Gpu),
        ];
        for (gpu_time, seconds, winner) in rounds {
            contest.gpu_time.store(gpu_time, Ordering::Relaxed);
            contest.run(&mut auto, seconds, &mut made);
            assert_eq!(auto.kind(), winner);
        }
        let found = contest.world.with_planes(&auto.cells().unwrap(), Budget::default()).unwrap();
        assert!(contents(&found) == cells_after(&contest.world, made, &setup(EngineKind::Cpu)));
    }
}

#[test]
fn the_next_job_of_the_kind_starts_on_the_winner() {
    let mut contest = Contest::new(Budget::default());
    contest.gpu_time.store(3 * CPU_TIME, Ordering::Relaxed);
    contest.run(&mut contest.start(), 3, &mut 0);
    assert_eq!(contest.start().kind(), EngineKind::Cpu);
    contest.world = contest.world.with_rule("345/2/4".parse().unwrap());
    assert_eq!(contest.start().kind(), EngineKind::Gpu);
}

#[test]
fn a_run_of_single_generations_changes_engine_but_does_not_speak_for_other_runs() {
    let contest = Contest::new(Budget::default());
    contest.gpu_time.store(3 * CPU_TIME, Ordering::Relaxed);
    let (mut auto, clock, never) = (contest.start(), &contest.setup.clock, AtomicBool::new(false));
    for generation in 0..100u32 {
        let run = RunControl::new(1u32.into(), &never, clock, clock.now());
        drive_to_end(&mut auto, &mut run.starting_at(contest.world.rule(), &generation.into())).unwrap();
    }
    assert_eq!((auto.kind(), contest.start().kind()), (EngineKind::Cpu, EngineKind::Gpu));
}

#[test]
fn auto_starts_a_large_grid_on_a_gpu_of_any_type_but_software() {
    use wgpu::DeviceType::{Cpu, DiscreteGpu, IntegratedGpu, Other};
    let world = soup(Rule::default(), Topology::Torus(grid(2048, 2048)), grid(2048, 2048), 0.0, 1);
    for kind in [Cpu, DiscreteGpu, IntegratedGpu, Other] {
        let gpu = GpuOptions { device: Some(Device::posing_as(kind)), ..Default::default() };
        let simulation = Simulation::with_setup(&world, &Setup { gpu, ..setup(EngineKind::Auto) }).unwrap();
        assert_eq!((simulation.engine() == EngineKind::Gpu, simulation.has_opened_gpu()), (kind != Cpu, kind != Cpu));
    }
}
