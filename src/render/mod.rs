//! Draws a world: with wgpu to a window or an image, or on the processor where there is no graphics driver.

mod ages;
#[cfg(feature = "gpu")]
mod calm;
#[cfg(feature = "gpu")]
mod draw;
mod image;
#[cfg(feature = "gpu")]
mod layer;
pub(crate) mod movie;
mod offscreen;
mod palette;
mod placement;
#[cfg(feature = "gpu")]
mod renderer;
mod request;
mod sampling;
#[cfg(feature = "gpu")]
mod shader;
mod software;
mod still;
#[cfg(all(test, feature = "gpu"))]
mod tests;
mod view_mode;
mod view_params;

#[cfg(feature = "gpu")]
pub(crate) use self::draw::{ScreenDraw, begin_pass, read_picture};
pub use self::image::Image;
pub(crate) use self::image::{PixelBands, write_png};
pub(crate) use self::offscreen::OffscreenRenderer;
pub(crate) use self::palette::Palette;
#[cfg(feature = "gpu")]
pub(crate) use self::renderer::Renderer;
pub(crate) use self::request::RenderRequest;
pub(crate) use self::software::paint_bands;
pub use self::still::RenderOptions;
pub(crate) use self::view_mode::ViewMode;
