//! The *annotations* of a LifeViewer script: its labels, arrows and polygons. A style command such as `LABELSIZE` or
//! `ARROWALPHA` applies to all the annotations of its kind that come after it.

use super::commands::ScriptCommand;
use super::skipped::SkipReason;

/// The most annotations in a script.
const MOST_ANNOTATIONS: usize = 10_000;
/// The most corners of one polygon.
const MOST_CORNERS: usize = 1000;
/// The most points of all a script's annotations together.
const MOST_POINTS: usize = 50_000;

/// The start of the keywords of each kind of annotation, from the kind that is drawn first to the one drawn last.
const PREFIXES: [&str; 3] = ["POLY", "ARROW", "LABEL"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum AnnotationKind {
    Polygon,
    Polyline,
    Arrow,
    Label(String),
}

/// The side on which the lines of a text line up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum TextAlignment {
    Left,
    Centre,
    Right,
}

/// A label, an arrow or a polygon, with the style that was in force for it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Annotation {
    pub(crate) kind: AnnotationKind,
    /// At least one position, counted from the look's origin. A whole number is the middle of a cell.
    pub(crate) points: Vec<[f64; 2]>,
    /// The zoom, in points per cell, at which the annotation has its style's `size`.
    pub(crate) zoom: f64,
    /// Whether the annotation stays with the cells while the camera follows `TRACK`, instead of going with the camera.
    pub(crate) is_position_fixed: bool,
    pub(crate) style: AnnotationStyle,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct AnnotationStyle {
    /// The height of a text or the width of a line, in points.
    pub(crate) size: f64,
    /// Whether the size is the same at every zoom.
    pub(crate) is_size_fixed: bool,
    /// The length of an arrow's head, as a fraction of the arrow's.
    pub(crate) head: f64,
    pub(crate) opacity: f64,
    /// The colour as 0xRRGGBB, if the script gives one.
    pub(crate) colour: Option<u32>,
    pub(crate) has_shadow: bool,
    pub(crate) alignment: TextAlignment,
    /// The angle by which the annotation is turned clockwise about its first point.
    pub(crate) degrees: f64,
    /// The least and the greatest zoom at which the annotation is shown, if the script sets them.
    pub(crate) zoom_range: Option<[f64; 2]>,
    /// The greatest distance in cells from the middle of the view at which the annotation is shown.
    pub(crate) view_distance: Option<f64>,
    /// The movement in cells per generation, counted from the first generation in which the annotation is shown.
    pub(crate) velocity: [f64; 2],
    /// The first and the last generation in which the annotation is shown, and the number of generations over which it
    /// fades in and out.
    pub(crate) times: Option<[f64; 3]>,
}

/// Collects a script's annotations from its commands.
pub(super) struct AnnotationReader {
    /// The style in force for each of the [`PREFIXES`].
    styles: [AnnotationStyle; 3],
    /// The annotations so far for each of the [`PREFIXES`].
    found: [Vec<Annotation>; 3],
    points: usize,
}

impl AnnotationReader {
    pub(super) fn new() -> Self {
        let style = |size| AnnotationStyle {
            size,
            is_size_fixed: false,
            head: 0.2,
            opacity: 1.0,
            colour: None,
            has_shadow: true,
            alignment: TextAlignment::Centre,
            degrees: 0.0,
            zoom_range: None,
            view_distance: None,
            velocity: [0.0; 2],
            times: None,
        };
        Self { styles: [2.0, 2.0, 18.0].map(style), found: Default::default(), points: 0 }
    }

    /// The colour that `COLOR target` sets, or `None` if `target` is not a kind of annotation.
    pub(super) fn colour_of(&mut self, target: &str) -> Option<&mut Option<u32>> {
        Some(&mut self.styles[PREFIXES.iter().position(|&prefix| prefix == target)?].colour)
    }

    pub(super) fn follow(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let split = |(nth, prefix): (usize, &&str)| Some((nth, command.keyword.strip_prefix(prefix)?));
        let (nth, rest) = PREFIXES.iter().enumerate().find_map(split).ok_or(SkipReason::Unsupported)?;
        let (kind, count) = match command.keyword {
            "LABEL" => (AnnotationKind::Label(command.text(3 + usize::from(command.word(3) == "FIXED"))?), 1),
            "ARROW" => (AnnotationKind::Arrow, 2),
            "POLYLINE" => (AnnotationKind::Polyline, corner_count(command)?),
            "POLYFILL" => (AnnotationKind::Polygon, corner_count(command)?),
            _ => return restyle(&mut self.styles[nth], rest, command),
        };
        let known: usize = self.found.iter().map(Vec::len).sum();
        if known >= MOST_ANNOTATIONS || count > MOST_CORNERS || self.points + count > MOST_POINTS {
            return Err(SkipReason::PastLimit);
        }
        let point = |nth: usize| Ok([command.number(2 * nth)?, command.number(2 * nth + 1)?]);
        self.found[nth].push(Annotation {
            kind,
            points: (0..count).map(point).collect::<Result<_, _>>()?,
            zoom: command.zoom(2 * count)?,
            is_position_fixed: command.word(2 * count + 1) == "FIXED",
            style: self.styles[nth],
        });
        self.points += count;
        Ok(())
    }

    /// The annotations in the order in which they are drawn. Within a kind, those for a closer zoom come later.
    pub(super) fn finish(mut self) -> Vec<Annotation> {
        self.found.iter_mut().for_each(|own| own.sort_by(|a, b| a.zoom.total_cmp(&b.zoom)));
        self.found.into_iter().flatten().collect()
    }
}

/// Counts a polygon's corners. Its numbers are an x and a y for each of at least two, and then its zoom.
fn corner_count(command: &ScriptCommand) -> Result<usize, SkipReason> {
    let numbers = command.arguments().len() - usize::from(command.has("FIXED"));
    if numbers >= 5 && numbers % 2 == 1 { Ok(numbers / 2) } else { Err(SkipReason::BadArguments) }
}

/// Follows a style command. `setting` is its keyword without the prefix, such as `ALPHA`.
fn restyle(style: &mut AnnotationStyle, setting: &str, command: &ScriptCommand) -> Result<(), SkipReason> {
    const FASTEST: f64 = 8.0;
    let from = |at: usize, least: f64| command.number_in(at, least..=f64::MAX);
    match (setting, command.word(0)) {
        ("SIZE", _) if command.keyword == "LABELSIZE" => {
            (style.size, style.is_size_fixed) = (command.number_in(0, 4.0..=128.0)?, command.has("FIXED"));
        }
        ("SIZE", _) if command.keyword == "ARROWSIZE" => {
            (style.size, style.head) = (command.number_in(0, 1.0..=64.0)?, command.number_in(1, 0.0..=1.0)?);
        }
        ("SIZE", _) => style.size = command.number_in(0, 1.0..=64.0)?,
        ("ALPHA", _) => style.opacity = command.number_in(0, 0.0..=1.0)?,
        ("SHADOW", word) => style.has_shadow = word != "OFF",
        ("ALIGN", "LEFT") => style.alignment = TextAlignment::Left,
        ("ALIGN", "CENTER") => style.alignment = TextAlignment::Centre,
        ("ALIGN", "RIGHT") => style.alignment = TextAlignment::Right,
        ("ANGLE", _) => style.degrees = command.number(0)? % 360.0,
        ("ZOOMRANGE", "OFF") => style.zoom_range = None,
        ("ZOOMRANGE", _) => match [command.zoom(0)?, command.zoom(1)?] {
            [least, most] if most < least => return Err(SkipReason::OutOfRange),
            range => style.zoom_range = Some(range),
        },
        ("VIEWDIST", "OFF") => style.view_distance = None,
        ("VIEWDIST", _) => style.view_distance = Some(from(0, 0.0)?),
        ("TRACK", "FIXED") => style.velocity = [0.0; 2],
        ("TRACK", _) => {
            style.velocity = [command.number_in(0, -FASTEST..=FASTEST)?, command.number_in(1, -FASTEST..=FASTEST)?];
        }
        ("T", "ALL") => style.times = None,
        ("T", _) => {
            let first = from(0, 0.0)?;
            let fade = if command.word(2).is_empty() { 0.0 } else { from(2, 0.0)? };
            style.times = Some([first, from(1, first)?, fade].map(f64::floor));
        }
        _ => return Err(SkipReason::BadArguments),
    }
    Ok(())
}
