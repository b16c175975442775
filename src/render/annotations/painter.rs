//! Paints shapes over the rows of a picture on the processor, in the explorer's own fonts.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, GlyphId, OutlineCurve};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, PixmapMut, Rect, Stroke, Transform};

use super::shapes::{PlacedShape, PlacedText, TextBacking};
use crate::error::Result;
use crate::format::TextAlignment;

/// The font for text, and one with more symbols for the characters that it lacks.
static FONTS: LazyLock<[FontRef<'static>; 2]> = LazyLock::new(|| {
    [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR]
        .map(|bytes| FontRef::try_from_slice(bytes).expect("the built-in fonts are valid"))
});

/// The distance from the middle of a line of text down to its baseline, as a fraction of the text's size.
const BASELINE: f32 = 0.36;

/// A path that is filled, or stroked if it has a `width`.
struct PaintedPath {
    path: Path,
    width: Option<f32>,
    colour: u32,
    opacity: f32,
}

/// Paints a list of shapes, with one pixel to a point, on a picture that passes by in bands of rows from the top.
pub(crate) struct ShapePainter {
    paths: Vec<PaintedPath>,
    width: usize,
    /// The row that the next band starts with.
    top: usize,
}

impl ShapePainter {
    pub(crate) fn new(shapes: &[PlacedShape], width: u32) -> Self {
        let mut painter = Self { paths: Vec::new(), width: width as usize, top: 0 };
        for shape in shapes {
            match *shape {
                PlacedShape::Fill { ref corners, colour, opacity } => {
                    painter.add(path_through(std::slice::from_ref(corners)), None, colour, opacity);
                }
                PlacedShape::Lines { ref paths, width, colour, opacity } => {
                    painter.add(path_through(paths), Some(width), colour, opacity);
                }
                PlacedShape::Text(ref text) => painter.add_text(text),
            }
        }
        painter
    }

    fn add(&mut self, path: Option<Path>, width: Option<f32>, colour: u32, opacity: f32) {
        self.paths.extend(path.map(|path| PaintedPath { path, width, colour, opacity }));
    }

    fn add_text(&mut self, text: &PlacedText) {
        let lines: Vec<_> = text.text.split('\n').flat_map(|line| wrapped(line, text)).collect();
        let widest = lines.iter().map(|line| width_of(line, text.size)).fold(0.0, f32::max);
        let height = lines.len() as f32 * text.line_height;
        let (top, mut letters) = (-text.anchor_height(height), PathBuilder::new());
        for (nth, line) in lines.iter().enumerate() {
            let left = match text.alignment {
                TextAlignment::Left => -widest / 2.0,
                TextAlignment::Centre => -width_of(line, text.size) / 2.0,
                TextAlignment::Right => widest / 2.0 - width_of(line, text.size),
            };
            let mut pen = [left, top + (nth as f32 + 0.5) * text.line_height + BASELINE * text.size];
            for glyph in glyphs(line, text.size) {
                glyph.trace(pen, &mut letters);
                pen[0] += glyph.advance;
            }
        }
        let placing = Transform::from_rotate(text.radians.to_degrees()).post_translate(text.anchor[0], text.anchor[1]);
        let letters = letters.finish().and_then(|path| path.transform(placing));
        match text.backing {
            TextBacking::None => {}
            TextBacking::Outline(colour) => {
                self.add(letters.clone(), Some(2.0 * text.outline_width()), colour, text.opacity)
            }
            TextBacking::Plate(colour) => {
                let [side, above] = text.padding();
                let plate =
                    Rect::from_ltrb(-widest / 2.0 - side, top - above, widest / 2.0 + side, top + height + above);
                let plate = plate.and_then(|plate| PathBuilder::from_rect(plate).transform(placing));
                self.add(plate, None, colour, PlacedText::PLATE_OPACITY * text.opacity);
            }
        }
        // The font is light, and its small letters would be faint unless they were thickened a little.
        self.add(letters.clone(), Some(0.3), text.colour, text.opacity);
        self.add(letters, None, text.colour, text.opacity);
    }

    /// Paints the shapes over the next `band` of the picture, and passes the result to `visit`, perhaps in parts.
    pub(crate) fn paint_over(
        &mut self,
        band: &[[u8; 3]],
        mut visit: impl FnMut(&[[u8; 3]]) -> Result<()>,
    ) -> Result<()> {
        /// The most pixels that are copied at a time.
        const MOST_PIXELS: usize = 1 << 18;
        if self.paths.is_empty() {
            return visit(band);
        }
        for part in band.chunks((MOST_PIXELS / self.width).max(1) * self.width) {
            let mut pixels: Vec<_> = part.iter().map(|&[red, green, blue]| [red, green, blue, 255]).collect();
            let rows = part.len() / self.width;
            if let Some(mut target) = PixmapMut::from_bytes(pixels.as_flattened_mut(), self.width as u32, rows as u32) {
                self.paths.iter().for_each(|path| path.paint(&mut target, self.top as f32));
            }
            self.top += rows;
            visit(&pixels.into_iter().map(|[red, green, blue, _]| [red, green, blue]).collect::<Vec<_>>())?;
        }
        Ok(())
    }
}

impl PaintedPath {
    /// Paints on `target`, which holds the picture's rows from `top` on.
    fn paint(&self, target: &mut PixmapMut, top: f32) {
        let (bounds, reach) = (self.path.bounds(), self.width.unwrap_or(0.0) + 1.0);
        if bounds.bottom() + reach < top || bounds.top() - reach > top + target.height() as f32 {
            return;
        }
        let ([_, red, green, blue], mut paint) = (self.colour.to_be_bytes(), Paint::default());
        paint.set_color_rgba8(red, green, blue, (self.opacity * 255.0).round() as u8);
        let shift = Transform::from_translate(0.0, -top);
        match self.width {
            None => target.fill_path(&self.path, &paint, FillRule::Winding, shift, None),
            Some(width) => {
                let stroke =
                    Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
                target.stroke_path(&self.path, &paint, &stroke, shift, None);
            }
        }
    }
}

fn path_through(lines: &[Vec<[f32; 2]>]) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (nth, &[x, y]) in lines.iter().flat_map(|line| line.iter().enumerate()) {
        if nth == 0 { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

/// One character of a font, at one size.
struct SizedGlyph {
    font: &'static FontRef<'static>,
    id: GlyphId,
    /// The pixels to one of the font's units.
    scale: f32,
    /// The distance to the start of the next character.
    advance: f32,
}

impl SizedGlyph {
    /// Adds the character's outline to `path`, with the start of its baseline at `pen`.
    fn trace(&self, pen: [f32; 2], path: &mut PathBuilder) {
        let placed = |point: ab_glyph::Point| [pen[0] + point.x * self.scale, pen[1] - point.y * self.scale];
        let mut reached = None;
        for curve in self.font.outline(self.id).map(|outline| outline.curves).unwrap_or_default() {
            let (OutlineCurve::Line(start, end)
            | OutlineCurve::Quad(start, _, end)
            | OutlineCurve::Cubic(start, _, _, end)) = curve;
            if reached.replace(end) != Some(start) {
                path.move_to(placed(start)[0], placed(start)[1]);
            }
            let [x, y] = placed(end);
            match curve {
                OutlineCurve::Line(..) => path.line_to(x, y),
                OutlineCurve::Quad(_, control, _) => path.quad_to(placed(control)[0], placed(control)[1], x, y),
                OutlineCurve::Cubic(_, first, second, _) => {
                    let [first, second] = [first, second].map(placed);
                    path.cubic_to(first[0], first[1], second[0], second[1], x, y);
                }
            }
        }
    }
}

fn glyphs(line: &str, size: f32) -> impl Iterator<Item = SizedGlyph> {
    line.chars().map(move |character| {
        let character = if character.is_control() { ' ' } else { character };
        let font = FONTS.iter().find(|font| font.glyph_id(character).0 != 0).unwrap_or(&FONTS[0]);
        let (id, scale) = (font.glyph_id(character), size / font.units_per_em().unwrap_or(1000.0));
        SizedGlyph { font, id, scale, advance: font.h_advance_unscaled(id) * scale }
    })
}

fn width_of(line: &str, size: f32) -> f32 {
    glyphs(line, size).map(|glyph| glyph.advance).sum()
}

/// Breaks a line of `text` between words, wherever it would be wider than the text allows.
fn wrapped<'a>(line: &'a str, text: &PlacedText) -> Vec<&'a str> {
    let (mut lines, mut start, mut end, mut width) = (Vec::new(), 0, 0, 0.0);
    for word in line.split_inclusive(' ') {
        if end > start && width + width_of(word.trim_end(), text.size) > text.wrap_width {
            lines.push(line[start..end].trim_end());
            (start, width) = (end, 0.0);
        }
        (end, width) = (end + word.len(), width + width_of(word, text.size));
    }
    lines.push(&line[start..]);
    lines
}
