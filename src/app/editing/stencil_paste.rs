//! A text or a picture on its way to becoming a paste. The paste is made again whenever its style is changed.

use std::path::PathBuf;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::stencils;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::edit::{Clip, Ink, Stencil};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;

/// Unless a width is typed, it takes up to this share of the view.
const SHARE_OF_VIEW: f64 = 0.8;

#[derive(Clone, PartialEq)]
pub(crate) struct StencilStyle {
    /// Absent for a picture.
    pub(crate) text: Option<String>,
    /// In cells. Absent until one is chosen.
    pub(crate) width: Option<u32>,
    pub(crate) threshold: u8,
    pub(crate) is_inverted: bool,
    pub(crate) is_obstacle: bool,
    /// The one that is drawn with, and the rule that it is of.
    state: (Rule, u8),
    pub(super) turns: Vec<Turn>,
}

/// Absent while there is no text.
type MadePaste = Option<(Arc<Stencil>, Clip)>;

pub(crate) struct StencilPaste {
    pub(crate) style: StencilStyle,
    /// The one that it has, chosen or not.
    pub(crate) width: u32,
    pub(crate) wants_focus: bool,
    file: Option<PathBuf>,
    /// The file's, once it has been read.
    picture: Option<Arc<Stencil>>,
    /// The cells in view when it was begun.
    room: [f64; 2],
    /// The style of the last paste that was started.
    made: Option<StencilStyle>,
    pub(super) making: Option<Job<MadePaste>>,
}

impl StencilPaste {
    /// Of a picture file, or else of a text that is still to be typed.
    pub(crate) fn new(file: Option<PathBuf>, room: &Rect, is_obstacle: bool) -> Self {
        let (text, room) = (file.is_none().then(String::new), [&room.width, &room.height].map(|side| side.to_f64()));
        let room = room.map(|side| side.unwrap_or(f64::MAX).min(Stencil::LONGEST_SIDE.into()) * SHARE_OF_VIEW);
        let style = StencilStyle {
            text,
            width: None,
            threshold: 127,
            is_inverted: false,
            is_obstacle,
            state: (Rule::default(), 1),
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

    /// Whether it has failed to read its file, and so can come to nothing.
    pub(super) fn is_unreadable(&self) -> bool {
        self.file.is_some() && self.picture.is_none() && self.making.is_none()
    }

    /// Returns the outcome of any paste that has been finished. There are no cells while there is no text.
    pub(super) fn poll(&mut self, state: (Rule, u8), environment: &Environment) -> Option<Result<Option<Clip>>> {
        self.style.state = state;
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
                    (None, Some(file)) => Some(Arc::new(stencils::of_picture(&file, budget)?)),
                    (None, None) => stencils::of_text(style.text.as_deref().unwrap_or_default())?.map(Arc::new),
                };
                stencil.map(|stencil| Ok((stencil.clone(), style.clip_of(&stencil, room, budget)?))).transpose()
            }));
        }
        outcome
    }
}

fn fitted_width(stencil: &Stencil, room: [f64; 2]) -> u32 {
    (room[0].min(room[1] * f64::from(stencil.0.width()) / f64::from(stencil.0.height())) as u32).max(1)
}

impl StencilStyle {
    fn clip_of(&self, stencil: &Stencil, room: [f64; 2], budget: Budget) -> Result<Clip> {
        let width = self.width.unwrap_or(fitted_width(stencil, room));
        let cells = Arc::new(stencil.cells(width, self.threshold, self.is_inverted, budget)?);
        let (rule, state) = self.state;
        let trees = if self.is_obstacle { Ink::Obstacle } else { Ink::State(state) }.planes(cells, rule);
        let clip = Clip { trees, area: Rect::new(Point::default(), width, stencil.height_at(width)), rule };
        Ok(self.turns.iter().fold(clip, |clip, &turn| clip.turned(turn)))
    }
}
