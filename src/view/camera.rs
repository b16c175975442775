//! Where the viewer looks. The centre is an exact fixed-point number of any size, and floats hold only offsets from
//! it, so the picture is as steady at 2^200 as at the origin.

use num_bigint::BigInt;
use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::tiling::{Tiling, hexagon_at};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::Place;
use crate::limits::TREE_LEVEL;
use crate::numbers::log2;
use crate::world::{Spec, Topology};

/// Physical pixels: an offset from the middle of the view, or the view's size.
pub(crate) type Pixels = [f64; 2];

/// Binary digits after the point in a position.
pub(super) const FRACTION_BITS: u32 = 32;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Camera {
    centre: [BigInt; 2],
    /// A pixel is 2 to this power of cells wide.
    scale: f64,
    pub(crate) tiling: Tiling,
}

impl Camera {
    const CLOSEST: f64 = -7.0;
    /// The most points to a cell that fitting should give, so that a glider does not fill the view.
    pub(crate) const LARGEST_FITTED_CELL: f64 = 24.0;

    /// Shows all of `area` with a margin, no closer than `closest`.
    pub(crate) fn fitted(area: &Rect, view: Pixels, closest: f64, tiling: Tiling) -> Self {
        const MARGIN: f64 = 1.08;
        let middle = |start: &BigInt, length: &BigInt| (start * 2 + length) << (FRACTION_BITS - 1);
        let scale = |length: &BigInt, pixels: f64| log2(length.magnitude()) - (pixels.max(1.0) / MARGIN).log2();
        let width = if tiling == Tiling::Hexagons { &area.width + &area.height / 2 } else { area.width.clone() };
        let scale = scale(&width, view[0]).max(scale(&area.height, tiling.unsheared(view)[1])).max(closest);
        Self { centre: [middle(&area.x, &area.width), middle(&area.y, &area.height)], scale, tiling }
    }

    /// With the middle of a cell in the middle of the view.
    pub(crate) fn at(cell: &Point, scale: f64, tiling: Tiling) -> Self {
        Self { centre: [&cell.x, &cell.y].map(|place| (place * 2 + 1) << (FRACTION_BITS - 1)), scale, tiling }
    }

    /// The view of a bookmark or a label, with so many pixels to a point. On a torus it is of the copy `near` a cell.
    pub(crate) fn of_place(place: &Place, near: &Point, Spec { rule, topology }: Spec, pixel_ratio: f64) -> Self {
        let cell = topology.copy_nearest(&Rect::new(place.cell.clone(), 1, 1), near).first();
        let (closest, furthest) = Self::scale_range(topology);
        Self::at(&cell, (place.scale - pixel_ratio.log2()).clamp(closest, furthest), Tiling::of(rule))
    }

    /// The same view, but no further out than where a whole grid is one pixel. A flight or a linked view can go beyond
    /// that, and a raster has no block wider than the grid.
    pub(crate) fn drawable_on(&self, topology: Topology) -> Self {
        let furthest = topology.grid().map_or(self.scale, |grid| f64::from(grid.width.max(grid.height)).log2());
        Self { scale: self.scale.min(furthest), ..self.clone() }
    }

    /// The same place and scale, with the cells as they are stored.
    pub(crate) fn among_squares(&self) -> Self {
        Self { tiling: Tiling::Squares, ..self.clone() }
    }

    /// What to fit: the live cells together with the grid or the obstacles, or alone if they would be a speck in that.
    pub(crate) fn subject(live: Option<Rect>, fixed: Option<Rect>) -> Rect {
        /// A pattern this many times smaller than its setting is a speck in it.
        const SPECK: u32 = 64;
        let longest = |area: &Rect| (&area.width).max(&area.height).clone();
        match (live, fixed) {
            (Some(live), Some(fixed)) if longest(&live) * SPECK < longest(&fixed) => live,
            (live, fixed) => Rect::around([live, fixed]).unwrap_or_else(|| Rect::new(Point::default(), 1, 1)),
        }
    }

    pub(crate) fn scale(&self) -> f64 {
        self.scale
    }

    /// The scales worth having. A finite grid is never shrunk to a speck, or a torus to a blur of copies.
    pub(crate) fn scale_range(topology: Topology) -> (f64, f64) {
        const LEAST_GRID_PIXELS: f64 = 128.0;
        let fitting = |side: u32| (f64::from(side) / LEAST_GRID_PIXELS).log2().max(0.0);
        (Self::CLOSEST, topology.grid().map_or(TREE_LEVEL.into(), |grid| fitting(grid.width.max(grid.height))))
    }

    /// Moves the view over the world.
    pub(crate) fn pan(&mut self, by: Pixels) {
        self.centre = self.position(by);
    }

    /// Keeps the point at `anchor` where it is on the screen.
    pub(crate) fn zoom(&mut self, scale: f64, anchor: Pixels) {
        self.pan(anchor);
        self.scale = scale;
        self.pan(anchor.map(|offset| -offset));
    }

    /// Moves with something that travels by `displacement` in each `period`, from one generation to another.
    /// No rounding builds up, however the way is divided.
    pub(crate) fn travel(&mut self, displacement: &Point, period: u64, from: &BigUint, to: &BigUint) {
        for (centre, distance) in self.centre.iter_mut().zip([&displacement.x, &displacement.y]) {
            let place =
                |generation: &BigUint| ((distance * BigInt::from(generation.clone())) << FRACTION_BITS) / period;
            *centre += place(to) - place(from);
        }
    }

    /// Goes a share of the way to another camera.
    pub(crate) fn approach(&mut self, goal: &Camera, share: f64) {
        let parts = BigInt::from_f64(share * f64::from(FRACTION_BITS).exp2()).unwrap_or_default();
        for (centre, goal) in self.centre.iter_mut().zip(&goal.centre) {
            *centre += ((goal - &*centre) * &parts) >> FRACTION_BITS;
        }
        self.scale += (goal.scale - self.scale) * share;
    }

    /// The logarithm to base 2 of the cells to the middle of another view, and the direction, one pixel long.
    pub(super) fn way_to(&self, other: &Camera) -> (f64, Pixels) {
        let [x, y] = [0, 1].map(|axis| log2((&self.centre[axis] - &other.centre[axis]).magnitude()));
        if self.centre == other.centre {
            return (f64::NEG_INFINITY, [0.0; 2]);
        }
        // From this far out the way is about one pixel.
        let scale = x.max(y) - f64::from(FRACTION_BITS);
        let way = Self { scale, ..self.clone() }.pixel_of_centre(other);
        let length = way[0].hypot(way[1]);
        (scale + length.log2(), way.map(|pixels| pixels / length))
    }

    /// Puts the point that `other` has at `offset` in the middle of this view.
    pub(crate) fn centre_on(&mut self, other: &Camera, offset: Pixels) {
        self.centre = other.position(offset);
    }

    /// Where the middle of another view is in this one.
    pub(crate) fn pixel_of_centre(&self, other: &Camera) -> Pixels {
        self.pixel_at(other.centre.clone())
    }

    /// The cells of which any part is in a view of this size.
    pub(crate) fn visible_area(&self, view: Pixels) -> Rect {
        let corner = |side: f64| self.cell_at(view.map(|length| side * length), Topology::Unbounded);
        Rect::between(&corner(-0.5), &corner(0.5))
    }

    /// The fixed-point position at a pixel.
    pub(super) fn position(&self, offset: Pixels) -> [BigInt; 2] {
        let (whole, offset) = (self.scale.floor(), self.tiling.unsheared(offset));
        [0, 1].map(|axis| {
            let mantissa = BigInt::from_f64(offset[axis] * (self.scale - whole + f64::from(FRACTION_BITS)).exp2())
                .unwrap_or_default();
            &self.centre[axis] + if whole >= 0.0 { mantissa << whole as u32 } else { mantissa >> -whole as u32 }
        })
    }

    /// The cell at a pixel; on a torus, the one of which it is a copy.
    pub(crate) fn cell_at(&self, offset: Pixels, topology: Topology) -> Point {
        let position = self.position(offset);
        let [x, y] = position.each_ref().map(|place| place >> FRACTION_BITS);
        let within = [(&position[0], &x), (&position[1], &y)]
            .map(|(place, cell)| in_units(&(place - (cell << FRACTION_BITS)), 0) as f32);
        let [across, down] = if self.tiling == Tiling::Hexagons { hexagon_at(within).0 } else { [0.0; 2] };
        topology.original(&Point::new(x + across as i32, y + down as i32))
    }

    /// Where the top-left corner of a cell is; far beyond the view, only roughly.
    pub(crate) fn pixel_of(&self, cell: &Point) -> Pixels {
        self.pixel_at([&cell.x, &cell.y].map(|place| place << FRACTION_BITS))
    }

    fn pixel_at(&self, position: [BigInt; 2]) -> Pixels {
        const FAR: f64 = 1e7;
        let whole = self.scale.floor().max(0.0);
        let offset = |axis: usize| in_units(&(&position[axis] - &self.centre[axis]), whole as u32);
        self.tiling.sheared([0, 1].map(|axis| (offset(axis) / (self.scale - whole).exp2()).clamp(-FAR, FAR)))
    }
}

/// A fixed-point distance in units of 2^`level` cells.
pub(super) fn in_units(distance: &BigInt, level: u32) -> f64 {
    (distance >> level).to_f64().unwrap_or(f64::MAX) / f64::from(FRACTION_BITS).exp2()
}
