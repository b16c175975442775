//! The gallery's part of the library: a row for each entry, with its picture, its credit and the size of its download.

use std::collections::HashMap;

use egui::{Color32, Label, RichText, Role, Sense, TextureHandle, TextureOptions, Ui, UiBuilder, WidgetInfo, vec2};
use lucide_icons::Icon;

use super::{gallery_picture, row_menu};
use crate::app::files::source::WorldSource;
use crate::app::panels::interface::PanelRequest;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::widgets::icons;
use crate::gallery::{self, GalleryEntry};
use crate::memory::ByteSize;
use crate::render::Palette;

const PICTURE: f32 = 76.0;
const PADDING: i8 = 4;

/// For each entry's name, the bytes that would have to be downloaded to open the entry.
type MissingBytes = HashMap<&'static str, u64>;

#[derive(Default)]
pub(super) struct GalleryList {
    /// The thumbnails that have been in view, by the entry's name. They are in the colours of `palette`.
    pictures: HashMap<&'static str, TextureHandle>,
    palette: Option<&'static Palette>,
    missing: MissingBytes,
    checking: Option<Job<MissingBytes>>,
}

impl GalleryList {
    /// Starts to find out which entries are already on this machine.
    pub(super) fn check_files(&mut self, environment: &Environment) {
        let fetcher = environment.fetcher.offline();
        self.checking = Some(Job::start(&environment.waker, move |_| {
            Ok(gallery::all().map(|entry| (entry.name, fetcher.missing_bytes(entry))).collect())
        }));
    }

    /// Collects the result of [`Self::check_files`], and drops the thumbnails if the palette has changed.
    pub(super) fn update(&mut self, palette: &'static Palette) {
        if let Some(missing) = Job::finished(&mut self.checking) {
            self.missing = missing.unwrap_or_default();
        }
        if self.palette.replace(palette) != Some(palette) {
            self.pictures.clear();
        }
    }

    /// Draws an entry's row, and returns what the user has asked to do with the entry. The row shows the whole of the
    /// description, because a finger cannot hover for a tooltip.
    pub(super) fn show_row(&mut self, ui: &mut Ui, entry: &'static GalleryEntry) -> Option<PanelRequest> {
        let contents = |ui: &mut Ui| {
            let is_hot = ui.response().contains_pointer();
            let fill = if is_hot { ui.visuals().widgets.inactive.bg_fill } else { Color32::TRANSPARENT };
            egui::Frame::new().fill(fill).corner_radius(4).inner_margin(PADDING).show(ui, |ui| {
                ui.set_width(ui.available_width());
                ui.horizontal_top(|ui| {
                    self.show_picture(ui, entry);
                    ui.vertical(|ui| self.show_words(ui, entry));
                });
            });
        };
        let row = ui.scope_builder(UiBuilder::new().id_salt(entry.name).sense(Sense::click()), contents).response;
        row.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Open {}", entry.title)));
        row_menu::request_of(&row, || WorldSource::gallery(entry))
    }

    fn show_picture(&mut self, ui: &mut Ui, entry: &'static GalleryEntry) {
        let (_, place) = ui.allocate_space(vec2(PICTURE, PICTURE));
        if let Some(palette) = self.palette.filter(|_| ui.is_rect_visible(place)) {
            let texture = self.pictures.entry(entry.name).or_insert_with(|| {
                let image = gallery_picture::decode(entry.thumbnail, palette).unwrap_or_default();
                ui.load_texture(entry.name, image, TextureOptions::LINEAR)
            });
            egui::Image::new(&*texture).corner_radius(3).paint_at(ui, place.translate(vec2(0.0, 2.0)));
        }
    }

    fn show_words(&self, ui: &mut Ui, entry: &GalleryEntry) {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (vec2(2.0, 2.0), 0.0);
        ui.add(Label::new(RichText::new(entry.title).strong()).wrap());
        ui.add(Label::new(RichText::new(entry.description).small()).wrap());
        ui.add(Label::new(RichText::new(entry.credit).small().weak()).wrap());
        let whole = ByteSize(entry.bytes());
        let (icon, words, colour) = match self.missing.get(entry.name) {
            None => (Icon::File, whole.to_string(), ui.visuals().weak_text_color()),
            Some(0) => (Icon::Check, format!("On this device, {whole}"), ui.visuals().weak_text_color()),
            Some(&bytes) => (Icon::Download, format!("{} to download", ByteSize(bytes)), ui.visuals().hyperlink_color),
        };
        ui.horizontal(|ui| {
            let (_, place) = ui.allocate_space(vec2(14.0, 14.0));
            icons::paint_sized(ui, place.center(), icon, 12.0, colour);
            ui.label(RichText::new(words).small().color(colour));
        });
    }
}
