//! Cells into and out of a matrix of tiles: loading, editing, exporting and counting.

use bytemuck::Zeroable;
use num_bigint::{BigInt, BigUint};

use super::matrix::{Matrix, TilePosition};
use super::tile::{COLUMNS, HALO, SIDE, TileCells};
use crate::cells::Rect;
use crate::cells::bits::add_bits;
use crate::cells::geometry::Point;
use crate::cells::patch::Patch;
use crate::cells::tree::{LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, ScatterBuilder, VisitArea};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};

/// The widest pattern whose coordinates, however it grows, stay within a machine word.
const WIDEST_EXPONENT: u64 = 56;
/// How far from the origin cells are taken in.
const REACH: i64 = 2 << WIDEST_EXPONENT;

impl Matrix {
    pub(super) fn import(&mut self, live: &Quadtree) -> Result<()> {
        let Some(bounds) = live.bounds() else { return Ok(()) };
        if bounds.width.bits().max(bounds.height.bits()) > WIDEST_EXPONENT {
            let error = Error::unsupported(format!("tiles cannot run a pattern over 2^{WIDEST_EXPONENT} cells wide"));
            return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Hashlife])));
        }
        if !self.may_hold(live) {
            return Err(self.too_many());
        }
        // Rounding keeps the origin on the lines of the tree, so that Hashlife knows the squares that come back.
        let rounded = |distance: BigInt| distance >> WIDEST_EXPONENT << WIDEST_EXPONENT;
        let inset = bounds.first().minus(&self.origin);
        self.origin = self.origin.plus(&Point::new(rounded(inset.x), rounded(inset.y)));
        self.for_each_part(live, Self::flip)
    }

    /// Returns false, with no cell changed, if the patch is out of reach or there is no room for it.
    pub(super) fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let reach = Rect::new(self.origin.clone(), 1, 1).widened(&(REACH - 1).into());
        let fits =
            |cells: &Quadtree| self.may_hold(cells) && cells.bounds().is_none_or(|bounds| reach.contains(&bounds));
        if !fits(&patch.flips.live)
            || !fits(&patch.flips.obstacles)
            || self.for_each_part(&patch.flips.live, |matrix, place, _| matrix.tile_at(place).map(drop)).is_err()
        {
            return Ok(false);
        }
        self.obstacle_tree.toggle(&patch.flips.obstacles)?;
        self.for_each_part(&patch.flips.obstacles, |matrix, (column, row), _| {
            // The blocks of its neighbours reach into a tile too.
            for place in (0..9).map(|at| (column + at % 3 - 1, row + at / 3 - 1)) {
                if let Some(&tile) = matrix.by_place.get(&place) {
                    matrix.obstacles[tile as usize] = matrix.obstacles_at(place);
                }
            }
            Ok(())
        })?;
        self.for_each_part(&patch.flips.live, Self::flip).map(|()| true)
    }

    fn may_hold(&self, cells: &Quadtree) -> bool {
        // No arrangement puts more than 3 by 3 leaves in a tile.
        cells.occupied_leaves() / 9.0 <= self.most_tiles() as f64
    }

    fn flip(&mut self, place: TilePosition, part: TileCells) -> Result<()> {
        let tile = self.tile_at(place)?;
        self.cells[0][tile].0.iter_mut().zip(part.0).for_each(|(cells, bits)| *cells ^= bits);
        Ok(())
    }

    /// Cuts each leaf along the edges of the tiles.
    fn for_each_part(
        &mut self,
        cells: &Quadtree,
        take: impl Fn(&mut Self, TilePosition, TileCells) -> Result<()>,
    ) -> Result<()> {
        let corner = self.origin.minus(&cells.root_square().origin).diagonal(&(-REACH).into());
        let mut outcome = Ok(());
        cells.visit(
            &VisitArea { corner, width: 2 * REACH, height: 2 * REACH, unit: 0 },
            LEAF_LEVEL,
            &mut |x, y, id| {
                if outcome.is_ok() {
                    outcome = parts(x - REACH, y - REACH, cells.leaf(id))
                        .try_for_each(|(place, part)| take(self, place, part));
                }
            },
        );
        outcome
    }

    pub(super) fn export(&self) -> Result<Quadtree> {
        let mut tiles: Vec<u32> =
            (0..self.places.len() as u32).filter(|&tile| !self.cells[0][tile as usize].is_empty()).collect();
        // From the top down, so that the builder holds only a few rows of leaves twice.
        tiles.sort_unstable_by_key(|&tile| self.places[tile as usize].1);
        let mut builder = ScatterBuilder::new(self.budget.unlimited());
        for tile in tiles {
            let (column, row) = self.places[tile as usize];
            builder.seal_above(row * SIDE as i64)?;
            builder.add_rows(column * SIDE as i64 - HALO as i64, row * SIDE as i64, &self.cells[0][tile as usize].0)?;
        }
        builder.finish(&self.origin)
    }

    /// Population and bounds, without the memory that a quadtree would take.
    pub(super) fn measure(&self) -> (BigUint, Option<Rect>) {
        let (mut population, mut first, mut last) = (0, [i64::MAX; 2], [i64::MIN; 2]);
        for (TileCells(rows), (column, row)) in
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
}

fn parts(x: i64, y: i64, leaf: &Leaf) -> impl Iterator<Item = (TilePosition, TileCells)> {
    let touched = |start: i64| start.div_euclid(SIDE as i64)..=(start + LEAF_SIDE as i64 - 1).div_euclid(SIDE as i64);
    touched(y).flat_map(move |row| touched(x).map(move |column| (column, row))).filter_map(move |(column, row)| {
        let mut part = TileCells::zeroed();
        for (at, &bits) in (y - row * SIDE as i64..).zip(leaf).filter(|(at, _)| (0..SIDE as i64).contains(at)) {
            add_bits(&mut part.0[at as usize..][..1], x - column * SIDE as i64 + HALO as i64, bits.into());
            part.0[at as usize] &= COLUMNS;
        }
        (!part.is_empty()).then_some(((column, row), part))
    })
}
