//! Colours a picture on the processor, for machines with no graphics driver. It follows `shaders/world.wgsl`
//! function for function.

use std::ops::Range;

use super::blending::{Colour, between, colour, lerp, mix};
use super::clouds::Clouds;
use super::icons::ShownIcons;
use super::image::Image;
use super::polygons::{self, has_square_cells, straightened, stretched, to_outline, unsheared};
use super::request::RenderRequest;
use super::sampling::{SampledRaster, Surroundings};
use super::view_params::{BOUNDED, TORUS, ViewParams};
use crate::cells::Plane;
use crate::engine::Drawable;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;
use crate::view::{self, ColourTable, Extent};

/// The shade at which a block is as bright as the middle of the palette: a density of about 20%.
const MIDDLE_SHADE: f32 = 0.45;
/// The most by which contrast enhancement may raise or lower a shade, on a scale from 0 to 1.
const STRETCH: f32 = 0.2;
/// In a view whose mean shade is below this, cells are brightened by up to [`LIFT`].
const NEARLY_EMPTY: f32 = 0.03;
const LIFT: f32 = 0.4;
/// The brightness of the thinnest ash in a picture of activity, from 0 for the background to 1 for the sparse colour.
const ASH: f32 = 0.3;
/// How strongly activity must glow, on a scale from 0 to 1, to have the palette's `faint` colour. A weaker glow fades
/// out, and a stronger one goes through `vivid` to `full`.
const FAINT_GLOW: f32 = 0.25;
/// The opacity, close up, of the halo in the middle of a place where every cell is active.
const CLOSE_HALO: f32 = 0.55;
/// The glow of a cloud of the mean shade, and the most by which another cloud's glow differs from that.
const CLOUD_GLOW: f32 = 0.25;
const CLOUD_SWING: f32 = 0.4;
/// Clouds begin to show at this fraction of the shade at which a place is fully crowded.
const CROWDING_FROM: f32 = 0.33;
/// The opacity of the hidden copies of a torus, right beside its edge.
const FRINGE_OPACITY: f32 = 0.45;
/// A line that would lie exactly between two pixels is moved by this many pixels, so that rounding errors cannot put it
/// on either side by chance.
const LINE_BIAS: f32 = 0.013;
/// From afar, activity is drawn as a glow with a sharp core and a soft halo. This is the weight of the core, which
/// comes from the blocks directly under a pixel.
const CORE: f32 = 0.6;
/// The weight of the soft halo in the glow of activity, which comes from blurring the 3 by 3 blocks around a pixel.
const HALO: f32 = 0.55;
/// A trail has its full colour where a block's youth is at least this. Youth is 1 for a block that is active, and falls
/// toward 0 with the time since it last was.
const TRAIL_FULL: f32 = 0.85;
/// Under a rule with its own colours, the opacity of a block that has very few live cells. Denser blocks are more
/// opaque.
const FAINTEST_STATE: f32 = 0.4;

/// Returns the constants above as WGSL, so that the shader colours a picture with the same values.
#[cfg(feature = "gpu")]
pub(super) fn shared_constants() -> String {
    let constants = [
        ("MIDDLE_SHADE", MIDDLE_SHADE),
        ("STRETCH", STRETCH),
        ("NEARLY_EMPTY", NEARLY_EMPTY),
        ("LIFT", LIFT),
        ("ASH", ASH),
        ("FAINT_GLOW", FAINT_GLOW),
        ("CLOSE_HALO", CLOSE_HALO),
        ("CLOUD_GLOW", CLOUD_GLOW),
        ("CLOUD_SWING", CLOUD_SWING),
        ("CROWDING_FROM", CROWDING_FROM),
        ("FRINGE_OPACITY", FRINGE_OPACITY),
        ("LINE_BIAS", LINE_BIAS),
        ("CORE", CORE),
        ("HALO", HALO),
        ("TRAIL_FULL", TRAIL_FULL),
        ("FAINTEST_STATE", FAINTEST_STATE),
        ("SMALLEST_POLYGON", view::SMALLEST_POLYGON),
        ("TRIANGLE_HEIGHT", view::TRIANGLE_HEIGHT as f32),
        ("ROW_SPACING", view::ROW_SPACING as f32),
    ];
    constants.map(|(name, value)| format!("const {name} = {value:?};\n")).concat()
}

struct Rasters {
    live: SampledRaster,
    obstacles: SampledRaster,
    active_cells: SampledRaster,
    ages: SampledRaster,
    clouds: SampledRaster,
    /// The picture's icons, with the raster of each cell's state.
    icons: Option<(ShownIcons, SampledRaster)>,
}

impl Rasters {
    /// Makes the rasters that the pixel rows in `band` need. They are rows of the view of squares.
    /// `states` holds the state's planes, which are read only if the rule has colours or icons of its own.
    fn new(request: &RenderRequest, states: &[Plane], band: Range<u32>) -> Result<Self> {
        let of_cells = |cells: Option<&Drawable>| match cells.and_then(|cells| Some((cells.on_host()?, cells.area()))) {
            Some((plane, area)) if !plane.is_blank() => {
                let extent = Extent::new(area, request.topology);
                SampledRaster::new(&extent, request, band.clone(), |region| view::raster(plane, &extent, region))
            }
            _ => Ok(SampledRaster::default()),
        };
        let ages =
            request.ages().and_then(|ages| Some((ages, ages.extent(request.topology)?))).map(|(ages, extent)| {
                SampledRaster::new(&extent, request, band.clone(), |region| ages.raster(&extent, region))
            });
        let clouds = Clouds::of(request).and_then(|clouds| {
            let extent = clouds.extent(request)?;
            Some(SampledRaster::new(&extent, request, band.clone(), |region| clouds.raster(&extent, region)))
        });
        let coloured = |colour_table: &ColourTable| {
            let extent = Extent::new(request.cells.state_area(), request.topology);
            let fill = |region: &_| view::coloured_raster(states, colour_table, &extent, region);
            SampledRaster::coloured(&extent, request, band.clone(), fill)
        };
        let live = match request.colour_table() {
            Some(colour_table) => coloured(&colour_table)?,
            None => of_cells(Some(&request.cells.live))?,
        };
        let icons = ShownIcons::of(request).map(|icons| coloured(&icons.state_numbers).map(|states| (icons, states)));
        Ok(Self {
            live,
            obstacles: of_cells(Some(&request.cells.obstacles))?,
            active_cells: of_cells(request.shown_activity().map(|activity| &activity.active_cells.cells))?,
            ages: ages.transpose()?.unwrap_or_default(),
            clouds: clouds.transpose()?.unwrap_or_default(),
            icons: icons.transpose()?,
        })
    }
}

/// Paints a whole picture on the processor. The request's cells must be in main memory.
pub(super) fn paint(request: &RenderRequest) -> Result<Image> {
    let (budget, [width, height]) = (Budget::default(), request.size.map(|side| side as usize));
    budget.require((3 * width * height) as u64, format_args!("a picture of {width} by {height} pixels"))?;
    let mut pixels = Vec::with_capacity(width * height);
    paint_bands(request, budget, |band| {
        pixels.extend_from_slice(band);
        Ok(())
    })?;
    Ok(Image { size: request.size, pixels })
}

/// Paints a picture in bands of as many rows as the budget has room for, and passes each band to `visit`. The request's
/// cells must be in main memory.
pub(crate) fn paint_bands(
    request: &RenderRequest,
    budget: Budget,
    mut visit: impl FnMut(&[[u8; 3]]) -> Result<()>,
) -> Result<()> {
    /// The most memory that painting takes for each pixel: its colour, and its share of the rasters while they are
    /// being made.
    const PIXEL_BYTES: u64 = 24;
    /// The fewest rows in a band. A tree is painted in squares of this many blocks, so thinner bands would repeat work
    /// and save nothing.
    const FEWEST_ROWS: u64 = 32;
    const MOST_BYTES: u64 = 64 << 20;
    let mut states: Vec<Plane> = request.cells.states().filter_map(|plane| plane.on_host().cloned()).collect();
    if request.colour_table().is_some() && states.iter().any(|plane| plane.as_bitmap().is_none()) {
        states = view::aligned_trees(&states, budget)?.into_iter().map(Plane::Tree).collect();
    }
    let (view, [width, height], squares) = (request.view_params(), request.size, request.square_size());
    let rows = (budget.available().min(MOST_BYTES) / PIXEL_BYTES / u64::from(squares[0])).max(FEWEST_ROWS) as u32;
    let mut pixels = Vec::new();
    for top in (0..height).step_by(rows as usize) {
        let bottom = height.min(top + rows);
        // A pixel takes the colour of the middle of its hexagon or triangle, which may lie a cell away.
        let reach = if has_square_cells(&view) { 0.0 } else { view.cell_pixels + 1.0 };
        let [first, end] = [(top, -reach), (bottom, reach + 1.0)]
            .map(|(y, beyond)| ((unsheared(&view, [0.0, y as f32])[1] + beyond) as u32).min(squares[1]));
        let rasters = Rasters::new(request, &states, first..end)?;
        pixels.resize(width as usize * (bottom - top) as usize, [0; 3]);
        pixels.par_chunks_mut(width as usize).enumerate().for_each(|(down, row)| {
            for (x, pixel) in row.iter_mut().enumerate() {
                let among_squares = unsheared(&view, [x, top as usize + down].map(|place| place as f32 + 0.5));
                let cells = polygons::cells_at(&view, among_squares, |sampled| {
                    colour_at(&view, &rasters, sampled, among_squares)
                });
                *pixel = with_lines(&view, cells, among_squares).map(|part| (part + 0.5) as u8);
            }
        });
        visit(&pixels)?;
    }
    Ok(())
}

fn ramp([low, middle, high]: [u32; 3], knee: f32, place: f32) -> Colour {
    mix(mix(colour(low), colour(middle), between(0.0, knee, place)), colour(high), between(knee, 1.0, place))
}

fn glow_colour(view: &ViewParams, strength: f32) -> Colour {
    ramp([view.faint, view.vivid, view.full], 0.5, between(FAINT_GLOW, 1.0, strength))
}

fn brightness(view: &ViewParams, plain: f32, contrast: f32) -> f32 {
    let excess = (plain - view.mean_shade) * contrast;
    let lift = LIFT * (1.0 - view.mean_shade / NEARLY_EMPTY).max(0.0);
    lerp(lift, 1.0, (plain + excess / (1.0 + excess.abs() / STRETCH)).clamp(0.0, 1.0))
}

fn with_clouds(view: &ViewParams, rasters: &Rasters, glow: f32, pixel: [usize; 2]) -> f32 {
    let shade = rasters.clouds.surroundings(pixel, true).mean;
    let excess = (shade - view.cloud_mean) * view.cloud_contrast;
    let cloud = (CLOUD_GLOW + CLOUD_SWING * excess / (1.0 + excess.abs())).max(0.0);
    lerp(glow, cloud, view.cloud_weight * between(CROWDING_FROM, 1.0, shade / view.crowded_shade))
}

fn aged_colour(rasters: &Rasters, [young, old]: [u32; 2], pace: f32, pixel: [usize; 2]) -> (Colour, f32) {
    let known = rasters.ages.cover(pixel, |_| 1.0);
    let lost = rasters.ages.cover(pixel, |youth| 1.0 - youth) / known.max(1e-6);
    (mix(colour(young), colour(old), (lost * pace).clamp(0.0, 1.0)), known)
}

fn with_live(view: &ViewParams, rasters: &Rasters, under: Colour, walled: f32, pixel: [usize; 2]) -> Colour {
    let occupied = rasters.live.cover(pixel, |_| 1.0);
    let plain = rasters.live.cover(pixel, |shade| shade) / occupied.max(1e-6);
    let shade = brightness(view, plain, view.contrast);
    let weight = occupied * lerp(1.0, shade, view.graininess);
    let still =
        || mix(colour(view.background), colour(view.sparse), (ASH + brightness(view, plain, 0.0) * 1.5).min(1.0));
    if view.shows_age != 0 {
        let near = rasters.ages.surroundings(pixel, true);
        let youth = lerp(near.most, near.mean / near.occupied.max(1e-6), view.distance);
        let ink = mix(still(), glow_colour(view, youth), (youth / FAINT_GLOW).min(1.0));
        return mix(under, ink, lerp(occupied, occupied.max(near.occupied), view.distance * (1.0 - view.graininess)));
    }
    if view.shows_activity == 0 {
        return match view.has_states {
            _ if occupied == 0.0 => under,
            0 if view.is_themed != 0 => {
                let (ink, _) = aged_colour(rasters, [view.full, view.long_alive], view.alive_pace, pixel);
                mix(under, ink, occupied * lerp(FAINTEST_STATE, 1.0, shade))
            }
            0 => mix(under, ramp([view.sparse, view.middle, view.full], MIDDLE_SHADE, shade), weight),
            _ => mix(under, rasters.live.tint(pixel, true).0, occupied * lerp(FAINTEST_STATE, 1.0, shade)),
        };
    }
    let near = rasters.active_cells.surroundings(pixel, true);
    let lit = mix(under, colour(view.faint), CLOSE_HALO * view.halo * near.mean * (1.0 - walled));
    let close = mix(lit, colour(if near.most > 0.0 { view.full } else { view.settled }), weight);
    if view.distance == 0.0 {
        return close;
    }
    let glow_of = |near: &Surroundings| view.least_glow * near.occupied + view.exposure * near.mean;
    let mut glow = if near.most > 0.0 {
        CORE * glow_of(&rasters.active_cells.surroundings(pixel, false)) + HALO * glow_of(&near)
    } else {
        0.0
    };
    if view.cloud_weight > 0.0 {
        glow = with_clouds(view, rasters, glow, pixel);
    }
    let far = mix(mix(under, still(), occupied), glow_colour(view, glow), (glow / FAINT_GLOW).min(1.0));
    mix(close, far, view.distance)
}

/// Colours the point `exact` from the cells at `pixel`, which is the pixel it lies in, or the middle of its cell.
fn colour_at(view: &ViewParams, rasters: &Rasters, pixel: [usize; 2], exact: [f32; 2]) -> Colour {
    let mut ground = colour(view.background);
    if view.trail_end < 1.0 {
        ground = mix(
            ground,
            colour(view.trail),
            rasters.ages.cover(pixel, |youth| between(view.trail_end, TRAIL_FULL, youth)),
        );
    } else if view.is_themed != 0 {
        let (dead, share) = aged_colour(rasters, [view.just_dead, view.long_dead], view.dead_pace, pixel);
        ground = mix(ground, dead, share);
    }
    if view.fading_strength > 0.0 {
        ground = mix(ground, colour(view.fading), view.fading_strength * rasters.ages.shade_at(pixel));
    }
    if view.has_states != 0 {
        let (marks, share) = rasters.live.tint(pixel, false);
        ground = mix(ground, marks, share);
    }
    let walled = rasters.obstacles.cover(pixel, |shade| shade.max(0.1));
    let ground = mix(ground, colour(view.obstacle), walled);
    let presence = rasters.obstacles.cover(pixel, |shade| 2.0 * between(view.wall_from, view.wall_to, shade)).min(1.0);
    let mut cells = with_live(view, rasters, ground, walled, pixel);
    if let Some((icons, states)) = &rasters.icons {
        let ([.., state], inset) = states.block_at(pixel);
        let place = [0, 1].map(|axis| inset[axis] + (exact[axis] - pixel[axis] as f32 - 0.5) / view.cell_pixels);
        cells = icons.colour_at(state, place, ground, cells);
    }
    mix(cells, colour(view.obstacle), presence)
}

fn line(view: &ViewParams, distance: f32, width: f32) -> f32 {
    match has_square_cells(view) {
        true => f32::from((distance - LINE_BIAS).abs() < 0.5 * width),
        false => (0.5 * width + 0.5 - distance.abs()).clamp(0.0, 1.0),
    }
}

fn with_lines(view: &ViewParams, mut result: Colour, pixel: [f32; 2]) -> Colour {
    let straight = stretched(view, straightened(view, pixel));
    let lattice = |through: [f32; 2], spacing: [f32; 2]| {
        let [across, down] = [0, 1].map(|axis| {
            let offset = straight[axis] - through[axis];
            line(view, offset - (offset / spacing[axis]).round() * spacing[axis], view.line_width)
        });
        across.max(down)
    };
    if !has_square_cells(view) {
        result = mix(
            result,
            colour(view.tenth_line),
            view.line_strength * line(view, to_outline(view, pixel), view.line_width),
        );
    } else if view.line_strength > 0.0 {
        for (ink, cells) in [(view.line, 1.0), (view.tenth_line, view.major_spacing)] {
            let strength = lattice([view.tenth_x, view.tenth_y], [cells * view.cell_pixels; 2]);
            result = mix(result, colour(ink), view.line_strength * strength);
        }
    }
    let [start, end] =
        [[view.grid_left, view.grid_top], [view.grid_right, view.grid_bottom]].map(|at| stretched(view, at));
    let beyond = |axis: usize| (start[axis] - straight[axis]).max(straight[axis] - end[axis]);
    let distance = beyond(0).max(beyond(1));
    match view.edges {
        TORUS => {
            let nearer = [0, 1].map(|axis| if end[axis].abs() < start[axis].abs() { end[axis] } else { start[axis] });
            let seam = lattice(nearer, [0, 1].map(|axis| end[axis] - start[axis]));
            let opacity = FRINGE_OPACITY * between(view.fringe, 0.0, distance).powi(2);
            let hidden = if distance > 0.5 * view.line_width + 2.0 * LINE_BIAS { 1.0 - opacity } else { 0.0 };
            mix(mix(result, colour(view.edge), 0.8 * seam), colour(view.outside), view.copy_hiding * hidden)
        }
        BOUNDED => {
            let cut_off = mix(result, colour(view.outside), (distance + 0.5).clamp(0.0, 1.0));
            mix(cut_off, colour(view.edge), line(view, distance - view.line_width, 2.0 * view.line_width))
        }
        _ => result,
    }
}
