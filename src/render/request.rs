//! What a picture is of, and the numbers from which the shader or the processor colours it.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::palette::Palette;
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::engine::{Drawable, Version};
use crate::uniform::uniform;
use crate::view::{Camera, Framing, Pixels, Region};
use crate::world::{Census, Topology};

pub(super) const TORUS: u32 = 1;
pub(super) const BOUNDED: u32 = 2;

uniform! {
    /// Lengths and positions are in pixels, and positions count from the view's corner.
    pub(super) struct ViewParams {
        /// The view's corner in the target.
        left: f32,
        top: f32,
        blocks_per_pixel: f32,
        /// 1 where a block is a few cells, and 0 where it is very many.
        graininess: f32,
        mean_shade: f32,
        contrast: f32,
        /// How far a block with any obstacle in it takes their colour.
        wall_weight: f32,
        /// How much the copies of a torus are dimmed. They are once most of it is in view.
        copy_dimming: f32,
        line_width: f32,
        line_strength: f32,
        /// A cell whose coordinates are multiples of ten.
        tenth_x: f32,
        tenth_y: f32,
        edges: u32,
        grid_left: f32,
        grid_top: f32,
        grid_right: f32,
        grid_bottom: f32,
        background: u32,
        sparse: u32,
        middle: u32,
        full: u32,
        obstacle: u32,
        line: u32,
        tenth_line: u32,
        edge: u32,
        outside: u32,
        trail: u32,
    }
}

/// One picture of a world.
#[derive(Clone, Copy)]
pub(crate) struct RenderRequest<'a> {
    pub(crate) cells: &'a Planes<Drawable>,
    #[cfg_attr(not(feature = "gpu"), expect(dead_code, reason = "only a renderer on a device keeps rasters"))]
    pub(crate) versions: &'a Planes<Version>,
    pub(crate) census: &'a Census,
    pub(crate) topology: Topology,
    pub(crate) camera: &'a Camera,
    /// The part of the target to fill, in pixels; not empty.
    pub(crate) corner: [u32; 2],
    pub(crate) size: [u32; 2],
    /// Pixels to a point, which sets the weight of lines.
    pub(crate) pixel_ratio: f32,
    pub(crate) palette: &'a Palette,
}

uniform! {
    /// The size of a raster, and the two mappings onto it.
    pub(super) struct Placement {
        width: f32,
        height: f32,
        start_x: f32,
        start_y: f32,
        seam_x: f32,
        seam_y: f32,
        period_x: f32,
        period_y: f32,
        restart_x: f32,
        restart_y: f32,
    }
}

impl Placement {
    pub(super) fn new(framing: &Framing, region: &Region) -> Self {
        let [x, y] = framing.mapping(region);
        Self {
            width: region.size[0] as f32,
            height: region.size[1] as f32,
            start_x: x.start as f32,
            start_y: y.start as f32,
            seam_x: x.seam as f32,
            seam_y: y.seam as f32,
            period_x: x.period as f32,
            period_y: y.period as f32,
            restart_x: x.restart as f32,
            restart_y: y.restart as f32,
        }
    }
}

impl<'a> RenderRequest<'a> {
    /// A picture that fills the whole of its target, with a pixel to a point.
    pub(crate) fn filling(
        size: [u32; 2],
        (cells, census): &'a (Planes<Drawable>, Census),
        versions: &'a Planes<Version>,
        topology: Topology,
        camera: &'a Camera,
        palette: &'a Palette,
    ) -> Self {
        Self { cells, versions, census, topology, camera, corner: [0; 2], size, pixel_ratio: 1.0, palette }
    }

    /// Within the rectangle around the live cells, or on the plane within the view if that is larger.
    fn mean_density(&self) -> f64 {
        let Some(bounds) = &self.census.bounds else { return 0.0 };
        let fraction = (BigInt::from(self.census.population.clone()) << 32u32) / (&bounds.width * &bounds.height);
        let density = fraction.to_f64().unwrap_or(0.0) / 32f64.exp2();
        let in_view = (f64::from(self.size[1]) * self.camera.scale().exp2()).powi(2);
        let over_view = self.census.population.to_f64().unwrap_or(f64::INFINITY) / in_view;
        if self.topology == Topology::Unbounded { density.min(over_view) } else { density }
    }

    /// From afar a thin wall would be lost in a soup, so obstacles are drawn over it as long as most blocks have none.
    fn wall_weight(&self, level: f32) -> f32 {
        let area = self.topology.grid().map_or_else(|| self.cells.obstacles.area(), |grid| grid.rect());
        let size = |number: &BigInt| number.to_f64().map_or(f64::INFINITY, f64::log2);
        let share = size(&self.census.obstacles.clone().into()) - size(&area.width) - size(&area.height);
        let in_a_block = (share + 2.0 * f64::from(level)).exp2() as f32;
        if level > 0.0 && in_a_block < 1.0 { 0.9 * (1.0 - in_a_block).powi(2) } else { 0.0 }
    }

    pub(super) fn view(&self) -> ViewParams {
        let half: Pixels = self.size.map(|side| f64::from(side) / 2.0);
        let pixel_of = |cell: &Point| [0, 1].map(|axis| (self.camera.pixel_of(cell)[axis] + half[axis]) as f32);
        let centre = self.camera.cell_at([0.0; 2], Topology::Unbounded);
        let in_grid = self.camera.cell_at([0.0; 2], self.topology);
        // On a torus, the copy that is in the middle of the view.
        let shift = centre.minus(&in_grid);
        let tens = |place: &BigInt| place - place.mod_floor(&10.into());
        let [tenth_x, tenth_y] = pixel_of(&Point::new(tens(&in_grid.x), tens(&in_grid.y)).plus(&shift));
        let corners = self.topology.grid().map(|grid| [grid.corner(), grid.rect().last().plus(&Point::new(1, 1))]);
        let [[grid_left, grid_top], [grid_right, grid_bottom]] =
            corners.unwrap_or_default().map(|corner| pixel_of(&corner.plus(&shift)));
        let points_per_cell = (-self.camera.scale()).exp2() as f32 / self.pixel_ratio;
        let level = self.camera.scale().ceil() as f32;
        let periods_across =
            (self.size[0] as f32 / (grid_right - grid_left)).min(self.size[1] as f32 / (grid_bottom - grid_top));
        let &Palette { background, sparse, middle, full, obstacle, line, tenth_line, edge, outside, trail, .. } =
            self.palette;
        ViewParams {
            left: self.corner[0] as f32,
            top: self.corner[1] as f32,
            blocks_per_pixel: (self.camera.scale() - self.camera.scale().ceil().max(0.0)).exp2() as f32,
            graininess: (1.0 - (level - 1.0) / 3.0).clamp(0.0, 1.0),
            mean_shade: self.mean_density().sqrt() as f32,
            contrast: ((level - 2.0).exp2() - 1.0).clamp(0.0, 15.0),
            wall_weight: self.wall_weight(level),
            copy_dimming: 0.6 * (2.0 * periods_across - 1.0).clamp(0.0, 1.0),
            line_width: self.pixel_ratio.round().max(1.0),
            line_strength: ((points_per_cell - 5.0) / 5.0).clamp(0.0, 1.0),
            tenth_x,
            tenth_y,
            edges: match self.topology {
                Topology::Unbounded => 0,
                Topology::Torus(_) => TORUS,
                Topology::Bounded(_) => BOUNDED,
            },
            grid_left,
            grid_top,
            grid_right,
            grid_bottom,
            background,
            sparse,
            middle,
            full,
            obstacle,
            line,
            tenth_line,
            edge,
            outside,
            trail,
        }
    }
}
