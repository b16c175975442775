//! Editing with the pointer and the keys: the tools, the selection, and pastes, texts and pictures that are being
//! placed. The edits themselves are defined in `crate::edit`.

mod editor;
mod floating;
mod overlay;
mod phased;
mod pointer;
mod population;
mod selection_move;
pub(super) mod state_list;
mod stencil_paste;
mod stencils;
mod tool;

pub(super) use self::editor::Editor;
pub(super) use self::overlay::{Overlay, outline};
pub(super) use self::pointer::{EditContext, Pointer};
pub(super) use self::stencil_paste::StencilPaste;
#[cfg(not(browser))]
pub(super) use self::stencils::PICTURE_EXTENSIONS;
pub(super) use self::tool::{PaintShape, Tool};
