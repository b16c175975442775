//! The tab bar, with one tab for each open world.

use egui::{Align2, Rect, ScrollArea, Sense, TextStyle, Ui, vec2};
use lucide_icons::Icon;

use crate::app::actions::table::Action;
use crate::app::session::tabs::Tabs;
use crate::app::session::workspace::{TabId, Workspace};
use crate::app::widgets::controls::{Controls, menu_item, style_menu};
use crate::app::widgets::{icons, text};

const WIDEST: f32 = 190.0;
const NARROWEST: f32 = 84.0;
const CROSS: f32 = 20.0;

/// Draws the tab bar, and returns the tab that was clicked. Choosing an action on a tab counts as a click, so that the
/// action applies to that tab.
pub(crate) fn show(ui: &mut Ui, controls: &mut Controls, tabs: &Tabs) -> Option<TabId> {
    let (gap, mut clicked) = (ui.spacing().item_spacing.x, None);
    let mut room = (ui.available_width() - icons::BUTTON.x - gap).max(0.0);
    let is_crowded = (NARROWEST + gap) * tabs.all().len() as f32 > room;
    if is_crowded {
        clicked = show_list(ui, tabs);
        room = (room - icons::BUTTON.x - gap).max(0.0);
    }
    let width = (room / tabs.all().len() as f32 - gap).clamp(NARROWEST, WIDEST).floor();
    let (last_shown, current) = (ui.scope_id().with("shown"), tabs.current().id);
    let has_changed = ui.data_mut(|data| data.get_temp(last_shown) != Some((current, room)));
    ui.data_mut(|data| data.insert_temp(last_shown, (current, room)));
    ui.style_mut().always_scroll_the_only_direction = true;
    let row = ScrollArea::horizontal()
        .max_width(room)
        .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
    row.show(ui, |ui| {
        for workspace in tabs.all() {
            let (place, _) = ui.allocate_exact_size(vec2(width, icons::BUTTON.y), Sense::hover());
            if has_changed && workspace.id == current {
                ui.scroll_to_rect(place, None);
            }
            if show_tab(ui, place, controls, workspace, tabs) {
                clicked = Some(workspace.id);
            }
        }
    });
    controls.icons(ui, [Action::NewTab]);
    clicked
}

/// Draws a menu of all the tabs, for when they do not all fit. Returns the tab that was chosen.
fn show_list(ui: &mut Ui, tabs: &Tabs) -> Option<TabId> {
    let button = icons::button(ui, Icon::ChevronDown, "All tabs", None).on_hover_text("All tabs");
    let list = |ui: &mut Ui| {
        style_menu(ui);
        let is_chosen =
            |own: &&Workspace| menu_item(ui, (own.id == tabs.current().id).then_some(Icon::Check), &own.title());
        tabs.all().iter().filter(is_chosen).last().map(|own| own.id)
    };
    egui::Popup::menu(&button).show(|ui| ScrollArea::vertical().show(ui, list).inner)?.inner
}

/// Draws one tab. Returns whether it is to become the current tab.
fn show_tab(ui: &Ui, place: Rect, controls: &mut Controls, workspace: &Workspace, tabs: &Tabs) -> bool {
    let (id, is_current, chosen) =
        (ui.scope_id().with(workspace.id), workspace.id == tabs.current().id, controls.chosen.len());
    let title = workspace.title();
    let response = ui.interact(place, id, Sense::click());
    icons::describe(&response, &format!("Tab {title}"), Some(is_current));
    let visuals = ui.visuals();
    if tabs.is_shown(workspace.id) || response.contains_pointer() {
        ui.painter().rect_filled(place, 5.0, visuals.widgets.inactive.weak_bg_fill);
    } else {
        ui.painter().rect_stroke(place, 5.0, visuals.window_stroke, egui::StrokeKind::Inside);
    }
    if is_current {
        ui.painter().hline(place.x_range().shrink(5.0), place.bottom() - 1.0, (2.0, visuals.hyperlink_color));
    }
    let colour = if is_current { visuals.strong_text_color() } else { visuals.weak_text_color() };
    let has_cross = is_current || response.contains_pointer();
    let room =
        Rect { min: place.min + vec2(8.0, 0.0), max: place.max - vec2(if has_cross { CROSS + 2.0 } else { 6.0 }, 0.0) };
    text::paint_line(ui, room, Align2::LEFT_CENTER, &title, TextStyle::Body, colour);
    let cross = Rect::from_center_size(place.right_center() - vec2(CROSS / 2.0 + 2.0, 0.0), vec2(CROSS, CROSS));
    let cross = ui.interact(cross, id.with("close"), Sense::click());
    icons::describe(&cross, &format!("Close {title}"), None);
    if has_cross {
        icons::paint_sized(ui, cross.rect.center(), Icon::X, 13.0, icons::highlight(ui, &cross, false));
    }
    if cross.clicked() || response.middle_clicked() {
        controls.chosen.push(Action::CloseTab);
    }
    response.context_menu(|ui| {
        style_menu(ui);
        controls.entries(ui, [Action::DuplicateTab, Action::SplitWithCopy, Action::Save, Action::CloseTab]);
    });
    response.on_hover_text(title).clicked() || controls.chosen.len() > chosen
}
