//! The clicks and the context menu that every row of the library has.

use egui::Response;
use lucide_icons::Icon;

use crate::app::files::source::WorldSource;
use crate::app::panels::interface::PanelRequest;
use crate::app::widgets::controls::{menu_item, style_menu};

pub(super) const PICK_UP: &str = "Pick up as a paste";

/// Draws a row's context menu if it is open, and returns what the user has asked to do with the row's pattern.
pub(super) fn request_of(row: &Response, source: impl Fn() -> WorldSource) -> Option<PanelRequest> {
    let (mut opens, mut opens_in_tab, mut picks_up) = (row.clicked(), row.middle_clicked(), false);
    row.context_menu(|ui| {
        style_menu(ui);
        opens |= menu_item(ui, Some(Icon::FolderOpen), "Open");
        opens_in_tab |= menu_item(ui, Some(Icon::FolderPlus), "Open in a new tab");
        picks_up |= menu_item(ui, Some(Icon::HandGrab), PICK_UP);
    });
    if picks_up {
        Some(PanelRequest::PickUp { source: source(), is_dragged: false })
    } else if opens_in_tab {
        Some(PanelRequest::OpenInTab(source()))
    } else {
        opens.then(|| PanelRequest::Open(source()))
    }
}
