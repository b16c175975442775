//! Editing with the pointer and the keys: tools, the selection, and pastes that are being placed.

mod carry;
mod editor;
mod floating;
mod overlay;
mod phased;
mod pointer;
mod population;
mod stamp;
pub(super) mod state_list;
mod stencils;
mod tool;

pub(super) use self::editor::Editor;
pub(super) use self::overlay::Overlay;
pub(super) use self::pointer::{EditContext, Pointer};
pub(super) use self::stamp::Stamp;
pub(super) use self::stencils::PICTURE_EXTENSIONS;
pub(super) use self::tool::{PaintShape, Tool};
