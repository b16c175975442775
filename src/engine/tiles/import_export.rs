//! Moves cells into and out of a matrix of tiles: loading, editing, exporting and counting.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::matrix::{Matrix, TilePosition};
use super::tile::TileShape;
use crate::cells::bits::{bit_range, bits_at};
use crate::cells::geometry::Point;
use crate::cells::patch::Patch;
use crate::cells::tree::{LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, RootSquare, ScatterBuilder, VisitArea};
use crate::cells::{Plane, Planes, Rect};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Remedy, Result};
use crate::memory::Budget;

/// A pattern may be loaded if its sides are under 2 to this power. Its coordinates then stay within a machine word
/// however it grows.
const WIDEST_EXPONENT: u64 = 56;
/// The greatest distance from the matrix's origin at which cells can be loaded or edited.
const REACH: i64 = 2 << WIDEST_EXPONENT;

/// A quadtree's leaf that has cells in a tile, and the position of its corner relative to the tile's first own cell.
struct LeafPart<'a> {
    leaf: &'a Leaf,
    corner: [i64; 2],
}

impl LeafPart<'_> {
    /// Yields each row of the leaf that crosses a tile `side` cells wide, as its row number in the tile and the bits
    /// that lie inside the tile.
    fn rows(&self, side: usize) -> impl Iterator<Item = (usize, u64)> {
        let ([x, top], side) = (self.corner, side as i64);
        let rows = (top..).zip(self.leaf).filter(move |(y, _)| (0..side).contains(y));
        rows.map(move |(y, &row)| (y as usize, u64::from(row) & bit_range(-x..side - x)))
    }
}

/// Cuts each leaf of `cells` along the edges of tiles that are `side` cells wide and start at `origin`, and calls
/// `found` with every part that is not empty.
fn visit_parts(cells: &Quadtree, origin: &Point, side: usize, mut found: impl FnMut(TilePosition, &LeafPart)) {
    let (corner, side) = (origin.minus(&cells.root_square().origin).diagonal(&(-REACH).into()), side as i64);
    let touched = |start: i64| start.div_euclid(side)..=(start + LEAF_SIDE as i64 - 1).div_euclid(side);
    let area = VisitArea { corner, width: 2 * REACH, height: 2 * REACH, unit: 0 };
    cells.visit(&area, LEAF_LEVEL, &mut |x, y, id| {
        let (x, y) = (x - REACH, y - REACH);
        for (column, row) in touched(y).flat_map(|row| touched(x).map(move |column| (column, row))) {
            let part = LeafPart { leaf: cells.leaf(id), corner: [x - column * side, y - row * side] };
            if part.rows(side as usize).any(|(_, row)| row != 0) {
                found((column, row), &part);
            }
        }
    });
}

impl Matrix {
    pub(super) fn of_trees(trees: &Planes<Arc<Quadtree>>, shape: TileShape, budget: Budget) -> Result<Self> {
        let mut matrix = Self::empty(trees, shape, budget);
        matrix.import(trees)?;
        Ok(matrix)
    }

    fn import(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        let Some(bounds) = Rect::around(trees.states().map(|tree| tree.bounds())) else { return Ok(()) };
        if bounds.width.bits().max(bounds.height.bits()) > WIDEST_EXPONENT {
            let error = Error::unsupported(format!("tiles cannot run a pattern over 2^{WIDEST_EXPONENT} cells wide"));
            return Err(error.with_remedy(Remedy::UseEngine(&[EngineKind::Hashlife])));
        }
        if !trees.states().all(|tree| self.may_hold(tree)) {
            return Err(self.too_many());
        }
        // Move the origin near the pattern, by a multiple of a large power of two. That keeps it aligned with the
        // quadtree's squares, so that Hashlife recognises them if it takes the world over again.
        let rounded = |distance: BigInt| distance >> WIDEST_EXPONENT << WIDEST_EXPONENT;
        let inset = bounds.first().minus(&self.origin);
        self.origin = self.origin.plus(&Point::new(rounded(inset.x), rounded(inset.y)));
        self.flip_states(trees)
    }

    /// Applies a patch. Returns false, with no cell changed, if the patch is too far from the origin or there is no
    /// room for its tiles.
    pub(super) fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        let reach = Rect::new(self.origin.clone(), 1, 1).widened(&(REACH - 1).into());
        let fits =
            |cells: &Arc<Quadtree>| self.may_hold(cells) && cells.bounds().is_none_or(|bounds| reach.contains(&bounds));
        if !patch.flips.iter().all(fits)
            || patch
                .flips
                .states()
                .any(|flips| self.for_each_part(flips, |matrix, place, _| matrix.tile_at(place).map(drop)).is_err())
        {
            return Ok(false);
        }
        self.obstacle_tree.toggle(&patch.flips.obstacles)?;
        self.for_each_part(&patch.flips.obstacles, |matrix, (column, row), _| {
            // An obstacle may also lie in the halo of the eight neighbouring tiles, so read their obstacles again too.
            for place in (0..9).map(|at| (column + at % 3 - 1, row + at / 3 - 1)) {
                if let Some(&tile) = matrix.by_place.get(&place) {
                    matrix.obstacles[tile as usize] = matrix.obstacles_at(place);
                }
            }
            Ok(())
        })?;
        self.flip_states(&patch.flips).map(|()| true)
    }

    /// Returns false if `cells` has so many leaves that its tiles certainly cannot fit in memory.
    fn may_hold(&self, cells: &Quadtree) -> bool {
        let most_leaves = (self.shape.side().div_ceil(LEAF_SIDE) + 1).pow(2);
        cells.occupied_leaves() / most_leaves as f64 <= self.most_tiles() as f64
    }

    fn flip_states(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        let mut planes = trees.states().enumerate();
        planes.try_for_each(|(plane, tree)| {
            self.for_each_part(tree, |matrix, place, part| matrix.flip(plane, place, part))
        })
    }

    fn flip(&mut self, plane: usize, place: TilePosition, part: &LeafPart) -> Result<()> {
        let (tile, shape) = (self.tile_at(place)?, self.shape);
        let (cells, left) = (self.cells[0].tile_mut(tile), part.corner[0] + shape.halo as i64);
        for word in
            (left >> 6..=(left + LEAF_SIDE as i64 - 1) >> 6).filter(|word| (0..shape.words as i64).contains(word))
        {
            let column = &mut cells[(plane * shape.words + word as usize) * shape.side()..];
            part.rows(shape.side()).for_each(|(y, row)| column[y] ^= bits_at(&[row], 64 * word - left));
        }
        Ok(())
    }

    /// Like [`visit_parts`], for work that changes the matrix. It ends at the first error.
    fn for_each_part(
        &mut self,
        cells: &Quadtree,
        take: impl Fn(&mut Self, TilePosition, &LeafPart) -> Result<()>,
    ) -> Result<()> {
        let (origin, side, mut outcome) = (self.origin.clone(), self.shape.side(), Ok(()));
        visit_parts(cells, &origin, side, |place, part| {
            if outcome.is_ok() {
                outcome = take(self, place, part);
            }
        });
        outcome
    }

    /// Yields the word-wide columns of one plane of a tile, each with the position of its top left bit relative to the
    /// origin.
    fn columns_of(&self, tile: usize, plane: usize) -> impl Iterator<Item = (&[u64], [i64; 2])> {
        let (shape, [left, top]) = (self.shape, self.block_corner(self.places[tile]));
        let columns =
            self.cells[0].tile(tile)[plane * shape.words * shape.side()..].chunks(shape.side()).take(shape.words);
        columns.zip((left..).step_by(64)).map(move |(rows, x)| (rows, [x, top + shape.halo as i64]))
    }

    /// Exports the cells of every tile, or with a `mask`, of at least the tiles that it touches.
    pub(super) fn export(&self, mask: Option<&Quadtree>) -> Result<Planes<Plane>> {
        let mut tiles = Vec::new();
        // A mask can be far larger than the pattern, and then it is quicker to take every tile.
        match mask.filter(|mask| mask.occupied_leaves() < self.places.len() as f64) {
            Some(mask) => visit_parts(mask, &self.origin, self.shape.side(), |place, _| {
                tiles.extend(self.by_place.get(&place).map(|&tile| tile as usize))
            }),
            None => tiles.extend(0..self.places.len()),
        }
        tiles.retain(|&tile| !self.cells[0].is_empty(tile));
        // Export from the top down. The builder can then move finished rows of leaves into the tree as it goes, and
        // holds only a few rows outside it.
        tiles.sort_unstable_by_key(|&tile| (self.places[tile].1, tile));
        tiles.dedup();
        let states = (0..self.shape.planes).map(|plane| self.export_plane(&tiles, plane).map(Arc::new));
        let states = states.collect::<Result<Vec<_>>>()?;
        // Give all the planes one root square. Drawing needs that, and would otherwise align them for every picture.
        let root_square = RootSquare::shared_by(states.iter().map(|tree| &**tree))?;
        let states = states.iter().map(|tree| tree.aligned_to(&root_square, self.budget.unlimited()).map(Plane::Tree));
        Ok(Planes::from_states(states.collect::<Result<_>>()?, Plane::Tree(self.obstacle_tree.clone())))
    }

    fn export_plane(&self, tiles: &[usize], plane: usize) -> Result<Quadtree> {
        let mut builder = ScatterBuilder::new(self.budget.unlimited());
        for (rows, [x, y]) in tiles.iter().flat_map(|&tile| self.columns_of(tile, plane)) {
            builder.seal_above(y)?;
            builder.add_rows(x, y, rows)?;
        }
        builder.finish(&self.origin)
    }

    /// Returns the population and the bounding box, without the memory that exporting a quadtree would take.
    pub(super) fn measure(&self) -> (BigUint, Option<Rect>) {
        let (mut population, mut first, mut last) = (0, [i64::MAX; 2], [i64::MIN; 2]);
        for tile in 0..self.places.len() {
            for (rows, [x, y]) in self.columns_of(tile, 0) {
                let across @ 1.. = rows.iter().fold(0, |all, row| all | row) else { continue };
                population += rows.iter().map(|row| u64::from(row.count_ones())).sum::<u64>();
                let [top, bottom] = [rows.iter().position(|&row| row != 0), rows.iter().rposition(|&row| row != 0)]
                    .map(|row| y + row.unwrap_or(0) as i64);
                first = [first[0].min(x + i64::from(across.trailing_zeros())), first[1].min(top)];
                last = [last[0].max(x + i64::from(across.ilog2())), last[1].max(bottom)];
            }
        }
        let [first, last] = [first, last].map(|[x, y]| self.origin.plus(&Point::new(x, y)));
        (population.into(), (population > 0).then(|| Rect::spanning(first, &last)))
    }
}
