//! The window in which a pattern's comments are read. It floats over the canvas, so that the world can be run and
//! explored while its comments are open, and it is wider than a panel, so that most tables fit.

use egui::{
    Align, Align2, FontId, Id, Label, Layout, Order, Rect, Role, ScrollArea, Sense, Ui, Vec2, WidgetInfo, vec2,
};

use crate::app::actions::table::Action;
use crate::app::files::file_info::FileInfo;
use crate::app::session::notices::card;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::text::elided;
use crate::app::widgets::theme;
use crate::format::{CommentBlock, SkippedCommands};

const PROSE_WIDTH: f32 = 400.0;
/// The window widens for a table or a drawing, up to this many columns.
const MOST_COLUMNS: usize = 90;
/// The room for one character of a table or a drawing.
const CHARACTER_SIZE: Vec2 = vec2(7.0, 15.0);
const MARGIN: f32 = 10.0;

/// Draws the button that tells the user that a pattern has comments. It is worded if the window has room.
pub(crate) fn show_sign(ui: &mut Ui, controls: &mut Controls) {
    const WIDE_WINDOW: f32 = 1000.0;
    if ui.content_rect().width() >= WIDE_WINDOW {
        controls.buttons(ui, [Action::Comments]);
    } else {
        controls.icons(ui, [Action::Comments]);
    }
}

/// Shows the comments in the top right corner of `canvas`. In a narrow window they may cover the tools beside it.
pub(crate) fn show(
    ui: &Ui,
    canvas: Rect,
    info: &FileInfo,
    blocks: &[CommentBlock],
    skipped: &SkippedCommands,
    controls: &mut Controls,
) {
    let room = if theme::is_narrow(ui) { canvas.with_min_x(ui.content_rect().left()) } else { canvas }.shrink(MARGIN);
    let frame = card(ui).fill(ui.visuals().panel_fill).inner_margin(12);
    let columns =
        blocks.iter().map(|block| if let CommentBlock::Columns(lines) = block { columns_of(lines) } else { 0 });
    let table_width = (columns.max().unwrap_or(0).min(MOST_COLUMNS) + 2) as f32 * CHARACTER_SIZE.x;
    let width = table_width.max(PROSE_WIDTH).min(room.width() - frame.total_margin().sum().x);
    let height = (0.7 * room.height() - 60.0).max(60.0);
    let area = egui::Area::new(Id::unique("comments")).order(Order::Middle).pivot(Align2::RIGHT_TOP);
    area.fixed_pos(room.right_top()).show(ui, |ui| {
        frame.show(ui, |ui| {
            ui.set_width(width.max(100.0));
            ui.horizontal(|ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    controls.close(ui, Action::Comments);
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(Label::new(egui::RichText::new(info.name()).heading()).truncate())
                    });
                })
            });
            let scrolling = ScrollArea::vertical().id_salt(info.name()).max_height(height).min_scrolled_height(height);
            scrolling.auto_shrink([false, true]).show(ui, |ui| show_text(ui, info, blocks, skipped));
        });
    });
}

fn show_text(ui: &mut Ui, info: &FileInfo, blocks: &[CommentBlock], skipped: &SkippedCommands) {
    ui.spacing_mut().item_spacing.y = 9.0;
    if let Some(author) = &info.metadata.author {
        ui.weak(elided(author));
    }
    if blocks.is_empty() && skipped.is_empty() {
        ui.weak("This pattern has no comments. You can write some in the World panel.");
    }
    for (nth, block) in blocks.iter().enumerate() {
        match block {
            CommentBlock::Paragraph(text) => drop(ui.add(Label::new(text).wrap().selectable(true))),
            CommentBlock::Columns(lines) => {
                ScrollArea::horizontal().id_salt(nth).show(ui, |ui| show_columns(ui, lines));
            }
        }
    }
    if !skipped.is_empty() {
        ui.strong("Script commands that are not followed");
        ui.add(Label::new(skipped.lines().join("\n")).wrap().selectable(true));
    }
}

fn columns_of(lines: &[String]) -> usize {
    lines.iter().map(|line| line.chars().count()).max().unwrap_or(0)
}

/// Paints the visible characters one by one, each in its column. The browser build has no font of fixed width.
fn show_columns(ui: &mut Ui, lines: &[String]) {
    let (font, cell) = (FontId::monospace(11.5), CHARACTER_SIZE);
    let (place, response) =
        ui.allocate_exact_size(cell * vec2(columns_of(lines) as f32, lines.len() as f32), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, lines.join("\n")));
    let visible = ui.clip_rect().expand2(cell);
    for (row, line) in lines.iter().enumerate() {
        let middle_of = |column: usize| place.min + cell * vec2(column as f32 + 0.5, row as f32 + 0.5);
        if visible.y_range().contains(middle_of(0).y) {
            let shown = line.chars().enumerate().filter(|&(at, own)| own != ' ' && visible.contains(middle_of(at)));
            for (column, character) in shown {
                let colour = ui.visuals().text_color();
                ui.painter().text(middle_of(column), Align2::CENTER_CENTER, character, font.clone(), colour);
            }
        }
    }
}
