//! The tiles that exist: where they are, how they are linked, and their exchange with quadtrees.

use std::sync::Arc;

use bytemuck::Zeroable;
use num_bigint::{BigInt, BigUint};
use rustc_hash::FxHashMap;

use super::tile::{Around, COLUMNS, Cells, HALO, SIDE};
use crate::engine::Trees;
use crate::engine::logic::block::{BLOCK_SIDE, Block};
use crate::error::{Error, Result};
use crate::memory::{self, Budget};
use crate::world::bitmap::add_bits;
use crate::world::geometry::{Point, Rect};
use crate::world::tree::{LEAF_LEVEL, LEAF_SIDE, Quadtree, ScatterBuilder, Window};

/// The column and row of a tile, counted from the origin.
type Place = (i64, i64);

/// The widest pattern whose coordinates, however it grows, stay within a machine word.
const WIDEST_EXPONENT: u64 = 56;

pub(super) struct Matrix {
    /// The current generation and the one a step earlier, which swap at each step.
    pub(super) cells: [Vec<Cells>; 2],
    /// All zeros for a tile that is not in use.
    pub(super) around: Vec<Around>,
    /// The obstacles in each tile's whole block, if there are any.
    pub(super) obstacles: Vec<Option<Box<Block>>>,
    pub(super) obstacle_tree: Arc<Quadtree>,
    places: Vec<Place>,
    by_place: FxHashMap<Place, u32>,
    unused: Vec<u32>,
    origin: Point,
    pub(super) budget: Budget,
}

impl Matrix {
    pub(super) fn new([live, obstacles]: &Trees, budget: Budget) -> Result<Self> {
        let mut matrix = Self {
            cells: [vec![Cells::zeroed()], vec![Cells::zeroed()]],
            around: vec![Around::default()],
            obstacles: vec![None],
            obstacle_tree: obstacles.clone(),
            places: vec![Place::default()],
            by_place: FxHashMap::default(),
            unused: Vec::new(),
            origin: live.frame().origin.clone(),
            budget,
        };
        matrix.import(live)?;
        Ok(matrix)
    }

    fn import(&mut self, live: &Quadtree) -> Result<()> {
        let Some(bounds) = live.bounds() else { return Ok(()) };
        if bounds.width.bits().max(bounds.height.bits()) > WIDEST_EXPONENT {
            return Err(Error::unsupported(format!(
                "tiles cannot run a pattern over 2^{WIDEST_EXPONENT} cells wide; hashlife can"
            )));
        }
        // No arrangement puts more than 3 by 3 leaves in a tile.
        if live.occupied_leaves() / 9.0 > self.most_tiles() as f64 {
            return Err(self.too_many());
        }
        // Rounding keeps the origin on the lines of the tree, so that Hashlife knows the squares that come back.
        let rounded = |distance: BigInt| distance >> WIDEST_EXPONENT << WIDEST_EXPONENT;
        let inset = bounds.first().minus(&self.origin);
        let corner = Point::new(rounded(inset.x), rounded(inset.y));
        self.origin = self.origin.plus(&corner);
        let window = Window { corner, width: 2 << WIDEST_EXPONENT, height: 2 << WIDEST_EXPONENT, unit: 0 };
        let mut outcome = Ok(());
        live.visit(&window, LEAF_LEVEL, &mut |x, y, id| {
            if outcome.is_ok() {
                outcome = self.add_leaf(x, y, live.leaf(id));
            }
        });
        outcome
    }

    fn add_leaf(&mut self, x: i64, y: i64, leaf: &[u32]) -> Result<()> {
        let touched = |start: i64| start / SIDE as i64..=(start + LEAF_SIDE as i64 - 1) / SIDE as i64;
        for (column, row) in touched(y).flat_map(|row| touched(x).map(move |column| (column, row))) {
            let mut part = Cells::zeroed();
            for (at, &bits) in (y - row * SIDE as i64..).zip(leaf).filter(|(at, _)| (0..SIDE as i64).contains(at)) {
                add_bits(&mut part.0[at as usize..][..1], x - column * SIDE as i64 + HALO as i64, bits.into());
                part.0[at as usize] &= COLUMNS;
            }
            if !part.is_empty() {
                let tile = self.by_place.get(&(column, row)).copied().map_or_else(|| self.create((column, row)), Ok)?;
                self.cells[0][tile as usize].0.iter_mut().zip(part.0).for_each(|(cells, bits)| *cells |= bits);
            }
        }
        Ok(())
    }

    pub(super) fn export(&self) -> Result<Quadtree> {
        // The last good generation must come out whatever the limit.
        let mut builder = ScatterBuilder::new(Budget::UNLIMITED);
        for (cells, (column, row)) in self.cells[0].iter().zip(&self.places) {
            builder.add_rows(column * SIDE as i64 - HALO as i64, row * SIDE as i64, &cells.0)?;
        }
        builder.finish(&self.origin)
    }

    /// Population and bounds, without the memory that a quadtree would take.
    pub(super) fn measure(&self) -> (BigUint, Option<Rect>) {
        let (mut population, mut first, mut last) = (0, [i64::MAX; 2], [i64::MIN; 2]);
        for (Cells(rows), (column, row)) in
            self.cells[0].iter().zip(&self.places).filter(|(cells, _)| !cells.is_empty())
        {
            population += rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
            let across = rows.iter().fold(0, |all, row| all | row) >> HALO;
            let down = rows.iter().rev().fold(0, |all, &row| all << 1 | u64::from(row != 0));
            for (axis, (tile, occupied)) in [(column, across), (row, down)].into_iter().enumerate() {
                first[axis] = first[axis].min(tile * SIDE as i64 + i64::from(occupied.trailing_zeros()));
                last[axis] = last[axis].max(tile * SIDE as i64 + i64::from(occupied.ilog2()));
            }
        }
        let [first, last] = [first, last].map(|[x, y]| self.origin.plus(&Point::new(x, y)));
        (population.into(), (population > 0).then(|| Rect::spanning(first, &last)))
    }

    fn most_tiles(&self) -> usize {
        const BOOKKEEPING: usize = 128;
        let obstacles = if self.obstacle_tree.is_empty() { 0 } else { size_of::<Block>() };
        (self.budget.0 / (2 * size_of::<Cells>() + BOOKKEEPING + obstacles) as u64).min(u32::MAX.into()) as usize
    }

    fn too_many(&self) -> Error {
        Error::out_of_memory(format!("{}, or try --engine hashlife", self.budget.exhausted()))
    }

    /// The tile at one of the nine places around another, made if it does not exist.
    #[inline]
    pub(super) fn neighbour(&mut self, tile: usize, at: usize) -> Result<usize> {
        match self.around[tile][at] {
            0 => Ok(self.create(beside(self.places[tile], at))? as usize),
            known => Ok(known as usize),
        }
    }

    fn create(&mut self, place: Place) -> Result<u32> {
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
        let most_tiles = self.most_tiles();
        for cells in self.cells.iter_mut().filter(|cells| cells.len() == cells.capacity()) {
            // Reserving everything costs only address space, and spares the copies.
            if count < SMALL || memory::reserve(cells, most_tiles).is_err() {
                memory::reserve(cells, 2 * count)?;
            }
        }
        self.cells.iter_mut().for_each(|cells| cells.push(Cells::zeroed()));
        self.around.push(Around::default());
        self.obstacles.push(None);
        self.places.push(Place::default());
        Ok(count as u32)
    }

    fn obstacles_at(&self, (column, row): Place) -> Option<Box<Block>> {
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

fn beside((column, row): Place, at: usize) -> Place {
    (column + at as i64 % 3 - 1, row + at as i64 / 3 - 1)
}
