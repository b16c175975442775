//! The library panel: a searchable list of patterns. A pattern's file is read only when its row comes into view.

pub(super) mod catalogue;

use std::path::PathBuf;

use egui::text::LayoutJob;
use egui::{CollapsingHeader, Rect, ScrollArea, Sense, TextStyle, Ui};
use egui::{Role, WidgetInfo, vec2};
use lucide_icons::Icon;

use self::catalogue::{Category, LibraryEntry, PatternOrigin};
use super::frame::heading;
use super::interface::{Panel, PanelContext, PanelRequest};
use super::thumbnails::Thumbnails;
use crate::app::actions::table::Action;
use crate::app::session::environment::Environment;
use crate::app::session::job::{Job, Waker};
use crate::app::session::settings::Settings;
use crate::app::widgets::controls::{menu_item, style_menu};
use crate::app::widgets::icons;
use crate::app::widgets::text::{elided, line_field, matches_search};

const THUMBNAIL: f32 = 56.0;
const PADDING: f32 = 4.0;

#[derive(Default)]
pub(crate) struct LibraryPanel {
    search: String,
    built_in: Vec<Category>,
    on_disk: Vec<Category>,
    /// The user's folder of patterns when the disk was last listed, and the number of the last frame that showed the
    /// panel. They reveal that the folder has changed or the panel has been reopened, so that the list needs
    /// refreshing.
    listed: Option<(Option<PathBuf>, u64)>,
    listing: Option<Job<Vec<Category>>>,
    thumbnails: Thumbnails,
}

impl Panel for LibraryPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { controls, request, environment, .. } = context;
        let Environment { settings, waker, rule_folders, .. } = &**environment;
        self.keep_listed(ui, settings, waker);
        heading(ui, controls, Action::Library, |ui| {
            line_field(ui, "Search", &mut self.search, |edit| {
                edit.hint_text("Search the library").desired_width(160.0).margin(4.0)
            });
            let chosen = settings
                .pattern_folder
                .as_ref()
                .map(|folder| format!("Your folder is {}", elided(&folder.to_string_lossy())));
            if !cfg!(browser)
                && ui.button("Folder…").on_hover_text(chosen.unwrap_or("List a folder of your own".into())).clicked()
            {
                *request = Some(PanelRequest::ChooseFolder);
            }
        });
        ui.label(egui::RichText::new("Click a pattern to open it, or drag it into the world").small().weak());
        let search = self.search.to_lowercase();
        let (is_searching, mut found) = (!search.trim().is_empty(), 0);
        // The user's own folder comes first.
        let (users, others) = self.on_disk.split_at(self.on_disk.partition_point(|category| category.starts_open));
        ScrollArea::vertical().id_salt(&search).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().indent = 14.0;
            for category in users.iter().chain(&self.built_in).chain(others) {
                let is_match = |entry: &&LibraryEntry| {
                    matches_search(&search, &[&category.title, &entry.title, &entry.description])
                };
                let mut entries: Vec<_> = category.entries.iter().filter(is_match).collect();
                entries.sort_by_key(|entry| is_searching && !matches_search(&search, &[&entry.title]));
                found += entries.len();
                if is_searching && entries.is_empty() {
                    continue;
                }
                let header = CollapsingHeader::new(format!("{}  ({})", category.title, entries.len()))
                    .id_salt((&category.title, is_searching));
                header.default_open(category.starts_open || is_searching).show_unindented(ui, |ui| {
                    for entry in entries {
                        *request = show_row(ui, entry, &mut self.thumbnails).or(request.take());
                    }
                });
            }
            if found == 0 {
                ui.weak("No pattern has all of those words.");
            }
        });
        self.thumbnails.make(ui, THUMBNAIL, settings.palette(), rule_folders, waker);
    }
}

impl LibraryPanel {
    /// Lists the patterns on disk again whenever the panel is reopened or the user's folder changes.
    fn keep_listed(&mut self, ui: &Ui, settings: &Settings, waker: &Waker) {
        if self.built_in.is_empty() {
            self.built_in = catalogue::built_in();
        }
        let (folder, frame) = (settings.pattern_folder.clone(), ui.cumulative_frame_nr());
        let last = self.listed.replace((folder.clone(), frame));
        if last.is_none_or(|(listed, shown)| listed != folder || shown + 1 < frame) {
            self.listing = Some(Job::start(waker, move |_| Ok(catalogue::on_disk(folder.as_deref()))));
            self.thumbnails.forget_files();
        }
        if let Some(categories) = Job::finished(&mut self.listing) {
            self.on_disk = categories.unwrap_or_default();
        }
    }
}

/// Draws one pattern's row, and returns what the user has asked to do with the pattern.
fn show_row(ui: &mut Ui, entry: &LibraryEntry, thumbnails: &mut Thumbnails) -> Option<PanelRequest> {
    let (id, row) = ui.allocate_space(vec2(ui.available_width(), THUMBNAIL + 2.0 * PADDING));
    if !ui.is_rect_visible(row) {
        return None;
    }
    // On a touch screen a drag scrolls the list, so the row must not take it.
    let response = ui.interact(
        row,
        id,
        if ui.input(|input| input.has_touch_screen()) { Sense::click() } else { Sense::click_and_drag() },
    );
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &entry.title));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    if response.contains_pointer() {
        painter.rect_filled(row, 4.0, visuals.widgets.inactive.bg_fill);
    }
    let picture = Rect::from_min_size(row.min + vec2(PADDING, PADDING), vec2(THUMBNAIL, THUMBNAIL));
    let description = thumbnails.paint(ui, picture, &entry.origin).filter(|text| !text.is_empty());
    let description = description.unwrap_or(&entry.description);
    let mut place = picture.right_top() + vec2(8.0, -1.0);
    let lines = [
        (&entry.title, TextStyle::Body, visuals.strong_text_color(), 1),
        (description, TextStyle::Small, visuals.weak_text_color(), 3),
    ];
    for (text, style, colour, rows) in lines {
        let mut job =
            LayoutJob::simple(text.clone(), style.resolve(ui.style()), colour, row.right() - place.x - 2.0 * PADDING);
        job.wrap.max_rows = rows;
        let galley = painter.layout_job(job);
        painter.galley(place, galley.clone(), colour);
        place.y += galley.size().y + 1.0;
    }
    request_of(ui, response.on_hover_text(format!("{}\n{description}", entry.title).trim_end()), &entry.origin)
}

/// Draws a row's pick-up button and context menu, and returns what the user has asked to do with the pattern.
fn request_of(ui: &Ui, row: egui::Response, origin: &PatternOrigin) -> Option<PanelRequest> {
    const PICK_UP: &str = "Pick up as a paste";
    let place =
        Rect::from_min_size(row.rect.right_top() + vec2(-icons::BUTTON.x - 10.0, 1.0), vec2(icons::BUTTON.x, 19.0));
    let button = ui.interact(place, row.id.with("pick up"), Sense::click());
    icons::describe(&button, PICK_UP, None);
    if row.contains_pointer() || ui.input(|input| input.has_touch_screen()) {
        ui.painter().rect_filled(place, 5.0, ui.visuals().panel_fill);
        icons::paint(ui, place.center(), Icon::HandGrab, icons::highlight(ui, &button, false));
    }
    let (mut opens, mut opens_in_tab, mut picks_up) =
        (row.clicked(), row.middle_clicked(), button.on_hover_text(PICK_UP).clicked());
    row.context_menu(|ui| {
        style_menu(ui);
        opens |= menu_item(ui, Some(Icon::FolderOpen), "Open");
        opens_in_tab |= menu_item(ui, Some(Icon::FolderPlus), "Open in a new tab");
        picks_up |= menu_item(ui, Some(Icon::HandGrab), PICK_UP);
    });
    match row.drag_started_by(egui::PointerButton::Primary) {
        is_dragged if is_dragged || picks_up => Some(PanelRequest::PickUp { source: origin.source(), is_dragged }),
        _ if opens_in_tab => Some(PanelRequest::OpenInTab(origin.source())),
        _ => opens.then(|| PanelRequest::Open(origin.source())),
    }
}
