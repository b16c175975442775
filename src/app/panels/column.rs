//! Arranges the one or two panels that are open on the right.
//!
//! Two panels share one column, so the second takes no more of the canvas than the first did. They are one above the
//! other, with a divider to drag. If the column is too short for that, as on a phone, they become two tabs.

use egui::{CursorIcon, Rect, RichText, Sense, Ui, UiBuilder, vec2};

use super::frame::heading;
use super::instances::PanelInstances;
use super::interface::{PanelContext, PanelKind};
use crate::app::session::settings::Settings;
use crate::app::widgets::{icons, theme};

/// The least height of a column that shows two panels at once.
const HEIGHT_FOR_TWO: f32 = 400.0;
/// The least height that the divider leaves to a panel.
const LEAST_HEIGHT: f32 = 110.0;
const DIVIDER_HEIGHT: f32 = 14.0;

#[derive(Default)]
pub(crate) struct PanelColumn {
    /// Whether the last frame showed the two panels as tabs.
    has_tabs: bool,
    /// Whether the first of two tabs is the one in front.
    shows_first_tab: bool,
}

impl PanelColumn {
    /// Opens or closes the panel with this name. A third panel takes the place of the second, so the first stays while
    /// the user looks through the others. A panel that is hidden behind the other's tab comes to the front.
    pub(crate) fn toggle(&mut self, name: &str, settings: &mut Settings) {
        let mut open: Vec<_> = settings.open_panels().into_iter().map(PanelKind::name).collect();
        match open.iter().position(|&own| own == name) {
            Some(nth) if open.len() == 2 && self.has_tabs && self.shows_first_tab != (nth == 0) => {
                self.shows_first_tab ^= true
            }
            Some(nth) => drop(open.remove(nth)),
            None => {
                open.truncate(1);
                open.push(name);
                self.shows_first_tab = false;
            }
        }
        let mut names = open.into_iter().map(String::from);
        (settings.panel, settings.second_panel) = (names.next(), names.next());
    }

    /// Draws the open panels with their headings.
    pub(crate) fn show(&mut self, ui: &mut Ui, instances: &mut PanelInstances, context: &mut PanelContext) {
        let (open, whole) = (context.environment.settings.open_panels(), ui.available_rect_before_wrap());
        self.has_tabs = open.len() == 2 && (theme::is_narrow(ui) || whole.height() < HEIGHT_FOR_TWO);
        let parts = match open[..] {
            [first, second] if self.has_tabs => vec![(if self.shows_first_tab { first } else { second }, whole)],
            [_, _] => {
                let places = show_divider(ui, whole, &mut context.environment.settings.panel_share);
                open.iter().copied().zip(places).collect()
            }
            _ => open.iter().map(|&kind| (kind, whole)).collect(),
        };
        for (kind, place) in parts {
            let ui = &mut ui.new_child(UiBuilder::new().id_salt(kind.name()).max_rect(place));
            ui.shrink_clip_rect(place.expand2(vec2(10.0, 2.0)));
            heading(ui, context.controls, kind.toggle(), |ui| match self.has_tabs {
                true => self.show_tabs(ui, &open),
                false => drop(ui.heading(kind.toggle().title())),
            });
            // Each panel starts with no request, so that the lower one cannot wipe out the upper one's.
            let earlier = context.request.take();
            instances.show(kind, ui, context);
            context.request = context.request.take().or(earlier);
        }
    }

    fn show_tabs(&mut self, ui: &mut Ui, open: &[&'static PanelKind]) {
        for (kind, is_first) in open.iter().zip([true, false]) {
            let tab =
                ui.selectable_label(self.shows_first_tab == is_first, RichText::new(kind.toggle().title()).heading());
            if tab.clicked() {
                self.shows_first_tab = is_first;
                ui.request_repaint();
            }
        }
    }
}

/// Draws the line between two panels, which the user drags to change the `share` of the upper one. Returns the places
/// of the two panels.
fn show_divider(ui: &Ui, whole: Rect, share: &mut f64) -> [Rect; 2] {
    let least = LEAST_HEIGHT / whole.height();
    let allowed = |share: f32| share.clamp(least, 1.0 - least);
    let y = whole.lerp_inside([0.0, allowed(*share as f32)]).y.round();
    let strip =
        Rect::from_x_y_ranges(whole.x_range().expand(10.0), egui::Rangef::point(y).expand(DIVIDER_HEIGHT / 2.0));
    let response = ui.interact(strip, ui.scope_id().with("divider"), Sense::click_and_drag());
    icons::describe(&response, "Divider between the panels", None);
    if response.double_clicked() {
        *share = Settings::default().panel_share;
    } else if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.dragged()) {
        *share = (f64::from(allowed((pointer.y - whole.top()) / whole.height())) * 1000.0).round() / 1000.0;
    }
    let (visuals, is_hot) = (ui.visuals(), response.hovered() || response.dragged());
    ui.painter().hline(strip.x_range(), y, visuals.window_stroke);
    let grip = Rect::from_center_size(strip.center(), vec2(36.0, 4.0));
    ui.painter().rect_filled(grip, 2.0, if is_hot { visuals.hyperlink_color } else { visuals.weak_text_color() });
    response.on_hover_and_drag_cursor(CursorIcon::ResizeVertical);
    [whole.with_max_y(strip.top()), whole.with_min_y(strip.bottom())]
}
