//! The searchable list of patterns. Only the rows that are in view are ever read.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::text::LayoutJob;
use egui::{CollapsingHeader, Color32, ColorImage, Rect, ScrollArea, Sense, TextStyle, TextureHandle, Ui};
use egui::{Role, WidgetInfo, pos2, vec2};

use super::catalogue::{self, Category, LibraryEntry, PatternOrigin, Thumbnail};
use super::common::{PanelRequest, heading};
use crate::app::action::Action;
use crate::app::controls::Controls;
use crate::app::job::{Job, Waker};
use crate::app::settings::Settings;
use crate::app::text::{elided, line_field};
use crate::app::wording;
use crate::error::Result;
use crate::render::Palette;

const THUMBNAIL: f32 = 56.0;
const PADDING: f32 = 4.0;
const PREVIEWS_A_JOB: usize = 4;

type ThumbnailBatch = Vec<(PatternOrigin, Result<Thumbnail>)>;

#[derive(Default)]
pub(crate) struct LibraryPanel {
    search: String,
    built_in: Vec<Category>,
    on_disk: Vec<Category>,
    /// The user's folder when the disk was last looked at, and the last frame that showed the result.
    listed: Option<(Option<PathBuf>, u64)>,
    listing: Option<Job<Vec<Category>>>,
    previews: Thumbnails,
    rule_folders: Vec<PathBuf>,
}

#[derive(Default)]
struct Thumbnails {
    /// A pattern that cannot be read has the reason in place of its description.
    made: HashMap<PatternOrigin, (Option<TextureHandle>, String)>,
    making: Option<Job<ThumbnailBatch>>,
    wanted: Vec<PatternOrigin>,
    /// The side in pixels, and the colours.
    look: Option<(u32, &'static Palette)>,
}

impl LibraryPanel {
    pub(in crate::app) fn new(rule_folders: &[PathBuf]) -> Self {
        Self { rule_folders: rule_folders.to_vec(), ..Self::default() }
    }

    pub(in crate::app) fn show(
        &mut self,
        ui: &mut Ui,
        controls: &mut Controls,
        settings: &Settings,
        waker: &Waker,
    ) -> Option<PanelRequest> {
        self.keep_listed(ui, settings, waker);
        let mut request = None;
        heading(ui, controls, Action::Library, |ui, _| {
            line_field(ui, "Search", &mut self.search, |edit| {
                edit.hint_text("Search the library").desired_width(160.0).margin(4.0)
            });
            let chosen = settings
                .pattern_folder
                .as_ref()
                .map(|folder| format!("Your folder is {}", elided(&folder.to_string_lossy())));
            if ui.button("Folder…").on_hover_text(chosen.unwrap_or("List a folder of your own".into())).clicked() {
                request = Some(PanelRequest::ChooseFolder);
            }
        });
        let search = self.search.to_lowercase();
        let (is_searching, mut found) = (!search.trim().is_empty(), 0);
        // The user's own folder comes first.
        let (users, others) = self.on_disk.split_at(self.on_disk.partition_point(|category| category.starts_open));
        ScrollArea::vertical().id_salt(&search).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().indent = 14.0;
            for category in users.iter().chain(&self.built_in).chain(others) {
                let is_match = |entry: &&LibraryEntry| {
                    let texts = [&category.title, &entry.title, &entry.description];
                    search.split_whitespace().all(|word| texts.iter().any(|text| text.to_lowercase().contains(word)))
                };
                let entries: Vec<_> = category.entries.iter().filter(is_match).collect();
                found += entries.len();
                if is_searching && entries.is_empty() {
                    continue;
                }
                let header = CollapsingHeader::new(format!("{}  ({})", category.title, entries.len()))
                    .id_salt((&category.title, is_searching));
                header.default_open(category.starts_open || is_searching).show_unindented(ui, |ui| {
                    for entry in entries.into_iter().filter(|entry| self.previews.show_row(ui, entry)) {
                        request = Some(PanelRequest::Open(entry.origin.source()));
                    }
                });
            }
            if found == 0 {
                ui.weak("No pattern has all of those words.");
            }
        });
        self.previews.make(ui, settings.palette(), &self.rule_folders, waker);
        request
    }

    /// The disk is looked at again whenever the panel is unfolded.
    fn keep_listed(&mut self, ui: &Ui, settings: &Settings, waker: &Waker) {
        if self.built_in.is_empty() {
            self.built_in = catalogue::built_in();
        }
        let (folder, frame) = (settings.pattern_folder.clone(), ui.cumulative_frame_nr());
        let last = self.listed.replace((folder.clone(), frame));
        if last.is_none_or(|(listed, shown)| listed != folder || shown + 1 < frame) {
            self.listing = Some(Job::start(waker, move |_| Ok(catalogue::on_disk(folder.as_deref()))));
            self.previews.made.retain(|origin, _| matches!(origin, PatternOrigin::BuiltIn(_)));
        }
        if let Some(categories) = Job::finished(&mut self.listing) {
            self.on_disk = categories.unwrap_or_default();
        }
    }
}

impl Thumbnails {
    /// Returns whether it was clicked.
    fn show_row(&mut self, ui: &mut Ui, entry: &LibraryEntry) -> bool {
        let (id, row) = ui.allocate_space(vec2(ui.available_width(), THUMBNAIL + 2.0 * PADDING));
        if !ui.is_rect_visible(row) {
            return false;
        }
        let response = ui.interact(row, id, Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &entry.title));
        let (painter, visuals, preview) = (ui.painter(), ui.visuals(), self.made.get(&entry.origin));
        if response.hovered() {
            painter.rect_filled(row, 4.0, visuals.widgets.inactive.bg_fill);
        }
        let picture = Rect::from_min_size(row.min + vec2(PADDING, PADDING), vec2(THUMBNAIL, THUMBNAIL));
        painter.rect_filled(picture, 0.0, visuals.extreme_bg_color);
        match preview {
            Some((Some(texture), _)) => drop(painter.image(
                texture.id(),
                picture,
                Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                Color32::WHITE,
            )),
            Some(_) => {}
            None => self.wanted.push(entry.origin.clone()),
        }
        let description = preview.map(|(_, text)| text).filter(|text| !text.is_empty()).unwrap_or(&entry.description);
        let mut place = picture.right_top() + vec2(8.0, -1.0);
        let lines = [
            (&entry.title, TextStyle::Body, visuals.strong_text_color(), 1),
            (description, TextStyle::Small, visuals.weak_text_color(), 3),
        ];
        for (text, style, colour, rows) in lines {
            let mut job = LayoutJob::simple(
                text.clone(),
                style.resolve(ui.style()),
                colour,
                row.right() - place.x - 2.0 * PADDING,
            );
            job.wrap.max_rows = rows;
            let galley = painter.layout_job(job);
            painter.galley(place, galley.clone(), colour);
            place.y += galley.size().y + 1.0;
        }
        response.on_hover_text(format!("{}\n{description}", entry.title).trim_end()).clicked()
    }

    fn make(&mut self, ui: &Ui, palette: &'static Palette, rule_folders: &[PathBuf], waker: &Waker) {
        let side = (THUMBNAIL * ui.pixels_per_point()).round() as u32;
        if self.look != Some((side, palette)) {
            *self = Self { look: Some((side, palette)), ..Self::default() };
            ui.request_repaint();
        }
        for (origin, preview) in Job::finished(&mut self.making).into_iter().flatten().flatten() {
            let loaded = preview.map(|(image, text)| {
                let image = ColorImage::from_rgb(image.size.map(|side| side as usize), image.pixels.as_flattened());
                (Some(ui.load_texture("thumbnail", image, Default::default())), text)
            });
            self.made
                .insert(origin, loaded.unwrap_or_else(|error| (None, elided(&wording::of_error(&error)).into_owned())));
            ui.request_repaint();
        }
        let missing = std::mem::take(&mut self.wanted).into_iter().filter(|origin| !self.made.contains_key(origin));
        let batch: Vec<_> = missing.take(PREVIEWS_A_JOB).collect();
        if self.making.is_none() && !batch.is_empty() {
            let rule_folders = rule_folders.to_vec();
            self.making = Some(Job::start(waker, move |control| {
                Ok(batch
                    .into_iter()
                    .map(|origin| (origin.clone(), origin.preview(side, palette, &rule_folders, control)))
                    .collect())
            }));
        }
    }
}
