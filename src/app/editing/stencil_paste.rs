//! A text or a picture that is being turned into a paste. The paste is made again whenever the user changes its style.

use std::path::PathBuf;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::stencil_sources;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::edit::{Clip, Ink, Stencil};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;

/// Unless the user types a width, a text or picture fills up to this share of the view.
const SHARE_OF_VIEW: f64 = 0.8;

/// The user's choices for turning a text or a picture into cells.
#[derive(Clone, PartialEq)]
pub(crate) struct StencilStyle {
    /// The text, or `None` for a picture.
    pub(crate) text: Option<String>,
    /// The width in cells that the user has typed, or `None` to fit the view.
    pub(crate) width: Option<u32>,
    /// How dark a pixel must be to become a cell.
    pub(crate) threshold: u8,
    pub(crate) is_inverted: bool,
    pub(crate) is_obstacle: bool,
    /// The world's rule, which decides how `state` is stored.
    rule: Rule,
    /// The cell state to draw with.
    state: u8,
    /// The rotations and flips to apply, in order.
    pub(super) turns: Vec<Turn>,
}

/// The greyscale image of the text or picture, and the cells made from it. It is `None` while the text is empty.
type MadePaste = Option<(Arc<Stencil>, Clip)>;

pub(crate) struct StencilPaste {
    pub(crate) style: StencilStyle,
    /// Width in cells, typed or automatic.
    pub(crate) width: u32,
    /// Whether the text field should take the focus when it is next drawn.
    pub(crate) wants_focus: bool,
    file: Option<PathBuf>,
    /// The picture in `file`, once it has been read.
    picture: Option<Arc<Stencil>>,
    /// The width and height in cells that the paste may fill, taken from the view when the paste was begun.
    room: [f64; 2],
    /// The style that the latest job was started with.
    made: Option<StencilStyle>,
    pub(super) making: Option<Job<MadePaste>>,
}

impl StencilPaste {
    /// Begins a paste from a picture `file`, or with `None` from a text that is still to be typed. The paste is sized
    /// to fit in `room`. If `is_obstacle` is true, it starts out made of obstacles instead of live cells.
    pub(crate) fn new(file: Option<PathBuf>, room: &Rect, is_obstacle: bool) -> Self {
        let (text, room) = (file.is_none().then(String::new), [&room.width, &room.height].map(|side| side.to_f64()));
        let room = room.map(|side| side.unwrap_or(f64::MAX).min(Stencil::LONGEST_SIDE.into()) * SHARE_OF_VIEW);
        let style = StencilStyle {
            text,
            width: None,
            threshold: 127,
            is_inverted: false,
            is_obstacle,
            rule: Rule::default(),
            state: 1,
            turns: Vec::new(),
        };
        Self {
            style,
            width: (room[0] as u32).max(1),
            wants_focus: true,
            file,
            picture: None,
            room,
            made: None,
            making: None,
        }
    }

    /// Whether the picture's file could not be read, so that no paste will ever be made.
    pub(super) fn is_unreadable(&self) -> bool {
        self.file.is_some() && self.picture.is_none() && self.making.is_none()
    }

    /// Starts to make the paste again if its style has changed. Returns the result of a job that has finished, which
    /// has no cells if the text is empty.
    pub(super) fn poll(&mut self, rule: Rule, state: u8, environment: &Environment) -> Option<Result<Option<Clip>>> {
        (self.style.rule, self.style.state) = (rule, state);
        let outcome = Job::finished(&mut self.making).map(|outcome| {
            let Some((stencil, clip)) = outcome? else { return Ok(None) };
            self.width = self.style.width.unwrap_or(fitted_width(&stencil, self.room));
            self.picture = self.file.is_some().then_some(stencil);
            Ok(Some(clip))
        });
        if self.making.is_none() && self.made.as_ref() != Some(&self.style) {
            let (style, file, picture) =
                (self.made.insert(self.style.clone()).clone(), self.file.clone(), self.picture.clone());
            let (room, budget) = (self.room, environment.setup.budget);
            self.making = Some(Job::start(&environment.waker, move |_| {
                let stencil = match (picture, file) {
                    (Some(picture), _) => Some(picture),
                    (None, Some(file)) => Some(Arc::new(stencil_sources::of_picture(&file, budget)?)),
                    (None, None) => stencil_sources::of_text(style.text.as_deref().unwrap_or_default())?.map(Arc::new),
                };
                stencil.map(|stencil| Ok((stencil.clone(), style.clip_of(&stencil, room, budget)?))).transpose()
            }));
        }
        outcome
    }
}

/// The greatest width in cells at which a text's or picture's image fits in `room`, a width and height in cells.
fn fitted_width(stencil: &Stencil, room: [f64; 2]) -> u32 {
    (room[0].min(room[1] * f64::from(stencil.0.width()) / f64::from(stencil.0.height())) as u32).max(1)
}

impl StencilStyle {
    fn clip_of(&self, stencil: &Stencil, room: [f64; 2], budget: Budget) -> Result<Clip> {
        let width = self.width.unwrap_or(fitted_width(stencil, room));
        let cells = Arc::new(stencil.cells(width, self.threshold, self.is_inverted, budget)?);
        let (rule, state) = (self.rule, self.state);
        let trees = if self.is_obstacle { Ink::Obstacle } else { Ink::State(state) }.planes(cells, rule);
        let clip = Clip { trees, area: Rect::new(Point::default(), width, stencil.height_at(width)), rule };
        Ok(self.turns.iter().fold(clip, |clip, &turn| clip.turned(turn)))
    }
}
