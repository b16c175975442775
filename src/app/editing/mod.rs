//! Editing with the pointer and the keys: the tools, the selection, and pastes, texts and pictures that are being
//! placed. The edits themselves are defined in `crate::edit`.

mod editor;
mod floating;
mod found_object;
mod overlay;
mod pointer;
mod population;
mod selection_move;
mod shrinking;
pub(super) mod state_list;
mod state_swatch;
mod stencil_paste;
mod stencil_sources;
mod stepped_clip;
mod triangles;

pub(super) use self::editor::{Editor, PaintShape, Tool, Toolset};
pub(super) use self::found_object::FoundObject;
pub(super) use self::overlay::{Overlay, outline};
pub(super) use self::pointer::{CanvasMenu, EditContext, Pointer};
pub(super) use self::stencil_paste::StencilPaste;
#[cfg(not(browser))]
pub(super) use self::stencil_sources::PICTURE_EXTENSIONS;
