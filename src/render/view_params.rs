//! The numbers from which the shader or the processor colours a picture: the view's parameters, and the placement of
//! each raster in the view.

use num_bigint::BigInt;
use num_integer::Integer;

use super::ages::SHADES_A_GENERATION;
use super::blending::between;
use super::clouds::Clouds;
use super::icons::ShownIcons;
use super::palette::Palette;
use super::request::RenderRequest;
use super::view_mode::ViewMode;

use crate::cells::geometry::Point;
use crate::numbers::log2;
use crate::uniform::uniform;
use crate::view::{Framing, Pixels, Region, TRIANGLE_HEIGHT, Tiling};
use crate::world::Topology;

/// The values of `ViewParams::edges`, which is 0 on the plane.
pub(super) const TORUS: u32 = 1;
pub(super) const BOUNDED: u32 = 2;

/// Roughly the shade (the square root of the density) of Life's ash. Activity is dimmed when much of the view is
/// active, and a view that is sparser than this is dimmed less.
const ASH_SHADE: f32 = 0.16;

/// The width in points of the *fringe*: the strip around a torus in which its copies are never hidden completely.
const FRINGE: f32 = 22.0;

uniform! {
    /// The parameters of a view. Lengths and positions are in pixels, and positions count from the view's corner.
    pub(super) struct ViewParams {
        /// The view's corner in the target.
        left: f32,
        top: f32,
        /// The middle of the view, and then the middle of the *view of squares*, which is the view before it is sheared
        /// for hexagons or stretched for triangles. The two are the same for square cells. All the positions below are
        /// in the view of squares.
        middle_x: f32,
        middle_y: f32,
        square_middle_x: f32,
        square_middle_y: f32,
        is_hexagonal: u32,
        is_triangular: u32,
        /// Whether the cell at `tenth_x` and `tenth_y` is a triangle that points up.
        tenth_points_up: u32,
        /// Whether the raster of live cells also has colours.
        has_states: u32,
        cell_pixels: f32,
        /// How much to fade a block that is only partly alive. It is 1 where a block is a few cells, so that one live
        /// cell does not light all of it, and falls to 0 where a block has 256 cells or more.
        graininess: f32,
        /// The shade of a block that has the world's mean density.
        mean_shade: f32,
        /// The factor by which differences from the mean shade are magnified.
        contrast: f32,
        shows_activity: u32,
        shows_age: u32,
        /// How far away the view is: 0 where active cells are coloured one by one, and 1 where activity is drawn as a
        /// glow.
        distance: f32,
        /// From afar, an active block glows with the strength `least_glow + exposure * shade`, where its shade grows
        /// with the fraction of its cells that are active.
        least_glow: f32,
        exposure: f32,
        /// How strongly a halo is drawn around activity close up, from 0 to 1.
        halo: f32,
        /// The values of [`Clouds`]. Their weight is 0 if the picture has none.
        cloud_weight: f32,
        cloud_mean: f32,
        cloud_contrast: f32,
        crowded_shade: f32,
        /// The value in the raster of ages at which a trail has faded completely, or 1 if there are no trails. That
        /// raster is 1 where a block is active, and falls toward 0 with the time since it last was.
        trail_end: f32,
        /// How strongly cells that have just died are drawn, from 0 to 1.
        fading_strength: f32,
        /// A block whose shade in the raster of obstacles is below `wall_from` has scattered obstacles, which only tint
        /// the background. One above `wall_to` is a wall, which is drawn over the cells. In between, the wall fades in.
        wall_from: f32,
        wall_to: f32,
        /// How much the repeated copies of a torus are hidden, from 0 to 1, and the width of their [`FRINGE`].
        copy_hiding: f32,
        fringe: f32,
        /// How far the [`ShownIcons`] have faded in, or 0 if there are none, and the side of each in its sheet.
        icon_strength: f32,
        icon_side: f32,
        icons_are_tinted: u32,
        line_width: f32,
        line_strength: f32,
        /// The number of cells between major grid lines.
        major_spacing: f32,
        /// The corner of a cell near the middle at which major lines cross. Grid lines are measured from it.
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
        settled: u32,
        faint: u32,
        vivid: u32,
        obstacle: u32,
        line: u32,
        tenth_line: u32,
        edge: u32,
        outside: u32,
        trail: u32,
        fading: u32,
        /// Whether cells have the colours of a script's theme. A live cell then goes from `full` to `long_alive` as it
        /// ages, and one that has died goes from `just_dead` to `long_dead`.
        is_themed: u32,
        long_alive: u32,
        just_dead: u32,
        long_dead: u32,
        /// The factors that turn a live and a dead cell's loss of youth into its progress between those colours.
        alive_pace: f32,
        dead_pace: f32,
    }
}

impl RenderRequest<'_> {
    pub(super) fn view_params(&self) -> ViewParams {
        let (half, squares): (Pixels, _) =
            (self.square_size().map(|side| f64::from(side) / 2.0), self.camera.among_squares());
        let pixel_of = |cell: &Point| [0, 1].map(|axis| (squares.pixel_of(cell)[axis] + half[axis]) as f32);
        let centre = self.camera.cell_at([0.0; 2], Topology::Unbounded);
        let in_grid = self.camera.cell_at([0.0; 2], self.topology);
        // On a torus, positions refer to the copy of the grid that is in the middle of the view.
        let shift = centre.minus(&in_grid);
        let (major_spacing, major_start) = match self.paused_at.filter(|_| self.rule.has_blocks()) {
            Some(generation) => (2, u32::from(generation.bit(0))),
            None => (self.palette.major_spacing, self.palette.major_offset),
        };
        let tens = |place: &BigInt| place - place.mod_floor(&major_spacing.max(1).into()) + major_start;
        let tenth = Point::new(tens(&in_grid.x), tens(&in_grid.y)).plus(&shift);
        let [tenth_x, tenth_y] = pixel_of(&tenth);
        let corners = self.topology.extent().map(|all| [all.first(), all.last().plus(&Point::new(1, 1))]);
        let [[grid_left, grid_top], [grid_right, grid_bottom]] =
            corners.unwrap_or_default().map(|corner| pixel_of(&corner.plus(&shift)));
        let (points_per_cell, level) = (self.points_per_cell(), self.camera.scale().ceil() as f32);
        let &Palette { background, sparse, middle, full, faint, vivid, line, tenth_line, edge, outside, .. } =
            self.palette;
        let ([wall_from, wall_to], clouds) = (self.wall_shades(level.into()), Clouds::of(self));
        let is_blended = self.view_mode == ViewMode::Blended;
        let shows_age = self.activity.is_some() && self.view_mode == ViewMode::Age;
        // The less of the view is active, the more brightly activity is drawn, so that the last few gliders still show.
        let mean_shade = self.mean_density().sqrt() as f32;
        let alight = self.lit_share(level).sqrt() * (mean_shade / ASH_SHADE).min(1.0);
        let icons = ShownIcons::of(self);
        // Trails take the place of a theme's ramps.
        let ramps = self.palette.theme.as_ref().filter(|_| self.is_themed() && !self.has_trails);
        let pace = |generations: u32| 255.0 / (SHADES_A_GENERATION * generations.max(1)) as f32;
        ViewParams {
            left: self.corner[0] as f32,
            top: self.corner[1] as f32,
            middle_x: self.size[0] as f32 / 2.0,
            middle_y: self.size[1] as f32 / 2.0,
            square_middle_x: half[0] as f32,
            square_middle_y: half[1] as f32,
            has_states: (self.rule.states() > 2).into(),
            is_hexagonal: (self.camera.tiling == Tiling::Hexagons).into(),
            is_triangular: self.camera.tiling.is_triangles().into(),
            tenth_points_up: self.camera.tiling.points_up(&tenth).into(),
            cell_pixels: (-self.camera.scale()).exp2() as f32,
            graininess: (1.0 - (level - 1.0) / 3.0).clamp(0.0, 1.0),
            mean_shade,
            contrast: ((level - 2.0).exp2() - 1.0).clamp(0.0, 15.0),
            shows_activity: self.shown_activity().is_some().into(),
            shows_age: shows_age.into(),
            distance: between(0.0, 1.25, self.camera.scale() as f32),
            least_glow: 0.7 * (1.0 - alight).powi(2),
            exposure: (0.75 + 0.35 * (level - 1.0).clamp(0.0, 6.0)) * (1.0 - alight.powi(4)) + alight.powi(4),
            halo: if is_blended && self.has_afterglow { between(8.0, 4.0, points_per_cell) } else { 0.0 },
            cloud_weight: clouds.map_or(0.0, |clouds| clouds.weight),
            cloud_mean: clouds.map_or(0.0, |clouds| clouds.activity.typical_shade(self.topology)),
            cloud_contrast: clouds.map_or(0.0, |clouds| clouds.contrast()),
            crowded_shade: clouds.map_or(1.0, |clouds| clouds.crowded_shade()),
            trail_end: self.ages().filter(|_| self.has_trails).map_or(1.0, |ages| ages.trail_end()),
            fading_strength: self.fading(),
            wall_from,
            wall_to,
            copy_hiding: self.copy_hiding([grid_left, grid_top], [grid_right, grid_bottom]),
            fringe: (FRINGE * self.pixel_ratio).min((grid_right - grid_left).min(grid_bottom - grid_top) / 12.0),
            icon_strength: icons.as_ref().map_or(0.0, |icons| icons.strength),
            icon_side: icons.as_ref().map_or(1.0, |icons| icons.sheet().side as f32),
            icons_are_tinted: icons.is_some_and(|icons| icons.set.is_tinted).into(),
            line_width: self.pixel_ratio.round().max(1.0),
            line_strength: match self.palette.has_grid {
                None => between(5.0, 10.0, points_per_cell),
                Some(true) => between(3.5, 3.99, points_per_cell),
                Some(false) => 0.0,
            },
            major_spacing: major_spacing.max(1) as f32,
            tenth_x,
            tenth_y,
            edges: match self.topology {
                Topology::Unbounded => 0,
                Topology::Torus(_) | Topology::Tube(_) => TORUS,
                Topology::Bounded(_) | Topology::Glued(_) | Topology::Strip(_) => BOUNDED,
            },
            grid_left,
            grid_top,
            grid_right,
            grid_bottom,
            background,
            sparse,
            middle,
            full,
            settled: if is_blended { self.palette.settled } else { sparse },
            faint,
            vivid,
            obstacle: self.palette.obstacle_under(self.rule),
            line,
            tenth_line: if major_spacing == 0 { line } else { tenth_line },
            edge,
            outside,
            trail: self.palette.trail,
            fading: self.palette.fading,
            is_themed: self.is_themed().into(),
            long_alive: ramps.map_or(full, |ramps| ramps.alive[1]),
            just_dead: ramps.map_or(self.palette.trail, |ramps| ramps.dead[0]),
            long_dead: ramps.map_or(self.palette.trail, |ramps| ramps.dead[1]),
            alive_pace: ramps.map_or(0.0, |ramps| pace(ramps.ramp_lengths[0])),
            dead_pace: ramps.map_or(0.0, |ramps| pace(ramps.ramp_lengths[1].saturating_sub(1))),
        }
    }

    /// Returns how much to hide the copies of a torus or a tube, given the corners of the one in the view's middle.
    /// They are hidden when that one fits in the view, where they would only repeat it. They come back as it is panned
    /// aside, so that a pattern can be followed across a seam, unless it is so small that they would be a wallpaper.
    fn copy_hiding(&self, start: [f32; 2], end: [f32; 2]) -> f32 {
        let (mut least_periods, mut most_aside) = (f32::MAX, 0f32);
        for axis in (0..2).filter(|&axis| self.topology.periods()[axis].is_some()) {
            let (period, middle) = (end[axis] - start[axis], self.square_size()[axis] as f32 / 2.0);
            let stretch = if axis == 1 && self.camera.tiling.is_triangles() { TRIANGLE_HEIGHT as f32 } else { 1.0 };
            least_periods = least_periods.min(self.size[axis] as f32 / stretch / period);
            most_aside = most_aside.max(((start[axis] + end[axis]) / 2.0 - middle).abs() / period);
        }
        between(0.7, 0.98, least_periods) * between(0.45, 0.15, most_aside).max(between(1.3, 2.0, least_periods))
    }

    /// Estimates the fraction of the blocks 2^`level` cells wide that have any activity, from the fraction that was
    /// measured for blocks 32 cells wide.
    fn lit_share(&self, level: f32) -> f32 {
        // Patches of activity are about 32 cells wide, so a larger block has about this many independent chances of
        // touching one.
        let places = (0.5 + (level - 6.0).exp2()).max(1.0).powi(2);
        1.0 - (1.0 - self.activity.map_or(0.0, |activity| activity.share as f32)).powf(places.min(1e6))
    }

    /// Returns the shades between which a block of `level` goes from scattered obstacles to a wall. From afar a thin
    /// wall would be lost in a soup, so walls are drawn over the cells. A block is part of a wall if it has several
    /// standard deviations more obstacles than an even scattering would give it.
    fn wall_shades(&self, level: f64) -> [f32; 2] {
        let Some(area) = self.cells.fixed_area(self.topology).filter(|_| level > 0.0) else { return [2.0, 3.0] };
        let share =
            (log2(&self.census.obstacles) - log2(area.width.magnitude()) - log2(area.height.magnitude())).exp2();
        let (one, mean) = ((-2.0 * level).exp2(), (share.log2() + 2.0 * level).exp2());
        // A raster's shades are rounded up to a byte. Raise the thresholds by one step, so that rounding alone cannot
        // make evenly scattered obstacles look like a wall.
        let rounding = if mean > 1.0 { 1.0 / 255.0 } else { 0.0 };
        let shade = |deviations: f64, more: f64| {
            ((share + deviations * (share * one).sqrt() + more * one).sqrt() + rounding) as f32
        };
        // Where a block has few obstacles on average, their count is skewed, and chance goes further above the mean
        // than the standard deviation suggests.
        let skew = 2.0 * mean.min(1.0).powf(0.25);
        [shade(3.5, 0.5 + skew), shade(5.5, 0.9 + skew) + 1e-4]
    }
}

uniform! {
    /// The size of a raster in blocks, and how a view's pixels map onto it. Along each axis, a pixel's position in the
    /// raster is `p = start + pixel * blocks_per_pixel`. Where a torus wraps round, which is from `p = seam` on, it is
    /// `restart + (p - seam) % period` instead.
    pub(super) struct Placement {
        width: f32,
        height: f32,
        blocks_per_pixel: f32,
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
    /// The placement of a raster that has no blocks, so that nothing is drawn from it.
    #[cfg(feature = "gpu")]
    pub(super) const BLANK: Self = Self {
        width: 0.0,
        height: 0.0,
        blocks_per_pixel: 1.0,
        start_x: 0.0,
        start_y: 0.0,
        seam_x: 0.0,
        seam_y: 0.0,
        period_x: 1.0,
        period_y: 1.0,
        restart_x: 0.0,
        restart_y: 0.0,
    };

    pub(super) fn new(framing: &Framing, region: &Region) -> Self {
        let [x, y] = framing.mapping(region);
        Self {
            width: region.size[0] as f32,
            height: region.size[1] as f32,
            blocks_per_pixel: framing.blocks_per_pixel as f32,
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
