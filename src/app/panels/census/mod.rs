//! The Census panel, which lists the objects in the world or the selection, the rarest first.

mod counting;

use egui::{Align2, Key, KeyboardShortcut, Rect, Role, ScrollArea, Sense, TextStyle, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;

use self::counting::{CensusState, CensusTable};
use super::interface::{Panel, PanelContext, PanelKind, PanelScope};
use super::library::catalogue::PatternOrigin;
use super::thumbnails::Thumbnails;
use crate::analysis::ObjectCount;
use crate::app::actions::keys::PLAIN;
use crate::app::actions::table::{Description, Menu, PanelAction};
use crate::app::editing::outline;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::{icons, progress, text};
use crate::document::Status;
use crate::numbers::{abridged, counted, grouped, percentage};

const THUMBNAIL: f32 = 40.0;
const PADDING: f32 = 3.0;
/// The width in points of the column that shows each object's count and share.
const FIGURES_WIDTH: f32 = 70.0;

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "census",
        description: Description {
            menu: Menu::World,
            group: 2,
            icon: Icon::Shapes,
            label: "Census",
            help: "List the objects, the rarest first",
            keys: &[KeyboardShortcut::new(PLAIN, Key::F7)],
        },
    },
    scope: PanelScope::World,
    scrolls: false,
    new: || Box::<CensusPanel>::default(),
};

#[derive(Default)]
pub(crate) struct CensusPanel {
    pub(crate) census: CensusState,
    thumbnails: Thumbnails,
}

impl Panel for CensusPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (Self { census, thumbnails }, status) = (self, context.status);
        let selection = context.workspace.editor.selection.as_ref();
        census.poll(context);
        ui.horizontal(|ui| {
            let is_stale = !census.is_current(selection, status) && census.counting.is_none();
            let counts = ui.add_enabled(is_stale, egui::Button::new("Count again")).clicked();
            let settle = ui.add_enabled(selection.is_none(), egui::Button::new("Settle and count"));
            let settles = settle.on_hover_text("Go to a generation in which only ash and ships are left").clicked();
            if counts || settles {
                census.count(context, settles);
            }
        });
        progress::show_in_row(&mut census.counting, ui, "Counting");
        let clicked = match &census.taken {
            None => None,
            Some((_, Err(error))) => {
                text::error_label(ui, error);
                None
            }
            Some((subject, Ok(table))) => {
                let kinds = counted(table.objects.len() as u64, "kind");
                ui.strong(if table.total == 0 {
                    "No objects".into()
                } else {
                    format!("{} of {kinds}", counted(table.total, "object"))
                });
                let whole = if subject.selection.is_some() { "The selection" } else { "The world" };
                ui.weak(format!("{whole}, in generation {}", abridged(subject.generation.clone())));
                if table.unresolved > 0 {
                    let groups = counted(table.unresolved, "group");
                    ui.weak(format!(
                        "Not counted: {groups} of cells, still changing, about to be hit, or held by a wall"
                    ));
                }
                ui.separator();
                show_table(ui, thumbnails, table, census.visited.map(|visit| visit.row))
            }
        };
        let (canvas, environment) = (&mut context.workspace.canvas, &context.environment);
        if let Some(place) = clicked.and_then(|row| census.visit(row)) {
            canvas.fly_to(&status.frame.config.spec.topology.copy_nearest(place, &canvas.middle_cell()));
        }
        thumbnails.make(ui, THUMBNAIL, environment.settings.palette(), &[], &environment.waker);
    }

    /// Outlines the object that a click on a row has led to.
    fn mark_canvas(&self, ui: &Ui, workspace: &Workspace, status: &Status) {
        let Workspace { canvas, editor, .. } = workspace;
        if let Some(place) =
            self.census.visited_place().filter(|_| self.census.is_current(editor.selection.as_ref(), status))
        {
            let place = status.frame.config.spec.topology.copy_nearest(place, &canvas.middle_cell());
            outline(&ui.painter_at(canvas.area), canvas.corners_of(&place.widened(&2.into())), 0.08);
        }
    }

    fn cancel(&mut self) -> bool {
        self.census.counting.take().is_some()
    }
}

/// Draws the list of objects. Returns the index of the row that was clicked, if one was.
fn show_table(ui: &mut Ui, thumbnails: &mut Thumbnails, table: &CensusTable, visited: Option<usize>) -> Option<usize> {
    let (height, mut clicked) = (THUMBNAIL + 2.0 * PADDING, None);
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical().id_salt("census").auto_shrink(false).show_rows(
        ui,
        height,
        table.objects.len(),
        |ui, rows| {
            for row in rows {
                let object = &table.objects[row];
                let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
                let label = format!("{} × {}", grouped(object.count), object.title());
                response.widget_info(|| WidgetInfo::labeled(Role::Button, true, &label));
                if response.hovered() || visited == Some(row) {
                    ui.painter().rect_filled(place, 4.0, ui.visuals().widgets.inactive.bg_fill);
                }
                paint_row(ui, thumbnails, place.shrink(PADDING), object, table);
                let advice =
                    if object.count > 1 { "Click to fly to one, and again for another" } else { "Click to fly to it" };
                let tip = format!(
                    "{}\n{}",
                    text::elided(&object.apgcode),
                    if object.places.is_empty() { "" } else { advice }
                );
                clicked = clicked.or(response.on_hover_text(tip.trim_end()).clicked().then_some(row));
            }
        },
    );
    clicked
}

fn paint_row(ui: &Ui, thumbnails: &mut Thumbnails, row: Rect, object: &ObjectCount, table: &CensusTable) {
    let (picture, words) = row.split_left_right_at_x(row.left() + THUMBNAIL);
    if object.apgcode.starts_with('x') {
        thumbnails.paint(ui, picture, &PatternOrigin::Apgcode(object.apgcode.clone(), table.rule));
    } else {
        // The apgcodes of growing patterns and of oversized objects encode no cells, so those rows get an icon.
        let icon = if object.apgcode.starts_with("ov_") { Icon::Expand } else { Icon::TrendingUp };
        icons::paint(ui, picture.center(), icon, ui.visuals().text_color());
    }
    let words = words.shrink2(vec2(8.0, 2.0));
    let (names, figures) = words.split_left_right_at_x(words.right() - FIGURES_WIDTH);
    let share = percentage(object.count, table.total);
    let (strong, weak) = (ui.visuals().strong_text_color(), ui.visuals().weak_text_color());
    text::paint_line(ui, names, Align2::LEFT_TOP, &object.title(), TextStyle::Body, strong);
    text::paint_line(ui, names, Align2::LEFT_BOTTOM, &object.apgcode, TextStyle::Small, weak);
    text::paint_line(ui, figures, Align2::RIGHT_TOP, &grouped(object.count), TextStyle::Body, strong);
    text::paint_line(ui, figures, Align2::RIGHT_BOTTOM, &share, TextStyle::Small, weak);
}
