//! The library panel. It has one page for the gallery and one for the built-in patterns and files, and a search that
//! covers both. A file is read only when its row comes into view, and nothing is downloaded until the user opens it.

pub(super) mod catalogue;
mod gallery_list;
mod gallery_picture;
mod pattern_row;
mod row_menu;
mod search;

use std::path::PathBuf;

use egui::{Button, CollapsingHeader, Event, Key, RichText, ScrollArea, Ui, vec2};

use self::catalogue::Category;
use self::gallery_list::GalleryList;
use self::search::{LibraryRow, LibrarySection};
use super::frame::heading;
use super::interface::{Panel, PanelContext, PanelRequest};
use super::thumbnails::Thumbnails;
use crate::app::actions::table::Action;
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::settings::Settings;
use crate::app::session::workspace::WorldId;
use crate::app::widgets::modal::select_text;
use crate::app::widgets::text::{elided, line_field};
use crate::app::widgets::theme;

#[derive(Default)]
pub(crate) struct LibraryPanel {
    search: String,
    /// Whether the search field is still to be given the focus.
    wants_focus: bool,
    built_in: Vec<Category>,
    on_disk: Vec<Category>,
    /// The user's folder of patterns when the disk was last listed, and the number of the last frame that showed the
    /// panel. They reveal that the folder has changed or the panel has been reopened, so that the list needs
    /// refreshing.
    listed: Option<(Option<PathBuf>, u64)>,
    listing: Option<Job<Vec<Category>>>,
    thumbnails: Thumbnails,
    gallery: GalleryList,
    /// The current world when the gallery's files were last looked for. Another world may have come with a download.
    checked_with: Option<WorldId>,
}

impl Panel for LibraryPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { controls, request, environment, workspace, .. } = context;
        self.keep_listed(ui, environment, workspace.world_id);
        let mut is_entered = false;
        heading(ui, controls, Action::Library, |ui| {
            is_entered = self.show_search(ui);
            *request = show_folder_button(ui, &environment.settings);
        });
        let (is_searching, settings) = (!self.search.trim().is_empty(), &mut environment.settings);
        // The user's folder is listed among the patterns, so choosing one turns to that page.
        settings.gallery &= !matches!(request, Some(PanelRequest::ChooseFolder));
        if !is_searching {
            show_pages(ui, &mut settings.gallery);
        }
        let sections = sections(&self.built_in, &self.on_disk, &self.search, settings.gallery);
        let hint = match (is_searching, settings.gallery) {
            (true, _) if sections.is_empty() => "No pattern has all of those words.",
            (true, _) | (false, false) if theme::is_touch(ui) => "Tap a pattern to open it, or hold it for a menu",
            (true, _) => "Enter opens the first pattern",
            (false, true) => "Famous patterns. Choose one to see it run",
            (false, false) => "Click a pattern to open it, or drag it into the world",
        };
        ui.label(RichText::new(hint).small().weak());
        if let Some(best) = sections.first().filter(|_| is_entered && is_searching) {
            *request = best.rows.first().map(|row| PanelRequest::Open(row.source()));
        }
        ScrollArea::vertical().id_salt((&self.search, settings.gallery)).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().indent = 14.0;
            for LibrarySection { title, rows, starts_open } in sections {
                let header = CollapsingHeader::new(format!("{title}  ({})", rows.len()));
                header.id_salt((&title, is_searching)).default_open(starts_open).show_unindented(ui, |ui| {
                    for row in rows {
                        let asked = match row {
                            LibraryRow::Gallery(entry) => self.gallery.show_row(ui, entry),
                            LibraryRow::Pattern(entry) => pattern_row::show_row(ui, entry, &mut self.thumbnails),
                        };
                        *request = asked.or(request.take());
                    }
                });
            }
        });
        // In a narrow window the library covers most of the canvas, so it makes way for a pattern that is about to run.
        if theme::is_narrow(ui) && matches!(request, Some(PanelRequest::Open(WorldSource::Remote(_)))) {
            settings.library = false;
        }
        let Environment { settings, waker, rule_folders, .. } = &**environment;
        self.thumbnails.make(ui, pattern_row::THUMBNAIL, settings.palette(), rule_folders, waker);
    }
}

impl LibraryPanel {
    /// Gives the search field the focus when the panel is next drawn, so that typed words are not taken for shortcuts.
    /// On a touch screen it does so only after a key, because the focus would bring up a keyboard over the list.
    pub(crate) fn focus_search(&mut self, context: &egui::Context) {
        let has_key = context.input(|input| input.events.iter().any(|event| matches!(event, Event::Key { .. })));
        self.wants_focus = has_key || !theme::is_touch(context);
    }

    pub(crate) fn clear_search(&mut self) {
        self.search.clear();
    }

    /// Draws the search field, and returns whether the user has pressed Enter in it.
    fn show_search(&mut self, ui: &mut Ui) -> bool {
        let field = line_field(ui, "Search", &mut self.search, |edit| {
            edit.hint_text("Search the library").desired_width(160.0).margin(4.0)
        });
        let field = &field.response;
        // The last search is selected, so that typing replaces it. egui keeps a selection only in a focused field.
        if self.wants_focus && field.has_focus() {
            select_text(ui, field.id, [0, self.search.chars().count()]);
            self.wants_focus = false;
        } else if self.wants_focus {
            field.request_focus();
            ui.request_repaint();
        }
        field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    /// Looks at the disk again whenever the panel is reopened, or the user's folder or the current world changes.
    fn keep_listed(&mut self, ui: &Ui, environment: &Environment, world: WorldId) {
        if self.built_in.is_empty() {
            self.built_in = catalogue::built_in();
        }
        let (folder, frame) = (environment.settings.pattern_folder.clone(), ui.cumulative_frame_nr());
        let last = self.listed.replace((folder.clone(), frame));
        if last.is_none_or(|(listed, shown)| listed != folder || shown + 1 < frame) {
            self.listing = Some(Job::start(&environment.waker, move |_| Ok(catalogue::on_disk(folder.as_deref()))));
            self.thumbnails.forget_files();
            self.checked_with = None;
        }
        if let Some(categories) = Job::finished(&mut self.listing) {
            self.on_disk = categories.unwrap_or_default();
        }
        if self.checked_with.replace(world) != Some(world) {
            self.gallery.check_files(environment);
        }
        self.gallery.update(environment.settings.palette());
    }
}

/// The sections of one page, or if there is a search, the matches on both pages.
fn sections<'a>(
    built_in: &'a [Category],
    on_disk: &'a [Category],
    search: &str,
    shows_gallery: bool,
) -> Vec<LibrarySection<'a>> {
    // The user's own folder comes first, and Golly's folders come last.
    let (users, gollys) = on_disk.split_at(on_disk.partition_point(|category| category.starts_open));
    let [users, built_in, gollys] = [users, built_in, gollys].map(|own| own.iter().map(LibrarySection::of_category));
    match search.trim() {
        "" if shows_gallery => LibrarySection::of_gallery(""),
        "" => users.chain(built_in).chain(gollys).collect(),
        words => {
            let gallery = LibrarySection::of_gallery("Gallery: ");
            search::matching(users.chain(built_in).chain(gallery).chain(gollys).collect(), words)
        }
    }
}

/// Draws the two buttons that choose the page.
fn show_pages(ui: &mut Ui, shows_gallery: &mut bool) {
    ui.horizontal(|ui| {
        let size = vec2((ui.available_width() - ui.spacing().item_spacing.x) / 2.0, 26.0);
        for (label, is_gallery) in [("Gallery", true), ("Patterns", false)] {
            if ui.add_sized(size, Button::new(label).selected(*shows_gallery == is_gallery)).clicked() {
                *shows_gallery = is_gallery;
            }
        }
    });
}

fn show_folder_button(ui: &mut Ui, settings: &Settings) -> Option<PanelRequest> {
    let hint = match &settings.pattern_folder {
        Some(folder) => format!("Your folder is {}", elided(&folder.to_string_lossy())),
        None => "List a folder of your own".into(),
    };
    (!cfg!(browser) && ui.button("Folder…").on_hover_text(hint).clicked()).then_some(PanelRequest::ChooseFolder)
}
