//! The Help dialog, which lists the keys. It has a page for each menu, so that it fits in a small window.

use egui::{Align2, Key, Rect, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::table::{Action, Menu};
use crate::app::widgets::{icons, text};

/// The first page of the help: the icon, the gesture and the effect of each input that is not an action.
const BASICS: [(Icon, &str, &str); 12] = [
    (Icon::Hand, "Drag, arrows, WASD", "Pan"),
    (Icon::ZoomIn, "Wheel, pinch", "Zoom about the cursor"),
    (Icon::Play, "Enter, Space, B", "Run or stop, step, and step back"),
    (Icon::MousePointerClick, "Click", "Toggle a cell"),
    (Icon::Pencil, "Right-drag", "Draw; pan if another tool is chosen"),
    (Icon::Menu, "Right-click", "A menu for the canvas, a tab, a pattern or a place"),
    (Icon::Move, "Drag a selection", "Move its cells, with the Select tool"),
    (Icon::Square, "Shift-drag", "Keep a line straight, or a shape's sides equal"),
    (Icon::LibraryBig, "Drag from the library", "Put that pattern into the world"),
    (
        Icon::FolderOpen,
        "Drop a file",
        if cfg!(browser) { "Open it" } else { "Open it. Wayland does not pass files on" },
    ),
    (Icon::Hash, "35328*8, 2^200", "Fields take arithmetic"),
    (Icon::Keyboard, "Shift and a letter", "On AZERTY and the like, type a letter that WASD hides"),
];
const LINE: f32 = 20.0;
const LINES: f32 = 21.0;
const KEY_WIDTH: f32 = 150.0;

#[derive(Default)]
pub(crate) struct Help {
    /// The menu whose actions are listed, or `None` for the page of basics.
    page: Option<Menu>,
}

impl Help {
    /// Draws the help. Returns whether the user has closed it.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(540f32.min(ui.content_rect().width() - 40.0));
        let pages: Vec<_> = [None].into_iter().chain(Menu::ALL.map(Some)).collect();
        let turned = ui
            .input(|input| input.num_presses(Key::ArrowRight) + (pages.len() - 1) * input.num_presses(Key::ArrowLeft));
        self.page = pages[(pages.iter().position(|&page| page == self.page).unwrap_or(0) + turned) % pages.len()];
        ui.horizontal_wrapped(|ui| {
            for page in pages {
                ui.selectable_value(&mut self.page, page, page.map_or("Basics".into(), |menu| format!("{menu:?}")));
            }
        });
        ui.separator();
        let lines: Vec<_> = match self.page {
            Some(menu) => {
                menu.actions().map(Action::description).map(|own| (own.icon, own.key_name(ui), own.help)).collect()
            }
            None => BASICS.map(|(icon, gesture, help)| (icon, gesture.to_owned(), help)).into(),
        };
        let height = (LINE * LINES).min(ui.content_rect().height() - 140.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            lines.into_iter().for_each(|(icon, key, help)| show_line(ui, icon, &key, help));
        });
        ui.separator();
        let hint = format!("{} finds any command, also those with no key", Action::Commands.description().key_name(ui));
        let (_, close) = egui::Sides::new().shrink_left().show(
            ui,
            |ui| ui.add(egui::Label::new(egui::RichText::new(hint).weak()).truncate()),
            |ui| ui.button("Close"),
        );
        close.clicked() || ui.input(Action::typed).contains(&Action::Help)
    }
}

fn show_line(ui: &mut Ui, icon: Icon, key: &str, help: &str) {
    let (line, response) = ui.allocate_exact_size(vec2(ui.available_width(), LINE), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{key}: {help}")));
    let (visuals, (keys, rest)) =
        (ui.visuals(), line.split_left_right_at_x(line.left() + KEY_WIDTH.min(line.width() / 3.0)));
    text::paint_line(ui, keys, Align2::LEFT_CENTER, key, TextStyle::Body, visuals.hyperlink_color);
    icons::paint_sized(ui, rest.left_center() + vec2(8.0, 0.0), icon, 14.0, visuals.weak_text_color());
    let room = Rect { min: rest.min + vec2(26.0, 0.0), ..rest };
    text::paint_line(ui, room, Align2::LEFT_CENTER, help, TextStyle::Body, visuals.text_color());
}
