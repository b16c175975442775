//! The byte that stands for a density.

/// The square root spreads out the low densities that most patterns have, and rounding up keeps a lone cell above 0.
/// `shaders/density.wgsl` does the same.
#[inline(always)]
pub(super) fn shade(density: f32) -> u8 {
    /// Adding this leaves a small whole number in the lowest bits. Unlike `as u8`, that is vectorised.
    const TO_INTEGER: f32 = (1 << 23) as f32;
    ((density.sqrt() * 255.0).ceil() + TO_INTEGER).to_bits() as u8
}
