//! The buttons under the canvas that lead through the bookmarks of a pattern from the gallery. Unlike the Places panel,
//! they leave most of a phone's screen to the world.

use egui::{Align, Button, Layout, Panel, Ui, vec2};
use lucide_icons::Icon;

use crate::app::actions::table::Action;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::text::shortened;
use crate::app::widgets::{icons, theme};

/// The most bookmarks that get a button. The user can add any number, and the canvas must keep its room.
const MOST_BUTTONS: usize = 10;
/// The most characters of a bookmark's name that its button shows.
const LONGEST_NAME: usize = 30;
const GAP: f32 = 4.0;

pub(crate) fn show(ui: &mut Ui, controls: &mut Controls, workspace: &mut Workspace) {
    const HIDE: &str = "Hide the bookmarks";
    if !workspace.places.shows_bar || workspace.places.bookmarks.is_empty() {
        return;
    }
    let contents = |ui: &mut Ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(GAP, GAP), icons::BUTTON.y);
        let room = vec2(ui.available_width() - 2.0 * (icons::BUTTON.x + GAP), icons::BUTTON.y);
        ui.allocate_ui_with_layout(room, Layout::left_to_right(Align::Min).with_main_wrap(true), |ui| {
            ui.set_min_width(room.x);
            show_buttons(ui, workspace);
        });
        controls.icons(ui, [Action::PlayFlight]);
        let hint = format!("{HIDE}. The Places panel still lists them");
        workspace.places.shows_bar = !icons::button(ui, Icon::X, HIDE, None).on_hover_text(hint).clicked();
    };
    Panel::bottom("bookmarks").frame(theme::bar(ui)).show(ui, |ui| ui.horizontal_top(contents));
}

fn show_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    let mut chosen = None;
    for (nth, (_, bookmark)) in workspace.places.bookmarks.iter().enumerate().take(MOST_BUTTONS) {
        let button = Button::new(shortened(&bookmark.name, LONGEST_NAME)).wrap_mode(egui::TextWrapMode::Extend);
        if ui.add(button.selected(workspace.places.visited == Some(nth))).clicked() {
            chosen = Some((nth, bookmark.clone()));
        }
    }
    if let Some((nth, bookmark)) = chosen {
        workspace.places.visited = Some(nth);
        workspace.go_to_bookmark(&bookmark);
        ui.request_repaint();
    }
}
