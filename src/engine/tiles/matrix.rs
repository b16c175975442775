//! The sparse matrix of the tiles that exist: their cells, their positions, and the links between neighbours.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::tile::{Neighbourhood, TileShape, TileStore};
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::memory::{Budget, Lease};
use crate::platform::threads;

/// The column and row of a tile, counted from the origin.
pub(super) type TilePosition = (i64, i64);

pub(super) struct Matrix {
    /// The cells of every tile in the current generation, and one step earlier. The two stores swap at each step.
    pub(super) cells: [TileStore; 2],
    pub(super) shape: TileShape,
    /// The neighbourhood of each tile. It is all zeros for a tile that is not in use.
    pub(super) around: Vec<Neighbourhood>,
    /// The obstacles in each tile's block, including its halo, or `None` if the block has none.
    pub(super) obstacles: Vec<Option<Box<[u64]>>>,
    pub(super) obstacle_tree: Arc<Quadtree>,
    pub(super) places: Vec<TilePosition>,
    pub(super) by_place: FxHashMap<TilePosition, u32>,
    /// The indices of freed tiles, which are used again before the stores grow.
    unused: Vec<u32>,
    pub(super) origin: Point,
    pub(super) budget: Budget,
    lease: Lease,
}

impl Matrix {
    /// Makes a matrix with no tiles, which takes its obstacles and its origin from `trees`.
    pub(super) fn empty(trees: &Planes<Arc<Quadtree>>, shape: TileShape, budget: Budget) -> Self {
        Self {
            cells: [TileStore::new(shape), TileStore::new(shape)],
            shape,
            around: vec![Neighbourhood::default()],
            obstacles: vec![None],
            obstacle_tree: trees.obstacles.clone(),
            places: vec![TilePosition::default()],
            by_place: FxHashMap::default(),
            unused: Vec::new(),
            origin: trees.live.root_square().origin.clone(),
            budget,
            lease: budget.lease(),
        }
    }

    fn tile_bytes(&self) -> u64 {
        const BOOKKEEPING: usize = 128;
        let obstacles = if self.obstacle_tree.is_empty() { 0 } else { 64 * self.shape.words.pow(2) };
        (8 * (2 * self.shape.length() + obstacles) + BOOKKEEPING) as u64
    }

    pub(super) fn most_tiles(&self) -> usize {
        (self.budget.limit() / self.tile_bytes()).min(u32::MAX.into()) as usize
    }

    pub(super) fn too_many(&self) -> Error {
        self.budget.exhausted().with_remedy(Remedy::UseEngine(&[EngineKind::Hashlife]))
    }

    /// Returns the tile at index `at` of another tile's [`Neighbourhood`], and creates it if it does not exist.
    #[inline]
    pub(super) fn neighbour(&mut self, tile: usize, at: usize) -> Result<usize> {
        match self.around[tile][at] {
            0 => Ok(self.create(beside(self.places[tile], at))? as usize),
            known => Ok(known as usize),
        }
    }

    /// Returns the tile at a position, and creates it if it does not exist.
    pub(super) fn tile_at(&mut self, place: TilePosition) -> Result<usize> {
        Ok(self.by_place.get(&place).copied().map_or_else(|| self.create(place), Ok)? as usize)
    }

    fn create(&mut self, place: TilePosition) -> Result<u32> {
        threads::give_way_now_and_then();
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
        let count = self.places.len();
        if count >= self.most_tiles() || self.budget.available() < self.tile_bytes() {
            return Err(self.too_many());
        }
        self.lease.set(count as u64 * self.tile_bytes());
        let most_tiles = self.most_tiles();
        self.cells.iter_mut().try_for_each(|cells| cells.push(most_tiles))?;
        self.around.push(Neighbourhood::default());
        self.obstacles.push(None);
        self.places.push(TilePosition::default());
        Ok(count as u32)
    }

    /// Returns the top left cell of a tile's block, including its halo, relative to the origin.
    pub(super) fn block_corner(&self, (column, row): TilePosition) -> [i64; 2] {
        [column, row].map(|place| place * self.shape.side() as i64 - self.shape.halo as i64)
    }

    pub(super) fn obstacles_at(&self, place: TilePosition) -> Option<Box<[u64]>> {
        if self.obstacle_tree.is_empty() {
            return None;
        }
        let ([x, y], mut block) = (self.block_corner(place), vec![0; 64 * self.shape.words.pow(2)]);
        self.obstacle_tree.read_rows(&self.origin.plus(&Point::new(x, y)), &mut block, self.shape.words);
        block.iter().any(|&row| row != 0).then(|| block.into())
    }

    pub(super) fn free_if_empty(&mut self, tile: usize) {
        if self.cells.iter().all(|cells| cells.is_empty(tile)) {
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
