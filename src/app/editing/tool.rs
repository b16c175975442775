//! What the left button does. It is the same in every tab.

use crate::edit::{FigureKind, Ink, PasteMode};

/// The tool that decides what the left button does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Pan,
    Paint(Ink),
    Select,
}

/// The shape that the Draw, Erase and Obstacle tools paint.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PaintShape {
    #[default]
    Freehand,
    Figure(FigureKind),
    Flood,
}

/// The chosen tool and its options, which stay the same when the user switches tabs.
#[derive(Clone, Copy, Default)]
pub(crate) struct Toolset {
    pub(crate) tool: Tool,
    pub(crate) shape: PaintShape,
    /// Whether rectangles and ellipses are filled.
    pub(crate) is_filled: bool,
    pub(crate) paste_mode: PasteMode,
}
