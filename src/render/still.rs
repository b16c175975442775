//! One picture of a world, with no engine and no graphics driver.

use super::image::Image;
use super::palette::Palette;
use super::request::RenderRequest;
use super::software;
use crate::cells::Rect;
use crate::engine::Drawable;
use crate::error::{Error, Result, quoted};
use crate::limits::RENDERED_SIDE;
use crate::memory::Budget;
use crate::view::{Camera, Tiling};
use crate::world::{Census, World};

/// Options that say what [`World::render`] draws.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct RenderOptions {
    /// The width and the height in pixels, each from 1 to 16,000; by default 640 by 480.
    pub size: [u32; 2],
    /// The cells to fit in the picture, with a small margin; by default those that the window would show.
    pub area: Option<Rect>,
    /// The name of a palette: `dark`, which is the default, `light`, `ember` or `colour-blind`.
    pub palette: Option<String>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self { size: [640, 480], area: None, palette: None }
    }
}

impl World {
    /// Draws the world as the window does: cells in the colours of their states close up, and their density from afar.
    ///
    /// ```
    /// use lifescope::{RenderOptions, World};
    ///
    /// let mut options = RenderOptions::default();
    /// (options.size, options.palette) = ([99, 99], Some("light".into()));
    /// let image = World::default().with_cells([(0, 0)])?.render(&options)?;
    /// let (corner, middle) = (image.pixels()[0], image.pixels()[49 * 99 + 49]);
    /// assert!(corner[0] > 200 && middle[0] < 50);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn render(&self, options: &RenderOptions) -> Result<Image> {
        let (size, spec, budget) = (options.size, self.spec(), Budget::default());
        if !size.iter().all(|side| (1..=RENDERED_SIDE).contains(side)) {
            return Err(Error::invalid(format!("a picture is from 1 to {RENDERED_SIDE} pixels wide and high")));
        }
        let palette = options.palette.as_deref().map_or(Ok(&Palette::DARK), |name| {
            let names = Palette::ALL.map(|palette| palette.name).join(", ");
            Palette::named(name)
                .ok_or_else(|| Error::invalid(format!("palette {}: expected one of {names}", quoted(name))))
        })?;
        options.area.iter().try_for_each(Rect::check)?;
        let cells = self.cells().to_disjoint(budget)?;
        let (census, cells) = (Census::of(&cells, budget)?, cells.map(Drawable::Host));
        let subject = || Camera::subject(census.bounds.clone(), cells.fixed_area(spec.topology));
        let (area, closest) = (options.area.clone().unwrap_or_else(subject), -Camera::LARGEST_FITTED_CELL.log2());
        let camera = Camera::fitted(&area, size.map(f64::from), closest, Tiling::of(spec)).drawable_on(spec.topology);
        software::paint(&RenderRequest::filling(size, &cells, &census, &Default::default(), spec, &camera, palette))
    }
}
