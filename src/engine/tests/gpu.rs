//! Tests of the `gpu` engine. They need a graphics adapter, and fail without one. Mesa's lavapipe is enough.

use std::sync::Arc;

use super::*;
use crate::cells::{Plane, Planes};
use crate::engine::gpu::KernelSpec;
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

/// Returns `setup`, changed to `auto` if the device binds too few planes for the world's rule, as OpenGL and WebGPU do
/// for the rules with the most states. In that case it first checks that `gpu` refuses the world.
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

/// Returns a setup for `gpu` on a device that allocates no more than a mebibyte at once.
pub(super) fn with_small_allocations(variant: &str) -> Setup {
    Setup { gpu: limited(|limits| limits.max_buffer_size = 1 << 20), ..on_gpu(Some(variant)) }
}

fn limited(lower: impl FnOnce(&mut wgpu::Limits)) -> GpuOptions {
    let (instance, adapters) = adapter::adapters();
    let adapter = adapter::select(adapters, None).unwrap();
    let mut limits = adapter.limits();
    lower(&mut limits);
    GpuOptions {
        device: Some(Arc::new(Device::open_within(&instance, adapter, limits).unwrap())),
        ..Default::default()
    }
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
    #![proptest_config(seeded(80))]

    #[test]
    fn the_deep_kernel_matches_the_per_cell_stepper_at_any_width(
        texels in 1..5u64, last in prop_oneof![1..=20u64, 1..=112u64], height in prop_oneof![1..40u64, 1..200u64],
        wraps: bool, obstacles in obstacle_density(), generations in 9..40u32, seed: u64
    ) {
        let area = grid(112 * texels + last, height);
        let setup = Setup { skips: false, ..on_gpu(Some("binary-4x2-32")) };
        check(&soup(Rule::default(), topology(area, wraps), area, obstacles, seed), &[generations], [setup]);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    // This test keeps to one rule, so that many sizes share each compiled kernel.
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
        rule in any_rule(), grid in awkward_grid(), wraps: bool, obstacles in obstacle_density(),
        ternary: bool, seed: u64
    ) {
        let variant = if ternary { "ternary-2" } else { "binary-2" };
        check(&soup(rule, topology(grid, wraps), grid, obstacles, seed), &[7], [on_gpu(Some(variant))]);
    }
}

#[test]
fn every_kernel_that_a_card_may_be_tuned_to_gives_the_same_cells() {
    let huge = grid(65_536, 65_536);
    let spec = KernelSpec::of(&World::new(Rule::default(), Topology::Torus(huge)), huge);
    for (nth, variant) in
        spec.candidates(spec.hardware_default()).into_iter().chain([spec.nvidia_default()]).enumerate()
    {
        // The first grid is taller than any workgroup.
        let area = [grid(256, 2100), grid(261, 37), grid(5, 300)][nth % 3];
        let world = soup(Rule::default(), topology(area, nth % 4 < 3), area, [0.0, 0.05][nth / 2 % 2], 8);
        let setup = Setup { skips: false, ..on_gpu(Some(&variant.to_string())) };
        assert!(
            cells_after(&world, 35, &setup) == cells_after(&world, 35, &super::setup(EngineKind::Cpu)),
            "{variant}"
        );
    }
}

#[test]
fn a_bounded_grid_is_exact_whether_or_not_a_stack_of_blocks_fits_in_it() {
    // A workgroup of this kernel has 64 rows.
    let setup = Setup { skips: false, ..on_gpu(Some("binary-2x2-32")) };
    for rule in ["B3/S23", "B013/S2", "345/2/4"] {
        for (width, height) in [(113, 63), (226, 64), (339, 65), (448, 150)] {
            let area = grid(width, height);
            let world = soup(rule.parse().unwrap(), Topology::Bounded(area), area, 0.0, 5);
            let expected = cells_after(&world, 37, &super::setup(EngineKind::Cpu));
            assert!(cells_after(&world, 37, &setup) == expected, "{world:?}");
        }
    }
}

#[test]
fn seams_too_long_for_one_workgroup_are_mended_by_many() {
    let world = crate::format::read(&b"x = 0, y = 0, rule = B3/S23:K250,9001*\n!"[..], "sample", &Default::default());
    let world = world.unwrap().world.with_soup(grid(250, 9001), 0.4, 2).unwrap();
    let setup = Setup { skips: false, ..on_gpu(Some("binary-2x2-32")) };
    assert!(cells_after(&world, 19, &setup) == cells_after(&world, 19, &super::setup(EngineKind::Cpu)));
}

#[test]
fn every_rule_that_is_logic_makes_at_least_eight_generations_in_one_dispatch() {
    let area = grid(1011, 90);
    for rule in ["B3/S23", "B3/S2-i34q", "B03/S2", "345/2/4", "345/2/9", "LifeHistory", "WireWorld"] {
        let (world, device) =
            (soup(rule.parse().unwrap(), Topology::Torus(area), area, 0.01, 1), crate::testing::shared_device());
        let spec = KernelSpec::of(&world, area);
        let depths = [spec.hardware_default(), spec.default_on(&device)].map(|variant| variant.depth());
        assert!(!spec.is_general() && depths.iter().all(|&depth| depth >= 8), "{rule}: {depths:?}");
    }
}

#[test]
fn a_run_can_be_left_while_its_kernel_is_being_compiled() {
    let device = Device::open_unshared();
    let setup =
        Setup { gpu: GpuOptions { device: Some(device.clone()), ..Default::default() }, ..setup(EngineKind::Gpu) };
    let world = glider_on(Topology::Torus(grid(64, 64)));
    let (mut simulation, stalled) = (Simulation::with_setup(&world, &setup).unwrap(), device.stall_compiles());
    let soon = Instant::now() + Duration::from_millis(20);
    simulation.advance_until(&8u32.into(), &AtomicBool::new(false), soon).unwrap();
    // OpenGL cannot compile in the background, so there the generations have been made.
    let is_gl = device.adapter.get_info().backend == wgpu::Backend::Gl;
    assert!(is_gl || *simulation.generation() == 0u32.into());
    drop(stalled);
    simulation.advance(8u32 - simulation.generation()).unwrap();
    assert!(contents(&simulation.world().unwrap()).live == stepped_by_cell(&world, 8));
}

#[test]
fn uploaded_cells_give_the_same_as_a_soup_made_on_the_device() {
    let area = grid(300, 70);
    let world = soup(Rule::default(), Topology::Torus(area), area, 0.1, 2);
    let live = Plane::Tree(world.cells().live.to_tree(Budget::default()).unwrap());
    let obstacles = Plane::Bitmap(Arc::new(world.cells().obstacles.to_bitmap(area, Budget::default()).unwrap()));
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
    let world = World::from_cells(spec, &patch.cells().to_trees(budget).unwrap().into_planes(), budget).unwrap();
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
fn a_shader_that_does_not_compile_leaves_the_device_usable() {
    let setup = on_gpu(None);
    assert!(setup.gpu.device.as_ref().unwrap().pipeline("fn main( {".to_owned()).is_err());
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

#[test]
fn a_read_of_more_pieces_than_are_kept_comes_to_an_end() {
    // Nine planes of 64 pieces each are more reads than the engine keeps at once.
    let (rule, tall) = ("B2/S/C256".parse().unwrap(), grid(8, 64 * 256));
    let world = soup(rule, Topology::Torus(tall), tall, 0.0, 1);
    let mut simulation = Simulation::with_setup(&world, &auto_if_refused(&world, on_gpu(None))).unwrap();
    assert!(contents(&simulation.cropped(&tall.rect()).unwrap()) == contents(&world));
}
