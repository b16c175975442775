//! [`Camera`], the position and zoom of a view. The centre is an exact fixed-point number of any size, and floats hold
//! only offsets from it, so the picture is as steady at 2^200 as at the origin.

use num_bigint::{BigInt, BigUint};
use num_traits::{FromPrimitive, ToPrimitive};

use super::tiling::{SMALLEST_POLYGON, Tiling, hexagon_at, triangle_at};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::BookmarkView;
use crate::limits::TREE_LEVEL;
use crate::numbers::log2;
use crate::world::{Spec, Topology};

/// An x and a y in physical pixels: either an offset from the middle of the view, or the view's size.
pub(crate) type Pixels = [f64; 2];

/// The number of binary digits after the point in a fixed-point position.
pub(super) const FRACTION_BITS: u32 = 32;

/// A view that is fitted to an area is at least this many times as wide and as high as the area.
const MARGIN: f64 = 1.08;

/// The position and zoom of a view of a world.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Camera {
    /// The position at the middle of the view, in cells, as fixed-point numbers with [`FRACTION_BITS`] fractional bits.
    centre: [BigInt; 2],
    /// The zoom. One pixel spans 2^`scale` cells, so a larger scale is further out.
    scale: f64,
    pub(crate) tiling: Tiling,
}

impl Camera {
    /// The scale of the closest zoom, at which a cell is 128 pixels wide.
    const CLOSEST: f64 = -7.0;
    /// The largest that a cell should be drawn, in logical points, when the view zooms to fit a pattern. Without a
    /// limit, a lone glider would fill the view.
    pub(crate) const LARGEST_FITTED_CELL: f64 = 24.0;

    /// Makes a camera that shows all of `area` with a margin, at a scale no closer than `closest`.
    pub(crate) fn fitted(area: &Rect, view: Pixels, closest: f64, tiling: Tiling) -> Self {
        let middle = |start: &BigInt, length: &BigInt| (start * 2 + length) << (FRACTION_BITS - 1);
        let scale = |length: &BigInt, pixels: f64| log2(length.magnitude()) - (pixels.max(1.0) / MARGIN).log2();
        let width = match tiling {
            Tiling::Squares => area.width.clone(),
            Tiling::Hexagons => &area.width + &area.height / 2,
            // The triangles at each side jut out by half a cell.
            Tiling::Triangles { .. } => &area.width + 1,
        };
        let scale = scale(&width, view[0]).max(scale(&area.height, tiling.unsheared(view)[1])).max(closest);
        Self { centre: [middle(&area.x, &area.width), middle(&area.y, &area.height)], scale, tiling }
    }

    /// Makes a camera that has the middle of `cell` in the middle of the view.
    pub(crate) fn at(cell: &Point, scale: f64, tiling: Tiling) -> Self {
        Self { centre: [&cell.x, &cell.y].map(|place| (place * 2 + 1) << (FRACTION_BITS - 1)), scale, tiling }
    }

    /// Makes a camera whose middle is `cells` away from the top-left corner of the cell `origin`.
    pub(super) fn offset_by(origin: &Point, cells: [f64; 2], scale: f64, tiling: Tiling) -> Self {
        let corner = Self { centre: [&origin.x, &origin.y].map(|place| place << FRACTION_BITS), ..Self::default() };
        Self { centre: corner.position(cells), scale, tiling }
    }

    /// The offset in cells from the top-left corner of the cell `origin` to the middle of the view.
    pub(super) fn offset_from(&self, origin: &Point) -> [f64; 2] {
        [(0, &origin.x), (1, &origin.y)]
            .map(|(axis, place)| in_units(&(&self.centre[axis] - (place << FRACTION_BITS)), 0))
    }

    /// Makes the camera for a bookmark in a view of `size`, on a screen with `pixel_ratio` pixels to a point. On a
    /// torus it shows the copy of the bookmark that is nearest to the cell `near`.
    pub(crate) fn of_bookmark(view: &BookmarkView, near: &Point, spec: Spec, size: Pixels, pixel_ratio: f64) -> Self {
        let (topology, tiling) = (spec.topology, Tiling::of(spec));
        let (closest, furthest) = Self::scale_range(topology);
        let camera = match view {
            BookmarkView::Region(region) => Self::fitted(&topology.copy_nearest(region, near), size, closest, tiling),
            BookmarkView::Centred { cell, scale } => {
                let cell = topology.copy_nearest(&Rect::new(cell.clone(), 1, 1), near).first();
                Self::at(&cell, scale - pixel_ratio.log2(), tiling)
            }
        };
        Self { scale: camera.scale.clamp(closest, furthest), ..camera }
    }

    /// Returns the region that gives this camera again, as nearly as whole cells allow, when it is fitted to a view of
    /// `size`. On a torus the region's middle is on the grid.
    pub(crate) fn region(&self, size: Pixels, topology: Topology) -> Rect {
        let [mut width, mut height] = [size[0], self.tiling.unsheared(size)[1]].map(|pixels| pixels / MARGIN);
        if self.tiling == Tiling::Hexagons {
            // A region of hexagons leans to the left by half its height.
            height = height.min(width);
            width -= height / 2.0;
        } else if self.tiling.is_triangles() {
            width = (width - (-self.scale).exp2()).max(0.0);
        }
        let corner = self.among_squares().position([width, height]);
        let [width, height]: [BigInt; 2] = [0, 1].map(|axis| {
            // Each side is odd, so that the region has the cell in the middle of the view as its own middle.
            (((&corner[axis] - &self.centre[axis]) >> (FRACTION_BITS + 1)) << 1) + 1
        });
        Rect::new(Point::default(), width, height).centred_on(&self.cell_at([0.0; 2], topology))
    }

    /// Returns this camera, zoomed in if need be so that a finite grid is at least one pixel across. An animated move
    /// or a link to another view can zoom out further, but a raster's blocks cannot be wider than the grid.
    pub(crate) fn drawable_on(&self, topology: Topology) -> Self {
        let furthest = topology.grid().map_or(self.scale, |grid| f64::from(grid.width.max(grid.height)).log2());
        Self { scale: self.scale.min(furthest), ..self.clone() }
    }

    /// Returns a camera with the same centre and scale that shows the cells as squares, which is how they are stored.
    pub(crate) fn among_squares(&self) -> Self {
        Self { tiling: Tiling::Squares, ..self.clone() }
    }

    /// Chooses the area to show when zooming to fit. `live` bounds the live cells, and `fixed` bounds the grid or the
    /// obstacles. The area covers both, unless the live cells would be only a speck in it, when it covers them alone.
    pub(crate) fn subject(live: Option<Rect>, fixed: Option<Rect>) -> Rect {
        /// A pattern counts as a speck if the longer side of the grid or the obstacles is over this many times its own.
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

    /// The closest and the furthest scale to which the user may zoom. A finite grid is never shrunk to a speck, or a
    /// torus to a blur of copies.
    pub(crate) fn scale_range(topology: Topology) -> (f64, f64) {
        const LEAST_GRID_PIXELS: f64 = 128.0;
        let fitting = |side: u32| (f64::from(side) / LEAST_GRID_PIXELS).log2().max(0.0);
        (Self::CLOSEST, topology.grid().map_or(TREE_LEVEL.into(), |grid| fitting(grid.width.max(grid.height))))
    }

    /// Moves the view over the world by an offset in pixels.
    pub(crate) fn pan(&mut self, by: Pixels) {
        self.centre = self.position(by);
    }

    /// Changes the scale, while the point at `anchor` stays where it is on the screen.
    pub(crate) fn zoom(&mut self, scale: f64, anchor: Pixels) {
        self.pan(anchor);
        self.scale = scale;
        self.pan(anchor.map(|offset| -offset));
    }

    /// Follows a spaceship that moves by `displacement` in each `period`, from generation `from` to generation `to`.
    /// Rounding errors do not build up, however many calls cover the interval.
    pub(crate) fn travel(&mut self, displacement: &Point, period: u64, from: &BigUint, to: &BigUint) {
        for (centre, distance) in self.centre.iter_mut().zip([&displacement.x, &displacement.y]) {
            let place =
                |generation: &BigUint| ((distance * BigInt::from(generation.clone())) << FRACTION_BITS) / period;
            *centre += place(to) - place(from);
        }
    }

    /// Moves the centre by as much as another camera has moved, which went from the view `from` to the view `to`.
    pub(crate) fn move_as(&mut self, from: &Camera, to: &Camera) {
        self.centre = [0, 1].map(|axis| &self.centre[axis] + &to.centre[axis] - &from.centre[axis]);
    }

    /// Moves the centre and the scale the fraction `share` of the way to those of `goal`.
    pub(crate) fn approach(&mut self, goal: &Camera, share: f64) {
        let parts = BigInt::from_f64(share * f64::from(FRACTION_BITS).exp2()).unwrap_or_default();
        for (centre, goal) in self.centre.iter_mut().zip(&goal.centre) {
            *centre += ((goal - &*centre) * &parts) >> FRACTION_BITS;
        }
        self.scale += (goal.scale - self.scale) * share;
    }

    /// Returns the base-2 logarithm of the distance in cells to the middle of another view, and the direction to it on
    /// the screen as a unit vector.
    pub(super) fn distance_to(&self, other: &Camera) -> (f64, Pixels) {
        let [x, y] = [0, 1].map(|axis| log2((&self.centre[axis] - &other.centre[axis]).magnitude()));
        if self.centre == other.centre {
            return (f64::NEG_INFINITY, [0.0; 2]);
        }
        // At this scale the distance is about one pixel, so floats can hold it however far it is.
        let scale = x.max(y) - f64::from(FRACTION_BITS);
        let way = Self { scale, ..self.clone() }.pixel_of_centre(other);
        let length = way[0].hypot(way[1]);
        (scale + length.log2(), way.map(|pixels| pixels / length))
    }

    /// Centres this view on the point that `other` shows at `offset` from its middle.
    pub(crate) fn centre_on(&mut self, other: &Camera, offset: Pixels) {
        self.centre = other.position(offset);
    }

    /// The offset in pixels from the middle of this view to the middle of another.
    pub(crate) fn pixel_of_centre(&self, other: &Camera) -> Pixels {
        self.pixel_at(other.centre.clone())
    }

    /// The rectangle around all the cells that are at least partly in a view of this size.
    pub(crate) fn visible_area(&self, view: Pixels) -> Rect {
        let corner = |side: f64| self.cell_at(view.map(|length| side * length), Topology::Unbounded);
        let area = Rect::between(&corner(-0.5), &corner(0.5));
        // A triangle is two cells wide, so the next column can reach into the view in another row.
        if self.shows_triangles() { area.widened(&1.into()) } else { area }
    }

    /// Whether the cells are triangles, and large enough to be drawn as such.
    pub(crate) fn shows_triangles(&self) -> bool {
        self.tiling.is_triangles() && (-self.scale).exp2() as f32 >= SMALLEST_POLYGON
    }

    /// The fixed-point position in the world that is shown at `offset` from the middle of the view.
    pub(super) fn position(&self, offset: Pixels) -> [BigInt; 2] {
        let (whole, offset) = (self.scale.floor(), self.tiling.unsheared(offset));
        [0, 1].map(|axis| {
            let mantissa = BigInt::from_f64(offset[axis] * (self.scale - whole + f64::from(FRACTION_BITS)).exp2())
                .unwrap_or_default();
            &self.centre[axis] + if whole >= 0.0 { mantissa << whole as u32 } else { mantissa >> -whole as u32 }
        })
    }

    /// The cell that is shown at `offset` from the middle of the view. On a torus or a tube it is wrapped onto the
    /// grid.
    pub(crate) fn cell_at(&self, offset: Pixels, topology: Topology) -> Point {
        let position = self.position(offset);
        let [x, y] = position.each_ref().map(|place| place >> FRACTION_BITS);
        let within = [(&position[0], &x), (&position[1], &y)]
            .map(|(place, cell)| in_units(&(place - (cell << FRACTION_BITS)), 0) as f32);
        let square = Point::new(x, y);
        let [across, down] = match self.tiling {
            Tiling::Hexagons => hexagon_at(within).0,
            _ if self.shows_triangles() => triangle_at(within, self.tiling.points_up(&square)).cell,
            _ => [0.0; 2],
        };
        topology.original(&square.plus(&Point::new(across as i32, down as i32)))
    }

    /// The offset in pixels from the middle of the view to a cell's top-left corner. It is clamped for a cell far
    /// outside the view.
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

/// Converts a fixed-point distance to a float, in units of 2^`level` cells.
pub(super) fn in_units(distance: &BigInt, level: u32) -> f64 {
    (distance >> level).to_f64().unwrap_or(f64::MAX) / f64::from(FRACTION_BITS).exp2()
}
