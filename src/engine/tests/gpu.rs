//! These need an adapter, and fail without one. Mesa's lavapipe is enough.

use std::sync::Arc;

use super::*;
use crate::cells::{Layer, Planes};
use crate::engine::gpu::KernelVariant;
use crate::engine::options::Setup;
use crate::engine::simulation::Simulation;
use crate::engine_kind::EngineKind;
use crate::error::ErrorKind;
use crate::gpu::{Device, GpuOptions, adapter};
use crate::memory::Budget;
use crate::platform::Clock;
use crate::rule::Rule;
use crate::testing::{any_rule, seeded};
use crate::world::{Topology, World};

pub(super) fn on_gpu(variant: Option<&str>) -> Setup {
    Setup { kernel: variant.map(|name| name.parse().unwrap()), ..setup(EngineKind::Gpu) }
}

/// OpenGL and WebGPU bind too few planes for the rules with the most states. `gpu` must refuse those, and `auto` runs them.
pub(super) fn auto_if_refused(world: &World, mut setup: Setup) -> Setup {
    let device = setup.gpu.device().unwrap();
    let has_too_many = world.rule().planes() > device.most_planes();
    setup.gpu.device = Some(device);
    if has_too_many {
        assert_eq!(Simulation::with_setup(world, &setup).unwrap_err().kind(), ErrorKind::Unsupported);
        setup.engine = EngineKind::Auto;
    }
    setup
}

/// On a device that allocates no more than a mebibyte at once.
pub(super) fn with_small_allocations(variant: &str) -> Setup {
    Setup { gpu: limited(|limits| limits.max_buffer_size = 1 << 20), ..on_gpu(Some(variant)) }
}

fn limited(lower: impl FnOnce(&mut wgpu::Limits)) -> GpuOptions {
    let adapter = adapter::select(adapter::adapters(), None).unwrap();
    let mut limits = adapter.limits();
    lower(&mut limits);
    GpuOptions { device: Some(Device::open_within(adapter, limits).unwrap()), ..Default::default() }
}

#[test]
fn a_state_of_more_planes_than_a_dispatch_can_write_is_stepped_in_parts() {
    let gpu = limited(|limits| limits.max_storage_textures_per_shader_stage = 4);
    for rule in ["23/3/40", "R2,C30,S2-5,B4-5"] {
        let soups = crate::world::Soups::new(
            World::new(rule.parse().unwrap(), Topology::Torus(grid(300, 200))),
            grid(40, 30),
            0.4,
        );
        let world = soups.unwrap().world(3).unwrap();
        assert!(world.rule().planes() > 4);
        let [found, expected] = [Setup { gpu: gpu.clone(), ..on_gpu(None) }, setup(EngineKind::Cpu)].map(|setup| {
            let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
            simulation.advance(25u32).unwrap();
            contents(&simulation.world().unwrap())
        });
        assert!(found == expected, "{rule}");
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_relay_matches_the_per_cell_stepper(
        texels in prop_oneof![0..3u64, 58..66u64], last in 3..=28u64, height in 1..40u64, wraps: bool, obstacles in obstacle_density(), seed: u64
    ) {
        let area = grid(112 * texels + 4 * last - u64::from(!wraps) * (seed % 12), if texels > 3 { 1 + height / 4 } else { 3 * height });
        let setup = Setup { skips: false, ..on_gpu(Some("binary-16")) };
        check(&soup(Rule::default(), topology(area, wraps), area, obstacles, seed), &[32], [setup]);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    // One rule, so that many sizes share each compiled kernel.
    #[test]
    fn life_matches_the_per_cell_stepper(
        grid in awkward_grid(), wraps: bool, obstacles in obstacle_density(), steps in step_counts(), seed: u64
    ) {
        check(&soup(Rule::default(), topology(grid, wraps), grid, obstacles, seed), &steps, [on_gpu(Some("binary-4"))]);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn other_rules_match_the_per_cell_stepper(
        rule in any_rule(), grid in awkward_grid(), wraps: bool, obstacles in obstacle_density(), ternary: bool, seed: u64
    ) {
        let variant = if ternary { "ternary-2" } else { "binary-2" };
        check(&soup(rule, topology(grid, wraps), grid, obstacles, seed), &[7], [on_gpu(Some(variant))]);
    }
}

#[test]
fn every_kernel_gives_the_same_cells() {
    for (nth, variant) in KernelVariant::all().enumerate() {
        let area = grid(if variant.depth > 8 { 256 } else { [261, 5, 256][nth % 3] }, 37);
        let world = soup(Rule::default(), topology(area, nth % 4 < 3), area, [0.0, 0.05][nth / 2 % 2], 8);
        check(&world, &[3 * variant.depth], [Setup { skips: false, ..on_gpu(Some(&variant.to_string())) }]);
    }
}

#[test]
fn uploaded_cells_give_the_same_as_a_soup_made_on_the_device() {
    let area = grid(300, 70);
    let world = soup(Rule::default(), Topology::Torus(area), area, 0.1, 2);
    let live = Layer::Tree(world.cells().live.to_tree(Budget::default()).unwrap());
    let obstacles = Layer::Bitmap(Arc::new(world.cells().obstacles.to_bitmap(area, Budget::default()).unwrap()));
    check(&world.with_planes(&Planes::new(live, obstacles), Budget::default()).unwrap(), &[9], [on_gpu(None)]);
}

#[test]
fn a_grid_may_be_larger_than_any_texture() {
    let side = u64::from(on_gpu(None).gpu.device.unwrap().raw.limits().max_texture_dimension_2d);
    for area in [grid(112 * side + 77, 5), grid(3, 2 * side + 1), grid(1_000_003, 70)] {
        let world = soup(Rule::default(), Topology::Torus(area), area, 0.01, 4);
        let [gpu, cpu] = [on_gpu(Some("binary-4")), setup(EngineKind::Cpu)].map(|setup| {
            let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
            simulation.advance(9u32).unwrap();
            (
                simulation.world().unwrap().cells().live.to_bitmap(area, Budget::default()).unwrap(),
                simulation.census().unwrap(),
            )
        });
        assert!(gpu.0.bytes() == cpu.0.bytes(), "{area}");
        assert_eq!(gpu.1, cpu.1);
    }
}

#[test]
fn a_run_that_outgrows_hashlife_goes_on_to_a_gpu_only_if_it_is_hardware() {
    let patch = soup("B34/S34".parse().unwrap(), Topology::Torus(grid(2048, 2048)), grid(200, 200), 0.0, 1);
    let (spec, budget) = (patch.spec(), Budget::new(6 << 20));
    let world = World::from_cells(spec, &patch.cells().to_trees(budget).unwrap().into_layers(), budget).unwrap();
    let expected = cells_after(&world, 2000, &setup(EngineKind::Cpu));
    for (kind, engine) in [(wgpu::DeviceType::IntegratedGpu, EngineKind::Gpu), (wgpu::DeviceType::Cpu, EngineKind::Cpu)]
    {
        let gpu = GpuOptions { device: Some(Device::posing_as(kind)), ..Default::default() };
        // The clock stands still, so no trial is due and only the lack of memory ends Hashlife's lead.
        let setup =
            Setup { gpu, budget, expected_generations: Some(1e6), clock: Clock::manual(), ..setup(EngineKind::Auto) };
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        assert_eq!(simulation.engine(), EngineKind::Hashlife);
        (0..20).for_each(|_| simulation.advance(100u32).unwrap());
        assert_eq!(simulation.engine(), engine);
        assert!(contents(&simulation.world().unwrap()) == expected);
    }
}

#[test]
fn a_lost_device_is_an_error() {
    let device = GpuOptions::default().device().unwrap();
    let setup =
        Setup { gpu: GpuOptions { device: Some(device.clone()), ..GpuOptions::default() }, ..setup(EngineKind::Gpu) };
    let mut simulation =
        Simulation::with_setup(&soup(Rule::default(), Topology::Torus(grid(64, 64)), grid(64, 64), 0.0, 1), &setup)
            .unwrap();
    simulation.advance(3u32).unwrap();
    device.raw.destroy();
    assert_eq!(simulation.advance(3u32).unwrap_err().kind(), ErrorKind::Device);
    assert_eq!(*simulation.generation(), 3u32.into());
    assert!(simulation.census().is_err() && simulation.world().is_err());
}

#[test]
fn work_that_the_device_reports_done_but_did_not_do_is_an_error() {
    let device = GpuOptions::default().device().unwrap();
    let setup =
        Setup { gpu: GpuOptions { device: Some(device.clone()), ..Default::default() }, ..setup(EngineKind::Gpu) };
    let mut simulation = Simulation::with_setup(&glider_on(Topology::Torus(grid(64, 64))), &setup).unwrap();
    simulation.advance(3u32).unwrap();
    // To the host, a killed dispatch looks like this one, which never counts itself.
    let pipeline = device.pipeline("@compute @workgroup_size(1) fn main() {}".into()).unwrap();
    let bindings = device
        .bind(&device.raw.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &[] }), []);
    device
        .submit(0, |recording| {
            let mut pass = recording.compute_pass();
            recording.dispatch(&mut pass, &pipeline, &bindings, 1);
        })
        .unwrap();
    let error = simulation.advance(3u32).unwrap_err();
    assert!(error.kind() == ErrorKind::Device && error.to_string().contains("dropped some of its work"), "{error}");
    assert!(simulation.census().is_err() && simulation.world().is_err());
}

#[test]
fn a_shader_that_does_not_compile_leaves_the_device_usable() {
    let setup = on_gpu(None);
    assert!(setup.gpu.device.as_ref().unwrap().pipeline("fn main( {".into()).is_err());
    check(&soup(Rule::default(), Topology::Torus(grid(20, 20)), grid(20, 20), 0.0, 1), &[3], [setup]);
}

#[test]
fn a_grid_too_large_for_the_device_is_an_error_that_leaves_it_usable() {
    let setup = Setup { budget: crate::memory::Budget::UNLIMITED, ..on_gpu(None) };
    let error = Simulation::with_setup(&World::new(Rule::default(), Topology::Torus(grid(1 << 21, 1 << 21))), &setup)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    check(&soup(Rule::default(), Topology::Torus(grid(20, 20)), grid(20, 20), 0.0, 1), &[3], [setup]);
}
