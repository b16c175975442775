//! What the window shows when it is given nothing: a soup in a maze of curved walls, sized to the hardware.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use crate::cells::tree::{LEAF_SIDE, Leaf, StripBuilder};
use crate::cells::{Grid, Layer, Planes};
use crate::engine::Setup;
use crate::error::Result;
use crate::gpu::Device;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// The maze is made of Truchet tiles: squares with two quarter circles, turned at random.
const TILE_LEAVES: usize = 4;
const TILE: usize = TILE_LEAVES * LEAF_SIDE;
const HALF_THICKNESS: f64 = 1.5;

pub(crate) struct Demonstration {
    pub(crate) grid: Grid,
    budget: Budget,
}

impl Demonstration {
    pub(crate) const DENSITY: f64 = 0.35;

    pub(super) fn new(device: &Device, setup: &Setup) -> Self {
        let mut width = match device.adapter.get_info().device_type {
            wgpu::DeviceType::DiscreteGpu => 16_384,
            wgpu::DeviceType::Cpu => 4096,
            _ => 8192,
        };
        // A byte for each cell leaves room to spare.
        while width > 2 * TILE as u32 && u64::from(width * (width / 2)) > setup.budget.limit() {
            width /= 2;
        }
        Self { grid: Grid { width, height: width / 2 }, budget: setup.budget }
    }

    /// With no choices made but the seed.
    pub(super) fn world(&self, seed: u64) -> Result<World> {
        let soup = World::new(Rule::default(), Topology::Torus(self.grid)).with_soup(self.grid, Self::DENSITY, seed)?;
        self.with_walls(&soup, seed)
    }

    pub(crate) fn with_walls(&self, world: &World, seed: u64) -> Result<World> {
        world.with_planes(&Planes::new(world.cells().live.clone(), self.walls(seed)?), self.budget)
    }

    fn walls(&self, seed: u64) -> Result<Layer> {
        let grid = self.grid;
        let tiles = [false, true].map(|is_turned| -> [[Leaf; TILE_LEAVES]; TILE_LEAVES] {
            std::array::from_fn(|row| std::array::from_fn(|column| leaf_of_tile(column, row, is_turned)))
        });
        let [columns, rows] = [grid.width, grid.height].map(|cells| (cells as usize).div_ceil(LEAF_SIDE));
        let mut builder = StripBuilder::new(self.budget);
        for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
            let place = (seed, row / TILE_LEAVES, column / TILE_LEAVES);
            let turn = BuildHasherDefault::<DefaultHasher>::new().hash_one(place);
            let leaf = &tiles[turn as usize % 2][row % TILE_LEAVES][column % TILE_LEAVES];
            builder.push(row as i64, column as i64..column as i64 + 1, leaf)?;
        }
        Ok(builder.finish(grid.corner())?.into())
    }
}

fn leaf_of_tile(column: usize, row: usize, is_turned: bool) -> Leaf {
    let side = TILE as f64;
    let is_wall = |x: usize, y: usize| {
        let (x, y) = ((column * LEAF_SIDE + x) as f64 + 0.5, (row * LEAF_SIDE + y) as f64 + 0.5);
        let x = if is_turned { side - x } else { x };
        [x.hypot(y), (side - x).hypot(side - y)].iter().any(|radius| (radius - side / 2.0).abs() < HALF_THICKNESS)
    };
    std::array::from_fn(|y| (0..LEAF_SIDE).map(|x| u32::from(is_wall(x, y)) << x).sum())
}
