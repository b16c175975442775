//! A world's bookmarks and labels. They are stored only in the world's comments, so they are saved and recovered with
//! the comments.

use crate::cells::geometry::Point;
use crate::error::{Error, Result};
use crate::format::{self, Annotation, AnnotationKind, Bookmark, MOST_PLACES, Place, ScriptLook, ViewerScript};
use crate::limits::STEP_EXPONENT;
use crate::numbers::grouped;
use crate::rule::Rule;
use crate::world::{Metadata, Topology};

/// The bookmarks, labels and points of interest that have been parsed from a world's comments.
#[derive(Default)]
pub(crate) struct Places {
    /// The user's bookmarks, each with the index of the comment that stores it.
    pub(crate) bookmarks: Vec<(usize, Bookmark)>,
    /// The user's labels, each with the index of the comment that stores it.
    pub(crate) labels: Vec<(usize, Place)>,
    /// The points of interest that the LifeViewer script in the pattern's comments defines.
    pub(crate) points: Vec<Bookmark>,
    /// The cell that a script's points of interest are measured from.
    middle: Point,
    /// The topology that the world opened with.
    topology: Topology,
    /// The index in [`Self::stops`] of the place that was last flown to.
    pub(crate) visited: Option<usize>,
    /// Whether the bookmarks are shown as a row of buttons under the canvas.
    pub(crate) shows_bar: bool,
    /// The comments that the lists were parsed from.
    read_from: Vec<String>,
    /// The rule that the script was read for.
    rule: Rule,
}

impl Places {
    pub(crate) fn new(middle: Point, topology: Topology) -> Self {
        Self { middle, topology, ..Self::default() }
    }

    /// Whether the lists are up to date for a world with these comments and this rule.
    pub(crate) fn is_read_from(&self, comments: &[String], rule: Rule) -> bool {
        self.read_from == comments && self.rule == rule
    }

    /// Makes the lists from a world's comments and the `script` that those hold.
    pub(crate) fn read(&mut self, comments: &[String], rule: Rule, script: &ViewerScript) {
        (self.bookmarks, self.labels) = (Bookmark::all_in(comments), Place::labels_in(comments));
        (self.read_from, self.rule) = (comments.into(), rule);
        let named = |(nth, mut point): (usize, Place)| {
            if point.name.is_empty() {
                point.name = self.nearest_label(&script.look, &point).unwrap_or_else(|| format!("Point {}", nth + 1));
            }
            Bookmark::from(point)
        };
        self.points = script.points_of_interest(&self.middle, rule).into_iter().enumerate().map(named).collect();
    }

    /// The text of the LifeViewer script's label that is nearest to the middle of `view`, for naming a point of
    /// interest. Returns `None` if no label shows near there.
    fn nearest_label(&self, look: &ScriptLook, view: &Place) -> Option<String> {
        const REACH: f64 = 300.0;
        let Point { x, y } = &view.cell;
        let [x, y] = [x, y].map(|place| num_traits::ToPrimitive::to_f64(place).unwrap_or(f64::MAX));
        let [left, top] = look.origin_on(self.topology);
        let points_away = |label: &Annotation| {
            (left + label.points[0][0] - x).hypot(top + label.points[0][1] - y) / view.scale.exp2()
        };
        let shown = look.annotations.iter().filter_map(|own| match &own.kind {
            AnnotationKind::Label(text) if (own.zoom.log2() + view.scale).abs() < 2.0 => Some((points_away(own), text)),
            _ => None,
        });
        let nearest = shown.filter(|&(away, _)| away < REACH).min_by(|a, b| a.0.total_cmp(&b.0));
        nearest.map(|(_, text)| text.replace('\n', " "))
    }

    /// The places that the flight goes through: the bookmarks, or the script's points of interest if there are no
    /// bookmarks.
    pub(crate) fn stops(&self) -> Vec<&Bookmark> {
        if self.bookmarks.is_empty() {
            self.points.iter().collect()
        } else {
            self.bookmarks.iter().map(|(_, bookmark)| bookmark).collect()
        }
    }

    /// Moves on to the next or the previous stop, wrapping round at the ends, and returns it.
    pub(crate) fn visit_next(&mut self, is_forward: bool) -> Option<&Bookmark> {
        let count = Some(self.stops().len()).filter(|&count| count > 0)?;
        let next = match self.visited {
            Some(last) => (last + if is_forward { 1 } else { count - 1 }) % count,
            None if is_forward => 0,
            None => count - 1,
        };
        self.visited = Some(next);
        self.stops().get(next).copied()
    }

    /// Writes a bookmark into the comments. It replaces the comment whose index is `over`, or else is appended.
    pub(crate) fn write_bookmark(
        &self,
        bookmark: &Bookmark,
        over: Option<usize>,
        metadata: &mut Metadata,
    ) -> Result<()> {
        write(bookmark.comment(), over, self.bookmarks.len(), metadata)
    }

    /// Writes a label into the comments. It replaces the comment whose index is `over`, or else is appended.
    pub(crate) fn write_label(&self, label: &Place, over: Option<usize>, metadata: &mut Metadata) -> Result<()> {
        write(label.label_comment(), over, self.labels.len(), metadata)
    }
}

/// Replaces or appends a comment. `count` is the number of its kind that the world already has.
fn write(comment: String, over: Option<usize>, count: usize, metadata: &mut Metadata) -> Result<()> {
    if !format::is_place_comment(&comment) {
        return Err(Error::too_large(format!("that place has a number over 2^{STEP_EXPONENT}, so it cannot be kept")));
    }
    match over.and_then(|at| metadata.comments.get_mut(at)) {
        Some(old) => *old = comment,
        None if count < MOST_PLACES => metadata.comments.push(comment),
        None => return Err(Error::too_large(format!("a world has at most {} of those", grouped(MOST_PLACES)))),
    }
    Ok(())
}

#[test]
fn a_view_that_is_too_wide_to_be_read_back_is_refused_and_replaces_nothing() {
    use crate::cells::Rect;
    use crate::cells::geometry::power_of_two;
    let wide = Bookmark::new("All", Rect::new(Point::default(), power_of_two(STEP_EXPONENT + 1), 1));
    let comments = vec!["Bookmark region 0,0,5x5: Here".to_owned()];
    let mut metadata = Metadata { comments: comments.clone(), ..Metadata::default() };
    for over in [None, Some(0)] {
        assert!(Places::default().write_bookmark(&wide, over, &mut metadata).is_err());
    }
    assert_eq!(metadata.comments, comments);
}
