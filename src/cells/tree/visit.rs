//! Finds the squares in a screen-sized part of a tree of any size.

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use super::quadtree::Quadtree;
use super::square::{Id, LEAF_LEVEL};
use crate::cells::bits::add_bits;
use crate::cells::geometry::Point;

/// The rectangle that [`Quadtree::visit`] searches, counted from the tree's origin in units of 2^`unit` cells. Its
/// sides must be below 2^60 units.
pub(crate) struct VisitArea {
    pub(crate) corner: Point,
    pub(crate) width: i64,
    pub(crate) height: i64,
    pub(crate) unit: u32,
}

impl Quadtree {
    /// Returns the quarters of a square of `level`. A square above the root's level is taken to hold the root in its
    /// top-left corner.
    #[inline(always)]
    pub(crate) fn quarters_at(&self, id: Id, level: u32) -> [Id; 4] {
        if level > self.root_square.level { [id, Id::EMPTY, Id::EMPTY, Id::EMPTY] } else { self.quarters(id) }
    }

    /// Returns the square of `level` at a column and row that are counted in squares of that level. It is empty outside
    /// the tree.
    pub(super) fn square_at(&self, level: u32, column: &BigInt, row: &BigInt) -> Id {
        let depth = u64::from(self.root_square.level.saturating_sub(level));
        if [column, row].iter().any(|place| place.sign() == Sign::Minus || place.bits() > depth) {
            return Id::EMPTY;
        }
        let quarter = |bit: u64| usize::from(column.bit(bit)) + 2 * usize::from(row.bit(bit));
        (0..depth).rev().fold(self.root, |id, bit| self.quarters(id)[quarter(bit)])
    }

    /// Calls `found` with the x, y and id of each square of `level` that is not empty and overlaps `area`. Positions
    /// are in the area's units, from its corner. `level` must be at least that of a leaf and of the unit.
    pub(crate) fn visit(&self, area: &VisitArea, level: u32, found: &mut impl FnMut(i64, i64, Id)) {
        // `cover` is a level at which 2 by 2 squares contain the whole area. Only those four are located with big
        // integers, and the search within them uses machine words.
        let span = (area.width.max(area.height) as u64).next_power_of_two().ilog2();
        let cover = (area.unit + span).max(level).max(LEAF_LEVEL);
        let shift = cover - area.unit;
        let (column, row) = (&area.corner.x >> shift, &area.corner.y >> shift);
        let inset = |place: &BigInt, square: &BigInt| (place - (square << shift)).to_i64().unwrap_or(0);
        let (left, top) = (inset(&area.corner.x, &column), inset(&area.corner.y, &row));
        for (across, down) in [(0i64, 0i64), (1, 0), (0, 1), (1, 1)] {
            let id = self.square_at(cover, &(&column + across), &(&row + down));
            self.descend(area, level, id, cover, ((across << shift) - left, (down << shift) - top), found);
        }
    }

    /// ORs a rectangle of cells, whose top-left cell is `corner`, into `rows`. The buffer's shape gives the rectangle's
    /// size: each row has `stride` words.
    pub(crate) fn read_rows(&self, corner: &Point, rows: &mut [u64], stride: usize) {
        let height = (rows.len() / stride) as i64;
        let area =
            VisitArea { corner: corner.minus(&self.root_square.origin), width: 64 * stride as i64, height, unit: 0 };
        self.visit(&area, LEAF_LEVEL, &mut |left, top, id| {
            for (y, &bits) in (top..).zip(self.leaf(id)).filter(|&(y, &bits)| bits != 0 && (0..height).contains(&y)) {
                add_bits(&mut rows[y as usize * stride..][..stride], left, bits.into());
            }
        });
    }

    /// Recurses from the square `id` of `level`, at (`x`, `y`) in the area, down to the squares of level `wanted`.
    fn descend(
        &self,
        area: &VisitArea,
        wanted: u32,
        id: Id,
        level: u32,
        (x, y): (i64, i64),
        found: &mut impl FnMut(i64, i64, Id),
    ) {
        let side = 1i64 << (level - area.unit);
        if id.is_empty() || x >= area.width || y >= area.height || x + side <= 0 || y + side <= 0 {
            return;
        }
        if level == wanted {
            return found(x, y, id);
        }
        for (at, quarter) in (0..).zip(self.quarters_at(id, level)) {
            self.descend(area, wanted, quarter, level - 1, (x + at % 2 * side / 2, y + at / 2 * side / 2), found);
        }
    }
}
