//! The row of buttons under the canvas that leads through the bookmarks of a pattern from the gallery. Unlike the Places
//! panel, it leaves a phone's screen to the world.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Align, Button, Layout, Panel, ScrollArea, Ui, vec2};
use lucide_icons::Icon;

use crate::app::actions::table::Action;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::text::shortened;
use crate::app::widgets::{icons, theme};

/// The most characters of a bookmark's name that its button shows.
const LONGEST_NAME: usize = 40;

pub(crate) fn show(ui: &mut Ui, controls: &mut Controls, workspace: &mut Workspace) {
    if !workspace.places.shows_bar || workspace.places.bookmarks.is_empty() {
        return;
    }
    let contents = |ui: &mut Ui| {
        const HIDE: &str = "Hide the bookmarks";
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().interact_size.y) = (4.0, icons::BUTTON.y);
        let hint = format!("{HIDE}. The Places panel still lists them");
        workspace.places.shows_bar = !icons::button(ui, Icon::X, HIDE, None).on_hover_text(hint).clicked();
        controls.icons(ui, [Action::PlayFlight]);
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            // The row has only one direction, so a mouse wheel may as well slide it.
            ui.style_mut().always_scroll_the_only_direction = true;
            let sliding = ScrollArea::horizontal().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden);
            sliding.id_salt(workspace.world_id).show(ui, |ui| show_buttons(ui, workspace));
        });
    };
    Panel::bottom("bookmarks").frame(theme::bar(ui)).show(ui, |ui| {
        let size = vec2(ui.available_width(), icons::BUTTON.y);
        ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), contents);
    });
}

fn show_buttons(ui: &mut Ui, workspace: &mut Workspace) {
    let mut chosen = None;
    for (nth, (_, bookmark)) in workspace.places.bookmarks.iter().enumerate() {
        let button = Button::new(shortened(&bookmark.name, LONGEST_NAME));
        let response = ui.add(button.selected(workspace.places.visited == Some(nth)));
        if response.clicked() {
            // In a narrow window this slides the next button into reach.
            response.scroll_to_me(Some(Align::Center));
            chosen = Some((nth, bookmark.clone()));
        }
    }
    if let Some((nth, bookmark)) = chosen {
        workspace.places.visited = Some(nth);
        workspace.go_to_bookmark(&bookmark);
        ui.request_repaint();
    }
}
