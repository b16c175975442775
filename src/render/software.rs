//! Colours a picture on the processor, for machines with no graphics driver. It follows `shaders/world.wgsl`
//! function for function, but works out what depends on one axis alone once for each row and column.

use rayon::prelude::*;

use super::image::Image;
use super::request::{BOUNDED, Placement, RenderRequest, TORUS, ViewParams};
use crate::cells::{Layer, Planes, Rect};
use crate::error::Result;
use crate::view::{self, Extent, Framing};

/// The shade at which a block is as bright as the middle of the palette: a density of about 20%.
const MIDDLE_SHADE: f32 = 0.45;
/// The most that stretching the contrast moves a shade.
const STRETCH: f32 = 0.2;
/// Below this mean shade, cells are brightened by up to [`LIFT`].
const NEARLY_EMPTY: f32 = 0.03;
const LIFT: f32 = 0.4;

#[cfg(feature = "gpu")]
pub(super) fn shared_constants() -> String {
    let constants =
        [("MIDDLE_SHADE", MIDDLE_SHADE), ("STRETCH", STRETCH), ("NEARLY_EMPTY", NEARLY_EMPTY), ("LIFT", LIFT)];
    constants.map(|(name, value)| format!("const {name} = {value:?};\n")).concat()
}

type Colour = [f32; 3];

fn colour(packed: u32) -> Colour {
    [16, 8, 0].map(|shift| f32::from((packed >> shift) as u8))
}

fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|at| lerp(from[at], to[at], share))
}

/// The two blocks along one axis that a pixel lies over, if they are in the raster, each with its share.
type BlockSpan = [(Option<usize>, f32); 2];

struct Raster {
    shades: Vec<u8>,
    width: usize,
    columns: Vec<BlockSpan>,
    rows: Vec<BlockSpan>,
}

impl Raster {
    fn new(layer: &Layer, area: Rect, request: &RenderRequest, view: &ViewParams) -> Result<Self> {
        let framing = Framing::new(
            request.camera,
            request.size.map(f64::from),
            &Extent { area, boundary: request.topology.boundary() },
        );
        let region = if layer.is_blank() { Default::default() } else { framing.region(0) };
        let at = Placement::new(&framing, &region);
        let spans = |pixels: u32, [blocks, start, seam, period, restart]: [f32; 5]| {
            let in_raster = |pixel: f32| match start + pixel * view.blocks_per_pixel {
                place if place < seam => place,
                place => (place - seam).rem_euclid(period).min(period * 0.999_999_9) + restart,
            };
            let block = |place: f32| (0.0..blocks).contains(&place).then_some(place as usize);
            let span = |pixel: u32| {
                let (first, last) = (in_raster(pixel as f32), in_raster(pixel as f32 + 0.999));
                let near = ((1.0 - (first - first.floor())) / view.blocks_per_pixel).min(1.0);
                [(block(first), near), (block(last), 1.0 - near)]
            };
            (0..pixels).map(span).collect()
        };
        Ok(Self {
            shades: view::raster(layer, &region)?,
            width: region.size[0] as usize,
            columns: spans(request.size[0], [at.width, at.start_x, at.seam_x, at.period_x, at.restart_x]),
            rows: spans(request.size[1], [at.height, at.start_y, at.seam_y, at.period_y, at.restart_y]),
        })
    }

    /// The sum over the occupied blocks under a pixel, weighed by area.
    fn cover(&self, x: usize, y: usize, of_shade: impl Fn(f32) -> f32) -> f32 {
        let mut sum = 0.0;
        for (row, down) in self.rows[y] {
            for (column, across) in self.columns[x] {
                if let Some(shade @ 1..) = row.zip(column).map(|(row, column)| self.shades[row * self.width + column]) {
                    sum += of_shade(f32::from(shade) / 255.0) * across * down;
                }
            }
        }
        sum
    }
}

/// `layers` are the request's own cells, in main memory.
pub(super) fn paint(request: &RenderRequest, layers: Planes<&Layer>) -> Result<Image> {
    let view = request.view();
    let rasters = layers
        .zip(request.cells.as_ref())
        .try_map(|(layer, cells)| Raster::new(layer, cells.area(), request, &view))?;
    let (live, obstacles) = (&rasters.live, &rasters.obstacles);
    let mut pixels = vec![[0; 3]; request.size[0] as usize * request.size[1] as usize];
    pixels.par_chunks_mut(request.size[0] as usize).enumerate().for_each(|(y, row)| {
        for (x, pixel) in row.iter_mut().enumerate() {
            let ground =
                mix(colour(view.background), colour(view.obstacle), obstacles.cover(x, y, |shade| shade.max(0.1)));
            let cells = match live.cover(x, y, |_| 1.0) {
                0.0 => ground,
                occupied => with_live(&view, ground, occupied, live.cover(x, y, |shade| shade)),
            };
            let cells = mix(cells, colour(view.obstacle), view.wall_weight * obstacles.cover(x, y, |_| 2.0).min(1.0));
            *pixel = with_lines(&view, cells, [x, y].map(|place| place as f32 + 0.5)).map(|part| (part + 0.5) as u8);
        }
    });
    Ok(Image { size: request.size, pixels })
}

fn with_live(view: &ViewParams, under: Colour, occupied: f32, shades: f32) -> Colour {
    let plain = shades / occupied.max(1e-6);
    let excess = (plain - view.mean_shade) * view.contrast;
    let lift = LIFT * (1.0 - view.mean_shade / NEARLY_EMPTY).max(0.0);
    let shade = lerp(lift, 1.0, (plain + excess / (1.0 + excess.abs() / STRETCH)).clamp(0.0, 1.0));
    let thin = mix(colour(view.sparse), colour(view.middle), (shade / MIDDLE_SHADE).min(1.0));
    let ink = mix(thin, colour(view.full), (shade - MIDDLE_SHADE).max(0.0) / (1.0 - MIDDLE_SHADE));
    mix(under, ink, occupied * lerp(1.0, shade, view.graininess))
}

fn line(distance: f32, width: f32) -> f32 {
    (0.5 * width + 0.5 - distance.abs()).clamp(0.0, 1.0)
}

fn with_lines(view: &ViewParams, mut result: Colour, pixel: [f32; 2]) -> Colour {
    let lattice = |through: [f32; 2], spacing: [f32; 2]| {
        let [across, down] = [0, 1].map(|axis| {
            let offset = pixel[axis] - through[axis];
            line(offset - (offset / spacing[axis]).round() * spacing[axis], view.line_width)
        });
        across.max(down)
    };
    if view.line_strength > 0.0 {
        for (ink, cells) in [(view.line, 1.0), (view.tenth_line, 10.0)] {
            let strength = lattice([view.tenth_x, view.tenth_y], [cells / view.blocks_per_pixel; 2]);
            result = mix(result, colour(ink), view.line_strength * strength);
        }
    }
    let (start, end) = ([view.grid_left, view.grid_top], [view.grid_right, view.grid_bottom]);
    let beyond = |axis: usize| (start[axis] - pixel[axis]).max(pixel[axis] - end[axis]);
    let distance = beyond(0).max(beyond(1));
    match view.edges {
        TORUS => {
            let nearer = [0, 1].map(|axis| if end[axis].abs() < start[axis].abs() { end[axis] } else { start[axis] });
            let dimmed = mix(result, colour(view.background), if distance > 0.0 { view.copy_dimming } else { 0.0 });
            mix(dimmed, colour(view.edge), 0.8 * lattice(nearer, [0, 1].map(|axis| end[axis] - start[axis])))
        }
        BOUNDED => {
            let cut_off = mix(result, colour(view.outside), (distance + 0.5).clamp(0.0, 1.0));
            mix(cut_off, colour(view.edge), line(distance - view.line_width, 2.0 * view.line_width))
        }
        _ => result,
    }
}
