//! The list of keys.

use egui::{Grid, RichText, ScrollArea, Ui};

use super::action::{ACTIONS, Menu};

const GESTURES: [(&str, &str); 5] = [
    ("Drag, arrows", "Pan; so do W, A, S and D"),
    ("Wheel, pinch", "Zoom about the cursor"),
    ("Right-drag", "Draw; pan if another tool is chosen"),
    ("Click", "Toggle a cell"),
    ("Drop a file", "Open it"),
];
const COLUMN_WIDTH: f32 = 350.0;

pub(super) fn show(ui: &mut Ui) {
    let section = |menu: Menu| {
        let actions = ACTIONS.iter().filter(|action| action.menu == menu);
        (format!("{menu:?}"), actions.map(|action| (action.key_name(ui), action.help)).collect::<Vec<_>>())
    };
    let mouse = ("Mouse".to_owned(), GESTURES.map(|(gesture, help)| (gesture.to_owned(), help)).to_vec());
    let [time, view, tools, edit, file] = [Menu::Time, Menu::View, Menu::Tools, Menu::Edit, Menu::File].map(section);
    let (sections, room) = ([mouse, time, view, tools, edit, file], ui.content_rect().size());
    let columns = ((room.x - 40.0) / COLUMN_WIDTH).clamp(1.0, 3.0) as usize;
    ui.set_width(columns as f32 * COLUMN_WIDTH);
    ui.spacing_mut().interact_size.y = 0.0;
    ScrollArea::vertical().max_height(room.y - 130.0).min_scrolled_height(room.y - 130.0).show(ui, |ui| {
        ui.columns(columns, |uis| {
            for (ui, sections) in uis.iter_mut().zip(sections.chunks(sections.len() / columns)) {
                for (title, lines) in sections {
                    ui.add_space(6.0);
                    ui.weak(title);
                    Grid::new(title).spacing([8.0, 3.0]).min_col_width(96.0).show(ui, |ui| {
                        for (key, help) in lines {
                            ui.label(RichText::new(key).color(ui.visuals().hyperlink_color));
                            ui.label(*help);
                            ui.end_row();
                        }
                    });
                }
            }
        });
    });
}
