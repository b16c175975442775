//! The Places panel, which lists the bookmarks and the labels, and plays the flight through the bookmarks.

use egui::{Key, KeyboardShortcut, Response, Ui};
use lucide_icons::Icon;
use num_bigint::BigUint;

use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelRequest, PanelScope};
use crate::app::actions::keys::CTRL_SHIFT;
use crate::app::actions::table::{Action, Description, Menu, PanelAction};
use crate::app::session::notices::Notices;
use crate::app::session::workspace::Workspace;
use crate::app::travel::Places;
use crate::app::widgets::controls::{menu_item, style_menu};
use crate::app::widgets::icons;
use crate::app::widgets::icons::{ListRow, ROW_HEIGHT};
use crate::document::Speed;
use crate::format::{Bookmark, BookmarkView, Place};
use crate::numbers::abridged;

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "places",
        description: Description {
            menu: Menu::Go,
            group: 2,
            icon: Icon::MapPin,
            label: "Places",
            help: "List the bookmarks and labels",
            keys: &[KeyboardShortcut::new(CTRL_SHIFT, Key::B)],
        },
    },
    scope: PanelScope::Window,
    scrolls: true,
    new: || Box::<PlacesPanel>::default(),
};

/// The Places panel has no state of its own, because a world's comments store its bookmarks and labels.
#[derive(Default)]
struct PlacesPanel;

/// What the user can do with a bookmark or a label in the list.
#[derive(Clone, Copy)]
enum PlaceCommand {
    Visit,
    Edit,
    MoveHere,
    Earlier,
    Later,
    Remove,
}

impl Panel for PlacesPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { workspace, status, environment, controls, request } = context;
        // The lists point into the comments, which the World panel may have changed earlier in this frame.
        workspace.follow_world(&status.frame);
        ui.horizontal(|ui| controls.buttons(ui, [Action::AddBookmark, Action::AddLabel]));
        section(ui, "Bookmarks");
        ui.horizontal(|ui| {
            controls.buttons(ui, [Action::PlayFlight]);
            controls.icons(ui, [Action::RecordFlight, Action::CopyFlightCommand]);
        });
        if workspace.places.stops().is_empty() {
            ui.weak(
                "A bookmark keeps a view, and a generation and a speed if you like. Several make a flight, which can \
                 be played, recorded or rendered.",
            );
        }
        *request = show_bookmarks(ui, workspace, &mut environment.notices);
        if !workspace.places.labels.is_empty() {
            section(ui, "Labels");
            *request = show_labels(ui, workspace, &mut environment.notices).or(request.take());
        }
        if !workspace.places.points.is_empty() {
            section(ui, "The file's points of interest");
            ui.spacing_mut().item_spacing.y = 1.0;
            let points = workspace.places.points.iter();
            if let Some(point) = points.filter(|point| ui.add(row(Icon::MapPin, &point.name)).clicked()).last().cloned()
            {
                workspace.go_to_bookmark(&point);
            }
        }
    }
}

fn row(icon: Icon, label: &str) -> ListRow<'_> {
    ListRow { icon: Some(icon), label, remark: "", is_chosen: false }
}

fn show_bookmarks(ui: &mut Ui, workspace: &mut Workspace, notices: &mut Notices) -> Option<PanelRequest> {
    let start = workspace.playback.status().span.start;
    let Places { bookmarks, visited, .. } = &mut workspace.places;
    let (nth, command) = show_list(ui, bookmarks, |ui, bookmark, size| {
        let icon = if bookmark.generation.is_some() { Icon::Clock } else { Icon::Bookmark };
        ui.add_sized(size, row(icon, &bookmark.name)).on_hover_text(summary(bookmark, &start))
    })?;
    let (comment, bookmark) = bookmarks[nth].clone();
    match command {
        PlaceCommand::Visit => {
            *visited = Some(nth);
            workspace.go_to_bookmark(&bookmark);
        }
        PlaceCommand::Edit => return Some(PanelRequest::EditBookmark { bookmark, comment }),
        PlaceCommand::MoveHere => {
            let status = workspace.playback.status();
            let moved = Bookmark {
                view: BookmarkView::Region(workspace.canvas.region(status.frame.config.spec.topology)),
                generation: bookmark.generation.map(|_| status.frame.generation.clone()),
                speed: bookmark.speed.map(|_| status.speed.rate()),
                name: bookmark.name,
            };
            notices.checked(workspace.places.write_bookmark(&moved, Some(comment), &mut workspace.info.metadata));
        }
        _ => rearrange(&mut workspace.info.metadata.comments, bookmarks, nth, command),
    }
    None
}

/// A bookmark's whole name, which its row may have cut short, with any generation and speed that it keeps. `start` is
/// the first generation of the run.
fn summary(bookmark: &Bookmark, start: &BigUint) -> String {
    let lines = [
        Some(bookmark.name.clone()),
        bookmark.generation.clone().map(|generation| {
            let remark = if generation < *start { ", which is before this run's start" } else { "" };
            format!("Generation {}{remark}", abridged(generation))
        }),
        bookmark.speed.map(|rate| format!("Speed: {}", Speed::new(rate))),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

fn show_labels(ui: &mut Ui, workspace: &mut Workspace, notices: &mut Notices) -> Option<PanelRequest> {
    let labels = &workspace.places.labels;
    let (nth, command) = show_list(ui, labels, |ui, label, size| ui.add_sized(size, row(Icon::Tag, &label.name)))?;
    let (comment, place) = labels[nth].clone();
    match command {
        PlaceCommand::Visit => workspace.go_to_bookmark(&place.into()),
        PlaceCommand::Edit => return Some(PanelRequest::EditLabel { place, comment }),
        PlaceCommand::MoveHere => {
            let moved = Place { name: place.name, ..workspace.canvas.place(workspace.spec().topology) };
            notices.checked(workspace.places.write_label(&moved, Some(comment), &mut workspace.info.metadata));
        }
        _ => rearrange(&mut workspace.info.metadata.comments, labels, nth, command),
    }
    None
}

/// Moves or removes the comment that stores the `nth` of `places`, each of which comes with its comment's index.
fn rearrange<T>(comments: &mut Vec<String>, places: &[(usize, T)], nth: usize, command: PlaceCommand) {
    let comment_of = |nth: usize| places[nth.min(places.len() - 1)].0;
    match command {
        PlaceCommand::Earlier => comments.swap(comment_of(nth), comment_of(nth.saturating_sub(1))),
        PlaceCommand::Later => comments.swap(comment_of(nth), comment_of(nth + 1)),
        PlaceCommand::Remove => drop(comments.remove(comment_of(nth))),
        PlaceCommand::Visit | PlaceCommand::Edit | PlaceCommand::MoveHere => {}
    }
}

/// Lists places with their buttons, and returns the index of the one that the user has given a command. `show_row`
/// shows one place in a given size.
fn show_list<T>(
    ui: &mut Ui,
    places: &[(usize, T)],
    show_row: impl Fn(&mut Ui, &T, [f32; 2]) -> Response,
) -> Option<(usize, PlaceCommand)> {
    let mut chosen = None;
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(0.0, 1.0), ROW_HEIGHT);
        for (nth, (_, place)) in places.iter().enumerate() {
            ui.horizontal(|ui| {
                let response = show_row(ui, place, [ui.available_width() - 2.0 * icons::BUTTON.x, ROW_HEIGHT]);
                let mut command = response.clicked().then_some(PlaceCommand::Visit);
                response.context_menu(|ui| command = show_menu(ui).or(command));
                for (icon, label, own) in
                    [(Icon::Pencil, "Change", PlaceCommand::Edit), (Icon::Trash2, "Remove", PlaceCommand::Remove)]
                {
                    if icons::button(ui, icon, label, None).on_hover_text(label).clicked() {
                        command = Some(own);
                    }
                }
                chosen = command.map(|command| (nth, command)).or(chosen);
            });
        }
    });
    chosen.inspect(|_| ui.request_repaint())
}

fn show_menu(ui: &mut Ui) -> Option<PlaceCommand> {
    style_menu(ui);
    let entries = [
        (Icon::Pencil, "Change…", PlaceCommand::Edit),
        (Icon::Crosshair, "Set to this view", PlaceCommand::MoveHere),
        (Icon::ArrowUp, "Move up", PlaceCommand::Earlier),
        (Icon::ArrowDown, "Move down", PlaceCommand::Later),
        (Icon::Trash2, "Remove", PlaceCommand::Remove),
    ];
    entries.into_iter().filter(|&(icon, label, _)| menu_item(ui, Some(icon), label)).last().map(|(.., own)| own)
}
