//! Tests of runs on `gpu` whose device is destroyed, or drops work, on the way.

use std::sync::{Arc, Mutex};

use super::timed_engine::{TimedEngine, drive_to_end};
use super::*;
use crate::cells::Plane;
use crate::engine::interface::Engine;
use crate::engine::recovering_engine::RecoveringEngine;
use crate::engine::run::RunControl;
use crate::engine::start::start_engine;
use crate::error::ErrorKind;
use crate::gpu::{BoundDispatch, Device, GpuOptions, Workgroups};
use crate::platform::Clock;

/// Returns a setup with a device that no other test shares, that device, and the list that collects the setup's
/// warnings.
fn on_own_device() -> (Setup, Arc<Device>, Arc<Mutex<Vec<String>>>) {
    let (device, warnings) = (Device::open_unshared(), Arc::<Mutex<Vec<String>>>::default());
    let (gpu, told) = (GpuOptions { device: Some(device.clone()), ..Default::default() }, warnings.clone());
    let warn = Arc::new(move |warning| told.lock().unwrap().push(warning));
    (Setup { gpu, warn, ..setup(EngineKind::Gpu) }, device, warnings)
}

fn small_soup(rule: &str) -> World {
    soup(rule.parse().unwrap(), Topology::Torus(grid(130, 64)), grid(130, 64), 0.01, 1)
}

#[test]
fn a_run_outlives_its_devices_with_every_edit_and_ends_on_cpu_if_they_keep_failing() {
    // The second rule alternates, so the replay must keep each step's parity.
    for world in ["345/2/4", "B03/S23"].map(small_soup) {
        let (setup, device, warnings) = on_own_device();
        let mut pair =
            [setup, super::setup(EngineKind::Cpu)].map(|setup| Simulation::with_setup(&world, &setup).unwrap());
        for (nth, engine) in (0..).zip([EngineKind::Gpu, EngineKind::Gpu, EngineKind::Cpu]) {
            for simulation in &mut pair {
                simulation.advance(7u32).unwrap();
                simulation.fill(&Rect::new(Point::new(10 * nth, 3), 5, 4), 1).unwrap();
                simulation.advance(20u32).unwrap();
            }
            device.latest().raw.destroy();
            // The loss is met by a step, a count and a copy in turn.
            match nth {
                0 => pair.iter_mut().for_each(|simulation| simulation.advance(5u32).unwrap()),
                1 => assert_eq!(pair[0].census().unwrap(), pair[1].census().unwrap()),
                _ => {}
            }
            assert!(contents(&pair[0].world().unwrap()) == contents(&pair[1].world().unwrap()), "{world:?}");
            assert_eq!((pair[0].engine(), pair[0].generation()), (engine, pair[1].generation()));
        }
        let warnings = warnings.lock().unwrap();
        assert!(
            warnings.len() == 3 && warnings[0].ends_with("a new device") && warnings[2].ends_with("the cpu engine"),
            "{warnings:?}"
        );
    }
}

#[test]
fn a_device_that_is_destroyed_in_the_middle_of_a_request_changes_no_cell() {
    let (world, (setup, device, warnings)) = (small_soup("B34/S34"), on_own_device());
    let (mut simulation, never) = (Simulation::with_setup(&world, &setup).unwrap(), AtomicBool::new(false));
    // With a deadline that has passed, each call returns with its submission still in flight.
    while *simulation.generation() < 100u32.into() {
        simulation.advance_until(&1_000_000u32.into(), &never, Instant::now()).unwrap();
    }
    device.raw.destroy();
    simulation.advance(50u32).unwrap();
    let generation = simulation.generation().try_into().unwrap();
    assert!(contents(&simulation.world().unwrap()) == cells_after(&world, generation, &super::setup(EngineKind::Cpu)));
    assert_eq!(warnings.lock().unwrap().len(), 1);
}

/// Wraps an engine so that every request takes a minute by the clock.
fn slowed(engine: Box<dyn Engine>) -> Box<dyn Engine> {
    let advance = |engine: &mut dyn Engine, run: &mut RunControl| {
        drive_to_end(engine, run).map(|()| run.clock.advance(Duration::from_secs(60)))
    };
    Box::new(TimedEngine { kind: engine.kind(), engine, advance })
}

#[test]
fn a_long_run_goes_back_only_to_its_last_checkpoint() {
    let (world, (setup, device, _)) = (small_soup("B34/S34"), on_own_device());
    let setup = Setup { clock: Clock::manual(), skips: false, survives_loss: false, ..setup };
    let (spec, area, never) = (world.spec(), grid(130, 64), AtomicBool::new(false));
    let start = move |_, cells: &Planes<Plane>, setup: &Setup| {
        start_engine(&World::from_cells(spec, cells, setup.budget)?, setup).map(|(_, engine)| engine)
    };
    let slow = slowed(start(EngineKind::Gpu, world.cells(), &setup).unwrap());
    let mut engine = RecoveringEngine::new(slow, &world, area, Box::new(start), &setup);
    let mut generations_stepped_for = |generations: u32| {
        let deadline = setup.clock.now() + Duration::from_secs(1);
        let mut run = RunControl::new(generations.into(), &never, &setup.clock, deadline);
        while !run.is_finished() {
            drive_to_end(&mut engine, &mut run).unwrap();
        }
        (run.effort.cell_updates / area.cells() as f64).round()
    };
    assert_eq!([500, 30].map(&mut generations_stepped_for), [500.0, 30.0]);
    device.raw.destroy();
    // The engine finds that the device is lost as it takes the next checkpoint. It replays only the 30 generations
    // since the last checkpoint, and not the 500 before it.
    assert!(generations_stepped_for(10) <= 40.0);
    let found = world.with_planes(&engine.cells().unwrap(), Budget::default()).unwrap();
    assert!(contents(&found) == cells_after(&world, 540, &super::setup(EngineKind::Cpu)));
}

#[test]
fn a_timing_does_not_outlive_its_device() {
    let (setup, device, _) = on_own_device();
    let mut simulation =
        Simulation::with_setup(&small_soup("B3/S23"), &Setup { survives_loss: false, ..setup }).unwrap();
    simulation.advance(3u32).unwrap();
    device.raw.destroy();
    assert_eq!(simulation.advance(3u32).unwrap_err().kind(), ErrorKind::Device);
    assert_eq!(*simulation.generation(), 3u32.into());
    assert!(simulation.census().is_err() && simulation.world().is_err());
}

#[test]
fn work_that_the_device_reports_done_but_did_not_do_is_done_again() {
    let (world, (setup, device, warnings)) = (small_soup("B3/S23"), on_own_device());
    let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
    simulation.advance(3u32).unwrap();
    // This empty shader stands in for a dispatch that the driver has killed. The host checks a count of finished
    // workgroups, and neither of them adds to it.
    let pipeline = device.pipeline("@compute @workgroup_size(1) fn main() {}".to_owned()).unwrap();
    let nothing = device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[] });
    let killed = BoundDispatch { pipeline, bindings: device.bind(&nothing, []), workgroups: Workgroups::Known([1; 3]) };
    let submission = device.submit(0, |recording| {
        let mut pass = recording.compute_pass();
        recording.dispatch(&mut pass, &killed);
    });
    drop(submission.unwrap());
    simulation.advance(3u32).unwrap();
    assert!(contents(&simulation.world().unwrap()).live == stepped_by_cell(&world, 6));
    assert!(warnings.lock().unwrap()[0].contains("dropped some of its work"));
}

#[test]
fn a_panic_in_a_guarded_call_is_the_failure_of_the_device() {
    let (_, device, _) = on_own_device();
    let error = device.guarded(|| panic!("Error in Device::poll:\n  {} is lost", device.name())).unwrap_err();
    assert!(
        error.to_string().ends_with(&format!("poll: {} is lost", device.name())) && device.check().is_err(),
        "{error}"
    );
    assert!(device.working().unwrap().check().is_ok());
}
