//! The shapes that are drawn over the cells. Positions count from the picture's top left corner, lengths are in points,
//! and colours are 0xRRGGBB.

use crate::format::TextAlignment;
use crate::render::blending::luminance;

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum PlacedShape {
    /// A polygon, which is filled wherever its outline winds round a point.
    Fill {
        corners: Vec<[f32; 2]>,
        colour: u32,
        opacity: f32,
    },
    /// Lines with round ends, each through its list of points.
    Lines {
        paths: Vec<Vec<[f32; 2]>>,
        width: f32,
        colour: u32,
        opacity: f32,
    },
    Text(PlacedText),
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct PlacedText {
    pub(crate) text: String,
    /// The point that the text is centred on from side to side, and is turned about.
    pub(crate) anchor: [f32; 2],
    /// Where the anchor lies, from 0 for the middle of the first line to 1 for the middle of the last.
    pub(crate) anchor_depth: f32,
    pub(crate) size: f32,
    pub(crate) line_height: f32,
    /// The width at which a line is broken between words. It may be infinite.
    pub(crate) wrap_width: f32,
    pub(crate) alignment: TextAlignment,
    /// The clockwise turn.
    pub(crate) radians: f32,
    pub(crate) colour: u32,
    pub(crate) opacity: f32,
    pub(crate) backing: TextBacking,
}

/// What is drawn behind a text, to set it off from the cells.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum TextBacking {
    None,
    /// A rim of this colour around each letter.
    Outline(u32),
    /// A rectangle of this colour.
    Plate(u32),
}

impl PlacedText {
    /// The opacity of a plate behind a solid text.
    pub(crate) const PLATE_OPACITY: f32 = 0.8;

    /// A level text on a plate, centred on `anchor`. It is white unless it is given a `colour`.
    pub(crate) fn on_plate(text: &str, anchor: [f32; 2], size: f32, colour: Option<u32>) -> Self {
        let colour = colour.unwrap_or(0xffffff);
        Self {
            text: text.into(),
            anchor,
            anchor_depth: 0.5,
            size,
            line_height: 1.15 * size,
            wrap_width: 50.0 * size,
            alignment: TextAlignment::Centre,
            radians: 0.0,
            colour,
            opacity: 1.0,
            backing: TextBacking::Plate(if luminance(colour) < 0.2 { 0xffffff } else { 0x0b1018 }),
        }
    }

    /// A caption at the foot of a picture of this `size`, with letters that suit that size.
    pub(crate) fn caption(text: &str, [width, height]: [f32; 2], colour: Option<u32>) -> Self {
        let size = (width / 30.0).min(height / 24.0).max(12.0);
        let anchor = [width / 2.0, height - 2.0 * size];
        Self { anchor_depth: 1.0, wrap_width: 0.9 * width, ..Self::on_plate(text, anchor, size, colour) }
    }

    /// The distance from the top of the text down to its anchor, if it has been laid out `height` high.
    pub(crate) fn anchor_height(&self, height: f32) -> f32 {
        self.line_height / 2.0 + (height - self.line_height) * self.anchor_depth
    }

    /// The room between the text and the edge of its plate, at the sides and at the top and bottom.
    pub(crate) fn padding(&self) -> [f32; 2] {
        [0.375 * self.size, 0.1875 * self.size]
    }

    /// The width of the rim that an outline puts around each letter.
    pub(crate) fn outline_width(&self) -> f32 {
        (self.size / 14.0).clamp(0.75, 3.0)
    }
}
