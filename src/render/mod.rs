//! Draws a world: with wgpu to a window or an image, or on the processor where there is no graphics driver.

#[cfg(feature = "window")]
mod afterglow;
#[cfg(feature = "gpu")]
mod draw;
mod image;
#[cfg(feature = "gpu")]
mod layer;
mod offscreen;
mod palette;
#[cfg(feature = "gpu")]
mod renderer;
mod request;
#[cfg(feature = "gpu")]
mod shader;
mod software;
#[cfg(all(test, feature = "window"))]
mod tests;

#[cfg(feature = "window")]
pub(crate) use self::afterglow::Effects;
#[cfg(feature = "window")]
pub(crate) use self::draw::begin_pass;
pub(crate) use self::image::Image;
pub(crate) use self::offscreen::OffscreenRenderer;
pub(crate) use self::palette::Palette;
#[cfg(feature = "gpu")]
pub(crate) use self::renderer::Renderer;
pub(crate) use self::request::RenderRequest;
