//! Icons, which are the glyphs of Lucide's font, and the buttons and list rows that carry them.

use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use egui::{Align2, Color32, FontData, FontFamily, FontId, Pos2, Rect, Response, Role, Sense, TextStyle, Ui, Vec2};
use egui::{WidgetInfo, vec2};
use lucide_icons::Icon;

use super::text;
use crate::app::host::fonts;

/// The size of an icon button, in points.
pub(crate) const BUTTON: Vec2 = vec2(28.0, 26.0);
pub(crate) const ROW_HEIGHT: f32 = 22.0;
const SIZE: f32 = 16.0;

fn family() -> FontFamily {
    FontFamily::Name("icons".into())
}

pub(super) fn install(context: &egui::Context) {
    let families = vec![InsertFontFamily { family: family(), priority: FontPriority::Highest }];
    context.add_font(FontInsert::new("lucide", FontData::from_static(fonts::for_icons()), families));
}

pub(crate) fn paint(ui: &Ui, middle: Pos2, icon: Icon, colour: Color32) {
    paint_sized(ui, middle, icon, SIZE, colour);
}

pub(crate) fn paint_sized(ui: &Ui, middle: Pos2, icon: Icon, size: f32, colour: Color32) {
    ui.painter().text(middle, Align2::CENTER_CENTER, icon.unicode(), FontId::new(size, family()), colour);
}

/// Draws a button that shows only an icon. A screen reader reads out `label`. `is_on` is `None` unless the button is a
/// switch.
pub(crate) fn button(ui: &mut Ui, icon: Icon, label: &str, is_on: Option<bool>) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(BUTTON.x, ui.spacing().interact_size.y), Sense::click());
    describe(&response, label, is_on);
    paint(ui, place.center(), icon, highlight(ui, &response, is_on == Some(true)));
    response
}

/// Describes a hand-drawn button to screen readers and tests.
pub(crate) fn describe(response: &Response, label: &str, is_on: Option<bool>) {
    response
        .widget_info(|| WidgetInfo { selected: is_on, ..WidgetInfo::labeled(Role::Button, response.enabled(), label) });
}

/// Paints the background of a flat button, and returns the colour for its icon or text.
pub(crate) fn highlight(ui: &Ui, response: &Response, is_chosen: bool) -> Color32 {
    let (visuals, is_hot) = (ui.visuals(), response.hovered() || response.has_focus());
    if is_chosen || is_hot {
        let fill = if is_chosen { visuals.selection.bg_fill } else { visuals.widgets.hovered.weak_bg_fill };
        ui.painter().rect_filled(response.rect, 5.0, fill);
    }
    if is_chosen || is_hot { visuals.strong_text_color() } else { visuals.text_color() }
}

/// A row of a menu or a list: an icon, a label, and a faint remark at the right. If space is short, the remark is cut
/// first.
pub(crate) struct ListRow<'a> {
    pub(crate) icon: Option<Icon>,
    pub(crate) label: &'a str,
    pub(crate) remark: &'a str,
    pub(crate) is_chosen: bool,
}

impl egui::Widget for ListRow<'_> {
    fn ui(self, ui: &mut Ui) -> Response {
        const PADDING: f32 = 6.0;
        let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::click());
        describe(&response, self.label, None);
        let (colour, weak) = (highlight(ui, &response, self.is_chosen), ui.visuals().weak_text_color());
        if let Some(icon) = self.icon {
            paint_sized(ui, place.left_center() + vec2(PADDING + 7.0, 0.0), icon, 14.0, colour);
        }
        let mut room = Rect { min: place.min + vec2(PADDING + 22.0, 0.0), max: place.max - vec2(PADDING, 0.0) };
        room.min.x += text::paint_line(ui, room, Align2::LEFT_CENTER, self.label, TextStyle::Body, colour) + 12.0;
        // Faint text is hard to read on the highlight of a chosen row.
        let remark_colour = if self.is_chosen { colour } else { weak };
        text::paint_line(ui, room, Align2::RIGHT_CENTER, self.remark, TextStyle::Small, remark_colour);
        response
    }
}
