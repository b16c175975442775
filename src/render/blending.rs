//! The arithmetic of blending numbers and colours, as WGSL has it built in.

/// Red, green and blue, each from 0 to 255.
pub(super) type Colour = [f32; 3];

/// Unpacks a colour from the form 0xRRGGBB.
pub(super) fn colour(packed: u32) -> Colour {
    [16, 8, 0].map(|shift| f32::from((packed >> shift) as u8))
}

pub(super) fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

pub(super) fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    [0, 1, 2].map(|at| lerp(from[at], to[at], share))
}

/// Returns where `value` lies between `from` and `to`, clamped to the range from 0 to 1.
pub(super) fn between(from: f32, to: f32, value: f32) -> f32 {
    ((value - from) / (to - from)).clamp(0.0, 1.0)
}

/// Returns how light a packed colour looks, from 0 to 1.
pub(super) fn luminance(packed: u32) -> f32 {
    let [red, green, blue] = colour(packed);
    (0.3 * red + 0.59 * green + 0.11 * blue) / 255.0
}
