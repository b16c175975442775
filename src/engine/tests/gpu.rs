//! These need an adapter, and fail without one. Mesa's lavapipe is enough.

use std::sync::{Arc, LazyLock};

use super::*;
use crate::cells::{Grid, Layer, Planes};
use crate::engine::gpu::KernelVariant;
use crate::engine::options::Setup;
use crate::engine::simulation::Simulation;
use crate::engine_kind::EngineKind;
use crate::error::ErrorKind;
use crate::gpu::{Device, GpuOptions};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::{any_rule, seeded};
use crate::world::{Topology, World};

fn on_gpu(variant: Option<&str>) -> Setup {
    static DEVICE: LazyLock<Arc<Device>> = LazyLock::new(|| GpuOptions::default().device().unwrap());
    let gpu = GpuOptions { device: Some(DEVICE.clone()), adapter: None };
    Setup { gpu, kernel: variant.map(|name| name.parse().unwrap()), ..setup(EngineKind::Gpu) }
}

fn topology(grid: Grid, wraps: bool) -> Topology {
    if wraps { Topology::Torus(grid) } else { Topology::Bounded(grid) }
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
        let area = grid([261, 5, 256][nth % 3], 37);
        let world = soup(Rule::default(), topology(area, nth % 4 < 3), area, [0.0, 0.05][nth / 2 % 2], 8);
        check(&world, &[3 * variant.depth], [on_gpu(Some(&variant.to_string()))]);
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
fn a_grid_too_large_for_the_device_is_an_error_that_leaves_it_usable() {
    let setup = Setup { budget: crate::memory::Budget::UNLIMITED, ..on_gpu(None) };
    let error = Simulation::with_setup(&World::new(Rule::default(), Topology::Torus(grid(1 << 21, 1 << 21))), &setup)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory, "{error}");
    check(&soup(Rule::default(), Topology::Torus(grid(20, 20)), grid(20, 20), 0.0, 1), &[3], [setup]);
}
