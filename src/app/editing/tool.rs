//! What the left button does. It is the same in every tab.

use crate::edit::{FigureKind, Ink, PasteMode};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::app) enum Tool {
    #[default]
    Pan,
    Paint(Ink),
    Select,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(in crate::app) enum PaintShape {
    #[default]
    Freehand,
    Figure(FigureKind),
    Flood,
}

#[derive(Clone, Copy, Default)]
pub(in crate::app) struct Toolset {
    pub(in crate::app) tool: Tool,
    pub(in crate::app) shape: PaintShape,
    pub(in crate::app) is_filled: bool,
    pub(in crate::app) paste_mode: PasteMode,
}
