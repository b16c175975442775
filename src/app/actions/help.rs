//! The Help dialog, which lists the keys. It has a page for each menu, so that it fits in a small window.

use egui::{Key, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::table::{Action, Menu};
use crate::app::widgets::modal::Reply;
use crate::app::widgets::{icons, theme};

/// The actions that the first page of the help begins with.
const FIRST_ACTIONS: [Action; 4] = [Action::RunOrStop, Action::Step, Action::Back, Action::Fit];
/// The rest of the first page: the icon, the gesture and the effect of each input that is not an action.
const BASICS: [(Icon, &str, &str); 11] = [
    (Icon::Hand, "Drag", "Pan"),
    (Icon::ZoomIn, "Wheel, pinch", "Zoom about the cursor"),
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
/// The first page on a touch screen.
const TOUCH_BASICS: [(Icon, &str, &str); 8] = [
    (Icon::Hand, "Drag", "Pan, or use the tool chosen at the left"),
    (Icon::ZoomIn, "Two fingers", "Pan and zoom, with any tool"),
    (Icon::Pointer, "Tap", "Flip a cell"),
    (Icon::Menu, "Hold", "A menu for the canvas, a tab, a pattern or a place"),
    (Icon::Move, "Drag a selection", "Move its cells, with the Select tool"),
    (Icon::Play, "Bottom bar", "Run, step and go back in time"),
    (Icon::MoveHorizontal, "Slide a bar", "Reach the buttons that do not fit"),
    (Icon::Hash, "35328*8, 2^200", "Fields take arithmetic"),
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
    /// Draws the help. Once the user closes it, returns a reply, which is `Yes` if they want to change the keys.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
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
        let is_phone = theme::is_phone(ui);
        let of_action = |action: Action| {
            let own = action.description();
            (own.icon, if is_phone { action.title().into() } else { action.key_names(ui).join(", ") }, own.help)
        };
        let lines: Vec<_> = match self.page {
            Some(menu) => menu.actions().map(of_action).collect(),
            None if theme::is_touch(ui) => {
                TOUCH_BASICS.map(|(icon, gesture, help)| (icon, gesture.into(), help)).into()
            }
            None => {
                let gestures = BASICS.map(|(icon, gesture, help)| (icon, gesture.to_owned(), help));
                let actions = FIRST_ACTIONS.into_iter().chain(Action::PANS).map(of_action);
                actions.chain(gestures).collect()
            }
        };
        let height = (LINE * LINES).min(ui.content_rect().height() - if is_phone { 140.0 } else { 180.0 });
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            lines.into_iter().for_each(|(icon, key, help)| show_line(ui, icon, &key, help));
        });
        ui.separator();
        if !is_phone {
            ui.weak(format!("{} finds any command, also those with no key", Action::Commands.key_or_menu(ui)));
        }
        let change_keys = |ui: &mut Ui| !is_phone && ui.button(Action::EditKeys.description().label).clicked();
        let (changes_keys, close) = egui::Sides::new().show(ui, change_keys, |ui| ui.button("Close"));
        let is_closed = close.clicked() || Action::typed(ui).contains(&Action::Help);
        changes_keys.then_some(Reply::Yes).or(is_closed.then_some(Reply::Cancel))
    }
}

/// Draws one line of the help. Its keys and its words each wrap if the window is too narrow for them.
fn show_line(ui: &mut Ui, icon: Icon, key: &str, help: &str) {
    const ICON_WIDTH: f32 = 26.0;
    const PADDING: f32 = 2.0;
    let (width, visuals) = (ui.available_width(), ui.visuals().clone());
    let key_width = KEY_WIDTH.min(width / 3.0);
    let wrapped =
        |text: &str, colour, room| ui.painter().layout(text.into(), TextStyle::Body.resolve(ui.style()), colour, room);
    let keys = wrapped(key, visuals.hyperlink_color, key_width - 6.0);
    let words = wrapped(help, visuals.text_color(), width - key_width - ICON_WIDTH);
    let height = LINE.max(keys.size().y.max(words.size().y) + 2.0 * PADDING);
    let (line, response) = ui.allocate_exact_size(vec2(width, height), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, format!("{key}: {help}")));
    ui.painter().galley(line.min + vec2(0.0, PADDING), keys, visuals.hyperlink_color);
    icons::paint_sized(ui, line.min + vec2(key_width + 8.0, LINE / 2.0), icon, 14.0, visuals.weak_text_color());
    ui.painter().galley(line.min + vec2(key_width + ICON_WIDTH, PADDING), words, visuals.text_color());
}
