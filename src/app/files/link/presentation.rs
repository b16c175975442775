//! The fields of a link that say how its world is shown: the view, the speed and whether it plays.

use super::fields::LinkFields;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Speed;
use crate::error::{Error, Result};
use crate::format::{BookmarkView, parse_region};
use crate::numbers::{parse_integer, parse_rate, parse_scale, scale_text};

/// How a link's world is shown. Whatever is `None` is left to the world's script, its gallery entry or the defaults.
#[derive(Clone, Default)]
pub(crate) struct Presentation {
    pub(crate) view: Option<BookmarkView>,
    pub(crate) speed: Option<Speed>,
    pub(crate) plays: Option<bool>,
    pub(crate) auto_fits: bool,
}

impl Presentation {
    /// Reads only the view. A viewer's attributes are read in this way, because the viewer itself reads the others.
    pub(super) fn of_view(fields: &LinkFields) -> Result<Self> {
        let scale = |text: &str| parse_scale(text).ok_or_else(|| Error::invalid("expected 8, 0.5, 1/2^20 or the like"));
        let region =
            |text: &str| parse_region(text).ok_or_else(|| Error::invalid("expected -20,-10,80x45 or the like"));
        let centred =
            match (fields.get("x", parse_integer)?, fields.get("y", parse_integer)?, fields.get("scale", scale)?) {
                (None, None, None) => None,
                (x, y, Some(scale)) => Some(BookmarkView::Centred {
                    cell: Point::new(x.unwrap_or_default(), y.unwrap_or_default()),
                    scale,
                }),
                _ => return Err(Error::invalid("x and y need a scale too")),
            };
        Ok(Self { view: centred.or(fields.get("region", region)?.map(BookmarkView::Region)), ..Self::default() })
    }

    pub(super) fn read(fields: &LinkFields) -> Result<Self> {
        let switch = |text: &str| match text {
            "0" | "1" => Ok(text == "1"),
            _ => Err(Error::invalid("expected 0 or 1")),
        };
        let step = fields.get("step", parse_rate)?.map_or(1.0, |step| step.round().max(1.0));
        Ok(Self {
            speed: fields.get("speed", parse_rate)?.map(|rate| Speed::in_steps(rate / step, step)),
            plays: fields.get("autoplay", switch)?,
            auto_fits: fields.get("autofit", switch)? == Some(true),
            ..Self::of_view(fields)?
        })
    }

    pub(super) fn fields(&self) -> LinkFields {
        let fields = LinkFields::default();
        let fields = match &self.view {
            Some(BookmarkView::Region(Rect { x, y, width, height })) => {
                fields.with("region", format_args!("{x},{y},{width}x{height}"))
            }
            Some(BookmarkView::Centred { cell, scale }) => {
                fields.with("x", &cell.x).with("y", &cell.y).with("scale", scale_text(*scale))
            }
            None => fields,
        };
        let own_step = self.speed.filter(|&speed| speed != Speed::new(speed.rate())).map(Speed::step);
        fields
            .with_each("autofit", self.auto_fits.then_some(1))
            .with_each("speed", self.speed.map(Speed::rate))
            .with_each("step", own_step)
            .with_each("autoplay", self.plays.map(u8::from))
    }
}
