//! Tests of documents on a graphics device that is lost, or slow to compile.

use std::sync::Arc;

use super::*;
use crate::gpu::{Device, GpuOptions};
use crate::testing::eventually;

pub(super) fn on_own_device(world: &World) -> (Document, Arc<Device>) {
    let device = Device::open_unshared();
    let gpu = GpuOptions { device: Some(device.clone()), ..Default::default() };
    (Document::new(world.clone(), Setup { gpu, ..setup_of(EngineKind::Gpu) }).unwrap(), device)
}

#[test]
fn no_command_is_lost_with_the_device_that_it_meets() {
    let toggle = |x: i32, ink| Command::Edit(Edit::Toggle(Point::new(x, 3), ink), None);
    let ahead = |generations: u32| Command::Seek(SeekTarget::Ahead(generations.into()));
    let script = || {
        [
            ahead(30),
            toggle(1, Ink::State(1)),
            ahead(9),
            toggle(5, Ink::Obstacle),
            toggle(6, Ink::Obstacle),
            Command::Undo,
            ahead(20),
        ]
    };
    let world = soup(Topology::Torus);
    let mut plain = start(&world, EngineKind::Cpu);
    let expected = script().map(|command| contents(&after(&mut plain, command)));
    for (losses, engine) in [([1, 5].as_slice(), EngineKind::Gpu), (&[2, 3, 6], EngineKind::Cpu)] {
        let (mut document, device) = on_own_device(&world);
        for (nth, command) in script().into_iter().enumerate() {
            if losses.contains(&nth) {
                device.latest().raw.destroy();
            }
            assert!(
                contents(&after(&mut document, command)) == expected[nth],
                "command {nth} with losses at {losses:?}"
            );
        }
        let events = document.take_events();
        let resumptions = events.iter().filter(|event| matches!(event, PlaybackEvent::Resumed(_))).count();
        let is_complaint = |event: &_| matches!(event, PlaybackEvent::Stopped(_) | PlaybackEvent::Refused(_));
        assert!(resumptions == losses.len() && !events.iter().any(is_complaint), "{events:?}");
        assert_eq!(document.status().frame.config.engine, engine);
    }
}

#[test]
fn a_running_world_keeps_running_on_a_new_device() {
    let world = soup(Topology::Torus);
    let (mut document, device) = on_own_device(&world);
    [Command::Faster, Command::Faster, Command::Run].into_iter().for_each(|command| document.send(command));
    let mut run_past = |generation: u32| {
        eventually(|| {
            poll(&mut document);
            document.status().frame.generation > generation.into() && document.status().activity.is_some()
        });
        u32::try_from(&document.status().frame.generation).unwrap()
    };
    let reached = run_past(20);
    device.raw.destroy();
    run_past(reached + 20);
    let stopped = after(&mut document, Command::Stop);
    assert_eq!(contents(&stopped).live, stepped_by_cell(&world, stopped.generation().try_into().unwrap()));
    assert!(document.status().frame.engine == EngineKind::Gpu && !Arc::ptr_eq(device.latest(), &device));
}

#[test]
fn a_stop_that_meets_a_loss_leaves_the_world_where_it_was_with_every_edit() {
    let world = soup(Topology::Torus);
    let edit = || Command::Edit(Edit::Toggle(Point::new(1, 3), Ink::State(1)), None);
    let ahead = |generations: u64| Command::Seek(SeekTarget::Ahead(generations.into()));
    let mut plain = start(&world, EngineKind::Cpu);
    carry_out(&mut plain, ahead(40));
    let expected = after(&mut plain, edit());
    for going in [Command::Run, ahead(1 << 40)] {
        let (mut document, device) = on_own_device(&world);
        carry_out_fully(&mut document, ahead(40));
        // A poll that carries out a command does not step.
        document.send(going);
        poll(&mut document);
        device.raw.destroy();
        eventually(|| device.submit(0, |_| {}).and_then(|submission| submission.is_done()).is_err());
        document.send(edit());
        let stopped = after(&mut document, Command::Stop);
        assert!(contents(&stopped) == contents(&expected) && stopped.generation() == expected.generation());
        assert!(!document.status().is_running && document.status().seek.is_none());
    }
}

#[test]
fn a_seek_goes_on_to_its_goal_after_a_loss() {
    let world = soup(Topology::Torus);
    let (mut document, device) = on_own_device(&world);
    carry_out(&mut document, Command::Seek(SeekTarget::Ahead(40u32.into())));
    document.send(Command::Seek(SeekTarget::Ahead(60u32.into())));
    poll(&mut document);
    device.raw.destroy();
    let arrived = after(&mut document, Command::CheckDevice);
    assert_eq!(contents(&arrived).live, stepped_by_cell(&world, 100));
    let is_arrival = |event: &_| matches!(event, PlaybackEvent::Arrived(goal, _) if *goal == 100u32.into());
    assert_eq!(document.take_events().into_iter().filter(is_arrival).count(), 1);
}

#[test]
fn stepping_and_editing_go_on_while_other_kernels_are_compiled() {
    let world = soup(Topology::Torus);
    let (mut document, device) = on_own_device(&world);
    // One step compiles the stepping kernel on this device. The kernels that find active cells and that skip settled
    // blocks are still to be compiled.
    let gpu = GpuOptions { device: Some(device.clone()), ..Default::default() };
    Simulation::with_setup(&world, &Setup { gpu, ..setup_of(EngineKind::Gpu) }).unwrap().advance(1u32).unwrap();
    let stalled = device.stall_compiles();
    document.send(Command::Seek(SeekTarget::Ahead(5000u32.into())));
    eventually(|| {
        poll(&mut document);
        document.status().frame.generation == 5000u32.into()
    });
    document.send(Command::Edit(Edit::Toggle(Point::default(), Ink::State(1)), None));
    eventually(|| {
        poll(&mut document);
        document.status().can_undo
    });
    let is_gl = device.adapter.get_info().backend == wgpu::Backend::Gl;
    assert!(is_gl || document.status().activity.is_none());
    drop(stalled);
    carry_out_fully(&mut document, Command::Stop);
    assert!(document.status().activity.is_some());
}
