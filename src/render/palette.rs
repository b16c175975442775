//! The colours of the world, as 0xRRGGBB.

pub(crate) struct Palette {
    pub(crate) background: u32,
    /// Live cells, from the thinnest scattering to solid.
    pub(crate) sparse: u32,
    pub(crate) middle: u32,
    pub(crate) full: u32,
    pub(crate) obstacle: u32,
    pub(crate) line: u32,
    pub(crate) tenth_line: u32,
    pub(crate) edge: u32,
    pub(crate) outside: u32,
}

/// Blue against orange, which also holds for the common kinds of colour blindness.
pub(crate) const DARK: Palette = Palette {
    background: 0x0b1018,
    sparse: 0x27458a,
    middle: 0x2fb6cf,
    full: 0xdcfff0,
    obstacle: 0xe8873a,
    line: 0x1a2230,
    tenth_line: 0x2a3548,
    edge: 0x8d9bb5,
    outside: 0x1b1e25,
};
