//! [`Plane`], one set of cells, stored as a quadtree, a bitmap or a soup.

use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::bitmap::Bitmap;
use super::bits::{bits_at, clear_past};
use super::geometry::{Point, Rect};
use super::grid::Grid;
use super::piece;
use super::soup::Soup;
use super::tree::{LEAF_LEVEL, LEAF_SIDE, Leaf, Quadtree, StripBuilder};
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;

/// One bit for each cell of a world, such as the live cells or the obstacles, in whichever form it was produced.
/// Cloning is cheap, because the cells are shared.
#[derive(Clone)]
pub(crate) enum Plane {
    Tree(Arc<Quadtree>),
    Bitmap(Arc<Bitmap>),
    /// Random cells that are not generated until they are needed, so that a GPU can generate them on the device.
    Soup(Soup),
}

impl Default for Plane {
    fn default() -> Self {
        Quadtree::default().into()
    }
}

impl From<Quadtree> for Plane {
    fn from(tree: Quadtree) -> Self {
        Self::Tree(Arc::new(tree))
    }
}

impl Plane {
    /// Whether the plane is known to be empty without reading any cells. A bitmap never is, even if it is all clear.
    pub(crate) fn is_blank(&self) -> bool {
        match self {
            Self::Tree(tree) => tree.is_empty(),
            Self::Bitmap(_) => false,
            Self::Soup(soup) => soup.chance == 0,
        }
    }

    /// The grid that a bitmap or a soup covers. Returns `None` for a tree.
    pub(crate) fn area(&self) -> Option<Grid> {
        match self {
            Self::Tree(_) => None,
            Self::Bitmap(bitmap) => Some(bitmap.grid()),
            Self::Soup(soup) => Some(soup.area),
        }
    }

    pub(crate) fn as_bitmap(&self) -> Option<&Bitmap> {
        if let Self::Bitmap(bitmap) = self { Some(bitmap) } else { None }
    }

    /// The smallest rectangle around the cells. Returns `None` if there are none.
    pub(crate) fn bounds(&self, budget: Budget) -> Result<Option<Rect>> {
        self.as_bitmap().map_or_else(|| Ok(self.to_tree(budget)?.bounds()), |bitmap| Ok(bitmap.bounds()))
    }

    /// The smallest rectangle around the cells of all the planes. Returns `None` if they are all empty.
    pub(crate) fn bounds_of_all<'a>(
        planes: impl IntoIterator<Item = &'a Self>,
        budget: Budget,
    ) -> Result<Option<Rect>> {
        planes.into_iter().map(|plane| plane.bounds(budget)).collect::<Result<Vec<_>>>().map(Rect::around)
    }

    /// The bytes of memory that the plane holds.
    pub(crate) fn bytes(&self) -> u64 {
        match self {
            Self::Tree(tree) => tree.bytes(),
            Self::Bitmap(bitmap) => Bitmap::bytes_for(bitmap.grid()),
            Self::Soup(_) => 0,
        }
    }

    /// Returns the cells that are also in `mask`. The time depends on the size of the mask, not of the plane.
    pub(crate) fn intersection(&self, mask: &Arc<Quadtree>, budget: Budget) -> Result<Arc<Quadtree>> {
        match self {
            Self::Bitmap(bitmap) => bitmap.intersection(mask, budget),
            Self::Soup(_) if self.is_blank() => Ok(Arc::default()),
            Self::Soup(soup) => {
                let leaves = mask.clipped(&soup.area.rect(), budget)?.occupied_leaves();
                budget.require(
                    (leaves * size_of::<Leaf>() as f64) as u64,
                    format_args!("that much of a {} soup", soup.area),
                )?;
                let read_rows = |corner: &Point, rows: &mut [u64], stride| self.read_rows(corner, rows, stride);
                piece::gather(mask, soup.area, u64::BITS, budget, |piece| Ok(piece.read_from(read_rows)))
            }
            Self::Tree(tree) => tree.intersection(mask, budget),
        }
    }

    /// Returns the cells that are in either plane. The result is a tree, except that this plane is returned as it is if
    /// `other` is blank.
    pub(crate) fn union(&self, other: &Plane, budget: Budget) -> Result<Plane> {
        if other.is_blank() {
            return Ok(self.clone());
        }
        Ok(Self::Tree(self.to_tree(budget)?.union(&other.to_tree(budget)?, budget)?))
    }

    pub(crate) fn is_same(&self, other: &Plane, budget: Budget) -> Result<bool> {
        match (self, other) {
            (Self::Bitmap(ours), Self::Bitmap(theirs)) => Ok(ours.bytes() == theirs.bytes()),
            _ => Ok(self.to_tree(budget)?.xor(&other.to_tree(budget)?, budget)?.is_empty()),
        }
    }

    /// The number of cells and the rectangle around them.
    pub(crate) fn measure(&self, budget: Budget) -> Result<(BigUint, Option<Rect>)> {
        match self {
            Self::Bitmap(bitmap) => Ok((bitmap.population(), bitmap.bounds())),
            _ => self.to_tree(budget).map(|tree| (tree.population(), tree.bounds())),
        }
    }

    /// Copies the rows of `grid` from row `top` down into `rows`, which start as zeros and are `stride` words apart. If
    /// the plane is a bitmap or a soup, it must cover exactly that grid.
    pub(crate) fn fill_rows(&self, grid: Grid, top: u32, rows: &mut [u64], stride: usize) {
        let words = grid.width.div_ceil(64) as usize;
        if let Self::Tree(tree) = self {
            tree.read_rows(&grid.corner().plus(&Point::new(0, top)), rows, stride);
        }
        for (row, y) in rows.chunks_mut(stride).zip(top..) {
            match self {
                Self::Tree(_) => {}
                Self::Bitmap(bitmap) => row[..words].copy_from_slice(&bitmap.row(y as usize)[..words]),
                Self::Soup(soup) => soup.fill_row(y, bytemuck::cast_slice_mut(&mut row[..words])),
            }
            clear_past(row, grid.width);
        }
    }

    /// Copies a rectangle of cells, whose top-left cell is `corner`, into `rows`. The buffer must start as zeros, and
    /// its shape gives the rectangle's size: each row has `stride` words. The rectangle may reach outside the plane's
    /// grid.
    pub(crate) fn read_rows(&self, corner: &Point, rows: &mut [u64], stride: usize) {
        let grid = match self {
            Self::Tree(tree) => return tree.read_rows(corner, rows, stride),
            Self::Bitmap(bitmap) => bitmap.grid(),
            Self::Soup(soup) => soup.area,
        };
        let wanted = Rect::new(corner.clone(), 64 * stride, rows.len() / stride);
        if wanted.intersection(&grid.rect()).is_none() {
            return;
        }
        let Point { x, y } = corner.minus(&grid.corner());
        let [left, top] = [x, y].map(|place| place.to_i64().unwrap_or(0));
        // For a soup, only the words that were asked for are generated.
        let first = left.max(0) / 64;
        let mut made = vec![0; if matches!(self, Self::Soup(_)) { stride + 1 } else { 0 }];
        for (row, y) in rows.chunks_mut(stride).zip(top..).filter(|(_, y)| (0..grid.height.into()).contains(y)) {
            if let Self::Soup(soup) = self {
                soup.fill_words(y as u32, 2 * first as u32, bytemuck::cast_slice_mut(&mut made));
                clear_past(&mut made, grid.width - 64 * first as u32);
            }
            let source = self.as_bitmap().map_or(&made[..], |bitmap| &bitmap.row(y as usize)[first as usize..]);
            row.iter_mut().zip(-first..).for_each(|(word, at)| *word = bits_at(source, left + 64 * at));
        }
    }

    pub(crate) fn to_bitmap(&self, grid: Grid, budget: Budget) -> Result<Bitmap> {
        const BAND: usize = 256;
        let mut bitmap = Bitmap::new(grid, budget)?;
        let stride = bitmap.stride();
        if !self.is_blank() {
            let bands = bitmap.rows_mut().par_chunks_mut(BAND.saturating_mul(stride)).enumerate();
            bands.for_each(|(band, rows)| self.fill_rows(grid, (band * BAND) as u32, rows, stride));
        }
        Ok(bitmap)
    }

    pub(crate) fn to_tree(&self, budget: Budget) -> Result<Arc<Quadtree>> {
        let grid = match self {
            Self::Tree(tree) => return Ok(tree.clone()),
            Self::Bitmap(bitmap) => bitmap.grid(),
            Self::Soup(soup) if soup.chance == 0 => return Ok(Arc::default()),
            Self::Soup(soup) => {
                budget.require(Bitmap::bytes_for(soup.area), format_args!("a {} soup", soup.area))?;
                soup.area
            }
        };
        let stride = grid.width.div_ceil(64) as usize;
        let mut builder = StripBuilder::new(budget);
        let mut band = Vec::new();
        for top in (0..grid.height).step_by(LEAF_SIDE) {
            band.resize(stride * LEAF_SIDE.min((grid.height - top) as usize), 0);
            self.fill_rows(grid, top, &mut band, stride);
            let halves: &[u32] = bytemuck::cast_slice(&band);
            for column in 0..2 * stride {
                let leaf: Leaf = std::array::from_fn(|y| halves.get(2 * stride * y + column).copied().unwrap_or(0));
                builder.push(i64::from(top >> LEAF_LEVEL), column as i64..column as i64 + 1, &leaf)?;
            }
        }
        Ok(Arc::new(builder.finish(grid.corner())?))
    }
}
