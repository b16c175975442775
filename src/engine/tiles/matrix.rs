//! The tiles that exist: where they are, and how they are linked.

use std::sync::Arc;

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::tile::{HALO, Neighbourhood, SIDE, TileCells};
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::circuit::block::{BLOCK_SIDE, Block};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::memory::{self, Budget, Lease};

/// The column and row of a tile, counted from the origin.
pub(super) type TilePosition = (i64, i64);

pub(super) struct Matrix {
    /// The current generation and the one a step earlier, which swap at each step.
    pub(super) cells: [Vec<TileCells>; 2],
    /// All zeros for a tile that is not in use.
    pub(super) around: Vec<Neighbourhood>,
    /// The obstacles in each tile's whole block, if there are any.
    pub(super) obstacles: Vec<Option<Box<Block>>>,
    pub(super) obstacle_tree: Arc<Quadtree>,
    pub(super) places: Vec<TilePosition>,
    pub(super) by_place: FxHashMap<TilePosition, u32>,
    unused: Vec<u32>,
    pub(super) origin: Point,
    pub(super) budget: Budget,
    lease: Lease,
}

impl Matrix {
    pub(super) fn new(Planes { live, obstacles, .. }: &Planes<Arc<Quadtree>>, budget: Budget) -> Result<Self> {
        let mut matrix = Self {
            cells: [vec![TileCells::zeroed()], vec![TileCells::zeroed()]],
            around: vec![Neighbourhood::default()],
            obstacles: vec![None],
            obstacle_tree: obstacles.clone(),
            places: vec![TilePosition::default()],
            by_place: FxHashMap::default(),
            unused: Vec::new(),
            origin: live.root_square().origin.clone(),
            budget,
            lease: budget.lease(),
        };
        matrix.import(live)?;
        Ok(matrix)
    }

    fn tile_bytes(&self) -> u64 {
        const BOOKKEEPING: usize = 128;
        let obstacles = if self.obstacle_tree.is_empty() { 0 } else { size_of::<Block>() };
        (2 * size_of::<TileCells>() + BOOKKEEPING + obstacles) as u64
    }

    pub(super) fn most_tiles(&self) -> usize {
        (self.budget.limit() / self.tile_bytes()).min(u32::MAX.into()) as usize
    }

    pub(super) fn too_many(&self) -> Error {
        self.budget.exhausted().with_remedy(Remedy::UseEngine(&[EngineKind::Hashlife]))
    }

    /// The tile at one of the nine places around another, made if it does not exist.
    #[inline]
    pub(super) fn neighbour(&mut self, tile: usize, at: usize) -> Result<usize> {
        match self.around[tile][at] {
            0 => Ok(self.create(beside(self.places[tile], at))? as usize),
            known => Ok(known as usize),
        }
    }

    /// The tile at a place, made if it does not exist.
    pub(super) fn tile_at(&mut self, place: TilePosition) -> Result<usize> {
        Ok(self.by_place.get(&place).copied().map_or_else(|| self.create(place), Ok)? as usize)
    }

    fn create(&mut self, place: TilePosition) -> Result<u32> {
        let tile = self.unused.pop().map_or_else(|| self.append(), Ok)?;
        self.places[tile as usize] = place;
        self.obstacles[tile as usize] = self.obstacles_at(place);
        self.by_place.insert(place, tile);
        for at in 0..9 {
            if let Some(&other) = self.by_place.get(&beside(place, at)) {
                self.around[tile as usize][at] = other;
                self.around[other as usize][8 - at] = tile;
            }
        }
        Ok(tile)
    }

    fn append(&mut self) -> Result<u32> {
        const SMALL: usize = 1 << 12;
        let count = self.places.len();
        if count >= self.most_tiles() {
            return Err(self.too_many());
        }
        self.lease.set(count as u64 * self.tile_bytes());
        let most_tiles = self.most_tiles();
        for cells in self.cells.iter_mut().filter(|cells| cells.len() == cells.capacity()) {
            // Reserving everything costs only address space, and spares the copies.
            if count < SMALL || memory::reserve(cells, most_tiles).is_err() {
                memory::reserve(cells, 2 * count)?;
            }
        }
        self.cells.iter_mut().for_each(|cells| cells.push(TileCells::zeroed()));
        self.around.push(Neighbourhood::default());
        self.obstacles.push(None);
        self.places.push(TilePosition::default());
        Ok(count as u32)
    }

    pub(super) fn obstacles_at(&self, (column, row): TilePosition) -> Option<Box<Block>> {
        if self.obstacle_tree.is_empty() {
            return None;
        }
        let corner = self.origin.plus(&Point::new(column * SIDE as i64 - HALO as i64, row * SIDE as i64 - HALO as i64));
        let mut block = [0; BLOCK_SIDE];
        self.obstacle_tree.read_rows(&corner, &mut block, 1);
        (block != [0; BLOCK_SIDE]).then(|| Box::new(block))
    }

    pub(super) fn free_if_empty(&mut self, tile: usize) {
        if self.cells.iter().all(|cells| cells[tile].is_empty()) {
            for (at, other) in std::mem::take(&mut self.around[tile]).into_iter().enumerate() {
                self.around[other as usize][8 - at] = 0;
            }
            self.by_place.remove(&self.places[tile]);
            self.unused.push(tile as u32);
        }
    }
}

fn beside((column, row): TilePosition, at: usize) -> TilePosition {
    (column + at as i64 % 3 - 1, row + at as i64 / 3 - 1)
}
