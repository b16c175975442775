//! The legend: a swatch and a few words for each colour in which a world is drawn.

use egui::{Align2, Grid, Label, Painter, Pos2, Rect, Sense, StrokeKind, TextStyle, Ui, Vec2, vec2};

use super::{text, theme};
use crate::app::canvas::Canvas;
use crate::app::session::settings::Settings;
use crate::app::session::wording::capitalised;
use crate::document::Status;
use crate::render::{Palette, ViewMode, fading_strength};
use crate::rule::Rule;

/// The side of a swatch of one colour, in points. A swatch of a scale of colours is twice as wide.
const SWATCH: f32 = 10.0;
/// The most states that are listed one by one. A rule with more gets one entry for them all.
const MOST_STATES: usize = 6;
/// The most characters of a state's name that are shown. A rule file may give a name of any length.
const LONGEST_NAME: usize = 24;

/// Everything that decides which colours a picture has.
#[derive(Clone, Copy)]
pub(crate) struct Legend {
    pub(crate) palette: Palette,
    pub(crate) view_mode: ViewMode,
    pub(crate) rule: Rule,
    pub(crate) has_obstacles: bool,
    pub(crate) has_trails: bool,
    /// Whether several cells share each pixel. Activity is then a glow, and settled cells are dimmer.
    pub(crate) is_distant: bool,
    /// Whether the view is close enough for cells to fade as they die.
    pub(crate) has_fading: bool,
}

/// One colour of a legend, or one scale of colours.
struct LegendEntry {
    colours: Vec<u32>,
    name: String,
    /// A longer wording, for someone who is new to the game.
    meaning: String,
}

impl LegendEntry {
    fn new(colours: &[u32], name: &str, meaning: &str) -> Self {
        Self { colours: colours.into(), name: name.into(), meaning: meaning.into() }
    }

    fn swatch_size(&self) -> Vec2 {
        vec2(if self.colours.len() > 1 { 2.0 * SWATCH } else { SWATCH }, SWATCH)
    }

    /// Paints the colours side by side, on a rim of the world's background so that they look as they do on the canvas.
    fn paint_swatch(&self, painter: &Painter, left_middle: Pos2, palette: &Palette) {
        let place = Align2::LEFT_CENTER.anchor_size(left_middle, self.swatch_size());
        painter.rect_filled(place.expand(2.0), 3.0, theme::colour(palette.background));
        for (nth, &colour) in self.colours.iter().enumerate() {
            let left = place.left() + place.width() * nth as f32 / self.colours.len() as f32;
            painter.rect_filled(place.with_min_x(left), 0.0, theme::colour(colour));
        }
    }
}

impl Legend {
    /// Returns the legend of a world that is drawn on this canvas, with these settings.
    pub(crate) fn of(status: &Status, settings: &Settings, palette: Palette, canvas: &Canvas) -> Self {
        let points_per_cell = canvas.points_per_cell() as f32;
        let (rule, activity) = (status.frame.config.spec.rule, status.activity.as_deref());
        let view_mode = if activity.is_some() { settings.view_mode() } else { ViewMode::Density };
        Self {
            palette,
            view_mode,
            rule,
            has_obstacles: status.frame.census.obstacles.bits() > 0,
            has_trails: settings.trails,
            is_distant: canvas.camera.scale() > 0.6,
            has_fading: activity.is_some_and(|known| fading_strength(known, view_mode, rule, points_per_cell) > 0.0),
        }
    }

    /// Lists the colours, one to a line, each with a phrase that explains it to a newcomer.
    pub(crate) fn show_explained(&self, ui: &mut Ui) {
        Grid::new("legend").num_columns(2).min_col_width(0.0).min_row_height(18.0).spacing([8.0, 2.0]).show(ui, |ui| {
            for entry in self.entries() {
                let (place, _) = ui.allocate_exact_size(entry.swatch_size() + Vec2::splat(4.0), Sense::hover());
                entry.paint_swatch(ui.painter(), place.shrink(2.0).left_center(), &self.palette);
                ui.add(Label::new(&entry.meaning).wrap());
                ui.end_row();
            }
        });
    }

    /// Paints the colours and their names in the top left corner of a canvas, in as many rows as they need. The legend
    /// takes no clicks, so the cells under it can still be edited.
    pub(crate) fn show_over(&self, ui: &Ui, canvas: Rect) {
        const MARGIN: f32 = 10.0;
        const PADDING: Vec2 = vec2(8.0, 2.0);
        const ROW_HEIGHT: f32 = 18.0;
        const GAP: f32 = 6.0;
        /// The width that is left free for the list of states, in the opposite corner.
        const STATE_LIST: f32 = 130.0;
        let beside = if self.rule.states() > 2 { STATE_LIST } else { 0.0 };
        let room = canvas.width() - 2.0 * (MARGIN + PADDING.x) - beside;
        let (corner, mut next) = (canvas.min + Vec2::splat(MARGIN) + PADDING, Vec2::ZERO);
        let mut place_of = |entry: &LegendEntry| {
            let width = entry.swatch_size().x + GAP + text::width_of(ui, &entry.name, &TextStyle::Small).ceil();
            if next.x > 0.0 && next.x + width > room {
                next = vec2(0.0, next.y + ROW_HEIGHT);
            }
            let place = Rect::from_min_size(corner + next, vec2(width, ROW_HEIGHT));
            next.x += width + 2.0 * GAP;
            place
        };
        let placed: Vec<_> = self.entries().into_iter().map(|entry| (place_of(&entry), entry)).collect();
        let plate = placed.iter().fold(Rect::NOTHING, |all, (place, _)| all.union(*place)).expand2(PADDING);
        if !canvas.contains_rect(plate) {
            return;
        }
        let visuals = ui.visuals();
        ui.painter().rect(
            plate,
            5.0,
            visuals.panel_fill.gamma_multiply(0.94),
            visuals.window_stroke,
            StrokeKind::Inside,
        );
        for (place, entry) in placed {
            entry.paint_swatch(ui.painter(), place.left_center(), &self.palette);
            let words = place.with_min_x(place.left() + entry.swatch_size().x + GAP);
            text::paint_line(ui, words, Align2::LEFT_CENTER, &entry.name, TextStyle::Small, visuals.text_color());
        }
    }

    fn entries(&self) -> Vec<LegendEntry> {
        let Palette { sparse, middle, full, settled, faint, vivid, fading, trail, .. } = self.palette;
        let glow: &[u32] = if self.is_distant { &[faint, vivid, full] } else { &[full] };
        let changing = LegendEntry::new(glow, "Changing", "Live cells that are changing");
        let still = |colour| LegendEntry::new(&[colour], "Settled", "Live cells that have settled");
        let theme = self.palette.theme.filter(|_| self.view_mode == ViewMode::Blended);
        let mut entries = match (self.view_mode, self.palette.state_colours(self.rule)) {
            (ViewMode::Blended | ViewMode::Density, Some(colours)) => self.entries_of_states(&colours[1..]),
            (_, None) if let Some(theme) = theme => {
                vec![LegendEntry::new(&theme.alive, "Live", "Live cells, from newborn to old")]
            }
            (ViewMode::Blended, None) if !self.is_distant => vec![changing, still(settled)],
            (ViewMode::Density, None) if !self.is_distant => vec![LegendEntry::new(&[full], "Live", "Live cells")],
            (ViewMode::Density, None) => {
                vec![LegendEntry::new(&[sparse, middle, full], "Sparse to full", "Live cells, from few to many")]
            }
            (ViewMode::Blended | ViewMode::Activity, _) => vec![changing, still(sparse)],
            (ViewMode::Age, _) => vec![LegendEntry::new(
                &[full, vivid, faint, sparse],
                "Changing to long settled",
                "Live cells, from changing now to settled long ago",
            )],
        };
        if self.has_trails {
            entries.push(LegendEntry::new(&[trail], "Trail", "Places where cells have been"));
        } else if let Some(theme) = theme {
            let dead = LegendEntry::new(&theme.dead, "Died", "Cells that have died, from lately to long ago");
            entries.extend((theme.dead != [self.palette.background; 2]).then_some(dead));
        } else if self.has_fading {
            entries.push(LegendEntry::new(&[fading], "Just died", "Cells that have just died"));
        }
        if self.has_obstacles {
            let obstacle = self.palette.obstacle_under(self.rule);
            entries.push(LegendEntry::new(&[obstacle], "Wall", "Walls of obstacles, where nothing can live"));
        }
        entries
    }

    /// Returns the entries for the states of a rule, given their `colours` from state 1 on.
    fn entries_of_states(&self, colours: &[u32]) -> Vec<LegendEntry> {
        let sample = |colours: &[u32]| -> Vec<u32> {
            colours.iter().copied().step_by(colours.len().div_ceil(MOST_STATES)).collect()
        };
        if self.rule.has_dying_states() {
            let dying = LegendEntry::new(&sample(&colours[1..]), "Dying", "Cells that are dying");
            return vec![LegendEntry::new(&colours[..1], "Live", "Live cells"), dying];
        }
        if colours.len() > MOST_STATES {
            let name = format!("States 1 to {}", colours.len());
            return vec![LegendEntry::new(&sample(colours), &name, "Each state has a colour of its own")];
        }
        let of_state = |(state, &colour): (u8, &u32)| {
            let name = capitalised(&text::shortened(&self.rule.state_name(state), LONGEST_NAME));
            LegendEntry::new(&[colour], &name, &name)
        };
        (1..).zip(colours).map(of_state).collect()
    }
}
