//! The menus, and buttons for what is used most.

use std::path::PathBuf;

use egui::{Button, DragValue, Label, RichText, Ui, vec2};

use super::action::{ACTIONS, Action, Menu};
use super::controls::Controls;
use super::settings::{LARGEST_BRUSH, Settings};
use super::text::elided;
use super::theme;
use crate::document::Status;
use crate::render::{Look, Palette};

const HEIGHT: f32 = 26.0;
/// The widths from which there is room for the library's button, and for all of them. The menus have the rest.
const ROOM_FOR_LIBRARY: f32 = 1060.0;
const ROOM_FOR_ALL: f32 = 1250.0;

/// Returns the recent file that was chosen, if one was.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls, settings: &mut Settings, status: &Status) -> Option<PathBuf> {
    let (mut recent, room) = (None, ui.available_width());
    let is_roomy = room >= ROOM_FOR_ALL;
    let spacing = ui.spacing_mut();
    (spacing.interact_size.y, spacing.button_padding.x, spacing.item_spacing.x) = (HEIGHT, 7.0, 3.0);
    ui.horizontal_wrapped(|ui| {
        for menu in Menu::ALL {
            let button = Button::new(format!("{menu:?}")).frame_when_inactive(false);
            egui::containers::menu::MenuButton::from_button(button)
                .ui(ui, |ui| recent = entries(ui, menu, controls, settings));
        }
        gap(ui);
        let label = if status.is_running { "Stop" } else { Action::RunOrStop.description().label };
        let run = Button::new(RichText::new(label).color(theme::ON_ACCENT)).fill(theme::ACCENT);
        controls.add(ui, Action::RunOrStop, run.min_size(vec2(56.0, HEIGHT)));
        controls.buttons(ui, [Action::Back, Action::Step, Action::BigStep]);
        gap(ui);
        controls.sign(ui, Action::Slower, "−");
        let speed = RichText::new(status.speed.to_string());
        let speed = if status.is_hyper { speed.color(ui.visuals().hyperlink_color) } else { speed };
        ui.add_sized([92.0, HEIGHT], Label::new(speed).truncate())
            .on_hover_text("Generations; there are 60 frames a second");
        controls.sign(ui, Action::Faster, "+");
        gap(ui);
        controls.buttons(ui, [Action::Pan, Action::Draw, Action::Erase, Action::Obstacle, Action::Select]);
        let brush = DragValue::new(&mut settings.brush).range(1..=LARGEST_BRUSH).prefix("Brush ").speed(0.2);
        ui.add(brush).on_hover_text("The side of the brush, in cells");
        gap(ui);
        if is_roomy {
            controls.sign(ui, Action::ZoomOut, "−");
        }
        controls.buttons(ui, [Action::Fit]);
        if is_roomy {
            controls.sign(ui, Action::ZoomIn, "+");
            gap(ui);
            controls.buttons(ui, [Action::Library, Action::World, Action::Analyse]);
            controls.sign(ui, Action::Help, "?");
        } else if room >= ROOM_FOR_LIBRARY {
            controls.buttons(ui, [Action::Library]);
        }
    });
    recent
}

fn gap(ui: &mut Ui) {
    ui.add_space(8.0);
}

fn entries(ui: &mut Ui, menu: Menu, controls: &mut Controls, settings: &mut Settings) -> Option<PathBuf> {
    let (mut group, mut recent) = (0, None);
    (ui.spacing_mut().button_padding.x, ui.spacing_mut().interact_size.y) = (8.0, 22.0);
    ui.set_min_width(190.0);
    for description in ACTIONS.iter().filter(|description| description.menu == menu) {
        if std::mem::replace(&mut group, description.group) != description.group {
            ui.separator();
        }
        controls.entry(ui, description.action);
        match description.action {
            Action::Open if !settings.recent.is_empty() => drop(ui.menu_button("Open recent", |ui| {
                for path in &settings.recent {
                    let name = path.file_name().unwrap_or_default().to_string_lossy();
                    if ui.button(elided(&name)).on_hover_text(elided(&path.to_string_lossy())).clicked() {
                        recent = Some(path.clone());
                    }
                }
            })),
            Action::NextLook => drop(ui.menu_button("Show", |ui| {
                for look in Look::ALL {
                    ui.radio_value(&mut settings.view, look.name().to_owned(), look.name());
                }
            })),
            Action::NextPalette => drop(ui.menu_button("Palette", |ui| {
                for palette in Palette::ALL {
                    ui.radio_value(&mut settings.palette, palette.name.to_owned(), palette.name);
                }
            })),
            _ => {}
        }
    }
    recent
}
