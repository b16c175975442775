//! The Places panel, which lists the bookmarks and the labels, and plays the flight through the bookmarks.

use egui::{Key, KeyboardShortcut, Ui};
use lucide_icons::Icon;

use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelRequest, PanelScope};
use crate::app::actions::keys::CTRL_SHIFT;
use crate::app::actions::table::{Action, Description, Menu, PanelAction};
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::{menu_item, style_menu};
use crate::app::widgets::icons;
use crate::app::widgets::icons::{ListRow, ROW_HEIGHT};
use crate::format::{Place, PlaceKind};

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

/// A change that the user can make to a bookmark or a label in the list.
#[derive(Clone, Copy)]
enum PlaceEdit {
    Rename,
    MoveHere,
    Earlier,
    Later,
    Remove,
}

impl Panel for PlacesPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { workspace, controls, request, .. } = context;
        ui.horizontal(|ui| controls.buttons(ui, [Action::AddBookmark, Action::AddLabel]));
        section(ui, "Bookmarks");
        ui.horizontal(|ui| {
            controls.buttons(ui, [Action::PlayFlight]);
            controls.icons(ui, [Action::RecordFlight, Action::CopyFlightCommand]);
        });
        if workspace.places.stops().is_empty() {
            ui.weak("A bookmark keeps a view. Several make a flight, which can be played, recorded or rendered.");
        }
        *request = show_list(ui, PlaceKind::Bookmark, workspace);
        if !workspace.places.labels.is_empty() {
            section(ui, "Labels");
            *request = show_list(ui, PlaceKind::Label, workspace).or(request.take());
        }
        if !workspace.places.points.is_empty() {
            section(ui, "The file's points of interest");
            ui.spacing_mut().item_spacing.y = 1.0;
            if let Some(place) = workspace
                .places
                .points
                .iter()
                .filter(|place| ui.add(row_of(Icon::MapPin, place)).clicked())
                .last()
                .cloned()
            {
                workspace.fly_to_place(&place);
            }
        }
    }
}

fn row_of(icon: Icon, place: &Place) -> ListRow<'_> {
    ListRow { icon: Some(icon), label: &place.name, remark: "", is_chosen: false }
}

fn show_list(ui: &mut Ui, kind: PlaceKind, workspace: &mut Workspace) -> Option<PanelRequest> {
    let (places, icon) = match kind {
        PlaceKind::Bookmark => (&workspace.places.bookmarks, Icon::Bookmark),
        PlaceKind::Label => (&workspace.places.labels, Icon::Tag),
    };
    let mut chosen = None;
    ui.scope(|ui| {
        (ui.spacing_mut().item_spacing, ui.spacing_mut().interact_size.y) = (egui::vec2(0.0, 1.0), ROW_HEIGHT);
        for (nth, (_, place)) in places.iter().enumerate() {
            ui.horizontal(|ui| {
                let response =
                    ui.add_sized([ui.available_width() - 2.0 * icons::BUTTON.x, ROW_HEIGHT], row_of(icon, place));
                let mut edit = None;
                response.context_menu(|ui| edit = show_menu(ui));
                for (icon, label, own) in
                    [(Icon::Pencil, "Rename", PlaceEdit::Rename), (Icon::Trash2, "Remove", PlaceEdit::Remove)]
                {
                    edit = icons::button(ui, icon, label, None).on_hover_text(label).clicked().then_some(own).or(edit);
                }
                chosen = (response.clicked() || edit.is_some()).then_some((nth, edit)).or(chosen);
            });
        }
    });
    let (nth, edit) = chosen?;
    let ((comment, place), neighbour) =
        (places[nth].clone(), |nth: usize| places.get(nth).map(|&(comment, _)| comment));
    let view = workspace.canvas.place(workspace.spec().topology);
    let comments = &mut workspace.info.metadata.comments;
    match edit {
        Some(PlaceEdit::Rename) => return Some(PanelRequest::Rename { kind, place, comment }),
        Some(PlaceEdit::MoveHere) => {
            comments[comment] = kind.comment(&Place { name: place.name, ..view });
        }
        Some(PlaceEdit::Earlier) => comments.swap(comment, neighbour(nth.saturating_sub(1))?),
        Some(PlaceEdit::Later) => comments.swap(comment, neighbour(nth + 1)?),
        Some(PlaceEdit::Remove) => drop(comments.remove(comment)),
        None => {
            workspace.places.visited = (kind == PlaceKind::Bookmark).then_some(nth).or(workspace.places.visited);
            workspace.fly_to_place(&place);
        }
    }
    workspace.places.refresh(&workspace.info.metadata);
    ui.request_repaint();
    None
}

fn show_menu(ui: &mut Ui) -> Option<PlaceEdit> {
    style_menu(ui);
    let entries = [
        (Icon::Pencil, "Rename…", PlaceEdit::Rename),
        (Icon::Crosshair, "Set to this view", PlaceEdit::MoveHere),
        (Icon::ArrowUp, "Move up", PlaceEdit::Earlier),
        (Icon::ArrowDown, "Move down", PlaceEdit::Later),
        (Icon::Trash2, "Remove", PlaceEdit::Remove),
    ];
    entries.into_iter().filter(|&(icon, label, _)| menu_item(ui, Some(icon), label)).last().map(|(.., edit)| edit)
}
