//! The library's row for a built-in pattern or a file, which can be opened or dragged into the world.

use egui::text::LayoutJob;
use egui::{Rect, Role, Sense, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::catalogue::{LibraryEntry, PatternOrigin};
use super::row_menu::{self, PICK_UP};
use crate::app::panels::interface::PanelRequest;
use crate::app::panels::thumbnails::Thumbnails;
use crate::app::widgets::icons;

pub(super) const THUMBNAIL: f32 = 56.0;
const PADDING: f32 = 4.0;

/// Draws one pattern's row, and returns what the user has asked to do with the pattern.
pub(super) fn show_row(ui: &mut Ui, entry: &LibraryEntry, thumbnails: &mut Thumbnails) -> Option<PanelRequest> {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), THUMBNAIL + 2.0 * PADDING));
    if !ui.is_rect_visible(row) {
        return None;
    }
    // On a touch screen a drag scrolls the list, so the row must not take it.
    let response = ui.interact(
        row,
        id,
        if ui.input(|input| input.has_touch_screen()) { Sense::click() } else { Sense::click_and_drag() },
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &entry.title));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if response.contains_pointer() {
        painter.rect_filled(row, 4.0, visuals.widgets.inactive.bg_fill);
    }
    let picture = Rect::from_min_size(row.min + vec2(PADDING, PADDING), vec2(THUMBNAIL, THUMBNAIL));
    let description = thumbnails.paint(ui, picture, &entry.origin).filter(|text| !text.is_empty());
    let description = description.unwrap_or(&entry.description);
    let mut place = picture.right_top() + vec2(8.0, -1.0);
    let lines = [
        (&entry.title, TextStyle::Body, visuals.strong_text_color(), 1),
        (description, TextStyle::Small, visuals.weak_text_color(), 3),
    ];
    for (text, style, colour, rows) in lines {
        let mut job =
            LayoutJob::simple(text.clone(), style.resolve(ui.style()), colour, row.right() - place.x - 2.0 * PADDING);
        job.wrap.max_rows = rows;
        let galley = painter.layout_job(job);
        painter.galley(place, galley.clone(), colour);
        place.y += galley.size().y + 1.0;
    }
    request_of(ui, response.on_hover_text(format!("{}\n{description}", entry.title).trim_end()), &entry.origin)
}

/// Draws a row's pick-up button and context menu, and returns what the user has asked to do with the pattern.
fn request_of(ui: &Ui, row: egui::Response, origin: &PatternOrigin) -> Option<PanelRequest> {
    let place =
        Rect::from_min_size(row.rect.right_top() + vec2(-icons::BUTTON.x - 10.0, 1.0), vec2(icons::BUTTON.x, 19.0));
    let button = ui.interact(place, row.id.with("pick up"), Sense::click());
    icons::describe(&button, PICK_UP, None);
    if row.contains_pointer() || ui.input(|input| input.has_touch_screen()) {
        ui.painter().rect_filled(place, 5.0, ui.visuals().panel_fill);
        icons::paint(ui, place.center(), Icon::HandGrab, icons::highlight(ui, &button, false));
    }
    let chosen = row_menu::request_of(&row, || origin.source());
    let is_dragged = row.drag_started_by(egui::PointerButton::Primary);
    let picks_up = button.on_hover_text(PICK_UP).clicked() || is_dragged;
    picks_up.then(|| PanelRequest::PickUp { source: origin.source(), is_dragged }).or(chosen)
}
