//! What the left button does. It is the same in every tab.

use crate::edit::{FigureKind, Ink, PasteMode};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Pan,
    Paint(Ink),
    Select,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PaintShape {
    #[default]
    Freehand,
    Figure(FigureKind),
    Flood,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Toolset {
    pub(crate) tool: Tool,
    pub(crate) shape: PaintShape,
    pub(crate) is_filled: bool,
    pub(crate) paste_mode: PasteMode,
}
